"""Requests. Five are durable: they wait in the outbox and reach the server exactly once.

Two carriers only tell the outbox to change a create that is still queued, and `create_plan` is
online only. None of those three can be a `PreparedMutation`.
"""

from dataclasses import dataclass
from datetime import datetime
from typing import Generic, Literal, TypeAlias, TypeVar, final

from ._content import Plan, PlanWithIds, Session, SessionWithIds
from ._ids import (
    ClientMutationId,
    PendingSessionId,
    PlannedSessionId,
    RequestHash,
    Revision,
    SessionId,
    SourceRef,
    UserId,
)

DurableKind: TypeAlias = Literal[
    "save_workout",
    "update_completed_session",
    "delete_completed_session",
    "save_plan",
    "delete_planned_session",
]


@final
@dataclass(frozen=True, kw_only=True)
class CreatePayload:
    session: Session
    planned_session_id: PlannedSessionId | None


@final
@dataclass(frozen=True, kw_only=True)
class UpdatePayload:
    session_id: SessionId
    session: SessionWithIds
    expected_revision: Revision


@final
@dataclass(frozen=True, kw_only=True)
class DeletePayload:
    session_id: SessionId
    expected_revision: Revision


@final
@dataclass(frozen=True, kw_only=True)
class PlanSavePayload:
    session_id: PlannedSessionId
    plan: PlanWithIds
    expected_revision: Revision
    expected_updated_at: datetime | None


@final
@dataclass(frozen=True, kw_only=True)
class PlanDeletePayload:
    session_id: PlannedSessionId
    expected_revision: Revision
    expected_updated_at: datetime | None


@final
@dataclass(frozen=True, kw_only=True)
class PendingEditPayload:
    pending_session_id: PendingSessionId
    session: Session


@final
@dataclass(frozen=True, kw_only=True)
class PendingDeletePayload:
    pending_session_id: PendingSessionId


@final
@dataclass(frozen=True, kw_only=True)
class CreatePlanPayload:
    plan: Plan


@dataclass(frozen=True, kw_only=True)
class _Identified:
    """`request_hash` is the SHA-256 of the RFC 8785 bytes of
    `{contractVersion, kind, userId, sourceRef, payload}`. It is never computed twice."""

    user_id: UserId
    source_ref: SourceRef
    client_mutation_id: ClientMutationId
    request_hash: RequestHash


@final
@dataclass(frozen=True, kw_only=True)
class CreateRequest(_Identified):
    kind: Literal["save_workout"] = "save_workout"
    payload: CreatePayload

    @property
    def pending_session_id(self) -> PendingSessionId:
        """The workout's name until the server gives it one."""
        return PendingSessionId(f"pending:{self.client_mutation_id}")


@final
@dataclass(frozen=True, kw_only=True)
class UpdateRequest(_Identified):
    kind: Literal["update_completed_session"] = "update_completed_session"
    payload: UpdatePayload


@final
@dataclass(frozen=True, kw_only=True)
class DeleteRequest(_Identified):
    kind: Literal["delete_completed_session"] = "delete_completed_session"
    payload: DeletePayload


@final
@dataclass(frozen=True, kw_only=True)
class PlanSaveRequest(_Identified):
    kind: Literal["save_plan"] = "save_plan"
    payload: PlanSavePayload


@final
@dataclass(frozen=True, kw_only=True)
class PlanDeleteRequest(_Identified):
    kind: Literal["delete_planned_session"] = "delete_planned_session"
    payload: PlanDeletePayload


@final
@dataclass(frozen=True, kw_only=True)
class PendingEditRequest(_Identified):
    kind: Literal["pending_edit"] = "pending_edit"
    payload: PendingEditPayload


@final
@dataclass(frozen=True, kw_only=True)
class PendingDeleteRequest(_Identified):
    kind: Literal["pending_delete"] = "pending_delete"
    payload: PendingDeletePayload


@final
@dataclass(frozen=True, kw_only=True)
class CreatePlanRequest(_Identified):
    kind: Literal["create_plan"] = "create_plan"
    payload: CreatePlanPayload


DurableRequest: TypeAlias = (
    CreateRequest | UpdateRequest | DeleteRequest | PlanSaveRequest | PlanDeleteRequest
)
Durable_co = TypeVar("Durable_co", bound=DurableRequest, covariant=True)


@final
@dataclass(frozen=True, kw_only=True)
class Attempt:
    """Delivery bookkeeping. It is not hashed."""

    enqueued_at: datetime
    count: int = 0
    claim: None = None
    evidence: None = None


@final
@dataclass(frozen=True, kw_only=True)
class PreparedMutation(Generic[Durable_co]):
    request: Durable_co
    attempt: Attempt


Queueable: TypeAlias = PreparedMutation[DurableRequest] | PendingEditRequest | PendingDeleteRequest
