"""Tells a value that mypy only cannot prove right from one that is certainly wrong."""

import difflib
from collections.abc import Iterable

from barbelic._checker.code import Flow, Module, Node, Type
from barbelic._gate.rules.plain_values import has_another_id, sources_of, words_of


def is_unproven(value: Node, wanted: Type, module: Module) -> bool:
    """Whether words or ids without a parser are wanted, and nothing shows the value to be wrong."""
    ids = [each for each in wanted.parts if each.id]
    if wanted.is_checked or value.type.outcome or has_another_id(value, wanted, module):
        return False
    sources = sources_of(value, wanted, module)
    if not ids:  # a cast can check nothing, but text from outside may be any word
        return any(x.is_word for x in wanted.parts) and sources.isdisjoint(["constant", "input"])
    return "another id" not in sources


def flow_is_unproven(flow: Flow, module: Module) -> bool:
    """A mix-up may be right if it is a set that holds more, or has one of the wanted words."""
    actual, wanted = flow.actual, flow.wanted
    if flow.route == "override":  # subclasses often take less than their base
        places = [(actual, wanted), *zip(actual.arguments, wanted.arguments, strict=False)]
        is_swapped = any(x.ids and y.ids and x.is_mixed_up_with(y) for x, y in places)
        return not (wanted.is_checked or is_swapped)
    is_spelt = wanted.is_enum and all(each.is_plain for each in actual.present)
    is_alike = not _is_a_member(actual) and _overlap(actual, wanted)
    may_be_right = is_spelt or is_alike or actual.may_fit(wanted)
    return (may_be_right or not actual.is_mixed_up_with(wanted)) and is_unproven(
        flow.value, wanted, module
    )


def comparison_is_unproven(comparison: Node) -> bool:
    """Code often tests for an old word that an annotation leaves out. A near miss is a slip."""
    tested, other = sorted(comparison.all("operand")[:2], key=lambda x: x.kind == "constant")
    if tested.type.is_checked or (tested.type.is_enum and comparison.name in ("is", "is not")):
        return False
    sides = [tested.type, other.item_type if comparison.name.endswith("in") else other.type]
    if all(each.is_number for each in sides) and sum(each.is_enum for each in sides) == 1:
        return True  # an integer enum equals another class's number, such as protobuf's
    if tested.type.is_enum or not isinstance(word := other.constant, str):
        return _overlap(tested.type, other.type)
    return not near_miss(word, map(str, tested.type.literals))


def near_miss(word: str, known: Iterable[str]) -> str | None:
    """The known word of which it seems a misspelling."""
    near = {each.lower(): each for each in known if abs(len(each) - len(word)) < 3}
    return next(map(near.get, difflib.get_close_matches(word.lower(), near, cutoff=0.75)), None)


def is_misspelt(text: Node, closed: Type) -> bool:
    """Whether it is a near miss in any case of letters, since a model may tidy what it parses."""
    word, known = str(text.constant).lower(), [str(each).lower() for each in words_of(closed)]
    return isinstance(text.constant, str) and word not in known and bool(near_miss(word, known))


def are_twins(actual: Type, wanted: Type) -> bool:
    """Whether two closed sets overlap, so that a cast or an ignore converts one to the other."""
    places = actual.misfits(wanted)
    return bool(places) and all(
        _overlap(x, y) and not (y.is_checked or _is_a_member(x) or any(z.id for z in x.parts))
        for x, y in places
    )


def _overlap(one: Type, other: Type) -> bool:
    return not _values_of(one).isdisjoint(_values_of(other))


def _values_of(type_: Type) -> set[object]:
    """Its texts, and its integer members with their names, since any two enums may share a 1."""
    members = (
        (name, *(each.type_of(str(name)).literals or [place]))  # `auto()` counts from 1
        for part in type_.parts
        for place, each in enumerate(part.kinds, 1)
        for name in (each.literals if each.is_enum and each.is_number else ())
    )
    return {*words_of(type_), *members}


def _is_a_member(type_: Type) -> bool:
    return type_.is_enum and len(type_.literals) == 1
