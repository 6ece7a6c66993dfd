"""Decides what the outcome of a send does to a record. These functions are pure.

- A row leaves on a receipt, and on nothing else.
- A parked row holds up its own record alone.
- A failure that may be the row's own moves it behind the rows that have failed less.
"""

from dataclasses import dataclass
from typing import TypeAlias

from barbelic._save.codec import instant_text
from barbelic._save.outbox import rules
from barbelic._save.outbox.model import (
    Record,
    Row,
    as_create,
    delete_by_source,
    on_revision,
)
from barbelic_contracts import ParkReason, Receipt


@dataclass(frozen=True)
class Delivery:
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


Outcome: TypeAlias = Delivery | Park | Wait


def after(record: Record, row: Row, outcome: Outcome) -> Record:
    if isinstance(outcome, Delivery):
        sent = outcome.sent._replace(sequence=row.sequence)
        if row.put_back and not sent.put_back:
            record = _rebased_onto_receipt(record, row, outcome.receipt)
        return rules.settle(record, sent, outcome.receipt)
    if row.parked:  # by another process, meanwhile
        return record
    row = row._replace(message=outcome.message, code=outcome.code or None)
    if isinstance(outcome, Park):
        newest = rules.settled_with(record.rows, row)[-1].submitted
        changed = row._replace(parked=outcome.reason, theirs=outcome.theirs, parked_with=newest)
    else:
        changed = row._replace(failures=row.failures + outcome.counts)
    return with_row(record, changed)


def with_row(record: Record, row: Row) -> Record:
    rows = tuple(row if other.sequence == row.sequence else other for other in record.rows)
    return record._replace(rows=rows)


def without_its_create(record: Record, carrier: Row) -> Record:
    """Replaces a carrier whose create was damaged. An edit becomes the create."""
    if carrier.action == "delete":
        return with_row(record, delete_by_source(carrier, record))
    source_ref = record.origin.source_ref if record.origin else carrier.source_ref
    create = as_create(carrier, source_ref, None, None)
    return with_row(record, create._replace(record=record.id, maybe_sent=True))


def _rebased_onto_receipt(record: Record, put_back: Row, receipt: Receipt) -> Record:
    """Rebases the saves made from a put-back onto the equal edit that was sent in its place."""
    version = receipt.session_id, receipt.revision, instant_text(receipt.updated_at)
    rows = (
        on_revision(row, *version) if row.is_made_from(put_back) and row.body else row
        for row in record.rows
    )
    return record._replace(rows=tuple(rows))
