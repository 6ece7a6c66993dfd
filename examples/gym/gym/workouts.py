"""What the routes do with a member's workouts."""

from dataclasses import replace
from datetime import date
from typing import Literal, assert_never

from fastapi import HTTPException

from barbelic import Client
from barbelic_contracts import (
    Err,
    Ok,
    Parked,
    PendingSessionId,
    Queued,
    Refused,
    Saved,
    SaveOutcome,
    Session,
    SessionCopy,
    SessionId,
    WorkoutDraft,
    WorkoutEntry,
    without_child_ids,
)
from gym.schemas import Lift, SaveOut, WorkoutPatch


def listed(client: Client, limit: int = 200) -> list[WorkoutEntry]:
    return [entry for entry in client.journal(limit=limit) if isinstance(entry, WorkoutEntry)]


def find(client: Client, record_id: SessionId | PendingSessionId) -> WorkoutEntry:
    for entry in listed(client):
        if entry.record_id == record_id:
            return entry
    raise HTTPException(404, "No such workout")


def open_draft(client: Client, record_id: SessionId | PendingSessionId) -> WorkoutDraft:
    match client.open_workout(record_id):
        case Ok(draft):
            return draft
        case Err(error):
            raise HTTPException(404, error.message)


def reply(outcome: SaveOutcome[SessionCopy[Literal["receipt"]]]) -> SaveOut:
    match outcome:
        case Saved(copy=copy):
            return SaveOut(status="saved", id=copy.session_id)
        case Queued(record_id=record_id):
            return SaveOut(status="queued", id=record_id)
        case Parked():
            raise HTTPException(409, outcome.message)
        case Refused(error=error):
            raise HTTPException(422, error.message)
        case _:
            assert_never(outcome)


def create(client: Client, session: Session) -> SaveOut:
    started = client.new_workout(session)
    if isinstance(started, Err):
        raise HTTPException(503, started.error.message)
    return reply(client.save(started.value))


def repeat(client: Client, entry: WorkoutEntry, day: date) -> SaveOut:
    return create(client, replace(without_child_ids(entry.session), date=day, note=None))


def patch(client: Client, record_id: SessionId | PendingSessionId, body: WorkoutPatch) -> SaveOut:
    draft = open_draft(client, record_id)
    session = replace(draft.session, **body.model_dump(exclude_unset=True))
    return reply(client.save(draft.with_session(session)))


def add_lift(client: Client, record_id: SessionId | PendingSessionId, lift: Lift) -> SaveOut:
    draft = open_draft(client, record_id)
    exercises = [*draft.session.exercises, lift.to_exercise()]
    draft = draft.with_session(replace(draft.session, exercises=exercises))
    return reply(client.save(draft))


def delete(client: Client, entry: WorkoutEntry) -> None:
    outcome = client.delete(entry)
    if isinstance(outcome, Refused):
        raise HTTPException(422, outcome.error.message)
    if isinstance(outcome, Parked):
        raise HTTPException(409, outcome.message)
