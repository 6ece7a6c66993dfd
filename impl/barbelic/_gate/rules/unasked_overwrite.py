from collections.abc import Iterator

from barbelic._checker.code import Call, Module, Node
from barbelic._gate.rules.early_discard import saves
from barbelic._gate.rules.rule import Hit, Rule
from barbelic._gate.rules.values import alternatives, calls_in, found_at

_FIX = "show what would be lost, and pass on the user's choice"


def find(module: Module) -> Iterator[Hit]:
    words = module.vocabulary
    for call in module.calls if words.overwrite_literals or words.discards else ():
        is_ours = words.owns(call.name) or module.is_the_apps(call.name)
        given = [x.value for x in call.arguments if x.type.concerns_contract] if is_ours else []
        for choice, is_default in (x for each in given for x in alternatives(each)):
            if choice.constant in words.overwrite_literals:
                start = next(filter(None, (found_at(each, module) for each in given)), None)
                if is_default or (start and not _is_asked(call, start, module)):
                    message = f"{choice.constant} throws a change away, and nobody is asked"
                    yield Hit(call.node, message, _FIX)
        if call.name in words.discards and _is_a_side_effect(call, module):
            yield Hit(call.node, f"{call.label} runs by itself, and nobody is asked", _FIX)


def _is_a_side_effect(discard: Call, module: Module) -> bool:
    """Whether it runs in a loop, on all that is listed, in a function that has another job.

    A function that does nothing else may be the user's own command.
    """
    words, function = module.vocabulary, discard.node.function
    loop = next((x for x in discard.node.ancestors if x.kind in ("for", "while")), None)
    if not (loop and function) or any(each.node.function == function for each in saves(module)):
        return False
    given = [each.value for each in discard.arguments]
    if not all(x.type.may_be(words.factory_only) and found_at(x, module) for x in given):
        return False
    jobs = {x.name for x in calls_in(function.descendants, module) if words.owns(x.name)}
    jobs -= words.discards | (words.must_use if given else set())  # those only read
    return bool(jobs) and not _is_asked(discard, function, module)


def _is_asked(call: Call, start: Node, module: Module) -> bool:
    """Whether a test between the two depends on anything but the contract's own results."""
    scope = call.node.function or call.node.ancestors[-1]
    return any(
        _is_outside_input(each, module)
        for each in scope.descendants
        if each.role in ("test", "subject")
        if each.parent in call.node.ancestors or start.line <= each.line <= call.node.line
    )


def _is_outside_input(test: Node, module: Module, depth: int = 3) -> bool:
    ours: set[Node] = set()
    for each in test.descendants:
        call, holders = module.call(each), each.all("value") if each.kind == "attribute" else []
        is_a_member = any(x.type.is_owned and each.type.concerns_contract for x in holders)
        is_an_object = any(x.is_owned and not (x.id or x.is_word) for x in each.type.present)
        if (
            each in ours
            or is_a_member
            or is_an_object
            or (call and module.vocabulary.owns(call.name))
        ):
            ours.update(each.descendants)
        elif call and call.name not in ("builtins.isinstance", "builtins.len"):
            return True
        elif each.assignments and not (each.type.outcome or found_at(each, module)):
            is_opaque = each.held == each or not depth
            if is_opaque or _is_outside_input(each.held, module, depth - 1):
                return True
    return False


RULE = Rule(
    name="unasked-overwrite",
    summary="A change that is overwritten or thrown away, with nobody asked.",
    reason=(
        "A choice under `overwrite-literals` throws away what someone saved. This finds one that "
        "stands in for a missing answer. It also finds one that is written into a call, for a "
        "conflict that the same function found or takes from a list, with no test of anything but "
        "the contract's own results on the way. A conflict that the function is handed, or picks "
        "out by an id, passes: the user may have chosen it. One of the `discards` may not run "
        "unasked in a loop, on every draft or on the whole store, unless that is all that its "
        "function does."
    ),
    fix="Show both versions, and pass on the user's choice.",
    fails="""
        def confirm(draft: Draft) -> None:
            placed = place(draft)
            if isinstance(placed, Declined):
                settle(placed, "overwrite")  # found
    """,
    passes="""
        def confirm(draft: Draft) -> None:
            placed = place(draft)
            if isinstance(placed, Declined) and input("Overwrite? ") == "y":
                settle(placed, "overwrite")
    """,
    find=find,
)
