"""Small valid inputs, as JSON commands and as typed values."""

import copy
import uuid
from datetime import UTC, date, datetime

from barbelic_contracts import (
    Exercise,
    ExerciseId,
    Plan,
    Session,
    UserId,
    WorkoutSet,
)

USER = UserId("11111111-1111-4111-8111-111111111111")
OTHER_USER = UserId("99999999-9999-4999-8999-999999999999")
RECORD = "22222222-2222-4222-8222-222222222222"
KEY = "33333333-3333-4333-8333-333333333333"
NOW = datetime(2026, 3, 1, 9, 30, tzinfo=UTC)
NOW_TEXT = "2026-03-01T09:30:00.000Z"


def uid(number):
    return str(uuid.UUID(int=number, version=4))


def _exercises(reps):
    return [Exercise(exercise_id=ExerciseId("squat"), sets=[WorkoutSet(weight=100.0, reps=reps)])]


def session(note=None, reps=5, day=date(2026, 3, 1)):
    return Session(date=day, note=note, exercises=_exercises(reps))


def plan(note=None, reps=5, day=date(2026, 3, 2)):
    return Plan(date=day, note=note, exercises=_exercises(reps))


def content_json(**fields):
    exercise = {"exerciseId": "squat", "sets": [{"weight": 100.0, "reps": 5}]}
    return {"date": "2026-03-01", "exercises": [exercise]} | fields


_TARGET = {"sessionId": RECORD, "sourceRef": "local:a", "expectedRevision": 3}
_PENDING = {"pendingSessionId": f"pending:{KEY}", "sourceRef": "local:a"}
_FIELDS = {
    "create": {"session": content_json(), "operationId": f"local-workout:{KEY}"},
    "update": {"session": content_json(), "base": _TARGET | {"writeSource": "detail"}},
    "update_resend": {"session": content_json(), **_TARGET},
    "delete": _TARGET,
    "pending_edit": {"session": content_json(), **_PENDING},
    "pending_delete": _PENDING,
    "merged_create": {"session": content_json(), "sourceRef": "local:a"},
    "plan_edit": {"plan": content_json(), "intent": {"kind": "edit", **_TARGET}},
    "plan_delete": _TARGET,
    "legacy_plan_row": {
        "row": {
            "kind": "save_plan",
            "clientMutationId": KEY,
            "enqueuedAt": "2026-02-01T08:00:00.000Z",
            "request": {
                "userId": USER,
                "intent": {"kind": "edit", "sessionId": RECORD},
                "plan": content_json(),
            },
        },
        "base": {"sourceRef": "local:a", "expectedRevision": 3, "expectedUpdatedAt": NOW_TEXT},
    },
}
COMMAND_NAMES = list(_FIELDS)


def command(name, **fields):
    owner = {} if name == "legacy_plan_row" else {"userId": USER}
    return {"command": name, **owner, **copy.deepcopy(_FIELDS[name]), **fields}
