"""Reads a contract class or its JSON form alike, so that one validator serves both."""

import dataclasses
from collections.abc import Callable, Collection, Mapping
from functools import cache
from operator import attrgetter
from typing import Any

from barbelic._save.codec.refusal import Codes, expected, refusal
from barbelic_contracts import is_storable, printable

_LONGEST_NAME_SHOWN = 200


@cache
def json_name(python_name: str) -> str:
    first, *rest = python_name.split("_")
    return first + "".join(word.capitalize() for word in rest)


def json_object(
    value: object, known: Collection[str], path: str, codes: Codes
) -> Mapping[str, Any]:
    """Returns the mapping if it has only known fields, so a misspelt `wieght` is not dropped."""
    if type(value) is not dict and not isinstance(value, Mapping):
        raise expected(codes.contract, path, "an object", value)
    for key in value:
        if key not in known:
            import difflib  # only a refusal needs it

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
        self._attributes: Callable[[object], tuple[Any, ...]] = attrgetter(*names)
        self._names = tuple(map(json_name, names))

    def read(self, value: object, path: str, codes: Codes) -> tuple[Any, ...]:
        """Returns the unchecked values in the order of the class's fields, `None` where absent."""
        if type(value) is self._cls:
            return self._attributes(value)
        return tuple(map(json_object(value, self._names, path, codes).get, self._names))
