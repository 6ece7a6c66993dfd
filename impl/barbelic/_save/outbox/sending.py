"""The dispatcher's transactions. An outcome applies only to the row with that sequence and key."""

from sqlite3 import Connection
from typing import NamedTuple

from barbelic._save.database import Database
from barbelic._save.outbox import choices, rules, tables
from barbelic._save.outbox.model import CARRIERS, CREATE, Record, Row, Unreadable
from barbelic_contracts import Parked, Receipt, Waiting


class Claim(NamedTuple):
    """The next row to send, already marked, and the damaged rows that were parked on the way."""

    row: Row | None
    parked: list[Waiting | Parked]


def claim(database: Database, owner: str) -> Claim:
    with database.transaction() as db:
        return _claim(db, owner)


def deliver(database: Database, sent: Row, receipt: Receipt, reply: bytes) -> tuple[bool, Claim]:
    """Whether the row was still here. Claims the next one too, which saves a disk sync a row."""
    with database.transaction() as db:
        found = _find(db, sent)
        if found:
            record, row = found
            if row.kind == CREATE:  # the server id may have receipts already, from imported rows
                record = record._replace(
                    applied=tables.applied_to(db, row.owner, receipt.session_id)
                )
            settled = rules.settle(record, row, receipt)
            tables.store(db, record, settled)
            done = settled.applied[-1]
            tables.note_receipt(db, row.owner, receipt.session_id, done, reply, row.body)
        return found is not None, _claim(db, sent.owner)


def amend(database: Database, sent: Row, **changes: object) -> Waiting | Parked | None:
    """Parks the row, or notes why it waits. `None` if it has left or was parked meanwhile."""
    with database.transaction() as db:
        found = _find(db, sent)
        if found is None or found[1].parked:
            return None
        return _put(db, *found, **changes)


def complete_legacy(database: Database, legacy: Row, prepared: Row) -> Row | None:
    """The first preparation wins for good, so that the key's hash cannot change between sends."""
    with database.transaction() as db:
        found = _find(db, legacy)
        if found is None or found[1].parked:
            return None
        if found[1].body is None:
            fields = ("hash", "source_ref", "base", "body")
            _put(db, *found, **{name: getattr(prepared, name) for name in fields})
        return tables.select_rows(db, "sequence = ?", legacy.sequence)[0]


def _claim(db: Connection, owner: str) -> Claim:
    parked = []
    while rows := tables.select_rows(db, "sendable AND owner = ? ORDER BY sequence LIMIT 1", owner):
        row = rows[0]
        try:
            if row.kind in CARRIERS:
                raise Unreadable("the create that it changes is no longer here")
            if row.body is not None or row.original is None:
                row.payload()
        except Unreadable as fault:
            record = tables.load(db, owner, row.record)
            changes = {"parked": "unreadable", "message": str(fault), "maybe_sent": True}
            parked.append(_put(db, record, row, **changes))
            continue
        mark = "UPDATE queue SET maybe_sent = 1, attempts = attempts + 1 WHERE sequence = ?"
        db.execute(mark, (row.sequence,))
        return Claim(row, parked)
    return Claim(None, parked)


def _find(db: Connection, sent: Row) -> tuple[Record, Row] | None:
    query = "SELECT record FROM queue WHERE sequence = ? AND key = ?"
    for (name,) in db.execute(query, (sent.sequence, sent.key)).fetchall():
        record = tables.load(db, sent.owner, name)
        return record, next(row for row in record.rows if row.sequence == sent.sequence)
    return None


def _put(db: Connection, record: Record, row: Row, /, **changes: object) -> Waiting | Parked:
    changed = Row._make((row._asdict() | changes).values())
    rows = tuple(changed if other == row else other for other in record.rows)
    tables.store(db, record, record._replace(rows=rows))
    return choices.shown(changed, rows)
