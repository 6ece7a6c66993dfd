from collections.abc import Iterator

from barbelic._checker.code import Module
from barbelic._gate.rules.advice import how_to_get
from barbelic._gate.rules.rule import Hit, Rule


def find(module: Module) -> Iterator[Hit]:
    for function in module.each("function"):
        claimed = function.type.claimed
        taken = function.all("parameter") if claimed.guarded else []
        if not (parameters := [x for x in taken if x.name not in ("self", "cls")]):
            continue
        given = parameters[0].type
        is_another_id = (
            given.ids
            and claimed.ids
            and not any(claimed.fits(x) or x.fits(claimed) for x in given.present)
        )
        returns = any(each.kind == "return" for each in function.descendants)
        if is_another_id or (returns and not parameters[0].reads):
            fault = f"its value is {given}" if is_another_id else "it never reads its value"
            message = f"{function.name} vouches for {claimed}, but {fault}"
            yield Hit(function, message, how_to_get(claimed.guarded, module.vocabulary))


RULE = Rule(
    name="lying-guard",
    summary="A `TypeGuard` or `TypeIs` that cannot be true.",
    reason=(
        "mypy believes a guard as it believes a cast. One that turns an id into another, or never "
        "reads its value, proves nothing."
    ),
    fix="Test the value, or parse it.",
    fails="""
        from typing import TypeGuard

        def is_customer(text: str) -> TypeGuard[CustomerId]:  # found
            return True
    """,
    passes="""
        from typing import TypeGuard

        def is_customer(text: str) -> TypeGuard[CustomerId]:
            return text.startswith("cus_")
    """,
    find=find,
)
