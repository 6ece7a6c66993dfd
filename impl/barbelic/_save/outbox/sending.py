"""The dispatcher's transactions: SQL around the decisions of `outcomes`.

One commit records the outcome of a row and marks the next as maybe sent. In a long flush to a quick
server, a batch of rows shares that commit. They are still sent in order, one at a time.
"""

import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from itertools import filterfalse, islice
from sqlite3 import Connection
from typing import NamedTuple

import orjson

from barbelic._save.database import Database
from barbelic._save.outbox import choices, damage, outcomes, receipts, tables
from barbelic._save.outbox.model import PENDING, Record, Row
from barbelic._save.outbox.outcomes import Delivery, Outcome
from barbelic._save.outbox.receipts import StoredReceipt
from barbelic_contracts import OutboxFailure, Parked, Receipt, Waiting

_SENT_BEFORE_SHARING = 16  # so that a short flush marks no row but the one that it is sending
_LARGEST_BATCH = 64
_BATCH_SECONDS = 0.25  # after that, no send starts before the receipts so far are noted
_IN_TURN = "SELECT sequence FROM queue WHERE sendable AND owner = ? ORDER BY failures, sequence"
_ROWS_OF_RECORD = "SELECT count(*) FROM queue WHERE record = ?"
_SET_MARK = "UPDATE queue SET maybe_sent = ?, attempts = ?, checksum = ? WHERE sequence = ?"


class NextSend(NamedTuple):
    """What became of rows, and the next one to send, which is marked already."""

    events: list[Receipt | Waiting | Parked]
    row: Row | None
    last_receipt: StoredReceipt | None


class SendQueue:
    """Hands out one owner's rows during a flush. It skips the sequences that `skips` accepts."""

    def __init__(self, database: Database, owner: str, skips: Callable[[int], bool]) -> None:
        self._database = database
        self._owner = owner
        self._skips = skips
        self._unshared = _SENT_BEFORE_SHARING
        self._ahead: deque[Row] = deque()  # marked, and not yet sent; each as it was before
        self._unnoted: list[tuple[Row, Outcome]] = []
        self._generation = 0  # of the last receipt
        self._due = 0.0

    def next(self, done: tuple[Row, Outcome] | None = None, *, more: bool = True) -> NextSend:
        """Takes the outcome of the row that was sent, and gives another if `more` is wanted."""
        if done:
            self._unnoted.append(done)
            self._unshared -= 1
            if more and (turn := self._next_of_batch(*done)):
                return turn
        grows = self._unshared <= 0 and not self._ahead and time.monotonic() < self._due
        size = min(max(len(self._unnoted), 1) * (2 if grows else 1), _LARGEST_BATCH)
        return self._commit(size if more else 0)

    def end(self) -> None:
        """Frees the rows that were not reached. If that fails, they only count as maybe sent."""
        if self._ahead or self._unnoted:
            with suppress(OutboxFailure):
                self._commit(0)

    def _next_of_batch(self, row: Row, outcome: Outcome) -> NextSend | None:
        """Returns the batch's next row. Any outcome but a new receipt ends the batch."""
        if not (self._ahead and isinstance(outcome, Delivery) and time.monotonic() < self._due):
            return None
        receipt, sent = outcome.receipt, outcome.sent
        if receipt.stats_generation <= self._generation:
            return None
        self._generation = receipt.stats_generation
        last = StoredReceipt(
            row.owner, receipt.session_id, receipt.revision, receipt.kind, outcome.reply, sent.body
        )
        return NextSend([], _as_sent(self._ahead.popleft()), last)

    def _commit(self, size: int) -> NextSend:
        def work(db: Connection) -> tuple[NextSend, list[Row]]:
            events = [event for done in self._unnoted for event in _note(db, *done)]
            for row in self._ahead:
                _unmark(db, row)
            batch = self._claim(db, events, size) if size else []
            if not batch:
                return NextSend(events, None, None), []
            return NextSend(
                events, _as_sent(batch[0]), receipts.last_receipt(db, self._owner)
            ), batch

        turn, batch = damage.writing(self._database, work)
        self._unnoted, self._ahead = [], deque(batch[1:])
        self._due = time.monotonic() + _BATCH_SECONDS
        if self._ahead:
            last = turn.last_receipt
            self._generation = orjson.loads(last.receipt)["statsGeneration"] if last else 0
        return turn

    def _claim(
        self, db: Connection, events: list[Receipt | Waiting | Parked], size: int
    ) -> list[Row]:
        """Marks the next rows in turn, and gives them as they were before."""
        while True:
            in_turn = (each for (each,) in db.execute(_IN_TURN, (self._owner,)))
            sequences = list(islice(filterfalse(self._skips, in_turn), size))
            del in_turn  # an open cursor would keep the table from being mended
            if not sequences:
                return []
            row = self._sendable(db, sequences[0])
            if row is None:
                events += shown_to(self._owner, damage.quarantine(db))
            elif row.is_carrier:
                record = tables.load(db, self._owner, row.record)
                tables.store(db, record, outcomes.without_its_create(record, row))
            else:
                batch = self._batch(db, row, sequences[1:])
                for each in batch:
                    _mark(db, _as_sent(each))
                return batch

    def _batch(self, db: Connection, first: Row, sequences: list[int]) -> list[Row]:
        """Collects a batch. It ends at a row with others behind it, which may then come next."""
        batch = [first]
        for sequence in sequences:
            (rows,) = db.execute(_ROWS_OF_RECORD, (batch[-1].record,)).fetchone()
            row = None if rows > 1 else self._sendable(db, sequence)
            if row is None or row.is_carrier or row.body is None:
                break
            batch.append(row)
        return batch

    def _sendable(self, db: Connection, sequence: int) -> Row | None:
        """Loads the row. Returns `None` if it is damaged, or the index that listed it is."""
        rows = tables.select_rows(db, "sequence = ?", sequence)
        return next((row for row in rows if row.owner == self._owner and not row.parked), None)


