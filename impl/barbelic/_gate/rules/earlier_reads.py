"""Tells what a function has already done with a variable, such as to test it."""

from collections.abc import Callable
from functools import lru_cache

from barbelic._checker.code import Node

_CHECKS = ("check", "validate", "verify", "ensure", "assert")
_TESTS_OF_FORM = ("startswith", "endswith", "match", "fullmatch", "search")


def is_tested_before(value: Node) -> bool:
    """Whether a test has looked at it, which may have been its check."""
    tests = _first_two(_is_tested, value.first_read, value.function)
    return value.role != "target" and any(x.line <= value.line and x != value for x in tests)


def is_sorted_before(text: Node) -> bool:
    """Whether its form has been tested, which tells what kind of id it is."""
    return any(
        each.line < text.line for each in _first_two(_is_tested_for_form, text.first_read, None)
    )


def _is_tested(read: Node) -> bool:
    holder = read.parent
    is_looked_at = holder.kind in ("call", "attribute") or holder.name in ("in", "not in", "==")
    return is_looked_at and any(x.role == "test" or _is_a_check(x) for x in read.ancestors[:4])


def _is_a_check(node: Node) -> bool:
    """Whether it is a statement that calls a function which is named for raising on a bad value."""
    verbs = (each.name.lstrip("_").partition("_")[0] for each in node.all("callee"))
    return node.parent.kind == "expression" and any(each in _CHECKS for each in verbs)


def _is_tested_for_form(read: Node) -> bool:
    return any(x.name in _TESTS_OF_FORM for up in read.ancestors[:2] for x in up.all("callee"))


# Generated code reads one variable thousands of times, and each read may ask.
@lru_cache(maxsize=32)
def _first_two(how: Callable[[Node], bool], first: Node | None, within: Node | None) -> list[Node]:
    reads = first.reads if first else []
    return sorted(
        (x for x in reads if within in (None, x.function) and how(x)), key=lambda x: x.line
    )[:2]
