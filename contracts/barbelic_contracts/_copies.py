"""Copies of a record, and which of them an edit may start from.

A copy gets its write source from its maker alone: the detail decoder gives "detail", adopting a
receipt gives "receipt", and what is only for showing is "display". A display copy may not be
what the server held at its revision, so it is never the base of an edit.
"""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Generic, Literal, TypeAlias, TypeVar, final, get_args

from ._content import PlanWithIds, SessionWithIds
from ._describe import echo
from ._errors import SavePreparationFailure, WriteBaseNotWritable
from ._ids import OperationId, PlannedSessionId, Revision, SessionId, SourceRef

WritableSource: TypeAlias = Literal["detail", "receipt"]
"""The sources of a copy that an edit may start from."""

WriteSource: TypeAlias = Literal["detail", "receipt", "display"]
"""Where a copy came from."""

Source_co = TypeVar("Source_co", bound=WriteSource, covariant=True)


@dataclass(frozen=True, kw_only=True)
class _Copy(Generic[Source_co]):
    source_ref: SourceRef
    revision: Revision
    updated_at: datetime
    write_source: Source_co


@final
@dataclass(frozen=True, kw_only=True)
class SessionCopy(_Copy[Source_co]):
    """A workout at one revision, with where that copy came from."""

    session_id: SessionId
    session: SessionWithIds


@final
@dataclass(frozen=True, kw_only=True)
class PlanCopy(_Copy[Source_co]):
    """A plan at one revision, with where that copy came from."""

    session_id: PlannedSessionId
    plan: PlanWithIds


@final
@dataclass(frozen=True, kw_only=True)
class WriteBase:
    """What an edit of a workout starts from. Get one from `base_of`."""

    session_id: SessionId
    source_ref: SourceRef
    expected_revision: Revision
    write_source: WritableSource
    # A restored server uses a revision again, but not with the same time. It is not hashed.
    expected_updated_at: datetime | None = field(default=None, compare=False)


@final
@dataclass(frozen=True, kw_only=True)
class PlanEditIntent:
    """What an edit of a plan starts from. Get one from `intent_of`."""

    kind: Literal["edit"] = "edit"
    session_id: PlannedSessionId
    source_ref: SourceRef
    expected_revision: Revision
    expected_updated_at: datetime | None = None


@final
@dataclass(frozen=True, kw_only=True)
class PlanCreateIntent:
    """A new plan. It needs an id from the server, so it is sent at once and never queued."""

    kind: Literal["create"] = "create"
    operation_id: OperationId | None = None


@final
@dataclass(frozen=True, kw_only=True)
class LegacyPlanBase:
    """What an old plan row may lack, as read from the plan's detail."""

    source_ref: SourceRef | None = None
    expected_revision: Revision | None = None
    expected_updated_at: datetime | None = None


def base_of(copy: SessionCopy[WritableSource]) -> WriteBase:
    """Returns the base for an edit of the copy. The assembler refuses that of a display copy."""
    return WriteBase(
        session_id=copy.session_id,
        source_ref=copy.source_ref,
        expected_revision=copy.revision,
        write_source=copy.write_source,
        expected_updated_at=copy.updated_at,
    )


def intent_of(copy: PlanCopy[WritableSource]) -> PlanEditIntent:
    """Returns the base for an edit of the plan. A display copy raises `SavePreparationFailure`."""
    if copy.write_source not in get_args(WritableSource):
        error = WriteBaseNotWritable(write_source=echo(copy.write_source), path="writeSource")
        raise SavePreparationFailure(error)
    return PlanEditIntent(
        session_id=copy.session_id,
        source_ref=copy.source_ref,
        expected_revision=copy.revision,
        expected_updated_at=copy.updated_at,
    )
