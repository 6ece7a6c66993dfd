from collections.abc import Iterator
from dataclasses import replace

from barbelic._checker.code import Call, Flow, Module
from barbelic._gate.rules.advice import hit_for
from barbelic._gate.rules.plain_values import is_vouched_word
from barbelic._gate.rules.rule import Hit, Rule


def find(module: Module) -> Iterator[Hit]:
    flows = [x for x in module.flows if x.route == "wrapper" and not x.wanted.is_never]
    shifted = {x.node.raw for x in module.calls if flows and x.is_erased and _is_shifted(x)}
    for flow in flows:
        is_unchecked = flow.owner not in shifted and flow.value.line not in module.rejected_lines
        if is_unchecked and flow.actual.breaks(flow.wanted):
            hit = hit_for(flow, f"{flow.actual} is taken as {flow.wanted} by {flow.target}", module)
            if not flow.actual.may_fit(flow.wanted) and (hit.is_mix_up or _is_wrong(flow, module)):
                yield replace(hit, cause=f"{module.name} {flow.owner.line} {flow.target}")


def _is_shifted(call: Call) -> bool:
    """Whether its first argument is of another sort, since the wrapper puts one before it."""
    return len(call.arguments) < len(call.parameters) and any(
        not any(each.fits(first.wanted) for each in first.actual.members)
        for found in call.bindings[:1]
        for first in found[:1]
        if first.wanted.is_opaque and not (first.wanted.guarded or first.argument.keyword)
    )


def _is_wrong(flow: Flow, module: Module) -> bool:
    """Judges a plain value."""
    has_parsers = all(x.id in module.vocabulary.parsers for x in flow.wanted.parts if x.id)
    return has_parsers and not is_vouched_word(flow.value, flow.actual, flow.wanted, module)


RULE = Rule(
    name="wrapped-call",
    summary="A wrong argument to a function whose signature a wrapper hides from mypy.",
    reason=(
        "`functools.cache`, an untyped decorator, `getattr`, `Thread(args=...)` and a task queue "
        "all take any arguments. The call is checked against the function that is wrapped. A "
        "FastAPI dependency is checked against its parameter. A plain value passes for an id that "
        "has no parser, and for a set of words unless it is input or a constant. So does a value "
        "whose type is only too wide. A call passes if it has room for another argument and its "
        "first is of another class, since the wrapper must put one before it. One call is one "
        "finding."
    ),
    fix="Pass what the wrapped function asks for.",
    fails="""
        from functools import cache
        from threading import Thread

        class Names:
            @cache
            def of(self, customer: CustomerId) -> str: ...

        def remind(names: Names, order: OrderId) -> None:
            print(names.of(order))  # found
            Thread(target=notify, args=(order,)).start()  # found
    """,
    passes="""
        from functools import cache
        from threading import Thread

        class Names:
            @cache
            def of(self, customer: CustomerId) -> str: ...

        def remind(names: Names, customer: CustomerId) -> None:
            print(names.of(customer))
            Thread(target=notify, args=(customer,)).start()
    """,
    find=find,
    finds_mix_ups=True,
)
