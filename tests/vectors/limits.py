"""Both sides of every limit, for workouts and for plans."""

import math
from collections.abc import Iterator

from barbelic_contracts import (
    MAX_EXERCISES,
    MAX_HASHED_BYTES,
    MAX_NAME_LENGTH,
    MAX_NOTE_LENGTH,
    MAX_NUMBER,
    MAX_OPERATION_ID_LENGTH,
    MAX_REVISION,
    MAX_RPE,
    MAX_SETS,
    MAX_SOURCE_REF_LENGTH,
    MIN_NUMBER,
)
from tests.vectors.builder import (
    BARE_SET,
    KEY,
    Json,
    accepted,
    exercise,
    hashed_size,
    refused,
)
from tests.vectors.writer import Long, Many

_EMOJI = "\U0001f4aa"  # one code point, two UTF-16 units, four bytes
_HANGUL = "\ud55c"  # three bytes


def limits() -> Iterator[Json]:
    for plain, root in (("create", "session"), ("plan_edit", "plan")):
        for cases in (_counts, _lengths, _values, _size):
            for vector in cases(plain, root):
                yield vector | {"name": f"{root}-{vector['name']}"}
    for vector in _size("pending_edit", "session"):
        yield vector | {"name": f"carrier-{vector['name']}"}
    yield from _identities()


def _counts(plain: str, root: str) -> Iterator[Json]:
    path, most, sets = f"{root}.exercises", MAX_EXERCISES, MAX_SETS
    one = exercise(BARE_SET)
    yield refused("no-exercise", plain, {path: []})
    yield refused("no-set", plain, {f"{path}[0].sets": []})
    yield accepted("most-exercises", plain, {path: [Many(one, most)]})
    yield refused("too-many-exercises", plain, {path: [Many(one, most + 1)]}, "EXERCISE_LIMIT")
    full = exercise(Many(BARE_SET, sets))
    yield accepted("most-sets", plain, {path: [full]})
    yield refused("too-many-sets", plain, {path: [exercise(Many({}, sets + 1))]}, "SET_LIMIT")
    yield refused("too-many-sets-in-all", plain, {path: [full, one]}, "SET_LIMIT")


def _lengths(plain: str, root: str) -> Iterator[Json]:
    first = f"{root}.exercises[0]"
    yield refused("exerciseId-empty", plain, {f"{first}.exerciseId": ""})
    for name, path, most in (
        ("title", f"{root}.title", MAX_NAME_LENGTH),
        ("exerciseId", f"{first}.exerciseId", MAX_NAME_LENGTH),
        ("note", f"{root}.note", MAX_NOTE_LENGTH),
        ("exercise-note", f"{first}.note", MAX_NOTE_LENGTH),
        ("set-note", f"{first}.sets[0].note", MAX_NOTE_LENGTH),
    ):
        yield accepted(f"{name}-longest", plain, {path: Long(_EMOJI, most)})
        yield refused(f"{name}-too-long", plain, {path: _one_grapheme_short(most)}, "TEXT_LIMIT")


def _one_grapheme_short(most: int) -> Long:
    """One code point too long, though it fits in graphemes and once composed."""
    return Long("e", most, "\u0301")


def _values(plain: str, root: str) -> Iterator[Json]:
    first = f"{root}.exercises[0]"
    for name, most in (
        ("weight", MAX_NUMBER),
        ("distanceMeters", MAX_NUMBER),
        ("rpe", MAX_RPE),
    ):
        path = f"{first}.sets[0].{name}"
        under, over = math.nextafter(MIN_NUMBER, 0), math.nextafter(most, math.inf)
        yield accepted(f"{name}-smallest", plain, {path: MIN_NUMBER})
        yield refused(f"{name}-too-small", plain, {path: under}, "VALUE_LIMIT")
        yield accepted(f"{name}-largest", plain, {path: most})
        yield refused(f"{name}-too-large", plain, {path: over}, "VALUE_LIMIT")
    for field in ("sets[0].reps", "sets[0].durationSeconds", "supersetGroup"):
        path, name = f"{first}.{field}", field.split(".")[-1]
        yield accepted(f"{name}-largest", plain, {path: MAX_NUMBER})
        yield refused(f"{name}-too-large", plain, {path: MAX_NUMBER + 1}, "VALUE_LIMIT")


def _size(plain: str, root: str) -> Iterator[Json]:
    """Sets with full notes come near the limit, and the content's own note makes up the rest."""
    heavy = BARE_SET | {"note": Long(_HANGUL, MAX_NOTE_LENGTH)}
    count = MAX_HASHED_BYTES // (3 * MAX_NOTE_LENGTH + 30)
    sets, note = {f"{root}.exercises[0].sets": [Many(heavy, count)]}, f"{root}.note"
    wide, narrow = divmod(MAX_HASHED_BYTES - hashed_size(plain, {**sets, note: ""}), 3)
    yield accepted("largest-request", plain, {**sets, note: Long(_HANGUL, wide, "a" * narrow)})
    over = {**sets, note: Long(_HANGUL, wide, "a" * (narrow + 1))}
    yield refused("request-too-large", plain, over, "SIZE_LIMIT")


def _identities() -> Iterator[Json]:
    most = MAX_SOURCE_REF_LENGTH
    yield accepted("sourceRef-longest", "delete", {"sourceRef": Long(_EMOJI, most)})
    too_long = {"sourceRef": _one_grapheme_short(most)}
    yield refused("sourceRef-too-long", "delete", too_long, "source_ref_invalid")
    tail = f":{KEY}"
    room = MAX_OPERATION_ID_LENGTH - len(tail)
    yield accepted("operationId-longest", "create", {"operationId": Long(_EMOJI, room, tail)}, {})
    too_long = {"operationId": Long("e", room, f"\u0301{tail}")}
    yield refused("operationId-too-long", "create", too_long, "id_not_uuid")
    path = "expectedRevision"
    yield accepted("revision-smallest", "delete", {path: 1})
    yield refused("revision-too-small", "delete", {path: 0}, "revision_missing")
    yield accepted("revision-largest", "delete", {path: MAX_REVISION})
    over = {path: MAX_REVISION + 1}
    yield refused("revision-too-large", "delete", over, "revision_missing")
