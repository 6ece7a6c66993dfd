from collections.abc import Iterator

from barbelic._checker.code import NOTHING, Module, Node, short
from barbelic._gate.rules.rule import Answer, Facts, Question, Rule, Sources
from barbelic._gate.rules.values import made_of


def find(module: Module) -> Iterator[Question]:
    fresh = " ".join(sorted(module.vocabulary.fresh_starts))
    for subject, content, target in edits(module):
        if _is_from_another_record(content, module) or _only_merges(content, module):
            continue
        step = module.tracer.step
        values = {"content": step(content), "subject": step(subject) if subject else NOTHING}
        yield Question(content, values, {"target": target, "fresh": fresh})


def edits(module: Module) -> Iterator[tuple[Node | None, Node, str]]:
    """Each value that is written over a record's content: into what, the value, and by what."""
    words = module.vocabulary
    names, fields = {*map(short, words.edits)}, {*map(short, words.display_fields)}
    for call in module.calls:
        if call.replacement and call.node.scope in words.edits:
            continue  # its callers are judged
        # Where the object has become Any, the method's name tells.
        if call.name in words.edits or (
            call.is_on_any and call.label in names and "_" in call.label
        ):
            given = (each.value for each in call.arguments if not each.type.ids)
            yield from ((call.receiver, each, call.label) for each in given)
        elif call.replacement:
            subject, changes = call.replacement
            for kind in subject.type.members:
                is_shown = kind.tags and kind.tags <= words.display_literals
                if kind.is_a(words.factory_only) and not is_shown:
                    given = (each.value for each in changes if each.stars or each.keyword in fields)
                    yield from ((subject, each, f"a {short(kind.name)}") for each in given)


def _only_merges(content: Node, module: Module) -> bool:
    """Whether it is a function that builds each field which it sets on that field's old value."""
    change = module.definition_of(content) or content.held
    olds = {read for each in change.all("parameter") for read in each.reads}
    results = [x for each in change.descendants if each.kind == "return" for x in each.all("value")]
    for result in (each.held for each in results if each not in olds):
        call = module.call(result)
        subject, fields = (call and call.replacement) or (result, [])
        merged = (
            any(x in olds and x.parent.name == each.keyword for x in made_of(each.value, module))
            for each in fields
        )
        if subject not in olds or not all(merged):
            return False
    return bool(olds and results)


def _is_from_another_record(content: Node, module: Module) -> bool:
    """Whether one listed record is edited, with content that is all taken from others."""
    holders = {name.rpartition(".")[0] for name in module.vocabulary.display_fields}
    beside = (x for x in content.parent.all("argument") if x != content and x.type.ids)
    edited, shown = (
        {
            x.name
            for each in values
            for x in made_of(each, module)
            if x.is_local and x.type.is_a(holders)
        }
        for values in (beside, [content])
    )
    return bool(edited and shown) and edited.isdisjoint(shown)


def may_be_an_existing_record(facts: Facts, sources: Sources) -> bool:
    """False also while it is a parameter, since the question is then put for each caller."""
    subject = [each for each in sources["subject"] if each.is_direct]
    makers = {each.name.split()[0] for each in subject if each.sort == "made"}
    if makers:
        return not makers <= set(facts["fresh"].split())
    return not any(each.sort == "parameter" and each.name != "self" for each in subject)


def answer(facts: Facts, sources: Sources) -> Answer | None:
    shown = next((each for each in sources["content"] if each.sort == "shown"), None)
    if not shown or not may_be_an_existing_record(facts, sources):
        return None
    message = f"content from {shown.name}, which is only for display, reaches {facts['target']}"
    fix = "it may be out of date and undo another change; edit the content that you opened instead"
    return Answer(message, fix, shown)


RULE = Rule(
    name="stale-content",
    summary="Content that is only for display, written into an edit.",
    reason=(
        "A list may be out of date. Saving what it shows over a freshly opened record undoes "
        "whatever has changed since, and no conflict is seen. Content from the `display-fields` is "
        "followed into the `edits`, whole or in part, through variables, fields, containers and "
        "the app's own functions. Starting a new record from it passes, as does adding it to "
        "another listed record, or to the newest value of a field. So does a number or a text that "
        "goes into a part of the content, such as last time's weight in a new set, and the answer "
        "of a call such as `ask_text`, `prompt` or `input`."
    ),
    fix="Change the content of the record that you opened.",
    fails="""
        def add_tea(listed: Listing) -> Draft:
            lines = (*listed.lines, "tea")
            return open_order(listed.order).with_lines(lines)  # found
    """,
    passes="""
        def add_tea(listed: Listing) -> Draft:
            draft = open_order(listed.order)
            return draft.with_lines((*draft.lines, "tea"))

        def order_again(listed: Listing) -> Draft:
            return new_order().with_lines(listed.lines)
    """,
    find=find,
    answer=answer,
)
