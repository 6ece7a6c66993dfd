"""Generates the function that reads a content class, as `dataclasses` generates an `__init__`.

A reader takes a list of instances or JSON objects, and gives a frozen copy and the JSON of each.
Every save passes through it, so it accepts a common valid value inline. Any other value goes to
the method of `content.ContentChecker` that is named after the field's kind.
`print(reader_source(WorkoutSet))` shows a reader.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from typing import Any, TypeAlias

from barbelic._save.codec.description import Field, Kind, fields_of
from barbelic._save.codec.instants import instant_text
from barbelic._save.codec.shape import json_object
from barbelic_contracts import MIN_NUMBER, Exercise, Plan, Session

Parts: TypeAlias = tuple[tuple[Any, ...], list[dict[str, Any]]]
Reader: TypeAlias = Callable[[Sequence[object], str, Any], Parts]

# A copy is filled in directly, since a frozen dataclass's `__init__` would cost more than the rest
# of the check. A field that is left out reads as the class's default.
_READER = """
def read(values, path, checker):
    copies, written = [], []
    for value in values:
        if type(value) is cls:
            {from_instance}
        else:
            if type(value) is not dict or not known.issuperset(value):
                json_object(value, fields, {here}, checker.codes)
            {from_json}
        {checks}
        copy = blank(cls)
        kept, out = copy.__dict__, {{}}
        {stores}
        copies.append(copy)
        written.append(out)
    return tuple(copies), written
"""
_WHOLE = "type({v}) is int and 0 <= {v} <= {most}"
_TEXT = r"type({v}) is str and 0 < len({v}) <= {most} and {v}.isascii() and '\0' not in {v}"
_FAST_PATHS: dict[Kind, str] = {
    "whole": _WHOLE,
    "amount": "type({v}) is float and {least} <= {v} <= {most}.0 or " + _WHOLE,
    "text": _TEXT,
    "exercise_id": _TEXT,
    "choice": "type({v}) is str and {v} in {choices}",
}
_STORED_AS_IT_IS = "{kept} = {out} = {v}"
_STORED: dict[Kind, str] = {
    "amount": "{kept} = {out} = {v} if {v} % 1.0 else floor({v})",  # RFC 8785 writes 100.0 as 100
    "day": "{kept}, {out} = {v}, {v}.isoformat()",
    "instant": "{kept}, {out} = {v}, instant_text({v})",
    "extra": "{kept}, {out} = {v}, dict({v})",
    "parts": "{kept}, {out} = {v}",
}


@cache
def reader_of(cls: type) -> Reader:
    """Returns the reader of a class. It is compiled on first use, which keeps the import quick."""
    fields = {field.json_name: field for field in fields_of(cls)}
    names: dict[str, Any] = {"cls": cls, "fields": fields, "known": frozenset(fields)}
    names |= {"json_object": json_object, "instant_text": instant_text}
    names |= {f"default_{field.name}": field.default for field in fields.values()}
    names |= {"blank": object.__new__, "floor": math.floor}
    exec(compile(reader_source(cls), f"<reader of {cls.__name__}>", "exec"), names)
    reader: Reader = names["read"]
    return reader


def reader_source(cls: type) -> str:
    """Writes the source of a reader. The value of the field `name` is in the variable `_name`."""
    here = "path" if cls in (Session, Plan) else "f'{path}[{len(copies)}]'"
    # Which of two faults is reported, and the order of the JSON, must stay as they were released.
    fields = sorted(fields_of(cls), key=lambda field: field.kind == "instant")
    checked = sorted(fields, key=lambda field: field.kind != "choice")
    stores = [line for field in fields for line in _stores(field)]
    if cls is Exercise:
        stores.append(f"if checker.has_catalog: checker.check_catalog(out, {here})")
    return _READER.format(
        here=here,
        from_instance="; ".join(f"_{f.name} = value.{f.name}" for f in fields),
        from_json="; ".join(f"_{f.name} = value.get({f.json_name!r})" for f in fields),
        checks="\n        ".join(_checks(checked, here)),
        stores="\n        ".join(stores),
    )


def _checks(fields: list[Field], here: str) -> Iterator[str]:
    for field in fields:
        v = f"_{field.name}"
        tests = [] if field.required else [f"{v} is not None"]
        if field.default is not None:
            tests.append(f"{v} is not default{v}")
        if good := _FAST_PATHS.get(field.kind):
            limits = {"least": MIN_NUMBER, "most": field.at_most, "choices": field.choices}
            tests.append(f"not ({good.format(v=v, **limits)})")
        yield _when(tests, f"{v} = checker.{field.kind}({v}, fields[{field.json_name!r}], {here})")
    for field in fields:
        if other := field.rule.not_before:
            v, start = f"_{field.name}", f"_{other}"
            refusal = f"checker.too_early({v}, {start}, fields[{field.json_name!r}], {here})"
            yield f"if {v} and {start} and {v} < {start}: raise {refusal}"


def _stores(field: Field) -> Iterator[str]:
    v, rule = f"_{field.name}", field.rule
    places = {"kept": f"kept[{field.name!r}]", "out": f"out[{field.json_name!r}]"}
    store = _STORED.get(field.kind, _STORED_AS_IT_IS).format(v=v, **places)
    wanted = [f"_{rule.written_with} is not None"] if rule.written_with else []
    given = [] if field.required else [f"{v} is not None"]
    if field.default is not None:
        given.append(f"{v} != default{v}")
    yield _when(wanted + given, store)
    if field.default is not None and (rule.always_written or rule.written_with):
        otherwise = f"elif {wanted[0]}" if wanted else "else"
        yield f"{otherwise}: {places['out']} = default{v}"


def _when(tests: list[str], statement: str) -> str:
    return f"if {' and '.join(tests)}: {statement}" if tests else statement
