from collections.abc import Iterator

from barbelic._checker.code import Call, Module, Node
from barbelic._gate.rules.rule import Hit, Rule
from barbelic._gate.rules.values import changes_in, draft_behind, found_at, is_retry_loop, made_of


def find(module: Module) -> Iterator[Hit]:
    starts = [call for call in module.calls if call.name in module.vocabulary.fresh_starts]
    keys = module.vocabulary.fresh_starts.intersection(module.vocabulary.ids)
    for call in starts:
        # An id that is given to it, and that stays the same, makes the repeats one record.
        ids = [x.value for x in call.arguments if (x.type.may_be(keys) if keys else x.type.ids)]
        if why := _why_it_repeats(call, starts, ids, module):
            message = f"{call.label} starts a new record on each attempt, {why}"
            fix = "start it once, and save that same draft again"
            yield Hit(call.node, f"{message}, so an attempt that got through is doubled", fix)


def _why_it_repeats(call: Call, starts: list[Call], ids: list[Node], module: Module) -> str:
    content = [each.value for each in call.arguments if each.value not in ids]
    chain = call.node
    while chain.parent.kind == "attribute" or chain.role == "callee":  # as in `new().with_x(x)`
        chain = chain.parent
        content += chain.all("argument")
    if not ids and any(_is_a_kept_draft(each, module) for each in content):
        return "beside the draft that was kept"
    below, function = call.node, call.node.function
    for above in call.node.ancestors:
        if above.kind in ("while", "for") and below.role == "body":
            is_same = not any(changes_in(each, above, module) for each in content)
            has_one_id = ids and not any(changes_in(each, above, module) for each in ids)
            is_same |= any(_was_saved(each, module) for each in content)
            if is_same and not has_one_id and is_retry_loop(above):
                return "in this loop"
        elif below.role == "handler" or _follows_an_outcome(below, above):
            earlier = [
                x for x in starts if x.node.function == function and x.node.line < below.line
            ]
            given = {_source(a.value) for x in earlier for a in x.arguments} - {frozenset()}
            if not ids and any(_source(x) in given or _was_saved(x, module) for x in content):
                return "after a failure"
        elif above.kind == "decorated" and not ids:
            names = (x.name for each in above.all("decorator") for x in each.descendants)
            if any(name in ("retry", "on_exception", "on_predicate") for name in names):
                return "under a decorator that retries"
        below = above
    return ""


def _is_a_kept_draft(content: Node, module: Module) -> bool:
    """Whether it is all of a draft that the contract had stored, and that is not ended here."""
    draft, words = draft_behind(content, module), module.vocabulary
    source = module.call(start) if draft and (start := found_at(draft, module)) else None
    others = (each for each in module.calls if each.node.function == content.function)
    is_stored = bool(source and source.name in words.must_use)  # it only reads
    lists = (x.type.item for x in made_of(draft, module)) if draft else ()
    is_stored |= any(each.may_be(words.factory_only) for each in lists)
    return is_stored and not any(each.name in words.discards for each in others)


def _follows_an_outcome(block: Node, branch: Node) -> bool:
    """Whether it is a branch of a test on a result that may be a failure."""
    tests = branch.all("subject") or branch.all("test")
    nodes = (each for test in tests for each in test.descendants)
    return block.kind == "block" and any(each.type.failures for each in nodes)


def _source(value: Node) -> frozenset[Node]:
    return frozenset(target for each in value.descendants for target in each.assignments)


def _was_saved(content: Node, module: Module) -> bool:
    """Whether it is the content of a draft that has been saved."""
    drafts = (x for x in content.held.descendants if x.type.may_be(module.vocabulary.factory_only))
    saves = (
        module.call(read.parent)
        for each in drafts
        for read in each.reads
        if read.line < content.line
    )
    return any(call and call.result.outcome for call in saves)


RULE = Rule(
    name="fresh-retry",
    summary="A retry that starts a new record each time.",
    reason=(
        "An attempt that seemed to fail may have got through. A draft has one identity, so saving "
        "it again is safe, but each call of one of the `fresh-starts` makes a new one. This finds "
        "such a call with unchanged content in a retry loop, under a retry decorator, in the "
        "branch that follows a failed save, and with the content of a stored draft that stays. A "
        "call that is given the same id each time passes. If an id is listed under `fresh-starts`, "
        "only that one counts."
    ),
    fix="Start the record once, and save that same draft again.",
    fails="""
        def order_tea() -> None:
            for attempt in range(3):
                if isinstance(place(new_order().with_lines(("tea",))), Placed):  # found
                    break
    """,
    passes="""
        def order_tea() -> None:
            draft = new_order().with_lines(("tea",))
            for attempt in range(3):
                if isinstance(place(draft), Placed):
                    break
    """,
    find=find,
)
