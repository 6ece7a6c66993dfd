"""The results of reading a stored row, `{kind, clientMutationId, enqueuedAt, request}`.

`original` is the row's JSON, untouched, with the fields that this version does not know.
"""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal, TypeAlias, final

from ._ids import ClientMutationId, PlannedSessionId, RequestHash, SourceRef, UserId
from ._requests import DurableKind


@final
@dataclass(frozen=True, kw_only=True)
class PreparedRow:
    """A row with a hash. It is sent as stored, even with a random key or an older kind of hash."""

    status: Literal["prepared"] = "prepared"
    kind: DurableKind
    user_id: UserId
    source_ref: SourceRef
    client_mutation_id: ClientMutationId
    request_hash: RequestHash
    payload_json: str  # not typed content: today's codec might respell it
    enqueued_at: datetime
    original: str


@final
@dataclass(frozen=True, kw_only=True)
class LegacyPlanRow:
    """An old plan body with no hash, for `prepare_legacy_plan_row`."""

    status: Literal["needs_preparation"] = "needs_preparation"
    kind: Literal["save_plan", "delete_planned_session"]
    user_id: UserId
    session_id: PlannedSessionId
    client_mutation_id: ClientMutationId
    enqueued_at: datetime
    original: str


@final
@dataclass(frozen=True, kw_only=True)
class UnreadableRow:
    """A row that cannot be read. It is kept and shown, but never sent."""

    status: Literal["unreadable"] = "unreadable"
    reason: str
    original: str


StoredRow: TypeAlias = PreparedRow | LegacyPlanRow | UnreadableRow
"""What `decode_stored_row` makes of a row."""
