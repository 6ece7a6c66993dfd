from collections.abc import Iterator

from barbelic._checker.code import Call, Module, Node
from barbelic._gate.rules.rule import Hit, Rule


def find(module: Module) -> Iterator[Hit]:
    words = module.vocabulary
    for call in module.calls if words.overwrite_literals else ():
        is_ours = words.owns(call.name) or module.is_the_apps(call.name)
        given = [each.value for each in call.arguments] if is_ours else []
        choices = [each for each in given if each.held.constant in words.overwrite_literals]
        subjects = [each for each in given if each not in choices and each.type.concerns_contract]
        start = next(filter(None, (found_at(x, module) for x in subjects if choices)), None)
        if start and not any(_is_outside_input(x, module) for x in _conditions(call, start)):
            message = f"{choices[0].held.constant} overwrites another change, and nobody is asked"
            yield Hit(call.node, message, "show both versions, and pass on the user's choice")


def found_at(subject: Node, module: Module, depth: int = 6) -> Node | None:
    """The call of the contract's that gave it, unless the app picked it out or was handed it."""
    if call := module.call(subject):
        return subject if module.vocabulary.owns(call.name) and not call.constructs else None
    if subject.kind == "name" and subject.role != "target":
        inner = subject.assignments[:1]
    elif subject.role in ("target", "pattern"):
        holder = subject.parent
        inner = holder.all("iterable") or holder.all("subject") or holder.all("value") or [holder]
    else:
        inner = subject.all("value") if subject.kind in ("await", "walrus") else []
    return found_at(inner[0], module, depth - 1) if inner and depth else None


def _conditions(call: Call, start: Node) -> Iterator[Node]:
    """The tests between finding the conflict and settling it."""
    scope = call.node.function or call.node.ancestors[-1]
    for each in scope.descendants:
        if each.role in ("test", "subject"):
            is_around = each.parent in call.node.ancestors
            if is_around or start.line <= each.line <= call.node.line:
                yield each


def _is_outside_input(test: Node, module: Module) -> bool:
    """Whether a test depends on anything but the contract's own results."""
    for each in test.descendants:
        call = module.call(each)
        if call and module.vocabulary.owns(call.name):
            return False
        is_variable = each.kind == "name" and each.assignments
        if is_variable and not (each.type.outcome or found_at(each, module)):
            return True
        if call and call.name not in ("builtins.isinstance", "builtins.len"):
            return True
    return False


RULE = Rule(
    name="unasked-overwrite",
    summary="A conflict that is settled by overwriting, with nobody asked.",
    reason=(
        "A choice under `overwrite-literals` throws away what someone else saved. This finds one "
        "that is written into a call, for a conflict that the same function "
        "found, with no test of anything but the contract's own results on the way. A conflict "
        "that the function is handed, or picks out by an id, passes: the user may have chosen it."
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
