"""Judges plain text that is given for a closed set of words. Several rules ask this.

mypy widens a word to `str` at the least step, and seldom narrows it again. So its error says
little, and what counts is where the text comes from.
"""

from collections.abc import Iterator
from typing import Literal

from barbelic._checker.code import Module, Node, Type
from barbelic._gate.rules.advice import is_input, is_tested_before

_Source = Literal["wrong", "input", "held"]


def may_be_another_word(value: Node, wanted: Type, module: Module, *, is_vouched: bool) -> bool:
    """A cast or an ignore vouches for text that the app holds, but not for untested input."""
    found = set(_sources(value, wanted, module, 6))
    return bool(found - {"held"} if is_vouched else found)


def _sources(value: Node, wanted: Type, module: Module, depth: int) -> Iterator[_Source]:
    """It yields nothing for a wanted word, or for text that has been tested."""
    if value.type.is_already(wanted) or is_tested_before(value):
        return
    call, inner = module.call(value), list[tuple[Node, Type]]()
    if value.kind in ("list", "set", "tuple"):
        items, wants = value.all("item"), [wanted.item]
        if wanted.name == "builtins.tuple" and len(wanted.arguments) == len(items):
            wants = wanted.arguments
        inner = [(x, wants[at % len(wants)]) for at, x in enumerate(items)]
    elif value.kind == "constant":
        if not value.type.fits(wanted):
            yield "wrong"
        return
    elif value.name.isupper() and not value.assignments:
        return  # another module's constant, which only lacks `Final`
    elif value.kind == "conditional" or value.name == "or":
        inner = [(x, wanted) for x in value.all("value") + value.all("left") + value.all("right")]
    elif value.kind == "name" and value.assignments and value not in value.assignments:
        inner = [(x, wanted) for x in value.assignments]
    elif value.role == "target" and value.parent.kind in ("assign", "walrus"):
        inner = [(value.parent.one("value"), wanted)]
    elif value.parent.role == "target":
        inner = [(each, wanted) for each in value.parent.parent.all("value")]
    elif call and call.receiver and call.name.startswith("builtins.str."):
        inner = [(call.receiver, wanted)]
    elif call and call.name.startswith("builtins.") and call.constructs and call.arguments:
        inner = [(call.arguments[0].value, wanted)]
    for each, its_wanted in inner if depth else ():
        yield from _sources(each, its_wanted, module, depth - 1)
    if not inner:
        yield "input" if is_input(value, module) else "held"
