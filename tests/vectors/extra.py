"""An app's own fields: where they stand, how they are written, and their limits."""

import math
from collections.abc import Iterator

from barbelic_contracts import MAX_EXTRA_ENTRIES, MAX_EXTRA_NUMBER, MAX_NOTE_LENGTH, MIN_NUMBER
from tests.vectors.builder import EXERCISE, SET, Json, accepted, refused
from tests.vectors.writer import Long, RawJson

_EXTRA = "session.extra"
_ENTRY = f"{_EXTRA}.own"


def extra() -> Iterator[Json]:
    own = {"tempo": "3-1-1", "belt": True, "failed": False, "one": 1, "zero": 0, "empty": ""}
    for name, holder in (("session", "session"), ("exercise", EXERCISE), ("set", SET)):
        yield accepted(f"in-{name}", "create", {f"{holder}.extra": own})
        yield refused(f"list-in-{name}", "create", {f"{holder}.extra.own": [1]})
    yield accepted("in-plan", "plan_edit", {"plan.extra": own})
    yield refused("object-in-plan", "plan_edit", {"plan.extra.own": {}})
    for name, nothing in (("null", None), ("empty", {}), ("only-nulls", {"own": None})):
        yield accepted(f"{name}-is-absent", "create", {_EXTRA: nothing}, {})
    yield accepted("null-entry", "create", {_EXTRA: {"a": None, "b": 1}}, {_EXTRA: {"b": 1}})
    yield refused("is-a-list", "create", {_EXTRA: []})
    yield refused("is-text", "create", {_EXTRA: "{}"})
    yield from _names()
    yield from _values()


def _names() -> Iterator[Json]:
    names = ("b", "a_b", "a2", "a10", "a.b", "a-b", "aB", "a", "Z", "constructor", "z" * 64)
    yield accepted("names-sort-by-code", "create", {_EXTRA: dict.fromkeys(names, 1)})
    bad = {"empty": "", "digit-first": "1a", "__proto__": "__proto__", "not-ascii": "a\xe9"}
    bad |= {"with-space": "a b", "final-newline": "a\n", "too-long": "z" * 65}
    for case, name in bad.items():
        yield refused(f"name-{case}", "create", {_EXTRA: {name: 1}})
    yield refused("bad-name-holding-null", "create", {_EXTRA: {"1a": None}})
    full = {f"n{n}": n for n in range(MAX_EXTRA_ENTRIES)}
    yield accepted("most-entries", "create", {_EXTRA: full})
    yield refused("too-many-entries", "create", {_EXTRA: full | {"a": None}}, "VALUE_LIMIT")


def _values() -> Iterator[Json]:
    spellings = {"2.0": 2, "-0.0": 0, "-2.50": -2.5, "1e15": 10**15, "1.23456785e7": 12345678.5}
    for spelling, written in spellings.items():
        yield accepted(spelling, "create", {_ENTRY: RawJson(spelling)}, {_ENTRY: written})
    for name, sign in (("positive", 1), ("negative", -1)):
        yield accepted(f"smallest-{name}", "create", {_ENTRY: sign * MIN_NUMBER})
        yield accepted(f"largest-{name}", "create", {_ENTRY: sign * MAX_EXTRA_NUMBER})
        under, over = sign * math.nextafter(MIN_NUMBER, 0), sign * (MAX_EXTRA_NUMBER + 1)
        yield refused(f"too-small-{name}", "create", {_ENTRY: under}, "VALUE_LIMIT")
        yield refused(f"too-large-{name}", "create", {_ENTRY: over}, "VALUE_LIMIT")
    yield accepted("longest-text", "create", {_ENTRY: Long("\U0001f4aa", MAX_NOTE_LENGTH)})
    yield refused("too-long-text", "create", {_ENTRY: Long("a", MAX_NOTE_LENGTH + 1)}, "TEXT_LIMIT")
    yield refused("text-with-nul", "create", {_ENTRY: "a\0"})
