"""Requests whose hash and key the lock records. Add one freely; never edit one."""

from collections.abc import Mapping
from datetime import date

from barbelic import prepare_command, prepare_plan_create
from barbelic._guard import Facts
from barbelic_contracts import (
    CreatePlanRequest,
    Err,
    Exercise,
    ExerciseId,
    OperationId,
    Plan,
    PlanCreateIntent,
    PreparedMutation,
    Queueable,
    Result,
    SavePreparationError,
    SavePreparationFailure,
    UserId,
    WorkoutSet,
)

_USER = "11111111-1111-4111-8111-111111111111"
_RECORD = "22222222-2222-4222-8222-222222222222"
_KEY = "33333333-3333-4333-8333-333333333333"
_UPPER = "ABCDEFAB-4444-4444-8444-444444444444"
_INSTANT = "2026-03-01T18:30:00.123999+09:00"

_BARE = {"date": "2026-03-01", "exercises": [{"exerciseId": "squat", "sets": [{}]}]}
# Every field, and each spelling that the codec must keep or normalise.
_SETS = [
    {"type": "warmup", "weight": 100.0, "reps": 5.0, "rpe": 7.5, "note": " e\u0301 \u00e9 "},
    {"type": "dropset", "weight": 74.99999999999999, "weightUnit": "lb", "reps": 0, "note": ""},
    {"type": "failure", "weightUnit": "lb", "durationSeconds": 60, "distanceMeters": 0.001},
    {"weight": -0.0, "reps": None, "distanceMeters": 9999999},
]
_PLAN = {
    "date": "2026-03-01",
    "title": "\ud558\uccb4 \U0001f3cb",
    "note": 'a "b" \\ / \n\t\x1f\x7f\u2028',
    "exercises": [{"exerciseId": "Squat", "note": "slow", "supersetGroup": 1, "sets": _SETS}],
}
_SESSION = _PLAN | {"startedAt": _INSTANT, "endedAt": "2026-03-01 10:30:00z"}
_WITH_IDS = _BARE | {
    "exercises": [
        {"exerciseId": "squat", "existingExerciseId": _UPPER, "sets": [{"existingSetId": _KEY}]}
    ]
}
_TARGET = {"sessionId": _RECORD, "sourceRef": "local:a", "expectedRevision": 3}
_TIMED = _TARGET | {"expectedUpdatedAt": _INSTANT}
_PENDING = {"pendingSessionId": f"pending:{_UPPER}", "sourceRef": "local:a"}
_OLD_ROW = {"clientMutationId": _KEY, "enqueuedAt": _INSTANT}
_OLD_EDIT = {"userId": _USER, "intent": {"kind": "edit", "sessionId": _RECORD}, "plan": _PLAN}

# The first word of a name is the command.
FIXED: dict[str, Mapping[str, object]] = {
    "create": {"session": _BARE},
    "create in full": {
        "session": _SESSION,
        "operationId": f"Draft:{_UPPER}",
        "plannedSessionId": _UPPER,
    },
    "update": {"session": _SESSION, "base": _TARGET | {"writeSource": "detail"}},
    "update with child ids": {"session": _WITH_IDS, "base": _TARGET | {"writeSource": "receipt"}},
    "update_resend": {"session": _SESSION, **_TARGET},
    "delete": _TARGET,
    "pending_edit": {"session": _SESSION, **_PENDING},
    "pending_delete": _PENDING,
    "merged_create": {"session": _SESSION, "sourceRef": "local:a", "plannedSessionId": _RECORD},
    "plan_edit": {"plan": _PLAN, "intent": {"kind": "edit", **_TIMED}},
    "plan_edit with child ids": {"plan": _WITH_IDS, "intent": {"kind": "edit", **_TARGET}},
    "plan_delete": _TARGET,
    "plan_delete in full": _TIMED,
    "legacy_plan_row edit": {
        "row": {"kind": "save_plan", **_OLD_ROW, "request": _OLD_EDIT},
        "base": {"sourceRef": "local:a", "expectedRevision": 3, "expectedUpdatedAt": _INSTANT},
    },
    "legacy_plan_row delete": {
        "row": {"kind": "delete_planned_session", **_OLD_ROW, "request": {"userId": _USER} | _TIMED}
    },
}


def identities() -> Facts:
    facts = {}
    for name, fields in FIXED.items():
        owner = {} if "row" in fields else {"userId": _USER}
        deps = {"now": _INSTANT, "randomUuids": [_KEY]}
        command = {"command": name.split()[0], **owner, **fields, "deps": deps}
        facts[name] = _identity(prepare_command(command))
    squat = Exercise(exercise_id=ExerciseId("squat"), sets=[WorkoutSet(weight=100, reps=5)])
    new_plan = prepare_plan_create(
        user_id=UserId(_USER),
        plan=Plan(date=date(2026, 3, 1), exercises=[squat]),
        intent=PlanCreateIntent(operation_id=OperationId(_KEY)),
    )
    return facts | {"create_plan": _identity(new_plan)}


def _identity(result: Result[Queueable | CreatePlanRequest, SavePreparationError]) -> str:
    if isinstance(result, Err):
        return f"refused with {SavePreparationFailure(result.error).code}"
    request = result.value.request if isinstance(result.value, PreparedMutation) else result.value
    return f"hash {request.request_hash}\nkey {request.client_mutation_id}"
