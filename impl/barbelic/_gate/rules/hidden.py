from collections.abc import Iterator

from barbelic._checker.code import Module
from barbelic._gate.rules.rule import Hit, Rule
from barbelic._gate.rules.violation import fix_for


def find(module: Module) -> Iterator[Hit]:
    for error in module.diagnostics:
        if error.hidden_by and not error.expects_failure:
            message = f"{error.hidden_by} hides this from mypy: {error}"
            yield Hit(error.line, message, fix_for(error, module))


RULE = Rule(
    name="hidden",
    summary="Such a type error behind `# type: ignore` or `@no_type_check`.",
    reason=(
        "An ignore silences mypy, and the mistake stays. Ignores that do not touch a contract are "
        "left alone, and so is one under `with pytest.raises(...)`, where a test makes the "
        "mistake on purpose."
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
)
