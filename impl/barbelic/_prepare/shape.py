"""Reads a contract class or its JSON form alike, so that one validator serves both."""

import dataclasses
import difflib
from collections.abc import Collection, Mapping
from operator import attrgetter
from typing import Any

from barbelic_contracts._describe import is_storable, printable

from .refusal import Codes, expected, refusal

_LONGEST_NAME_SHOWN = 200


def json_name(python_name: str) -> str:
    first, *rest = python_name.split("_")
    return first + "".join(word.capitalize() for word in rest)


def json_object(
    value: object, known: Collection[str], path: str, codes: Codes
) -> Mapping[str, Any]:
    """The mapping, if it holds known fields only: a misspelt `wieght` must not vanish."""
    if type(value) is not dict and not isinstance(value, Mapping):
        raise expected(codes.contract, path, "an object", value)
    for key in value:
        if key not in known:
            name = str(key)[:_LONGEST_NAME_SHOWN]
            name = name if is_storable(name) else printable(name)
            close = difflib.get_close_matches(name, known, n=1)
            hint = f'did you mean "{close[0]}"?' if close else f"expected {', '.join(known)}"
            where = f"{path}.{name}" if path else name
            raise refusal(codes.contract, where, f"unknown field; {hint}")
    return value


class Shape:
    def __init__(self, cls: Any) -> None:
        names = [field.name for field in dataclasses.fields(cls)]
        self._cls = cls
        self._attributes = attrgetter(*names)
        self._keys = dict.fromkeys(map(json_name, names))

    def read(self, value: object, path: str, codes: Codes) -> tuple[Any, ...]:
        """The unchecked values in the order of the class's fields; `None` where absent."""
        if type(value) is self._cls:
            values: tuple[Any, ...] = self._attributes(value)
            return values
        return tuple(map(json_object(value, self._keys, path, codes).get, self._keys))