def complete_legacy(database: Database, legacy: Row, prepared: Row) -> Row | None:
    """Stores an old plan row's first preparation, so that its hash cannot change between sends."""
    with database.transaction() as db:
        found = _find(db, legacy)
        if found is None or found[1].parked:
            return None
        record, row = found
        if row.body is None:
            row = row._replace(
                hash=prepared.hash,
                source_ref=prepared.source_ref,
                base=prepared.base,
                body=prepared.body,
            )
            tables.store(db, record, outcomes.with_row(record, row))
        return row


def shown_to(owner: str, damaged: list[Row]) -> list[Waiting | Parked]:
    return [choices.shown(row, (row,)) for row in damaged if row.owner == owner]


def _as_sent(row: Row) -> Row:
    return row._replace(maybe_sent=True, attempts=row.attempts + 1)


def _mark(db: Connection, row: Row) -> None:
    db.execute(_SET_MARK, (row.maybe_sent, row.attempts, tables.row_checksum(row), row.sequence))


def _unmark(db: Connection, before: Row) -> None:
    """Takes back the mark, unless another process has touched the row and may have sent it."""
    if tables.select_rows(db, "sequence = ?", before.sequence) == (_as_sent(before),):
        _mark(db, before)


def _note(db: Connection, sent: Row, outcome: Outcome) -> list[Receipt | Waiting | Parked]:
    """Applies an outcome to the row with that sequence and key, if it is still queued."""
    if (found := _find(db, sent)) is None:
        return []
    record, row = found
    if not isinstance(outcome, Delivery):
        changed = outcomes.after(record, row, outcome)
        tables.store(db, record, changed)
        now = next(each for each in changed.rows if each.sequence == row.sequence)
        return [] if row.parked else [choices.shown(now, changed.rows)]
    receipt = outcome.receipt
    if record.id.startswith(PENDING):  # imported rows may have got receipts under the server id
        record = record._replace(applied=receipts.applied_to(db, row.owner, receipt.session_id))
    settled = outcomes.after(record, row, outcome)
    tables.store(db, record, settled)
    receipts.note_receipt(db, outcome.sent, settled.applied[-1], receipt, outcome.reply)
    return [receipt]


def _find(db: Connection, sent: Row) -> tuple[Record, Row] | None:
    record = tables.load(db, sent.owner, sent.record)
    for row in record.rows:
        if (row.sequence, row.key) == (sent.sequence, sent.key):
            return record, row
    for row in tables.select_rows(db, "sequence = ? AND +key = ?", sent.sequence, sent.key):
        damage.quarantine(
            db
        )  # the row is here, so it has moved to another record or an index is wrong
        record = tables.load(db, row.owner, row.record)
        if row not in record.rows:
            record = Record(row.record, tables.rows_of(db, row.owner, row.record))
        return record, row
    return None
