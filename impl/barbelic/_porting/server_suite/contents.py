"""Checks on what is stored."""

import json
import random

from barbelic._porting.server_suite.user import KINDS, ApiUser, answer, content, expect, outcome
from barbelic._save.codec import Json
from barbelic._save.server import MAX_CONTENT_BYTES
from barbelic_contracts import (
    MAX_EXERCISES,
    MAX_EXTRA_ENTRIES,
    MAX_HASHED_BYTES,
    MAX_NAME_LENGTH,
    MAX_NOTE_LENGTH,
    MAX_NUMBER,
    MAX_RPE,
    MAX_SETS,
    MIN_NUMBER,
)

_VERSION = ("sessionId", "sourceRef", "revision", "updatedAt")


def detail(user: ApiUser, _: ApiUser) -> None:
    """A detail gives the content and the version of the record's last write."""
    for kind in KINDS:
        receipt = user.save(user.edit(user.save(user.create(kind)), kind, content(title="Legs")))
        got = answer(user.detail(receipt, kind))
        expect([got[n] for n in _VERSION], [receipt[n] for n in _VERSION], ", ".join(_VERSION))
        expect(got[kind].get("title"), "Legs", "the title")


def normal_form(user: ApiUser, _: ApiUser) -> None:
    """Content is stored with its defaults filled in, what is absent left out, and times in UTC."""
    given = content(
        {"weight": 100.0, "rpe": None},
        {"weightUnit": "lb", "note": "", "reps": 0},
        title=None,
        startedAt="2026-03-01T18:30:00.9999+09:00",
    )
    wanted = content(
        {"type": "normal", "weight": 100, "weightUnit": "kg"},
        {"type": "normal", "reps": 0},
        startedAt="2026-03-01T09:30:00.999Z",
    )
    expect(_read_back(user, given), wanted, "the content")


def numbers(user: ApiUser, _: ApiUser) -> None:
    """Numbers read back digit for digit."""
    draw = random.Random(1)
    sent = [74.99999999999999, 0.1 + 0.2, MIN_NUMBER, MAX_NUMBER, 9999998.999999998, 0]
    sent += [10 ** draw.uniform(-3, 6.99) for _ in range(200)]
    stored = _read_back(user, content(*({"weight": each} for each in sent)))
    for got, wanted in zip(stored["exercises"][0]["sets"], sent, strict=True):
        expect(got["weight"], wanted, "a weight")


def text(user: ApiUser, _: ApiUser) -> None:
    """Text reads back as it was typed: not trimmed, normalised or run."""
    for typed in (" 스쿼트 🏋️ e\u0301 ", "it's 100% $1 ?", '\\u0000 \\ " \r\n\t\x01\x7f\uffff'):
        expect(_read_back(user, content(title=typed))["title"], typed, "the title")


def extra(user: ApiUser, _: ApiUser) -> None:
    """An app's own fields read back with their types. A nested value or a bad name is LG422."""
    own = {"gym": "", "done": False, "one": 1, "depth": -0.1 - 0.2, "at": 1772357400123}
    given = content({"type": "normal", "extra": own}, extra=own)
    given["exercises"][0]["extra"] = own
    stored, sent = (json.dumps(each, sort_keys=True) for each in (_read_back(user, given), given))
    expect(stored, sent, "the content")
    too_many = {f"n{n}": n for n in range(MAX_EXTRA_ENTRIES + 1)}
    for name, bad in {"a list": {"a": [1]}, "a bad name": {"1": 1}, "too much": too_many}.items():
        request = user.create(value=content(extra=bad))
        expect(outcome(user.send(request)), "LG422", f"{name} in extra")


def limits(user: ApiUser, _: ApiUser) -> None:
    """Content at each limit is saved, and content just past it is LG422."""
    exercise = content()["exercises"][0]
    for past, wanted in ((0, "a success"), (1, "LG422")):
        cases = {
            "exercises": content(exercises=[exercise] * (MAX_EXERCISES + past)),
            "sets": content(*[{}] * (MAX_SETS + past)),
            "title's length": content(title="🏋" * (MAX_NAME_LENGTH + past)),
            "note's length": content(note="n" * (MAX_NOTE_LENGTH + past)),
            "largest number": content({"weight": MAX_NUMBER + past}),
            "smallest number": content({"weight": MIN_NUMBER / (1 + past)}),
            "rpe": content({"rpe": MAX_RPE + past}),
        }
        for name, value in cases.items():
            where = f"{'past' if past else 'at'} the limit on the {name}"
            expect(outcome(user.send(user.create(value=value))), wanted, where)


def size(user: ApiUser, _: ApiUser) -> None:
    """A request of nearly 1 MiB is saved, and content past the size limit is LG422."""
    one_set = {"note": "n" * MAX_NOTE_LENGTH}
    each = len(json.dumps(one_set))
    user.save(user.create(value=content(*[one_set] * (MAX_HASHED_BYTES // each - 1))))
    too_large = user.create(value=content(*[one_set] * (MAX_CONTENT_BYTES // each + 2)))
    expect(outcome(user.send(too_large)), "LG422", "content that is too large")


def malformed(user: ApiUser, _: ApiUser) -> None:
    """Content outside the contract is LG422. A misspelt field is refused, never dropped."""
    for name, value in {
        "a misspelt field": content({"wieght": 100}),
        "a number as text": content({"reps": "5"}),
        "half a rep": content({"reps": 2.5}),
        "a negative weight": content({"weight": -1}),
        "an unknown set type": content({"type": "easy"}),
        "a day that does not exist": content(date="2026-02-30"),
        "no exercises": content(exercises=[]),
    }.items():
        expect(outcome(user.send(user.create(value=value))), "LG422", name)


def _read_back(user: ApiUser, value: Json) -> Json:
    session: Json = answer(user.detail(user.save(user.create(value=value))))["session"]
    for exercise in session["exercises"]:
        del exercise["existingExerciseId"]
        for each in exercise["sets"]:
            del each["existingSetId"]
    return session
