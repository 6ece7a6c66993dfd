from collections.abc import Iterator

from barbelic._checker.code import Module
from barbelic._gate.rules.rule import Hit, Rule
from barbelic._gate.rules.violation import errors


def find(module: Module) -> Iterator[Hit]:
    return (hit for hider, hit in errors(module) if hider)


RULE = Rule(
    name="hidden",
    summary="A broken promise behind `# type: ignore` or `@no_type_check`.",
    reason=(
        "An ignore silences mypy, and the mistake stays. An ignore that hides no broken promise is "
        "left alone. So is one on a value whose type is only too wide, such as a whole enum where "
        "some of its members are wanted, or a base class for its subclass. For a set of words, or "
        "an id that has no parser, a plain value counts only if it is raw, untested input, a wrong "
        "constant, or made of another id. All of these count where a fixture forbids them. An "
        "ignore that is meant for another checker vouches for its line in the same way."
    ),
    fix="Remove the ignore, and mend what mypy then reports.",
    fails="""
        def remind(order: OrderId) -> None:
            notify(order)  # type: ignore  # found
    """,
    passes="""
        def remind(customer: CustomerId) -> None:
            notify(customer)
            tries: int = "three"  # type: ignore
    """,
    find=find,
    finds_mix_ups=True,
)
