"""Turns the contract's Python types and limits into JSON Schema.

A type has two forms. *Given* is what a command may hold: either case, null for absent, any offset.
*Written* is the one spelling that comes out.
"""

import datetime as dt
from collections.abc import Collection, Mapping, Sequence
from inspect import getmodule
from types import NoneType, UnionType
from typing import (
    Annotated,
    Any,
    Literal,
    NewType,
    TypeVar,
    Union,
    get_args,
    get_origin,
    get_type_hints,
)

import barbelic_contracts as contract
from barbelic._save.codec import (
    CONTENT_CLASSES,
    DAY_PATTERN,
    INSTANT_PATTERN,
    Field,
    Json,
    fields_of,
    json_name,
)
from barbelic_contracts import (
    EXTRA_NAME_PATTERN,
    HASH_PATTERN,
    MAX_EXTRA_ENTRIES,
    MAX_EXTRA_NUMBER,
    MAX_NAME_LENGTH,
    MAX_NOTE_LENGTH,
    MAX_OPERATION_ID_LENGTH,
    MAX_REVISION,
    MAX_SOURCE_REF_LENGTH,
    MIN_NUMBER,
    UUID_PATTERN,
    Rule,
    Session,
)

NULL: Json = {"type": "null"}
_ALIASES = {
    hint: name for name, hint in vars(getmodule(Session)).items() if get_origin(hint) is Annotated
}
_SCALARS = {str: "string", bool: "boolean", int: "integer", float: "number", NoneType: "null"}
_NO_NUL = "[^\\x00]*"
_WRITTEN_INSTANT = f"{DAY_PATTERN}T[0-9]{{2}}:[0-9]{{2}}:[0-9]{{2}}\\.[0-9]{{3}}Z"
# What a later version may add to, so readers ignore unknown fields.
_OPEN = ("Receipt", "ExerciseReceipt", "Enqueued", "Waiting", "Parked")


def record(properties: Json, optional: Collection[str] = (), *, closed: bool = True) -> Json:
    required = [name for name in properties if name not in optional]
    schema = {"type": "object", "properties": properties, "required": required}
    return schema | {"additionalProperties": False} if closed else schema


def any_of(*schemas: Json) -> Json:
    members = [member for schema in schemas for member in schema.get("anyOf", [schema])]
    unique = [member for index, member in enumerate(members) if member not in members[:index]]
    return unique[0] if len(unique) == 1 else {"anyOf": unique}


def list_of(items: Json, **bounds: int) -> Json:
    return {"type": "array", "items": items, **bounds}


def _matching(pattern: str) -> Json:
    # In Python, Java and .NET, `$` also matches before a final newline.
    no_final_newline = {"not": {"pattern": "\\n$"}}
    return {"type": "string", "pattern": f"^{pattern}$", **no_final_newline}


def _text(shortest: int, longest: int) -> Json:
    return {
        "type": "string",
        "minLength": shortest,
        "maxLength": longest,
        "pattern": f"^{_NO_NUL}$",
    }


