"""The schemas of what the commands print. Readers must ignore fields that they do not know."""

from collections.abc import Mapping, Sequence
from dataclasses import MISSING, fields, is_dataclass
from types import UnionType
from typing import Any, get_args, get_origin

from barbelic._porting.kit.outputs import json_name
from barbelic._porting.kit.schema_types import SchemaBuilder, any_of, list_of, record
from barbelic._save.codec import Json


def output_schema(hint: Any, types: SchemaBuilder) -> Json:
    origin, arguments = get_origin(hint), get_args(hint)
    if origin is UnionType:
        return any_of(*(output_schema(each, types) for each in arguments))
    if origin is Sequence:
        return list_of(output_schema(arguments[0], types))
    if origin is Mapping:
        return {"type": "object", "additionalProperties": output_schema(arguments[1], types)}
    if not is_dataclass(hint):
        return types.of(hint)
    properties, optional = {}, []
    for field in fields(hint):
        name, is_optional = json_name(field), field.default is not MISSING
        written = get_args(field.type)[0] if is_optional else field.type
        properties[name] = output_schema(written, types)
        optional += [name] * is_optional
    return record(properties, optional, closed=False)
