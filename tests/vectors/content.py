"""The shape of content: defaults, absence, unknown fields, child ids and numbers."""

from collections.abc import Iterator

from tests.vectors.builder import (
    ABSENT,
    BARE_SET,
    EARLIER,
    EXERCISE,
    KEY,
    NOW,
    OTHER,
    RECORD,
    SET,
    Json,
    accepted,
    exercise,
    refused,
)
from tests.vectors.writer import RawJson

_EXERCISE_ID, _SET_ID = f"{EXERCISE}.existingExerciseId", f"{SET}.existingSetId"
_NUMBER_PATHS = [
    *(f"{SET}.{name}" for name in ("weight", "reps", "rpe", "durationSeconds", "distanceMeters")),
    f"{EXERCISE}.supersetGroup",
]
_WHOLE = ("reps", "durationSeconds", "supersetGroup")


def content() -> Iterator[Json]:
    yield from _every_field()
    yield from _defaults_and_absence()
    yield from _wrong_shapes()
    yield from _child_ids()


def _every_field() -> Iterator[Json]:
    full = {"type": "dropset", "weight": 42.5, "weightUnit": "lb", "reps": 8, "rpe": 9.5}
    full |= {"durationSeconds": 45, "distanceMeters": 12.25, "note": "set", "existingSetId": KEY}
    first = exercise(full, BARE_SET, note="exercise", supersetGroup=2, existingExerciseId=OTHER)
    exercises = [first, exercise(BARE_SET, BARE_SET, name="bench"), exercise(BARE_SET)]
    plan = {"date": "2026-02-01", "title": "title", "note": "note", "exercises": exercises}
    session = plan | {"startedAt": EARLIER, "endedAt": NOW}
    yield accepted("every-field-of-a-session", "update", {"session": session})
    yield accepted("every-field-of-a-plan", "plan_edit", {"plan": plan})


def _defaults_and_absence() -> Iterator[Json]:
    kind, unit = f"{SET}.type", f"{SET}.weightUnit"
    yield accepted("empty-set", "create", {SET: {}}, {SET: BARE_SET})
    for word, nothing in (("absent", ABSENT), ("null", None)):
        yield accepted(f"type-and-unit-{word}", "create", {kind: nothing, unit: nothing}, {})
    for name in ("warmup", "dropset", "failure"):
        yield accepted(f"type-{name}", "create", {kind: name})
    yield accepted("unit-lb", "create", {unit: "lb"})
    weightless = {SET: {"weightUnit": "lb"}}
    yield accepted("unit-without-weight-is-dropped", "create", weightless, {SET: BARE_SET})
    yield refused("bad-unit-without-weight", "create", {SET: {"weightUnit": "st"}}, at=unit)
    for path, words in ((kind, ("", "Normal", "drop", "toString")), (unit, ("", "KG", "lbs"))):
        for word in words:
            yield refused(f"{path.split('.')[-1]}-{word or 'empty'}", "create", {path: word})
    texts = ["session.title", "session.note", f"{EXERCISE}.note", f"{SET}.note"]
    yield accepted("empty-texts-are-absent", "create", dict.fromkeys(texts, ""), {})
    optional = [*texts, *_NUMBER_PATHS, "session.startedAt", "session.endedAt"]
    nulls = dict.fromkeys([*optional, _EXERCISE_ID, _SET_ID])
    for plain in ("create", "update", "update_resend", "pending_edit"):
        yield accepted(f"{plain}-nulls-are-absent", plain, nulls, {SET: BARE_SET})
    yield accepted("plan-empty-and-null", "plan_edit", {"plan.title": "", "plan.note": None}, {})


def _wrong_shapes() -> Iterator[Json]:
    wrong: list[tuple[str, str, object]] = [
        ("session-is-a-list", "session", []),
        ("session-is-text", "session", "{}"),
        ("exercises-absent", "session.exercises", ABSENT),
        ("exercises-is-an-object", "session.exercises", {"0": exercise(BARE_SET)}),
        ("exercise-is-null", EXERCISE, None),
        ("exerciseId-absent", f"{EXERCISE}.exerciseId", ABSENT),
        ("exerciseId-is-a-number", f"{EXERCISE}.exerciseId", 7),
        ("sets-null", f"{EXERCISE}.sets", None),
        ("sets-is-text", f"{EXERCISE}.sets", "3x5"),
        ("set-is-null", SET, None),
        ("set-is-a-list", SET, []),
        ("title-is-zero", "session.title", 0),
        ("note-is-false", "session.note", False),
        ("note-is-a-list", f"{SET}.note", []),
        ("unknown-in-session", "session.duration", 60),
        ("unknown-in-exercise", f"{EXERCISE}.name", "Squat"),
        ("unknown-in-set", f"{SET}.wieght", 100),
        ("unknown-holding-null", f"{SET}.wieght", None),
        ("unknown-by-case", f"{SET}.Rpe", 8),
        ("unknown-in-snake-case", f"{SET}.duration_seconds", 8),
        ("unknown-constructor", f"{SET}.constructor", 1),
        ("unknown-__proto__", f"{SET}.__proto__", {}),
    ]
    for name, path, value in wrong:
        yield refused(name, "create", {path: value})
    yield refused("plan-with-startedAt", "plan_edit", {"plan.startedAt": NOW})
    yield refused("plan-unknown-in-set", "plan_edit", {"plan.exercises[0].sets[0].wieght": 1})
    deep = {"session.exercises": [exercise({}), exercise({}, {}, {"reps": "5"})]}
    yield refused("path-counts-from-zero", "create", deep, at="session.exercises[1].sets[2].reps")


