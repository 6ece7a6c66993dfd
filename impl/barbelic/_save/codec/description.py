"""Reads the content classes' fields as plain data, for the codec, the schemas and the fuzzer."""

import dataclasses
from collections.abc import Mapping, Sequence
from datetime import date, datetime
from functools import cache
from types import NoneType, UnionType
from typing import (
    Annotated,
    Any,
    Literal,
    NamedTuple,
    TypeAlias,
    TypeVar,
    Union,
    get_args,
    get_origin,
)

from barbelic._save.codec.shape import json_name
from barbelic_contracts import (
    MAX_EXTRA_ENTRIES,
    MAX_NAME_LENGTH,
    MAX_NOTE_LENGTH,
    MAX_NUMBER,
    MAX_SETS,
    Exercise,
    ExerciseId,
    Extra,
    Plan,
    Rule,
    Session,
    WorkoutSet,
)

Kind: TypeAlias = Literal[
    "whole",
    "amount",
    "text",
    "exercise_id",
    "choice",
    "day",
    "instant",
    "child_id",
    "extra",
    "parts",
]

CONTENT_CLASSES: tuple[type, ...] = (Session, Plan, Exercise, WorkoutSet)
# Each type's kind, and the limit of a field whose `Rule` states none.
_KINDS: dict[object, tuple[Kind, int]] = {
    int: ("whole", MAX_NUMBER),
    float: ("amount", MAX_NUMBER),
    str: ("text", MAX_NOTE_LENGTH),
    ExerciseId: ("exercise_id", MAX_NAME_LENGTH),
    Literal: ("choice", 0),
    date: ("day", 0),
    datetime: ("instant", 0),
    TypeVar: ("child_id", 0),
    Mapping: ("extra", MAX_EXTRA_ENTRIES),
    Sequence: ("parts", MAX_SETS),
}
_LARGEST_EXACT = 2**53 - 1


class Field(NamedTuple):
    name: str
    json_name: str
    kind: Kind
    hint: Any  # the type alone, without `| None` or the rule
    required: bool
    default: object
    at_most: int
    rule: Rule
    choices: tuple[str, ...]
    part: Any  # the class of a list's items


@cache
def fields_of(cls: Any) -> tuple[Field, ...]:
    """Lists the fields of a class in order. One of an unsupported type raises `TypeError`."""
    fields = tuple(_field(cls, declared) for declared in dataclasses.fields(cls))
    for field in fields:
        for other in filter(None, (field.rule.not_before, field.rule.written_with)):
            if other not in cls.__dataclass_fields__:
                raise TypeError(f"{cls.__name__}.{field.name}: its rule names no field: {other}")
    return fields


def _field(cls: type, declared: dataclasses.Field[Any]) -> Field:
    name, where = declared.name, f"{cls.__name__}.{declared.name}"
    hint, rule = _unwrapped(declared.type, Rule())
    form = TypeVar if isinstance(hint, TypeVar) else get_origin(hint) or hint
    if form not in _KINDS or (form is Mapping and hint != Extra):
        raise TypeError(f"{where}: expected one of the types in {__name__}, got {hint}")
    kind, usual = _KINDS[form]
    at_most = usual if rule.at_most is None else rule.at_most
    if at_most > _LARGEST_EXACT:
        raise TypeError(f"{where}: expected a limit below 2^53, got {at_most:,}")
    required = declared.default is dataclasses.MISSING
    default = None if required else declared.default
    if not (default in (None, ()) or type(default) in (int, float, str)):
        raise TypeError(f"{where}: expected None, a number or text as the default, got {default!r}")
    choices = get_args(hint) if kind == "choice" else ()
    if not all(type(choice) is str for choice in choices):
        raise TypeError(f"{where}: expected a choice of texts, got {hint}")
    part = (get_origin(item := get_args(hint)[0]) or item) if kind == "parts" else None
    if part not in (None, Exercise, WorkoutSet):
        raise TypeError(f"{where}: expected a list of exercises or sets, got {hint}")
    return Field(name, json_name(name), kind, hint, required, default, at_most, rule, choices, part)


def _unwrapped(hint: Any, rule: Rule) -> tuple[Any, Rule]:
    inner = [each for each in get_args(hint) if each is not NoneType]
    if get_origin(hint) is Annotated:
        for each in inner[1:]:
            if isinstance(each, Rule):  # an alias may bring one rule, and the field another
                rule = Rule._make(new or old for new, old in zip(each, rule, strict=True))
        return _unwrapped(inner[0], rule)
    if get_origin(hint) in (Union, UnionType) and len(inner) == 1:
        return _unwrapped(inner[0], rule)
    return hint, rule


# Read now, so that a faulty description fails the import, and not a save.
ALL_FIELDS = tuple(field for cls in CONTENT_CLASSES for field in fields_of(cls))
