"""Tells from their names whether two ids are meant to mix. It needs no mypy.

Projects add a `BlockTimeout` to a `BlockNumber`, and wrap an `Address` as a `TokenAddress`, on
purpose. Nobody means to add milliseconds to seconds, or to take a `UserId` for an `OrderId`.
"""

import re

_IDENTIFIERS = ("id", "ids", "key", "pk", "code", "uid", "ref")
_GENERAL = ("unique", "object", "entity", "generic", "any", "base", "raw")
_UNITS = """
    ns nanos nanosecond | us micros microsecond | ms msec milli millisecond | s sec second
    | min minute | hour | day | week | month | year | bit | byte | kb kib kilobyte
    | mb mib megabyte | gb gib gigabyte | cent pence | dollar usd | euro eur | wei | gwei
    | ether eth | sat satoshi | btc | mm millimeter | cm centimeter | meter metre
    | km kilometer | inch inches | feet foot | mile | gram | kg kilogram | lb pound
    | degree deg | radian rad | celsius | fahrenheit | kelvin | percent | bps | px pixel
"""
_UNIT_OF = {word: group.split()[0] for group in _UNITS.split("|") for word in group.split()}


def short(dotted_name: str) -> str:
    """The last part of a name. mypy adds `@line` to the name of a class in a function."""
    return dotted_name.rpartition(".")[2].partition("@")[0]


def may_mix(one: str, other: str, *, are_numbers: bool) -> bool:
    """Whether one is the general form of the other, or both are amounts in the same unit."""
    first, second = _words(one), _words(other)
    if unit_of(one) != unit_of(other) and are_numbers:
        return False
    if first == second and not _is_general(first):  # as `SessionId` and `SessionID`
        return True
    if first[-1] == second[-1] and (_is_general(first) or _is_general(second)):
        return first != second
    return are_numbers and not (identifies(one) or identifies(other))


def identifies(dotted_name: str) -> bool:
    """Whether a number stands for something, and is no amount."""
    return _words(dotted_name)[-1] in _IDENTIFIERS


def unit_of(dotted_name: str) -> str:
    """The unit in an id's name, or "". A timestamp that names none is in seconds."""
    words = _words(dotted_name)
    units = (_UNIT_OF.get(word) or _UNIT_OF.get(word.removesuffix("s")) for word in words[::-1])
    return next(filter(None, units), "s" if "timestamp" in words else "")


def _is_general(words: list[str]) -> bool:
    return all(each in _GENERAL for each in words[:-1])


def _words(dotted_name: str) -> list[str]:
    name = dotted_name.rpartition(".")[2]
    words = [each.lower() for each in re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+", name)]
    return ["id" if each == "identifier" else each for each in words] or [name]
