from collections.abc import Iterator

from barbelic._checker.code import Call, Module, Node
from barbelic._gate.rules.rule import Hit, Rule
from barbelic._gate.rules.stale_content import edits
from barbelic._gate.rules.values import calls_in, draft_behind, made_of


def find(module: Module) -> Iterator[Hit]:
    return (hit for hit in _losses(module) if not _is_for_a_new_record(hit.node, module))


def _is_for_a_new_record(content: Node, module: Module) -> bool:
    statement = next(each for each in content.ancestors if each.role in ("statement", "body"))
    starts = {each.name for each in calls_in(made_of(statement, module), module)}
    return not starts.isdisjoint(module.vocabulary.fresh_starts)


def _losses(module: Module) -> Iterator[Hit]:
    changes = [x for x in module.calls if x.replacement and draft_behind(x.node, module)]
    for _, content, _ in edits(module):
        calls = calls_in(made_of(content, module), module)
        whole = (content.type.result or content.type).name
        changes += (x for x in calls if x.replacement and x.result.name == whole)
        for call in (x for x in calls if x.constructs and x.constructs.name == whole):
            if left_out := _left_out(call, whole):
                yield _built_anew(call, left_out)
    for result in _results_of_changes(module):
        changes += [result] * bool(result.replacement)
        left_out = [name for name, _ in result.parameters if name and name not in result.given]
        if result.constructs and left_out:
            yield _built_anew(result, left_out)
    for call in dict.fromkeys(changes):
        yield from _whole_mappings(call, module)


def _results_of_changes(module: Module) -> Iterator[Call]:
    """What is returned by a function from a record's content, with its ids, to the same type."""
    for end in module.each("return") if module.vocabulary.edits else ():
        call = next((module.call(each.held) for each in end.all("value")), None)
        if call and call.result.name in module.tracer.contents:
            change = next((x for x in end.ancestors if x.kind in ("function", "lambda")), end)
            types = [change.type.result.awaited, *(x.type for x in change.all("parameter"))]
            same = [x.name == call.result.name and any(y.id for y in x.parts) for x in types]
            is_a_change = any(same[1:]) and (same[0] or change.kind == "lambda")
            if is_a_change and not any(each.stars for each in call.arguments):
                yield call


def _built_anew(call: Call, left_out: list[str]) -> Hit:
    message = f"the {call.label} is built anew, so it loses its {', '.join(left_out)}"
    return Hit(call.node, message, "copy the old one with `replace`")


def _left_out(call: Call, whole: str) -> list[str]:
    """The fields that a copy lacks, if it is made field by field."""
    given = call.given
    is_a_copy = any(
        value.name == name and holder.type.name == whole
        for name, value in given.items()
        for holder in value.all("value")
    )
    return [name for name, _ in call.parameters if is_a_copy and name and name not in given]


def _whole_mappings(call: Call, module: Module) -> Iterator[Hit]:
    old, changes = call.replacement or (call.node, [])
    source = module.call(old.held)
    for change in changes if not (source and source.constructs) else ():
        name, entries = change.keyword, change.value.held
        is_made = entries.kind == "call" and entries.one("callee").name == "dict"
        items = entries.all("item" if entries.kind == "dict" else "argument" if is_made else "")
        has_more = any(x.kind != "dict" and x.type.may_be(["typing.Mapping"]) for x in items)
        around = next((x for x in call.node.ancestors if x.kind in ("lambda", "function")), old)
        is_read = any(x.kind == "attribute" and x.name == name for x in around.descendants)
        if items and not (has_more or is_read):
            message = f"{name} is replaced whole, so its other entries are lost"
            yield Hit(change.value, message, f"keep them, as in {{**old.{name}, key: value}}")


RULE = Rule(
    name="lost-fields",
    summary="An edit that sets one thing, and drops others.",
    reason=(
        "What an edit leaves out is erased, with no conflict. This finds content for one of the "
        "`edits` that is copied field by field and lacks some, and a mapping of it that is "
        "replaced by a few entries, in a function that does not read the old ones. The same holds "
        "for the result of any function that takes such content, with its ids, and gives it back. "
        "An empty mapping passes, since that clears it, and so does a new record."
    ),
    fix="Start from the old content, and `replace` only what changes.",
    fails="""
        def move(draft: Draft, street: str) -> Draft:
            return draft.with_address(Address(draft.address.name, street))  # found

        def ring(draft: Draft) -> Draft:
            return draft.with_address(replace(draft.address, hints={"bell": "2"}))  # found
    """,
    passes="""
        def ring(draft: Draft) -> Draft:
            hints = {**(draft.address.hints or {}), "bell": "2"}
            return draft.with_address(replace(draft.address, hints=hints))
    """,
    find=find,
)
