"""Tells the code that never runs. What mypy takes for dead often does, so it is not asked."""

from __future__ import annotations

from functools import lru_cache
from itertools import dropwhile
from typing import TYPE_CHECKING

from barbelic._gate.rules.asked import leaves

if TYPE_CHECKING:
    from barbelic._checker.code import Node


def is_unreachable(node: Node) -> bool:
    """Whether it follows a `return`, or a constant rules its branch out, whatever the types."""
    return any(
        _is_ruled_out(each) or (each.role == "statement" and each in _after_an_exit(each.parent))
        for each in (node, *node.ancestors)
    )


@lru_cache(maxsize=32)  # each finding in a long block asks
def _after_an_exit(block: Node) -> set[Node]:
    return {*[*dropwhile(lambda each: not leaves(each), block.all("statement"))][1:]}


def _is_ruled_out(block: Node) -> bool:
    """A private flag counts as its value. Any other may be set from outside."""
    tests = block.parent.all("test") if block.parent.kind == "if" else []
    for each in tests:
        is_both = each.name == "and" and block.role == "body"
        tests += each.all("left") + each.all("right") if is_both else []
    tests = [x.held if x.name.startswith("_") and x.name.isupper() else x for x in tests]
    return any((x.name, block.role) in (("False", "body"), ("True", "else")) for x in tests)
