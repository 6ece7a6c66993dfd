from collections.abc import Iterator

from barbelic._checker.code import Flow, Module
from barbelic._gate.rules.advice import pass_a_real
from barbelic._gate.rules.rule import Hit, Rule


def find(module: Module) -> Iterator[Hit]:
    rejected = {error.line for error in module.diagnostics}
    for flow in module.flows:
        if flow.route in ("field", "query") and flow.value.line not in rejected and _is_wrong(flow):
            verb = "given" if flow.route == "field" else "compared with"
            message = f"{flow.target} is {flow.wanted}, and is {verb} {flow.actual}"
            name = flow.wanted.guarded
            fix = pass_a_real(name, module.vocabulary) if name else f"pass a {flow.wanted}"
            yield Hit(flow.value.line, message, fix)


def _is_wrong(flow: Flow) -> bool:
    """`None` and the library's own expressions, such as `func.now()`, are its to judge."""
    wrong = [each for each in flow.actual.members if not each.fits(flow.wanted)]
    if flow.route == "query":
        kinds = [each for each in flow.actual.members if each.ids]
        return bool(flow.wanted.ids and kinds) and all(each in wrong for each in kinds)
    return bool(flow.wanted.contract_names) and any(
        each.contract_names or each.name.startswith("builtins.") for each in wrong
    )


RULE = Rule(
    name="model-field",
    summary="A wrong value for a field of a model whose constructor takes any keyword.",
    reason=(
        "SQLAlchemy, Django and pydantic build a constructor from a class's annotations, and mypy "
        "may see only `**columns: Any`. Each keyword is checked against the annotation, and so "
        "are `create`, `values`, `filter`, `filter_by` and `Model.column == value`."
    ),
    fix="Pass what the field's annotation asks for.",
    fails="""
        from typing import Any

        class Favourite:
            customer: CustomerId

            def __init__(self, **columns: Any) -> None: ...

        def remember(order: OrderId) -> Favourite:
            return Favourite(customer=order)  # found
    """,
    passes="""
        from typing import Any

        class Favourite:
            customer: CustomerId

            def __init__(self, **columns: Any) -> None: ...

        def remember(customer: CustomerId) -> Favourite:
            return Favourite(customer=customer)
    """,
    find=find,
)
