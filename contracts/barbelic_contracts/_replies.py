"""What the server is asked, and what comes back."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal, TypeAlias, final

from ._ids import (
    ClientMutationId,
    ExerciseRowId,
    PlannedSessionId,
    RequestHash,
    Revision,
    SessionId,
    SetRowId,
    SourceRef,
    UserId,
)
from ._requests import DurableKind

RpcName: TypeAlias = Literal[
    "save_session_v5",
    "delete_session_v5",
    "get_completed_session_detail",
    "get_planned_session_detail",
    "list_sessions_v5",
]
"""The server's functions."""


@final
@dataclass(frozen=True, kw_only=True)
class Credentials:
    """HTTP sends the token. A trusted transport needs only the user."""

    user_id: UserId
    token: str | None = field(default=None, repr=False)


@final
@dataclass(frozen=True, kw_only=True)
class Answered:
    """A success status. The body may still be anything, such as a Wi-Fi login page."""

    kind: Literal["answered"] = "answered"
    body: bytes


@final
@dataclass(frozen=True, kw_only=True)
class Failed:
    """An error from the server. `code` is a SQLSTATE or a PostgREST code; `status` is HTTP's."""

    kind: Literal["failed"] = "failed"
    code: str | None = None
    message: str = ""
    details: str | None = None
    status: int | None = None
    retry_after: float | None = None  # seconds


@final
@dataclass(frozen=True, kw_only=True)
class NoReply:
    """A timeout or a network fault. The request may or may not have been applied."""

    kind: Literal["no_reply"] = "no_reply"
    message: str


Reply: TypeAlias = Answered | Failed | NoReply
"""How a call to the server ended."""


@final
@dataclass(frozen=True, kw_only=True)
class ExerciseReceipt:
    """The server's ids for one exercise and its sets."""

    id: ExerciseRowId
    set_ids: tuple[SetRowId, ...]


@final
@dataclass(frozen=True, kw_only=True)
class Receipt:
    """The server's proof of a write. The same key always gets the same receipt."""

    kind: DurableKind | Literal["create_plan"]
    client_mutation_id: ClientMutationId
    request_hash: RequestHash
    session_id: SessionId | PlannedSessionId
    source_ref: SourceRef
    revision: Revision
    updated_at: datetime
    stats_generation: int
    exercises: tuple[ExerciseReceipt, ...]
