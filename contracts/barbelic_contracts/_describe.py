"""How a message shows a value that came from outside: short, printable, and never raising."""

import json
import math
import re
from datetime import datetime

_SHOWN_LENGTH = 60
_UNSTORABLE = re.compile("[\0\ud800-\udfff]")


def is_storable(text: str) -> bool:
    """Says whether PostgreSQL can store the text. It cannot store U+0000 or a lone surrogate."""
    return "\0" not in text if text.isascii() else _UNSTORABLE.search(text) is None


def printable(text: str) -> str:
    """Escapes the characters that could steer a terminal."""
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() else json.dumps(c)[1:-1] for c in text)


def describe(value: object) -> str:
    if value is None:
        return "nothing"
    if type(value) is str:
        shown = printable(json.dumps(value[:_SHOWN_LENGTH], ensure_ascii=False))
        return shown if len(value) <= _SHOWN_LENGTH else f"{shown}... ({len(value):,} characters)"
    if type(value) is int and value.bit_length() > 128:
        return "a huge number"
    if type(value) in (bool, int, float):
        return json.dumps(value)
    if type(value) is datetime and value.tzinfo is None:
        return "a datetime with no time zone"
    if type(value) in (list, tuple):
        return "a list"
    return "an object" if type(value) is dict else f"a value of type {type(value).__name__}"


def echo(value: object) -> str | float | bool | None:
    """Returns the value if JSON can safely carry it, and otherwise its description."""
    if value is None or type(value) is bool:
        return value
    if type(value) is int and value.bit_length() < 64:
        return value
    if type(value) is float and math.isfinite(value):
        return value
    if type(value) is str and len(value) <= _SHOWN_LENGTH and is_storable(value):
        return value
    return describe(value)
