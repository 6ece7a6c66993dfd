from collections.abc import Iterator

from barbelic._checker.code import Call, Module, Node
from barbelic._gate.rules.asked import classes_asked
from barbelic._gate.rules.results import uses
from barbelic._gate.rules.rule import Hit, Rule


def find(module: Module) -> Iterator[Hit]:
    for call in module.calls:
        if never_runs(call, module) and not (call.receiver and _is_another_class(call.receiver)):
            message = f"{call.label} is never awaited, so it never runs"
            yield Hit(call.node, message, "await it, and handle its result", is_mix_up=True)


def never_runs(call: Call, module: Module) -> bool:
    if call.is_deferred or not call.result.is_a(["typing.Coroutine"]):
        return False
    is_ours = call.result.outcome or (
        module.vocabulary.owns(call.name)
        and call.declared.may_be(["typing.Coroutine"])
        # Unlike `run_sync(function)`, which gives whatever the function does.
        and all(str(each.type.result) != str(call.result) for each in call.arguments)
    )
    return bool(is_ours) and not any(
        each.how in ("awaited", "read") for each in uses(call.node, module)
    )


def _is_another_class(read: Node) -> bool:
    """Whether it stands in the `else` of an `isinstance` test for the class that mypy gives it."""
    tests = (x for each in read.ancestors if each.role == "else" for x in each.parent.all("test"))
    asked = (x for each in tests for x in each.all("argument")[:1] if read in x.reads)
    return any(read.type.is_already(made) for each in asked for made in classes_asked(each))


RULE = Rule(
    name="unawaited",
    summary="A coroutine of a contract's that is never awaited.",
    reason=(
        "Calling an `async def` only makes a coroutine. If that is dropped, tested or logged, the "
        "call never runs, and no test for a failure is ever true. This applies to a contract's own "
        "coroutines, and to any that gives a result which must be used. A call passes where "
        "`isinstance` has ruled out the class whose method it is taken for."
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
