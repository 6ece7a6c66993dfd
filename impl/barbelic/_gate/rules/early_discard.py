from collections.abc import Iterator

from barbelic._checker.code import Call, Module, Node, short
from barbelic._gate.rules.rule import Answer, Facts, Hit, Question, Rule, Sources
from barbelic._gate.rules.values import calls_in, is_a_save, made_of

_REMOVERS = ("unlink", "remove", "erase", "delete")
_ACKS = ("ack", "acknowledge")  # after these, a message does not come again


def find(module: Module) -> Iterator[Hit | Question]:
    if not module.vocabulary.discards or not module.uses_contract:
        return
    _share_quiet_functions(module)
    functions = {each.node.function for each in module.calls if is_a_save(each, module)}
    wrappers = {each for each in functions if each and _returns_how_it_went(each, module)}
    scopes: dict[Node | None, list[Call]] = {}
    for call in calls_in(module.each("call"), module) if functions else ():
        scopes.setdefault(call.node.function, []).append(call)
    for calls in scopes.values():
        discards = [each for each in calls if _thrown_away(each, module)]
        for save in calls if discards else ():
            if is_a_save(save, module) or module.definition_of(save.node.one("callee")) in wrappers:
                yield from (hit for each in discards for hit in _judge(each, save, module))


def _judge(call: Call, save: Call, module: Module) -> Iterator[Hit | Question]:
    is_listed = call.name in module.vocabulary.discards
    is_source = _is_source(call, save, module)
    fix = f"call it only once the result of {save.label} is known to be a success"
    steps = ((save.node.line, "this may fail"),)
    if is_source and (is_listed or call.label in _ACKS) and _comes_before(call.node, save.node):
        message = f"{call.label} runs before its content is safe with {save.label}"
        yield Hit(call.node, message, fix, steps=steps)
    elif (is_listed or is_source) and _comes_before(save.node, call.node):
        message = f"{call.label} runs also when {save.label} has failed"
        if takers := _takers(save.node, call, module):
            values = {name: module.tracer.shared(f"{name} is quiet") for name in takers}
            yield Question(call.node, values, {"message": message, "fix": fix}, steps=steps)
        elif takers is not None:
            yield Hit(call.node, message, fix, steps=steps)


def _returns_how_it_went(function: Node, module: Module) -> bool:
    """Whether a function that saves tells of a failure by its result, and not by raising."""
    nodes = made_of(function, module)
    return not function.type.result.awaited.is_none and not any(map(_may_raise, nodes))


def _may_raise(node: Node) -> bool:
    is_fatal = node.kind == "call" and node.type.is_never
    return node.kind in ("raise", "assert") or (is_fatal and not _is_never_reached(node))


def _is_never_reached(call: Node) -> bool:
    return call.one("callee").name == "assert_never"


def answer(facts: Facts, sources: Sources) -> Answer | None:
    origins = [each for found in sources.values() for each in found]
    is_quiet = all(each.sort == "quiet" for each in origins)
    return Answer(facts["message"], facts["fix"], origins[0]) if is_quiet else None


def _share_quiet_functions(module: Module) -> None:
    """Notes each function that takes a result, and only reports or converts it."""
    for function in module.each("function"):
        if any(each.type.failures for each in function.all("parameter")):
            nodes = made_of(function, module)
            calls = [x for x in calls_in(nodes, module) if not _is_never_reached(x.node)]
            handed = (
                x for call in calls if not call.name.startswith("builtins.") for x in call.arguments
            )
            stops = any(_may_raise(each) or each.name == "unwrap" for each in nodes)
            if not (stops or any(each.type.failures for each in handed)):
                name, note = function.one("body").scope, f"{function.name} does not raise"
                module.tracer.share(f"{name} is quiet", "quiet", function, note)


def _thrown_away(call: Call, module: Module) -> list[Node]:
    """What it may discard, remove or acknowledge, also by way of a thread."""
    given = [*filter(None, [call.receiver]), *(each.value for each in call.arguments)]
    if call.label in _ACKS:  # as in `queue.ack(message.id)`
        return given + [x for each in given for x in each.all("value")]
    if call.label in _REMOVERS or call.name in module.vocabulary.discards:
        return given
    return [x for each in given if each.name in _REMOVERS for x in each.all("value")]


def _is_source(discard: Call, save: Call, module: Module) -> bool:
    """Whether it throws away the file, message or record that the saved content was taken from."""
    is_listed, thrown = discard.name in module.vocabulary.discards, _thrown_away(discard, module)
    # A refused draft stays in its store, so the app may forget its own copy.
    thrown = [x for x in thrown if is_listed or not x.type.may_be(module.vocabulary.factory_only)]
    reads = {x for each in thrown if each.is_local and each.name != "self" for x in each.reads}
    fields = {*map(short, module.vocabulary.display_fields)}
    taken = reads.intersection(made_of(save.node, module))
    return any(not is_listed or each.parent.name in fields for each in taken)


def _comes_before(first: Node, second: Node) -> bool:
    """Whether the first's statement stands earlier in a block that holds the second."""
    blocks = (each for each in first.ancestors if each.kind == "block")
    is_entered = ("try", "with", "for")  # their bodies are meant to run
    block = next((x for x in blocks if x.role != "body" or x.parent.kind not in is_entered), None)
    is_near = first.function == second.function and block in second.ancestors
    return is_near and first.line < second.line


def _takers(save: Node, discard: Call, module: Module) -> list[str] | None:
    """The app's functions that get its result in time to raise. `None` if a test gets it."""
    reached, takers = [save], []
    block = next((each for each in discard.node.ancestors if each.kind == "block"), save)
    can_be_skipped = block.role != "finally" or block.parent not in save.ancestors
    for node in reached:
        parent, call = node.parent, module.call(node.parent)
        is_branch = node.role in ("test", "subject") and (
            parent.kind not in ("if", "match") or any(map(_may_leave, parent.descendants))
        )
        is_around = node.role in ("test", "subject") and parent in discard.node.ancestors
        if is_around or (can_be_skipped and (is_branch or parent.name == "unwrap")):
            return None
        may_raise = call and call.result.name != "builtins.bool" and module.is_the_apps(call.name)
        takers += [call.name] if call and may_raise and can_be_skipped else []
        if parent.kind in ("assign", "walrus"):
            reads = (read for target in parent.all("target") for read in target.reads)
            reached += [x for x in reads if x.line <= discard.node.line and x not in reached]
        if parent.kind not in ("assign", "expression", "block", "module"):
            reached.append(parent)
    return takers


def _may_leave(node: Node) -> bool:
    """Whether it may keep the code below from running: at once, or by a flag that it sets."""
    leaves = node.kind in ("return", "raise", "break", "continue") or node.type.is_never
    return leaves or node.kind in ("assign", "update") or node.name in ("append", "add")


RULE = Rule(
    name="early-discard",
    summary="Something is thrown away before a save is known to have succeeded.",
    reason=(
        "If the save is refused, what was thrown away may have been the only copy. This finds a "
        "call of one of the `discards` that follows a save in the same function, with no test of "
        "the save's result in between, and no call that may raise for it. A function of the same "
        "module that returns how its save went counts as one. The file or the item that the "
        "content comes from may not be removed then either. A record or a message that it comes "
        "from may not be deleted or acknowledged before the save."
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
    answer=answer,
)
