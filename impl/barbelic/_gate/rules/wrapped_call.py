from collections.abc import Iterator

from barbelic._checker.code import Module
from barbelic._gate.rules.advice import has_a_check, hit_for
from barbelic._gate.rules.rule import Hit, Rule


def find(module: Module) -> Iterator[Hit]:
    for flow in module.flows:
        is_unchecked = flow.route == "wrapper" and flow.value.line not in module.rejected_lines
        if (
            is_unchecked
            and flow.actual.breaks(flow.wanted)
            and not flow.actual.may_fit(flow.wanted)
        ):
            hit = hit_for(flow, f"{flow.actual} is taken as {flow.wanted} by {flow.target}", module)
            ids = (each.id for each in flow.wanted.parts if each.id)
            if hit.is_mix_up or all(has_a_check(each, module.vocabulary) for each in ids):
                yield hit


RULE = Rule(
    name="wrapped-call",
    summary="A wrong argument to a function whose signature a wrapper hides from mypy.",
    reason=(
        "`functools.cache`, an untyped decorator, `getattr`, `Thread(args=...)` and a task queue "
        "all take any arguments. The call is checked against the function that is wrapped. "
        "A FastAPI dependency is checked against its parameter. A plain value passes for an id "
        "that has no parser."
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
