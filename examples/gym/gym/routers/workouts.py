from dataclasses import replace
from datetime import date
from typing import Annotated, Literal, assert_never
from uuid import UUID

from fastapi import APIRouter, BackgroundTasks, Header, HTTPException, Request

from barbelic import AsyncClient
from barbelic_contracts import (
    Err,
    Parked,
    Queued,
    Refused,
    Saved,
    SaveOutcome,
    Session,
    SessionCopy,
    SessionWithIds,
    parse_operation_id,
    without_child_ids,
)
from gym import activity
from gym.dependencies import CurrentUser, UserClient, Workout, Workouts
from gym.schemas import Lift, SaveOut, WorkoutIn, WorkoutOut, WorkoutPatch

router = APIRouter(prefix="/workouts", tags=["workouts"])


@router.get("")
async def list_workouts(workouts: Workouts) -> list[WorkoutOut]:
    return workouts


@router.post("", status_code=201)
async def log_workout(
    body: WorkoutIn,
    client: UserClient,
    user_id: CurrentUser,
    request: Request,
    tasks: BackgroundTasks,
    idempotency_key: Annotated[UUID | None, Header()] = None,
) -> SaveOut:
    saved = await create(client, body.to_session(), idempotency_key)
    tasks.add_task(activity.record, request.app.state.sessions, user_id, "logged", saved.id)
    return saved


@router.get("/{workout_id}")
async def get_workout(workout: Workout) -> WorkoutOut:
    return WorkoutOut.from_entry(workout)


@router.patch("/{workout_id}")
async def patch_workout(workout: Workout, body: WorkoutPatch, client: UserClient) -> SaveOut:
    fields = body.model_dump(exclude_unset=True)
    return reply(await client.edit(workout.record_id, lambda session: replace(session, **fields)))


@router.post("/{workout_id}/lifts")
async def add_lift(workout: Workout, body: Lift, client: UserClient) -> SaveOut:
    def with_lift(session: SessionWithIds) -> SessionWithIds:
        return replace(session, exercises=[*session.exercises, body.to_exercise()])

    return reply(await client.edit(workout.record_id, with_lift))


@router.post("/{workout_id}/repeat", status_code=201)
async def repeat_workout(workout: Workout, client: UserClient) -> SaveOut:
    session = replace(without_child_ids(workout.session), date=date.today(), note=None)
    return await create(client, session)


@router.delete("/{workout_id}", status_code=204)
async def delete_workout(workout: Workout, client: UserClient) -> None:
    outcome = await client.delete(workout)
    if isinstance(outcome, Refused):
        raise HTTPException(422, outcome.error.message)
    if isinstance(outcome, Parked):
        raise HTTPException(409, outcome.message)


async def create(client: AsyncClient, session: Session, key: UUID | None = None) -> SaveOut:
    operation_id = parse_operation_id(key).unwrap() if key else None
    started = await client.new_workout(session, operation_id=operation_id)
    if isinstance(started, Err):
        raise HTTPException(503, started.error.message)
    return reply(await client.save(started.value))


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