class SchemaBuilder:
    """Collects the named types of one schema file in `defs`."""

    def __init__(self, *, given: bool) -> None:
        self.given = given
        self.defs: Json = {}

    def named(self, name: str, schema: Json) -> Json:
        if self.defs.setdefault(name, schema) != schema:
            raise ValueError(f"two different schemas are named {name}")
        return {"$ref": f"#/$defs/{name}"}

    def of(self, hint: Any, *, with_ids: bool = False) -> Json:
        origin, arguments = get_origin(hint), get_args(hint)
        if origin in (Union, UnionType):
            return any_of(*(self.of(member, with_ids=with_ids) for member in arguments))
        if origin is Literal:
            return {"const": arguments[0]} if len(arguments) == 1 else {"enum": list(arguments)}
        if origin in (tuple, Sequence):
            return list_of(self.of(arguments[0], with_ids=with_ids))
        if origin is Mapping:
            return self.named("Extra", self._extra())
        if isinstance(hint, TypeVar):  # a child id
            return self.of(hint.__bound__) if with_ids else NULL
        if isinstance(hint, NewType):
            return self.named(hint.__name__, self._id(hint.__name__))
        if hint is dt.datetime:
            pattern = INSTANT_PATTERN if self.given else _WRITTEN_INSTANT
            return self.named("Instant", _matching(pattern))
        if hint is dt.date:
            return self.named("Day", _matching(DAY_PATTERN) | {"format": "date"})
        if hint in _SCALARS:
            return {"type": _SCALARS[hint]}
        cls = origin or hint
        if cls in CONTENT_CLASSES:
            has_ids = with_ids or any(get_args(argument) for argument in arguments)
            return self._content(cls, has_ids)
        if cls in (contract.SessionCopy, contract.PlanCopy):  # as JSON, a copy is its detail
            detail = record(self.fields(cls, without={"writeSource"}), closed=False)
            return self.named(cls.__name__.replace("Copy", "Detail"), detail)
        fields = self.fields(cls)
        optional = [name for name, field in fields.items() if self.given and is_nullable(field)]
        return self.named(cls.__name__, record(fields, optional, closed=cls.__name__ not in _OPEN))

    def fields(self, cls: Any, without: Collection[str] = ()) -> Json:
        hints = {json_name(name): hint for name, hint in get_type_hints(cls).items()}
        return {name: self.of(hint) for name, hint in hints.items() if name not in without}

    def _id(self, name: str) -> Json:
        uuid, digest = (
            pattern if self.given else pattern.replace("A-F", "")
            for pattern in (UUID_PATTERN, HASH_PATTERN)
        )
        return {
            "PendingSessionId": _matching(f"pending:{uuid}"),
            "OperationId": _matching(f"({_NO_NUL}:)?{uuid}")
            | {"maxLength": MAX_OPERATION_ID_LENGTH},
            "RequestHash": _matching(digest),
            "SourceRef": _text(1, MAX_SOURCE_REF_LENGTH),
            "ExerciseId": _text(1, MAX_NAME_LENGTH),
            "Revision": {"type": "integer", "minimum": 1, "maximum": MAX_REVISION},
        }.get(name, _matching(uuid))

    def _extra(self) -> Json:
        ranges = ((MIN_NUMBER, MAX_EXTRA_NUMBER), (-MAX_EXTRA_NUMBER, -MIN_NUMBER))
        numbers = [{"type": "number", "minimum": low, "maximum": high} for low, high in ranges]
        values = [_text(0, MAX_NOTE_LENGTH), self.of(bool), {"const": 0}, *numbers]
        return {
            "type": "object",
            "propertyNames": _matching(EXTRA_NAME_PATTERN),
            "additionalProperties": any_of(*values, *[NULL] * self.given),
            "minProperties": 0 if self.given else 1,
            "maxProperties": MAX_EXTRA_ENTRIES,
        }

    def _content(self, cls: Any, with_ids: bool) -> Json:
        properties, optional, together = {}, [], dict[str, list[str]]()
        for field in fields_of(cls):
            members = self._bounded(field, self.of(field.hint, with_ids=with_ids))
            values = [member for member in members.get("anyOf", [members]) if member != NULL]
            has_value = field.default is not None
            if not field.required and (self.given or not (field.rule.always_written and has_value)):
                optional.append(field.json_name)
            if not field.required and self.given:
                values.append(NULL)
            if values:
                properties[field.json_name] = any_of(*values)
            if field.rule.written_with and not self.given:
                other = json_name(field.rule.written_with)
                if has_value:
                    together.setdefault(other, []).append(field.json_name)
                together.setdefault(field.json_name, []).append(other)
        schema = record(properties, optional) | (
            {"dependentRequired": together} if together else {}
        )
        return self.named(cls.__name__ + ("WithIds" if with_ids else ""), schema)

    def _bounded(self, field: Field, schema: Json) -> Json:
        match field.kind:
            case "text":
                schema = _text(0 if self.given else 1, field.at_most)
            case "whole":
                schema |= {"minimum": 0, "maximum": field.at_most}
            case "amount":
                positive = schema | {"minimum": MIN_NUMBER, "maximum": field.at_most}
                schema = any_of({"const": 0}, positive)
            case "parts":
                shortest = 0 if self.given and not field.required else 1
                schema |= {"minItems": shortest, "maxItems": field.at_most}
            case _:
                pass
        name = _ALIASES.get(Annotated[field.hint, Rule(at_most=field.at_most)])
        return self.named(name, schema) if name else schema


def is_nullable(schema: Json) -> bool:
    return NULL in schema.get("anyOf", ())
