"""The dispatcher's transactions: SQL around the decisions of `outcomes`.

Rows share a disk sync. Before a row is sent, one synced commit says how far ahead this flush may
send, and the commits for the rows up to there are not synced. If the flush never ends, the next
process to open the store marks those rows as maybe sent.
"""

from collections.abc import Callable
from contextlib import suppress
from sqlite3 import Connection
from typing import NamedTuple

from barbelic._save.database import Database
from barbelic._save.outbox import choices, damage, dropped, outcomes, receipts, tables
from barbelic._save.outbox.model import CARRIERS, PENDING, Record, Row
from barbelic._save.outbox.outcomes import Delivered, Outcome
from barbelic._save.outbox.receipts import Confirmed
from barbelic_contracts import OutboxFailure, Parked, Receipt, Waiting

_SENT_BEFORE_SHARING = 8  # so that a short flush that is killed marks no row but those it sent
_MOST_AHEAD = 64
_IN_TURN = "SELECT sequence FROM queue WHERE sendable AND owner = ? ORDER BY failures, sequence"


class Turn(NamedTuple):
    """What became of rows, and the next one to send, which is marked already."""

    events: list[Receipt | Waiting | Parked]
    row: Row | None
    last_receipt: Confirmed | None


class Sending:
    """One flush of one owner's rows. It passes over a row whose sequence `skips` holds true."""

    def __init__(self, database: Database, owner: str, skips: Callable[[int], bool]) -> None:
        self._database = database
        self._owner = owner
        self._skips = skips
        self._claimed = 0
        self._covered: list[int] = []

    def next(self, done: tuple[Row, Outcome] | None = None, *, more: bool = True) -> Turn:
        """Notes the outcome of the row that was sent, and claims another if `more` is wanted."""

        def work(db: Connection) -> Turn:
            events = _note(db, *done) if done else []
            row = self._claim(db, events) if more else None
            return Turn(events, row, row and receipts.last_receipt(db, self._owner))

        turn = damage.mending(self._database, work, sync=False)
        if turn.row:
            self._claimed += 1
            if turn.row.sequence not in self._covered:
                self._mark_ahead(turn.row)
        return turn

    def end(self) -> None:
        """Syncs what the flush has noted. If that fails, rows are only sent once more."""
        if self._covered:
            with suppress(OutboxFailure), self._database.transaction() as db:
                _set_marked_ahead(db, self._owner, 0)

    def _mark_ahead(self, row: Row) -> None:
        ahead = min(2 * self._claimed, _MOST_AHEAD) if self._claimed > _SENT_BEFORE_SHARING else 0
        with self._database.transaction() as db:
            found = db.execute(f"{_IN_TURN} LIMIT ?", (self._owner, ahead))
            self._covered = [row.sequence or 0, *(sequence for (sequence,) in found)]
            _set_marked_ahead(db, self._owner, 0)  # a commit that changes nothing is not synced
            _set_marked_ahead(db, self._owner, max(self._covered))

    def _claim(self, db: Connection, events: list[Receipt | Waiting | Parked]) -> Row | None:
        while True:
            in_turn = (each for (each,) in db.execute(_IN_TURN, (self._owner,)))
            sequence = next((each for each in in_turn if not self._skips(each)), None)
            del in_turn  # an open cursor would keep the table from being mended
            if sequence is None:
                return None
            rows = tables.select_rows(db, "sequence = ?", sequence)
            if not rows or rows[0].parked or rows[0].owner != self._owner:
                events += shown_to(self._owner, damage.mend(db))
            elif (row := rows[0]).kind in CARRIERS:
                record = tables.load(db, self._owner, row.record)
                tables.store(db, record, outcomes.without_its_create(record, row))
                if row.kind == "pending_delete":
                    dropped.note(db, row)
            else:
                return _mark(db, row._replace(attempts=row.attempts + 1))


def take_over(database: Database) -> int:
    """Marks what a flush that never ended may have sent. Gives the last sequence so far."""
    unfinished = "SELECT owner, marked_ahead FROM owners WHERE marked_ahead"
    last, flushes = damage.reading(
        database, lambda db: (tables.last_sequence(db), db.execute(unfinished).fetchall())
    )
    if flushes:  # a full disk must not keep the store from being read
        with suppress(OutboxFailure), database.transaction() as db:
            for owner, ahead in db.execute(unfinished).fetchall():
                clause = "sendable AND owner = ? AND sequence <= ? AND NOT maybe_sent"
                for row in tables.select_rows(db, clause, owner, ahead):
                    _mark(db, row)
    return last


def complete_legacy(database: Database, legacy: Row, prepared: Row) -> Row | None:
    """The first preparation wins for good, so that the key's hash cannot change between sends."""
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


def _mark(db: Connection, row: Row) -> Row:
    row = row._replace(maybe_sent=True)
    query = "UPDATE queue SET maybe_sent = 1, attempts = ?, checksum = ? WHERE sequence = ?"
    db.execute(query, (row.attempts, tables.row_checksum(row), row.sequence))
    return row


def _set_marked_ahead(db: Connection, owner: str, sequence: int) -> None:
    db.execute(
        "INSERT INTO owners (owner, marked_ahead) VALUES (?1, ?2) "
        "ON CONFLICT DO UPDATE SET marked_ahead = ?2",
        (owner, sequence),
    )


def _note(db: Connection, sent: Row, outcome: Outcome) -> list[Receipt | Waiting | Parked]:
    """An outcome applies only to the row with that sequence and key, if it is still here."""
    if (found := _find(db, sent)) is None:
        return []
    record, row = found
    if not isinstance(outcome, Delivered):
        changed = outcomes.after(record, row, outcome)
        tables.store(db, record, changed)
        now = next(each for each in changed.rows if each.sequence == row.sequence)
        return [] if row.parked else [choices.shown(now, changed.rows)]
    receipt = outcome.receipt
    if row.lost:
        record = tables.with_origin(db, row.owner, record.id, row.source_ref)
    elif record.id.startswith(PENDING):  # imported rows may have got receipts under the server id
        record = record._replace(applied=receipts.applied_to(db, row.owner, receipt.session_id))
    settled = outcomes.after(record, row, outcome)
    tables.store(db, record, settled)
    done = settled.applied[-1]
    if row.lost:
        put_back = outcomes.lost_version(row)._replace(
            new_record=receipt.session_id,
            new_revision=done.revision,
            new_updated_at=done.updated_at,
        )
        tables.store_lost(db, row.owner, put_back)
    receipts.note_receipt(db, outcome.sent, done, receipt, outcome.reply)
    return [receipt]


def _find(db: Connection, sent: Row) -> tuple[Record, Row] | None:
    record = tables.load(db, sent.owner, sent.record)
    for row in record.rows:
        if (row.sequence, row.key) == (sent.sequence, sent.key):
            return record, row
    for row in tables.select_rows(db, "sequence = ? AND +key = ?", sent.sequence, sent.key):
        damage.mend(db)  # the row is here, so it has moved to another record or an index is wrong
        record = tables.load(db, row.owner, row.record)
        if row not in record.rows:
            record = Record(row.record, tables.rows_of(db, row.owner, row.record))
        return record, row
    return None
