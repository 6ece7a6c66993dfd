from collections.abc import Iterator

from barbelic._checker.code import Call, Module, Node
from barbelic._gate.rules.early_discard import saved_with
from barbelic._gate.rules.rule import Answer, Facts, Hit, Question, Rule, Sources
from barbelic._gate.rules.values import calls_in, made_of

_MESSAGE = "{} is not given the {}, so this save overwrites what has changed since it was shown"
_FIX = "pass the {0} that came back, as `{0}=`"


def find(module: Module) -> Iterator[Hit | Question]:
    words = module.vocabulary
    for field in sorted(words.version_fields):
        holder, _, name = field.rpartition(".")
        for call in (x for x in module.calls if any(name in y.arg_names for y in x.signatures)):
            opened = next((x.name for x in call.result.parts if x.is_a([holder])), "")
            if opened and call.node.function and not (call.constructs or call.replacement):
                yield from _judge(call, call.node.function, name, opened, module)
        for read in module.each("attribute") if f".{name}" in module.text else ():
            if read.name == name and (draft := read.one("value").type).is_a([holder]):
                module.tracer.share(f"{draft.name} sent", "sent", read, f"the {name} is handed out")


def _judge(
    call: Call, function: Node, name: str, opened: str, module: Module
) -> Iterator[Hit | Question]:
    if any(each.name == name for found in call.bindings[:1] for each in found):
        if not any(
            x.name in module.vocabulary.discards for x in calls_in(function.descendants, module)
        ):
            module.tracer.share(f"{opened} returned", "returned", call.node, "")
        return
    saved = saved_with(call, module)
    given = [each for each in function.all("parameter") if each.name != "self"]
    facts = {"message": _MESSAGE.format(call.label, name), "fix": _FIX.format(name)}
    if saved and any(x.name == name or (x.type.has(name) and not x.type.is_owned) for x in given):
        yield Hit(call.node, facts["message"], facts["fix"])
    elif saved:
        changes = (x.replacement[1] for x in calls_in(saved, module) if x.replacement)
        is_a_form = any(
            sum(not {*made_of(x.value, module)}.isdisjoint(form.reads) for x in fields) > 1
            for fields in changes
            for form in given
            if form.type.may_be(["typing.Mapping"]) or module.is_the_apps(form.type.name)
        )
        keys = ("sent",) if is_a_form else ("sent", "returned")
        values = {key: module.tracer.shared(f"{opened} {key}") for key in keys}
        yield Question(call.node, values, facts)


def answer(facts: Facts, sources: Sources) -> Answer | None:
    found = {each.sort: each for origins in sources.values() for each in origins}
    is_lost = "sent" in found and "returned" not in found
    return Answer(facts["message"], facts["fix"], found["sent"]) if is_lost else None


RULE = Rule(
    name="lost-version",
    summary="A form that comes back, and is saved without its version.",
    reason=(
        "A record that is opened again starts from its newest content, so an old form overwrites "
        "it with no conflict. This finds a function that opens and saves a record without one of "
        "the `version-fields`, if the function is given a version. Where the app hands such "
        "versions out, it also finds one that sets several fields from one parameter, and any at "
        "all if no edit is ever given a version."
    ),
    fix="Send the version with the form, and pass it when the record is opened again.",
    fails="""
        def submit(order: OrderId, version: str, line: str) -> Placed | Declined:
            return place(open_order(order).with_lines((line,)))  # found
    """,
    passes="""
        def submit(order: OrderId, version: str, line: str) -> Placed | Declined:
            return place(open_order(order, version=version).with_lines((line,)))
    """,
    find=find,
    answer=answer,
)
