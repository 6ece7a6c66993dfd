from collections.abc import Iterator

from barbelic._checker.code import Call, Module, Node
from barbelic._gate.rules.rule import Answer, Facts, Hit, Question, Rule, Sources
from barbelic._gate.rules.values import (
    calls_beside,
    calls_in,
    is_a_question,
    is_a_save,
    made_of,
    saved_with,
)

_MESSAGE = "{} is not given the {}, so this save overwrites what has changed since it was shown"
_FIX = "pass the {0} that came back, as `{0}=`"


def find(module: Module) -> Iterator[Hit | Question]:
    words = module.vocabulary
    for call in module.calls if words.version_fields else ():
        yield from _newer_than_shown(call, module)
    for field in sorted(words.version_fields):
        holder, _, name = field.rpartition(".")
        for call in (x for x in module.calls if any(name in y.arg_names for y in x.signatures)):
            opened = next((x.name for x in call.result.parts if x.is_a([holder])), "")
            if opened and call.node.function and not (call.constructs or call.replacement):
                yield from _judge(call, call.node.function, name, opened, module)
        yield from _unread_versions(name, module)
        for read in module.each("attribute") if f".{name}" in module.text else ():
            if read.name == name and (draft := read.one("value").type).is_a([holder]):
                module.tracer.share(f"{draft.name} sent", "sent", read, f"the {name} is handed out")


def _unread_versions(name: str, module: Module) -> Iterator[Hit]:
    starts = module.vocabulary.fresh_starts
    for parameter in (x for x in module.each("parameter") if x.name == name and not x.reads):
        calls = calls_in(parameter.parent.descendants, module)
        writes = [x for x in calls if is_a_save(x, module) or _throws_away(x, module)]
        openers = [each for each in calls if any(name in x for x in each.parameters)]
        is_for_a_record = parameter.type.may_be(["builtins.str"]) and starts.isdisjoint(
            x.name for x in calls
        )
        if writes and (openers or is_for_a_record):
            message = f"{name} is never read, so {writes[0].label} overwrites what has changed"
            yield Hit((openers + writes)[0].node, message, f"open the record with `{name}=`")


def _throws_away(call: Call, module: Module) -> bool:
    """Whether it deletes a record, or settles a conflict in a way that may."""
    words, choices = module.vocabulary, (x for y in call.arguments for x in y.type.literals)
    may_overwrite = words.owns(call.name) and not words.overwrite_literals.isdisjoint(choices)
    return bool(call.result.outcome) and (may_overwrite or call.name in words.discards)


def _newer_than_shown(call: Call, module: Module) -> Iterator[Hit]:
    """It acts on what it has just looked up again, by the id of the one that the user saw."""
    if not (call.arguments and call.node.function and _throws_away(call, module)):
        return
    words, subject, nodes = (
        module.vocabulary,
        call.arguments[0].value,
        call.node.function.descendants,
    )
    kinds = [each for each in subject.type.present if not each.is_a(words.factory_only)]
    steps = {*made_of(subject, module)}.intersection(nodes)
    readers = {x.node for x in calls_in(steps, module) if x.name in words.must_use}
    keys = (x for x in steps if x.kind == "attribute" and x.type.ids and x.name.endswith("id"))
    shown = (x.one("value") for x in keys if all(each.has(x.name) for each in kinds))
    names = [each.name for each in kinds]
    if readers and any(
        x.type.may_be(names) and readers.isdisjoint(made_of(x, module)) for x in shown
    ):
        rest = [each for each in nodes if each not in steps and each.line < call.node.line]
        rest += [
            x for each in call.node.ancestors for test in each.all("test") for x in test.descendants
        ]
        if not any(_is_checked(each, subject, names) for each in rest):
            message = f"{call.label} is given one that was read again, and may not be the one shown"
            yield Hit(
                call.node, message, "pass the one that was shown, so that a change is noticed"
            )


def _is_checked(node: Node, fresh: Node, kinds: list[str]) -> bool:
    """Whether it compares two of them, hands the fresh one on, or asks the user after the read."""
    sides = node.all("operand")
    is_later = all(each.line < node.line for each in fresh.assignments[-1:])
    is_handed_on = (
        node.role == "argument"
        and node.name == fresh.name
        and node.parent.one("callee").name != "isinstance"
    )
    return (is_later and (is_handed_on or is_a_question(node))) or (
        bool(sides) and all(any(x.type.may_be(kinds) for x in each.descendants) for each in sides)
    )


def _judge(
    call: Call, function: Node, name: str, opened: str, module: Module
) -> Iterator[Hit | Question]:
    if name in call.given:
        if module.vocabulary.discards.isdisjoint(x.name for x in calls_beside(call, module)):
            module.tracer.share(f"{opened} returned", "returned", call.node, "")
        return
    reads = (x for x in function.descendants if name in (x.name, x.constant))
    if any(reads) or not (saved := saved_with(call, module)):
        return  # it has the version and is judged by that, or only opens the record
    given = [each for each in function.all("parameter") if each.name != "self"]
    forms = [
        x for x in given if x.type.may_be(["typing.Mapping"]) or module.is_the_apps(x.type.name)
    ]
    counts = {each: count for each in forms if (count := _fields_set(each, call, saved, module))}
    facts = {"message": _MESSAGE.format(call.label, name), "fix": _FIX.format(name)}
    if any(each.type.has(name) for each in counts):
        yield Hit(call.node, facts["message"], facts["fix"])
    else:
        is_whole = any(each > 1 for each in counts.values())
        keys = ("sent",) if is_whole else ("sent", "returned")
        yield Question(call.node, {x: module.tracer.shared(f"{opened} {x}") for x in keys}, facts)


def _fields_set(form: Node, opening: Call, saved: list[Node], module: Module) -> int:
    """How many fields it sets, whatever the record has in them."""
    changes = (
        x for each in calls_in(saved, module) if each.replacement for x in each.replacement[1]
    )
    sources = (made_of(each.value, module) for each in changes)
    return sum(opening.node not in each and not {*each}.isdisjoint(form.reads) for each in sources)


def answer(facts: Facts, sources: Sources) -> Answer | None:
    found = {each.sort: each for origins in sources.values() for each in origins}
    is_lost = "sent" in found and "returned" not in found
    return Answer(facts["message"], facts["fix"], found["sent"]) if is_lost else None


RULE = Rule(
    name="lost-version",
    summary="A save or a delete that is not based on the version that the user saw.",
    reason=(
        "A record that is opened again starts from its newest content, so an old form overwrites "
        "it with no conflict. This finds a function that saves or deletes a record without one of "
        "the `version-fields`, if the function is given a version and does not read it. Where the "
        "app hands such versions out, it also finds one that sets several fields from one "
        "parameter, and any at all if no edit is ever given a version. A delete, or a choice for a "
        "conflict, may not be given an entry that is read again in place of the one that was "
        "shown, unless the two are compared."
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
