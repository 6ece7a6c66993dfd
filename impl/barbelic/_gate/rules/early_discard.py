from collections.abc import Iterator

from barbelic._checker.code import Call, Module, Node
from barbelic._gate.rules.results import producers
from barbelic._gate.rules.rule import Hit, Rule


def find(module: Module) -> Iterator[Hit]:
    discards = [call for call in module.calls if call.name in module.vocabulary.discards]
    saves = [call for call in producers(module) if _is_a_save(call, module)] if discards else []
    for discard in discards:
        for save in saves:
            if _comes_before(save.node, discard.node) and not _decides(save.node, discard, module):
                message = f"{discard.label} runs also when {save.label} has failed"
                fix = f"call it only once the result of {save.label} is known to be a success"
                yield Hit(discard.node, message, fix, steps=((save.node.line, "this may fail"),))
                break


def _is_a_save(call: Call, module: Module) -> bool:
    words = module.vocabulary
    takes_content = call.name in words.edits or any(
        each.type.may_be(words.factory_only) for each in call.arguments
    )
    return takes_content and call.name not in words.discards


def _comes_before(save: Node, discard: Node) -> bool:
    """Whether the save's statement stands earlier in a block that holds the discard."""
    blocks = (each for each in save.ancestors if each.kind == "block")
    is_entered = ("try", "with")  # their bodies always run
    block = next((x for x in blocks if x.role != "body" or x.parent.kind not in is_entered), None)
    is_near = save.function == discard.function and block in discard.ancestors
    return is_near and save.line < discard.line


def _decides(save: Node, discard: Call, module: Module) -> bool:
    """Whether its result reaches a test, or a call that may be there to raise, in time."""
    reached = [save]
    block = next((each for each in discard.node.ancestors if each.kind == "block"), save)
    can_be_skipped = block.role != "finally" or block.parent not in save.ancestors
    for node in reached:
        parent, call = node.parent, module.call(node.parent)
        may_raise = call and call.result.name != "builtins.bool" and module.is_the_apps(call.name)
        is_branch = node.role in ("test", "subject") and (
            parent.kind not in ("if", "match") or any(map(_may_leave, parent.descendants))
        )
        is_around = node.role in ("test", "subject") and parent in discard.node.ancestors
        stops = is_branch or may_raise or parent.name == "unwrap"
        if is_around or (stops and can_be_skipped):
            return True
        if parent.kind in ("assign", "walrus"):
            reads = (read for target in parent.all("target") for read in target.reads)
            reached += [x for x in reads if x.line <= discard.node.line and x not in reached]
        if parent.kind not in ("assign", "expression", "block", "module"):
            reached.append(parent)
    return False


def _may_leave(node: Node) -> bool:
    """Whether it may keep the code below from running: at once, or by a flag that it sets."""
    return node.kind in ("return", "raise", "break", "continue", "assign") or node.type.is_never


RULE = Rule(
    name="early-discard",
    summary="Something is thrown away after a save, whether or not the save succeeded.",
    reason=(
        "If the save was refused, the draft or the record that is thrown away was the only copy. "
        "This finds a call of one of the `discards` that follows a save in the same function, "
        "with no test of the save's result in between."
    ),
    fix="Test the result first, and discard only after a success.",
    fails="""
        def confirm(draft: Draft) -> Placed | Declined:
            placed = place(draft)
            forget(draft)  # found
            return placed
    """,
    passes="""
        def confirm(draft: Draft) -> Placed | Declined:
            placed = place(draft)
            if isinstance(placed, Placed):
                forget(draft)
            return placed
    """,
    find=find,
)
