"""Tells what a function has already done with a variable, such as to test it."""

from collections import defaultdict
from collections.abc import Callable
from functools import lru_cache

from barbelic._checker.code import Node

_CHECKS = ("check", "validate", "verify", "ensure", "assert", "require")
_TESTS_OF_FORM = ("startswith", "endswith", "match", "fullmatch", "search")
_Variable = tuple[str, str]  # its kind and its name


def is_tested_before(value: Node) -> bool:
    """Whether a test has looked at it, which may have been its check."""
    return any(x.line <= value.line and x != value for x in _first_reads(_is_tested, value))


def is_sorted_before(text: Node) -> bool:
    """Whether its form has been tested, which tells what kind of id it is."""
    return any(each.line < text.line for each in _first_reads(_is_tested_for_form, text))


def _is_tested(read: Node) -> bool:
    holder = read.parent
    is_looked_at = holder.kind in ("call", "attribute") or holder.name in ("in", "not in", "==")
    return is_looked_at and any(x.role == "test" or _is_a_check(x) for x in read.ancestors[:4])


def _is_a_check(node: Node) -> bool:
    """Whether it is a statement that calls a function which is named for raising on a bad value."""
    names = (each.name.lstrip("_") for each in node.all("callee"))
    return node.parent.kind == "expression" and any(each.startswith(_CHECKS) for each in names)


def _is_tested_for_form(read: Node) -> bool:
    return any(x.name in _TESTS_OF_FORM for up in read.ancestors[:2] for x in up.all("callee"))


def _first_reads(how: Callable[[Node], bool], value: Node) -> list[Node]:
    if value.kind not in ("name", "attribute"):
        return []
    return _first_two(how, value.function or value.ancestors[-1], (value.kind, value.name))


# Generated code reads one variable thousands of times, and each read may ask.
@lru_cache(maxsize=32)
def _first_two(how: Callable[[Node], bool], scope: Node, variable: _Variable) -> list[Node]:
    reads = (x for x in _reads_in(scope)[variable] if (x.function or scope) == scope and how(x))
    return sorted(reads, key=lambda each: each.line)[:2]


@lru_cache(maxsize=2)
def _reads_in(scope: Node) -> dict[_Variable, list[Node]]:
    reads = defaultdict(list)
    for each in scope.descendants:
        reads[each.kind, each.name].append(each)
    return reads
