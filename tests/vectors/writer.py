"""Writes JSON with a chosen spelling, and with markers in place of very long text or lists."""

import json
import re
from dataclasses import dataclass
from typing import Any

from barbelic._porting.conform.cases import RawJson, expand

_SURROGATE = re.compile("[\ud800-\udfff]")


@dataclass(frozen=True)
class Long:
    """The string `text * times + tail`."""

    text: str
    times: int
    tail: str = ""


@dataclass(frozen=True)
class Many:
    """Inside a list: `times` copies of the item."""

    item: object
    times: int


class Writer:
    """Writes a marker for each `Long` and `Many`, and keeps what `expand` needs to undo that."""

    def __init__(self) -> None:
        self._markers: dict[tuple[str, int], str] = {}

    def write(self, value: object, *, sort: bool = False) -> str:
        match value:
            case str():
                quoted = json.dumps(value, ensure_ascii=False)
                return _SURROGATE.sub(lambda found: f"\\u{ord(found[0]):04x}", quoted)
            case dict():
                keys = sorted(value) if sort else value
                fields = (f"{self.write(key)}:{self.write(value[key], sort=sort)}" for key in keys)
                return "{" + ",".join(fields) + "}"
            case list():
                return "[" + ",".join(self.write(item, sort=sort) for item in value) + "]"
            case RawJson(text):
                return text
            case Long(text, times, tail):
                return '"' + self._marker(self.write(text)[1:-1], times) + self.write(tail)[1:]
            case Many(item, times):
                once = self.write(item, sort=sort)
                return self._marker(f"{once},", times - 1) + once
            case _:
                return json.dumps(value)

    def repeats(self) -> list[dict[str, Any]]:
        """Outermost first, since its text may hold another's marker."""
        return [
            {"marker": marker, "text": text, "times": times}
            for (text, times), marker in reversed(self._markers.items())
        ]

    def _marker(self, text: str, times: int) -> str:
        return self._markers.setdefault((text, times), f"<<{len(self._markers) + 1}>>")


def json_text(value: object, *, sort: bool = False) -> str:
    writer = Writer()
    return expand(writer.write(value, sort=sort), writer.repeats())
