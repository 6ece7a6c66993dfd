import sys
from collections.abc import Iterator

from barbelic._checker.code import Call, Module, Node
from barbelic._gate.rules.asked import classes_asked
from barbelic._gate.rules.results import Use, uses
from barbelic._gate.rules.rule import Hit, Rule

# These of the standard library call a function, and would not await it.
_PLAIN_CALLERS = (
    *("call_soon", "call_soon_threadsafe", "call_later", "call_at", "add_done_callback"),
    *("Thread", "Timer", "Process", "callback"),
)


def find(module: Module) -> Iterator[Hit]:
    for call in module.calls:
        if never_runs(call, module) and not _may_be_synchronous(call):
            message = f"{call.label or 'this call'} is never awaited, so it never runs"
            yield Hit(call.node, message, "await it, and handle its result", is_mix_up=True)
        if (function := never_awaited_by(call)) and function.kind != "lambda":
            result = function.type.result
            is_ours = result.outcome or module.vocabulary.owns(module.name_of(function))
            if is_ours and result.is_a(["typing.Coroutine"]):
                name = function.name or "this function"
                message = f"{call.label} does not await {name}, so it never runs"
                fix = "give it a plain function that starts a task, or that calls asyncio.run"
                yield Hit(call.node, message, fix, is_mix_up=True)


def never_awaited_by(call: Call) -> Node | None:
    """The function that it will call and would not await. Later ones are only its arguments."""
    is_known = call.label in _PLAIN_CALLERS or call.name == "atexit.register"
    is_known = is_known and call.name.partition(".")[0] in sys.stdlib_module_names
    return next((x.value for x in call.arguments if is_known and x.type.result), None)


def never_runs(call: Call, module: Module) -> bool:
    if call.is_deferred or not call.result.is_a(["typing.Coroutine"]):
        return False
    is_ours = call.result.outcome or (
        module.vocabulary.owns(call.name)
        and call.declared.may_be(["typing.Coroutine"])
        # Unlike `run_sync(function)`, which gives whatever the function does.
        and all(str(each.type.result) != str(call.result) for each in call.arguments)
    )
    return bool(is_ours) and not any(_may_run_it(x, module) for x in uses(call.node, module))


def _may_run_it(use: Use, module: Module) -> bool:
    """`_ =` runs nothing, and nor does a branch that takes the coroutine for one of its results."""
    is_a_result = any(map(module.vocabulary.owns, use.node.type.lineage))
    is_dropped = use.node.role == "target" and use.node.name == "_" and not use.node.reads
    is_shown = any(x.name in ("format", "str", "print") for x in use.node.parent.all("callee"))
    holder = use.node.parent.parent.parent  # of a lambda's result, that lambda
    taker = (
        module.call(holder.parent) if (holder.kind, holder.role) == ("lambda", "argument") else None
    )
    is_dropped |= bool(
        use.node.parent.kind == "return" and taker and never_awaited_by(taker) == holder
    )
    is_idle = is_a_result or is_dropped or (is_shown and use.node.type.is_pending)
    return use.how == "awaited" or (use.how == "read" and not is_idle)


def _may_be_synchronous(call: Call) -> bool:
    """Whether a test around it has ruled out a coroutine, or the class that mypy gives it."""
    for branch in (each for each in call.node.ancestors if each.parent.kind == "if"):
        test = branch.parent.one("test")
        test, is_negated = (test.one("value"), True) if test.name == "not" else (test, False)
        is_denied = test.kind == "call" and branch.role == ("body" if is_negated else "else")
        if is_denied and any(_asks_about(call, each) for each in test.all("argument")[:1]):
            return True
    return False


def _asks_about(call: Call, asked: Node) -> bool:
    """Whether a test of this argument asks if the call is a coroutine's, or is its class's."""
    if asked.parent.one("callee").name == "iscoroutinefunction":
        return call.node.one("callee") in asked.reads
    held = call.receiver
    return bool(
        held and held in asked.reads and any(map(held.type.is_already, classes_asked(asked)))
    )


RULE = Rule(
    name="unawaited",
    summary="A coroutine of a contract's that is never awaited.",
    reason=(
        "Calling an `async def` only makes a coroutine. If that is dropped, tested or logged, the "
        "call never runs, and no test for a failure is ever true. Nor does a callback run that is "
        "given to `call_later`, `add_done_callback` or a thread. This applies to a contract's own "
        "coroutines, and to any that gives a result which must be used. A call passes where "
        "`iscoroutinefunction` has said no, or `isinstance` has ruled out the class whose method "
        "it is taken for."
    ),
    fix="Await it, and handle its result.",
    fails="""
        import asyncio

        async def confirm(draft: Draft) -> str:
            placed = asyncio.to_thread(place, draft)  # found
            return "Declined." if isinstance(placed, Declined) else "Placed."
    """,
    passes="""
        import asyncio

        async def confirm(draft: Draft) -> str:
            placed = await asyncio.to_thread(place, draft)
            return "Declined." if isinstance(placed, Declined) else "Placed."
    """,
    find=find,
    finds_mix_ups=True,
)
