from collections.abc import Iterator

from barbelic._checker.code import Module
from barbelic._gate.rules.rule import Hit, Rule, short


def find(module: Module) -> Iterator[Hit]:
    for value in module.changed_in_place:
        for frozen in value.type.classes[:1]:
            if frozen.is_frozen and not module.defines(frozen.name) and not value.expects_failure:
                message = f"a frozen {short(frozen.name)} is changed in place"
                yield Hit(value.line, message, "make a new value instead")


RULE = Rule(
    name="frozen-write",
    summary="A contract's frozen value that is changed in place.",
    reason=(
        "`setattr`, `object.__setattr__`, `__dict__` and `vars()` all get past `frozen=True`, and "
        "past mypy."
    ),
    fix="Make a new value instead.",
    fails="""
        def empty(draft: Draft) -> Draft:
            object.__setattr__(draft, "lines", ())  # found
            draft.__dict__["lines"] = ()  # found
            return draft
    """,
    passes="""
        def empty(draft: Draft) -> Draft:
            return draft.with_lines(())
    """,
    older_kind="violation",
    find=find,
)
