"""What the outcome of a send, or the loss of a version, does to a record. Pure.

- A row leaves on a receipt, and on nothing else.
- A parked row holds up its own record alone.
- A failure that may be the row's own moves it behind the rows that have failed less.
- A version that the server has lost is queued again, ahead of its record's other rows.
"""

from dataclasses import dataclass
from typing import TypeAlias

from barbelic._save.outbox import rules
from barbelic._save.outbox.model import (
    Applied,
    Loss,
    LostVersion,
    Origin,
    Record,
    Row,
    as_create,
    on_revision,
)
from barbelic_contracts import ParkReason, Receipt


@dataclass(frozen=True)
class Delivered:
    sent: Row  # the row, or the request that was made from it
    receipt: Receipt
    reply: bytes


@dataclass(frozen=True)
class Park:
    reason: ParkReason
    message: str
    theirs: bytes | None = None
    code: str = ""


@dataclass(frozen=True)
class Wait:
    message: str
    counts: bool  # as one of the row's `failures`
    code: str = ""


Outcome: TypeAlias = Delivered | Park | Wait


def after(record: Record, row: Row, outcome: Outcome) -> Record:
    if isinstance(outcome, Delivered):
        sent = outcome.sent._replace(sequence=row.sequence)
        if row.lost:
            return _put_back(record, row, sent, outcome.receipt)
        return rules.settle(record, sent, outcome.receipt)
    if row.parked:  # by another process, meanwhile
        return record
    row = row._replace(message=outcome.message, code=outcome.code or None)
    if isinstance(outcome, Park):
        newest = rules.readable(record.rows)[-1].submitted
        changed = row._replace(parked=outcome.reason, theirs=outcome.theirs, parked_with=newest)
    else:
        changed = row._replace(failures=row.failures + outcome.counts)
    return with_row(record, changed)


def with_row(record: Record, row: Row) -> Record:
    rows = tuple(row if other.sequence == row.sequence else other for other in record.rows)
    return record._replace(rows=rows)


def kept_apart(record: Record, name: str) -> Record:
    """Its rows stay under `name` and no longer advance, so one that is overtaken is a conflict."""
    rows = tuple(row._replace(record=name, maybe_sent=True) for row in record.rows)
    return record._replace(id=name, rows=rows)


def without_its_create(record: Record, carrier: Row) -> Record:
    """The create was damaged. An edit holds the whole workout, so it becomes the create."""
    if carrier.kind == "pending_delete":
        return record._replace(rows=record.rows[1:])
    source_ref = record.origin.source_ref if record.origin else carrier.source_ref
    create = as_create(carrier, source_ref, None, None)
    return with_row(record, create._replace(record=record.id, maybe_sent=True))


def with_lost(record: Record, lost: Row) -> Record:
    """`lost` holds a version as an edit of itself. The other rows are queued anew, behind it.

    It takes the place of a lost version that it follows. Any other is a save of its own, and stays.
    """
    waiting = (row for row in record.rows if row.lost and not row.parked)
    followed = [row for row in waiting if follows(lost, lost_version(row))]
    earlier = {each for row in (lost, *followed) for each in Loss.of(row).earlier}
    before = tuple(sorted(each for each in earlier if each[1] and each[0] < (lost.base or 0)))
    lost = lost._replace(lost=Loss.of(lost)._replace(earlier=before).text(), maybe_sent=True)
    behind = tuple(
        row if row.parked == "unreadable" else row._replace(parked=None, message="", theirs=None)
        for row in record.rows
        if row not in followed
    )
    origin = record.origin
    if origin and (reached := rules.own_successor(record, origin.revision or 0, origin.updated_at)):
        origin = _starting_at(origin, record.id, reached)  # the receipts between are forgotten
    rows = tuple(row._replace(sequence=None) for row in (lost, *behind))
    return record._replace(rows=rows, origin=origin)


def lost_version(row: Row) -> LostVersion:
    return LostVersion(row.target, row.base or 0, row.base_updated_at or "")


def follows(lost: Row, version: LostVersion) -> bool:
    return (version.revision, version.updated_at) in Loss.of(lost).earlier


def _starting_at(origin: Origin, session_id: str, done: Applied) -> Origin:
    return origin._replace(
        session_id=session_id, revision=done.revision, updated_at=done.updated_at
    )


def _put_back(record: Record, lost: Row, sent: Row, receipt: Receipt) -> Record:
    """What was made from the lost version, or from a later one, moves onto the new one."""
    (done,) = rules.settle(Record(record.id), sent, receipt).applied
    session_id, origin = receipt.session_id, record.origin

    alone = not any(row.lost for row in record.rows if row.sequence != lost.sequence)

    def moved(row: Row) -> Row:
        # Without a time, only the id tells this revision from one of the record made anew.
        unknown = row.base_updated_at is None and row.target == lost.target
        same = row.base == lost.base and (unknown or row.base_updated_at == lost.base_updated_at)
        later = alone and lost.submitted and (row.base or 0) > (lost.base or 0)
        if row.body and not (row.parked or row.lost) and (same or later):
            row = on_revision(row, session_id, done.revision, done.updated_at)
        return row._replace(record=session_id)

    if (
        origin
        and origin.revision == lost.base
        and origin.updated_at in (None, lost.base_updated_at)
    ):
        origin = _starting_at(origin, session_id, done)
    rows = tuple(moved(row) for row in record.rows if row.sequence != lost.sequence)
    return Record(session_id, rows, origin, (*record.applied, done), record.lost)
