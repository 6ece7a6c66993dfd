from collections.abc import Iterator

from barbelic._checker.code import Module
from barbelic._gate.rules.advice import how_to_get
from barbelic._gate.rules.rule import Hit, Rule


def find(module: Module) -> Iterator[Hit]:
    for guard in module.guards:
        if not (name := guard.target.guarded):
            continue
        given, claimed = guard.given.ids, guard.target.ids
        is_another_id = given and claimed and given.isdisjoint(claimed)
        if is_another_id or not guard.looks:
            fault = f"its value is {guard.given}" if is_another_id else "it never reads its value"
            message = f"{guard.name} vouches for {guard.target}, but {fault}"
            yield Hit(guard.line, message, how_to_get(name, module.vocabulary))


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
