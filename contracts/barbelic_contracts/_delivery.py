"""What becomes of a queued save: it is delivered once, or parked where the user can see it."""

from dataclasses import dataclass
from typing import Literal, TypeAlias, final

from ._content import PlanWithIds, SessionWithIds
from ._copies import PlanCopy, SessionCopy
from ._ids import ClientMutationId, RecordId, UserId
from ._requests import DurableKind

Choice: TypeAlias = Literal["retry", "discard", "keep_mine", "save_as_new"]
"""What the user may decide about a parked row."""
ParkReason: TypeAlias = Literal["blocked", "conflict", "gone", "rejected", "unreadable"]
"""Why a row waits for the user."""
EnqueueOutcome: TypeAlias = Literal[
    "queued", "already_queued", "merged_into_create", "dropped_create", "replaced"
]
"""What the outbox did with a save that it took."""
FlushStop: TypeAlias = Literal[
    "drained",
    "transient",
    "upgrade_required",
    "other_server",
    "signed_out",
    "auth_unavailable",
    "storage",
]
"""Why a flush ended."""


@final
@dataclass(frozen=True, kw_only=True)
class Enqueued:
    """The save is on disk. Only an imported row that is unreadable has no `record_id`."""

    outcome: EnqueueOutcome
    record_id: RecordId | None


@dataclass(frozen=True, kw_only=True)
class _Row:
    """A field is `None` where an unreadable row does not give it."""

    sequence: int
    user_id: UserId | None
    record_id: RecordId | None
    client_mutation_id: ClientMutationId
    request_kind: DurableKind | Literal["pending_edit", "pending_delete"] | None
    mine: SessionWithIds | PlanWithIds | None  # for a parked row, the record's newest content
    message: str  # why the row is still here, as a sentence
    code: str | None = None  # the server's, such as "LG422" or "HTTP 502"


@final
@dataclass(frozen=True, kw_only=True)
class Waiting(_Row):
    """A row that will be sent, once any row of its record before it has gone.

    `failures` counts the sends that failed for what may be this row's own reason, which `message`
    gives. Such a row holds up no other record. Show it to the user.
    """

    kind: Literal["waiting"] = "waiting"
    maybe_sent: bool
    attempts: int
    failures: int = 0


@final
@dataclass(frozen=True, kw_only=True)
class Parked(_Row):
    """A row that holds up its own record, and no other, until the user picks from `choices`."""

    kind: Literal["parked"] = "parked"
    reason: ParkReason
    choices: tuple[Choice, ...]
    original: str | None  # an imported row's JSON, untouched
    theirs: SessionCopy[Literal["display"]] | PlanCopy[Literal["display"]] | None  # in a conflict


@final
@dataclass(frozen=True, kw_only=True)
class FlushReport:
    """A flush that ends as "drained" left nothing sendable; parked rows may remain."""

    stop: FlushStop
    delivered: int
    parked: int
    message: str = ""
    retry_in: float | None = None  # seconds, where trying again may help
    failed: int = 0  # rows that failed for what may be their own reason, and still wait
    code: str | None = None  # the server's, beside `message`
