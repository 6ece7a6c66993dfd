from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

from fastapi import Depends, HTTPException, Request
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer
from sqlalchemy import select
from sqlalchemy.orm import Session

from barbelic import AsyncClient, FixedAuth
from barbelic_contracts import (
    Err,
    Measure,
    UserId,
    WorkoutEntry,
    parse_pending_session_id,
    parse_session_id,
)
from gym.models import Member
from gym.schemas import WorkoutOut

CATALOG: dict[str, set[Measure]] = {x: {"weight", "reps"} for x in ("squat", "bench", "deadlift")}


def get_db(request: Request) -> Iterator[Session]:
    with request.app.state.sessions() as db:
        yield db


Db = Annotated[Session, Depends(get_db)]


def get_user_id(
    db: Db, credentials: Annotated[HTTPAuthorizationCredentials, Depends(HTTPBearer())]
) -> UserId:
    member = db.scalar(select(Member).where(Member.token == credentials.credentials))
    if member is None:
        raise HTTPException(401, "Unknown token")
    return member.id


CurrentUser = Annotated[UserId, Depends(get_user_id)]


async def get_client(request: Request, user_id: CurrentUser) -> AsyncClient:
    """Each member has one client, which stays open."""
    clients: dict[str, AsyncClient] = request.app.state.clients
    if user_id not in clients:
        stores: Path = request.app.state.store
        clients[user_id] = AsyncClient(stores / user_id, auth=FixedAuth(user_id), catalog=CATALOG)
    return clients[user_id]


UserClient = Annotated[AsyncClient, Depends(get_client)]


async def get_workout(workout_id: str, client: UserClient) -> WorkoutEntry:
    is_pending = workout_id.startswith("pending:")
    parsed = parse_pending_session_id(workout_id) if is_pending else parse_session_id(workout_id)
    if isinstance(parsed, Err):
        raise HTTPException(422, parsed.error.message)
    entry = await client.entry(parsed.value)
    if not isinstance(entry, WorkoutEntry):
        raise HTTPException(404, "No such workout")
    return entry


async def get_workouts(client: UserClient) -> list[WorkoutOut]:
    entries = await client.journal()
    return [WorkoutOut.from_entry(entry) for entry in entries if entry.kind == "workout"]


Workout = Annotated[WorkoutEntry, Depends(get_workout)]
Workouts = Annotated[list[WorkoutOut], Depends(get_workouts)]
