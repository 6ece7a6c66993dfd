"""A parser for each id. None raises. `path` names the field in the error."""

import re
from collections.abc import Callable
from typing import TypeVar
from uuid import UUID

from ._describe import describe, echo, is_storable
from ._errors import InputErrorCode, InvalidInput, RevisionMissing
from ._ids import (
    ClientMutationId,
    ExerciseId,
    ExerciseRowId,
    OperationId,
    PendingSessionId,
    PlannedSessionId,
    RequestHash,
    Revision,
    SessionId,
    SetRowId,
    SourceRef,
    UserId,
)
from ._limits import MAX_NAME_LENGTH, MAX_OPERATION_ID_LENGTH, MAX_REVISION, MAX_SOURCE_REF_LENGTH
from ._result import Err, Ok, Result

UUID_PATTERN = "[0-9a-fA-F]{8}-[0-9a-fA-F]{4}-[0-9a-fA-F]{4}-[0-9a-fA-F]{4}-[0-9a-fA-F]{12}"
HASH_PATTERN = "[0-9a-fA-F]{64}"
UUID_LENGTH = 36
_UUID = re.compile(UUID_PATTERN)
_HASH = re.compile(HASH_PATTERN)
_OPERATION_ID = re.compile(f"(?:.*:)?{UUID_PATTERN}", re.DOTALL)
_PENDING_ID = re.compile(f"pending:{UUID_PATTERN}")

_Id = TypeVar("_Id")


def parse_user_id(value: str | UUID, path: str = "userId") -> Result[UserId, InvalidInput]:
    """Reads a user's id: a UUID in either case, and gives it in lower case."""
    return _uuid(UserId, value, path)


def parse_session_id(value: str | UUID, path: str = "sessionId") -> Result[SessionId, InvalidInput]:
    """Reads a workout's id: a UUID in either case, and gives it in lower case."""
    return _uuid(SessionId, value, path)


def parse_planned_session_id(
    value: str | UUID, path: str = "plannedSessionId"
) -> Result[PlannedSessionId, InvalidInput]:
    """Reads a plan's id: a UUID in either case, and gives it in lower case."""
    return _uuid(PlannedSessionId, value, path)


def parse_client_mutation_id(
    value: str | UUID, path: str = "clientMutationId"
) -> Result[ClientMutationId, InvalidInput]:
    """Reads a request's key: a UUID in either case, and gives it in lower case."""
    return _uuid(ClientMutationId, value, path)


def parse_exercise_row_id(
    value: str | UUID, path: str = "existingExerciseId"
) -> Result[ExerciseRowId, InvalidInput]:
    """Reads an exercise's child id: a UUID in either case, and gives it in lower case."""
    return _uuid(ExerciseRowId, value, path)


def parse_set_row_id(
    value: str | UUID, path: str = "existingSetId"
) -> Result[SetRowId, InvalidInput]:
    """Reads a set's child id: a UUID in either case, and gives it in lower case."""
    return _uuid(SetRowId, value, path)


def parse_operation_id(
    value: str | UUID, path: str = "operationId"
) -> Result[OperationId, InvalidInput]:
    """Reads a UUID, alone or after a prefix that ends in ":". The prefix keeps its case."""
    text = _text(value)
    if _fits(text, MAX_OPERATION_ID_LENGTH) and _OPERATION_ID.fullmatch(text):
        return Ok(OperationId(text[:-UUID_LENGTH] + text[-UUID_LENGTH:].lower()))
    wanted = 'a UUID, alone or after a prefix that ends in ":"'
    return _refuse("id_not_uuid", path, f"{wanted} ({MAX_OPERATION_ID_LENGTH} characters)", value)


def parse_pending_session_id(
    value: str | UUID, path: str = "pendingSessionId"
) -> Result[PendingSessionId, InvalidInput]:
    """Reads "pending:" and a UUID, and gives it in lower case."""
    text = _text(value)
    if _PENDING_ID.fullmatch(text):
        return Ok(PendingSessionId(text.lower()))
    return _refuse("pending_id_invalid", path, '"pending:" and a UUID', value)


def parse_source_ref(value: str | UUID, path: str = "sourceRef") -> Result[SourceRef, InvalidInput]:
    """Reads text of 1 to 256 characters, and keeps it exactly as it is."""
    text = _text(value)
    if _fits(text, MAX_SOURCE_REF_LENGTH):
        return Ok(SourceRef(text))
    return _refuse("source_ref_invalid", path, _storable(MAX_SOURCE_REF_LENGTH), value)


def parse_exercise_id(
    value: str | UUID, path: str = "exerciseId"
) -> Result[ExerciseId, InvalidInput]:
    """Reads text of 1 to 200 characters, and keeps it exactly as it is."""
    text = _text(value)
    if _fits(text, MAX_NAME_LENGTH):
        return Ok(ExerciseId(text))
    too_long = len(text) > MAX_NAME_LENGTH
    code: InputErrorCode = "LG_WORKOUT_TEXT_LIMIT" if too_long else "LG_WORKOUT_CONTRACT"
    return _refuse(code, path, _storable(MAX_NAME_LENGTH), value)


def parse_request_hash(value: str, path: str = "requestHash") -> Result[RequestHash, InvalidInput]:
    """Reads 64 hex digits in either case, and gives them in lower case."""
    text = _text(value)
    if _HASH.fullmatch(text):
        return Ok(RequestHash(text.lower()))
    return _refuse("LG_WORKOUT_CONTRACT", path, "64 hex digits", value)


def parse_revision(
    value: float, path: str = "expectedRevision"
) -> Result[Revision, RevisionMissing]:
    """Reads a whole number from 1 to 2^53 - 1. `3.0` is 3; `True` and `"3"` are refused."""
    is_number = isinstance(value, int | float) and not isinstance(value, bool)
    if is_number and 1 <= value <= MAX_REVISION and value == int(value):
        return Ok(Revision(int(value)))
    return Err(RevisionMissing(value=echo(value), path=path))


def _uuid(make: Callable[[str], _Id], value: object, path: str) -> Result[_Id, InvalidInput]:
    text = _text(value)
    if _UUID.fullmatch(text):
        return Ok(make(text.lower()))
    return _refuse("id_not_uuid", path, "a UUID (8-4-4-4-12 hex digits)", value)


def _text(value: object) -> str:
    """Returns plain text, even for a subclass. Anything else gives "", which no parser takes."""
    if type(value) is str:
        return value
    if isinstance(value, str):
        return str.__str__(value)
    return str(value) if isinstance(value, UUID) else ""


def _fits(text: str, limit: int) -> bool:
    return 0 < len(text) <= limit and is_storable(text)


def _storable(limit: int) -> str:
    return f"text of 1 to {limit} characters, without U+0000 or a lone surrogate"


def _refuse(code: InputErrorCode, path: str, expected: str, value: object) -> Err[InvalidInput]:
    message = f"{path}: expected {expected}, got {describe(value)}"
    return Err(InvalidInput(code=code, message=message, path=path))
