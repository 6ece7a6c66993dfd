from collections.abc import Iterator
from typing import Annotated

from fastapi import Depends, HTTPException, Request
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer
from sqlalchemy import select
from sqlalchemy.orm import Session

from barbelic import Client
from barbelic_contracts import (
    Err,
    PendingSessionId,
    SessionId,
    UserId,
    parse_pending_session_id,
    parse_session_id,
)
from gym.clients import Clients
from gym.models import Member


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


def get_client(request: Request, user_id: CurrentUser) -> Client:
    clients: Clients = request.app.state.clients
    return clients.of(user_id)


UserClient = Annotated[Client, Depends(get_client)]


def get_record_id(workout_id: str) -> SessionId | PendingSessionId:
    is_pending = workout_id.startswith("pending:")
    parsed = parse_pending_session_id(workout_id) if is_pending else parse_session_id(workout_id)
    if isinstance(parsed, Err):
        raise HTTPException(422, parsed.error.message)
    return parsed.value


WorkoutId = Annotated[SessionId | PendingSessionId, Depends(get_record_id)]
