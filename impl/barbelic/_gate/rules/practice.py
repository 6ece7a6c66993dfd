"""Weighs the findings about a value that mypy cannot prove right, and that nothing shows wrong.

The app's own practice decides. In one that keeps to its types, such a value stands out. In one that
wraps, casts or fails mypy all over, it is ordinary, and nearly always right.
"""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from barbelic._checker.project import ignores
from barbelic._gate.findings import Finding
from barbelic._gate.rules.rule import MANY_FILES

if TYPE_CHECKING:
    from barbelic._checker.code import Module


def is_loose(module: Module) -> bool:
    """Whether it fails mypy for another reason, or wraps or casts a value without a check."""
    others = module.mismatched_lines - module.rejected_lines
    return bool(others and others.difference(ignores(module.text))) or any(
        (name := call.cast[1].guarded if call.cast else call.constructs and call.constructs.id)
        and not (name in module.vocabulary.parsers or module.defines(name))
        and any(each.value.kind != "constant" for each in call.arguments[-1:])
        for call in module.calls
    )


def weigh(unproven: list[Finding], loose_files: int) -> tuple[list[Finding], list[Finding]]:
    """Returns those that count, and those that are left to the app's mypy."""
    if loose_files >= MANY_FILES:
        return [], unproven
    is_a_habit = len({each.path for each in unproven}) >= MANY_FILES
    return [replace(each, cause="a habit") if is_a_habit else each for each in unproven], []
