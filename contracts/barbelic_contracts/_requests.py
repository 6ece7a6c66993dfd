"""Requests. Five are durable: they wait in the outbox and reach the server exactly once.

Two more, the carriers, only tell the outbox to change a create that is still queued, and
`create_plan` is online only. None of those three can be a `PreparedMutation`.
"""

from dataclasses import dataclass, field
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
"""The `kind` of each durable request."""


@final
@dataclass(frozen=True, kw_only=True)
class CreatePayload:
    """A new workout, and the plan that it carries out, if any."""

    session: Session
    planned_session_id: PlannedSessionId | None


@final
@dataclass(frozen=True, kw_only=True)
class UpdatePayload:
    """A workout's new content, and the revision that it replaces."""

    session_id: SessionId
    session: SessionWithIds
    expected_revision: Revision


@final
@dataclass(frozen=True, kw_only=True)
class DeletePayload:
    """The workout to delete, and the revision that the user saw."""

    session_id: SessionId
    expected_revision: Revision


@final
@dataclass(frozen=True, kw_only=True)
class PlanSavePayload:
    """A plan's new content, and the version that it replaces."""

    session_id: PlannedSessionId
    plan: PlanWithIds
    expected_revision: Revision
    expected_updated_at: datetime | None


@final
@dataclass(frozen=True, kw_only=True)
class PlanDeletePayload:
    """The plan to delete, and the version that the user saw."""

    session_id: PlannedSessionId
    expected_revision: Revision
    expected_updated_at: datetime | None


@final
@dataclass(frozen=True, kw_only=True)
class PendingEditPayload:
    """New content for a workout that is named by its pending id."""

    pending_session_id: PendingSessionId
    session: Session


@final
@dataclass(frozen=True, kw_only=True)
class PendingDeletePayload:
    """The workout to take back, named by its pending id."""

    pending_session_id: PendingSessionId


@final
@dataclass(frozen=True, kw_only=True)
class CreatePlanPayload:
    """A new plan."""

    plan: Plan


@dataclass(frozen=True, kw_only=True)
class _RequestIdentity:
    """The fields that identify a request.

    `request_hash` is the SHA-256 of the RFC 8785 bytes of `{contractVersion, kind, userId,
    sourceRef, payload}`. So a request with a replaced field is refused: prepare it again instead.
    """

    user_id: UserId
    source_ref: SourceRef
    client_mutation_id: ClientMutationId
    request_hash: RequestHash


@final
@dataclass(frozen=True, kw_only=True)
class CreateRequest(_RequestIdentity):
    """Saves a new workout."""

    kind: Literal["save_workout"] = "save_workout"
    payload: CreatePayload

    @property
    def pending_session_id(self) -> PendingSessionId:
        """The workout's name until the server gives it one."""
        return PendingSessionId(f"pending:{self.client_mutation_id}")


@final
@dataclass(frozen=True, kw_only=True)
class UpdateRequest(_RequestIdentity):
    """Replaces the content of a workout that the server holds."""

    kind: Literal["update_completed_session"] = "update_completed_session"
    payload: UpdatePayload


@final
@dataclass(frozen=True, kw_only=True)
class DeleteRequest(_RequestIdentity):
    """Deletes a workout that the server holds."""

    kind: Literal["delete_completed_session"] = "delete_completed_session"
    payload: DeletePayload


@final
@dataclass(frozen=True, kw_only=True)
class PlanSaveRequest(_RequestIdentity):
    """Replaces the content of a plan that the server holds."""

    kind: Literal["save_plan"] = "save_plan"
    payload: PlanSavePayload


@final
@dataclass(frozen=True, kw_only=True)
class PlanDeleteRequest(_RequestIdentity):
    """Deletes a plan that the server holds."""

    kind: Literal["delete_planned_session"] = "delete_planned_session"
    payload: PlanDeletePayload


@final
@dataclass(frozen=True, kw_only=True)
class PendingEditRequest(_RequestIdentity):
    """Tells the outbox to change a queued create. It never goes to the server."""

    kind: Literal["pending_edit"] = "pending_edit"
    payload: PendingEditPayload


@final
@dataclass(frozen=True, kw_only=True)
class PendingDeleteRequest(_RequestIdentity):
    """Tells the outbox to take back a queued create. It never goes to the server."""

    kind: Literal["pending_delete"] = "pending_delete"
    payload: PendingDeletePayload


@final
@dataclass(frozen=True, kw_only=True)
class CreatePlanRequest(_RequestIdentity):
    """Creates a plan. It goes straight to the server, and is never queued."""

    kind: Literal["create_plan"] = "create_plan"
    payload: CreatePlanPayload


DurableRequest: TypeAlias = (
    CreateRequest | UpdateRequest | DeleteRequest | PlanSaveRequest | PlanDeleteRequest
)
"""A request that waits in the outbox until the server has applied it."""
AnyRequest: TypeAlias = (
    DurableRequest | CreatePlanRequest | PendingEditRequest | PendingDeleteRequest
)
Durable_co = TypeVar("Durable_co", bound=DurableRequest, covariant=True)


@final
@dataclass(frozen=True, kw_only=True)
class Attempt:
    """When a save was prepared. It is not hashed, and the other fields always start empty."""

    enqueued_at: datetime
    count: int = 0
    claim: None = None
    evidence: None = None


@final
@dataclass(frozen=True, kw_only=True)
class PreparedMutation(Generic[Durable_co]):
    """A durable request that is ready for the outbox, and when it was prepared.

    `base_updated_at` is when the copy that an edit started from was written. It is not hashed. It
    tells two versions apart where a server that was restored gives both the same revision.
    """

    request: Durable_co
    attempt: Attempt
    base_updated_at: datetime | None = field(default=None, compare=False, repr=False)


Queueable: TypeAlias = PreparedMutation[DurableRequest] | PendingEditRequest | PendingDeleteRequest
"""What the outbox takes: a prepared mutation, or a change to a create that is still queued."""