def _child_ids() -> Iterator[Json]:
    for path in (_EXERCISE_ID, _SET_ID):
        field = path.split(".")[-1]
        for plain in ("create", "merged_create", "pending_edit"):
            yield refused(f"{field}-in-{plain}", plain, {path: OTHER})
        resend = "resend_carries_child_identity"
        yield refused(f"{field}-in-update_resend", "update_resend", {path: OTHER}, resend)
        yield refused(f"{field}-empty", "update", {path: ""}, "id_not_uuid")
    yield accepted("child-id-equals-sessionId", "update", {_SET_ID: RECORD})
    yield refused("set-repeats-its-exercise", "update", {_EXERCISE_ID: KEY, _SET_ID: KEY})
    lower, upper = {"existingSetId": KEY}, {"existingSetId": KEY.upper()}
    named = exercise({}, existingExerciseId=KEY)
    for name, exercises, at in (
        ("set-repeats-a-set", [exercise(lower, lower)], "[0].sets[1].existingSetId"),
        ("repeat-in-another-case", [exercise(lower), exercise(upper)], "[1].sets[0].existingSetId"),
        ("exercise-repeats-an-exercise", [named, named], "[1].existingExerciseId"),
        ("exercise-repeats-a-set", [exercise(lower), named], "[1].existingExerciseId"),
    ):
        for plain, root in (("update", "session.exercises"), ("plan_edit", "plan.exercises")):
            yield refused(f"{plain}-{name}", plain, {root: exercises}, at=root + at)


def numbers() -> Iterator[Json]:
    weight = f"{SET}.weight"
    for spelling, written in {
        "10.0": 10,
        "-0.0": 0,
        "-0": 0,
        "0e5": 0,
        "1e2": 100,
        "1E+6": 1000000,
        "1.50": 1.5,
        "1e-3": 0.001,
        "0.1": 0.1,
        "0.0012345678901234567": 0.0012345678901234567,
        "0.30000000000000004": 0.30000000000000004,
        "74.99999999999999": 74.99999999999999,
        "102.05828325": 102.05828325,
        "1234567.5": 1234567.5,
        "9999998.999999998": 9999998.999999998,
        "0.1000000000000000055511": 0.1,
        "100.000000000000000001": 100,
        "9999999.0000000001": 9999999,
    }.items():
        yield accepted(spelling, "create", {weight: RawJson(spelling)}, {weight: written})
    for spelling in ("0.00001", "5e-324", "-0.5", "9007199254740993", "1e21", "1e308", "1" * 30):
        yield refused(spelling, "create", {weight: RawJson(spelling)}, "VALUE_LIMIT")
    for path in _NUMBER_PATHS:
        field = path.split(".")[-1]
        yield accepted(f"{field}-zero-is-a-value", "create", {path: 0})
        yield accepted(f"{field}-minus-zero", "create", {path: RawJson("-0.0")}, {path: 0})
        yield accepted(f"{field}-8.0", "create", {path: RawJson("8.0")}, {path: 8})
        yield refused(f"{field}-negative", "create", {path: -1}, "VALUE_LIMIT")
        yield refused(f"{field}-true", "create", {path: True})
        yield refused(f"{field}-in-quotes", "create", {path: "5"})
        if field in _WHOLE:
            yield refused(f"{field}-8.1", "create", {path: 8.1})
            yield refused(f"{field}-wraps-at-32-bits", "create", {path: 2**32 + 5}, "VALUE_LIMIT")
        else:
            yield accepted(f"{field}-8.1", "create", {path: 8.1})
    reps = f"{SET}.reps"
    yield refused("reps-nearly-whole", "create", {reps: 5.000000000000001})
    yield refused("range-is-checked-before-wholeness", "create", {reps: -0.5}, "VALUE_LIMIT")
    yield refused("weight-false", "create", {weight: False})
    yield refused("weight-empty-text", "create", {weight: ""})
