"""Finds rows that fail their checksum, and parks them apart so that they hold up no other row."""

from collections.abc import Callable
from contextlib import suppress
from sqlite3 import Connection
from typing import Any, TypeVar

import orjson

from barbelic._save.database import Database, corruption, is_corrupt
from barbelic._save.outbox import repair, tables
from barbelic._save.outbox.model import PENDING, Row, unreadable_row
from barbelic_contracts import OutboxFailure

_Result = TypeVar("_Result")
_SAMPLE = 200
_PAGE_BYTES = 4 * 2**20
_IS_SENDABLE = (
    "(parked IS NULL AND sequence = (SELECT min(sequence) FROM queue AS other"
    " WHERE other.record = queue.record AND +other.owner = queue.owner))"
)


def rows_as_found(db: Connection, clause: str, *values: object) -> list[Row]:
    """Reads a page of rows without writing. A damaged row is returned as if it were parked.

    Large rows end the page early.
    """
    page, size = [], 0
    for stored in db.execute(f"{tables.SELECT_ROWS} WHERE {clause}", values):
        page.append(row := _if_damaged(stored) or Row._make(stored[:-1]))
        if (size := size + len(row.original or row.body or b"")) > _PAGE_BYTES:
            break
    return page


def quarantine(db: Connection) -> list[Row]:
    """Parks and returns every damaged row, and rebuilds the indexes and the `sendable` flags."""
    if repair.missing_rows(db, db):  # the indexes are all that is left of those
        raise corruption()
    db.execute("REINDEX")  # an index may hold the damage, or disagree with a row that does
    damaged = [row for stored in db.execute(tables.SELECT_ROWS) if (row := _if_damaged(stored))]
    for row in damaged:
        named = db.execute("SELECT record FROM queue WHERE sequence = ?", row[-1:]).fetchone()
        if named is None:  # the table is out of order
            raise corruption()
        tables.put_row(db, row, first=True)
        record = tables.load(db, row.owner, str(named[0]))
        if record.origin and record.id.startswith(PENDING) and not record.rows:
            origin = record.origin._replace(discarded=True)  # so the create can be saved again
            tables.store(db, record, record._replace(origin=origin))
    db.execute(f"UPDATE queue SET sendable = {_IS_SENDABLE} WHERE sendable IS NOT {_IS_SENDABLE}")
    return damaged


def writing(database: Database, work: Callable[[Connection], _Result]) -> _Result:
    """Runs `work` in a transaction. If that meets damage, repairs the store and runs it again."""
    try:
        with database.transaction() as db:
            return work(db)
    except OutboxFailure as failure:
        if not is_corrupt(failure.__cause__):
            raise
    with database.transaction() as db:
        quarantine(db)
        return work(db)


def reading(database: Database, work: Callable[[Connection], _Result]) -> _Result:
    """Runs `work` in a read transaction, and once more if the store needed a repair."""
    try:
        with database.transaction(write=False) as db:
            return work(db)
    except OutboxFailure as failure:
        if not is_corrupt(failure.__cause__):
            raise
    with database.transaction(write=False) as db:
        return work(db)


def audit(database: Database, after: int) -> tuple[list[Row], int]:
    """Checks a sample of the queue, because damage can hide a row from the sender.

    Returns the rows that it parked, and the `after` for the next audit.
    """
    sample = "sequence > ? ORDER BY sequence LIMIT ?"
    with database.transaction(write=False) as db:
        query = f"SELECT sequence, sendable IS {_IS_SENDABLE} FROM queue WHERE {sample}"
        flags = db.execute(query, (after, _SAMPLE)).fetchall()
        stored = db.execute(f"{tables.SELECT_ROWS} WHERE {sample}", (after, _SAMPLE))
        is_sound = all(right for _, right in flags) and not any(map(_if_damaged, stored))
        if is_sound and after == 0 and len(flags) < _SAMPLE:  # the queue is short, so this is cheap
            is_sound = db.execute("PRAGMA integrity_check(queue)").fetchone() == ("ok",)
    after = flags[-1][0] if len(flags) == _SAMPLE else 0
    return [] if is_sound else writing(database, quarantine), after


def _if_damaged(stored: Any) -> Row | None:
    """Returns an unreadable row that keeps a damaged row's text, or `None` if it is intact."""
    row, expected = Row._make(stored[:-1]), stored[-1]
    if tables.row_checksum(row) == expected:
        return None
    owner = row.owner if isinstance(row.owner, str) else ""
    with suppress(ValueError, LookupError, TypeError, AttributeError):
        named = orjson.loads(row.body or b"")["userId"].lower()
        if tables.row_checksum(row._replace(owner=named)) == expected:
            owner = named  # the owner is what was damaged
    text = row.body or row.original or b""
    readable = text.decode(errors="replace") if isinstance(text, bytes) else str(text)
    message = "the stored row is damaged, so what it says cannot be trusted; enter it again"
    return unreadable_row(owner, row.sequence, readable.encode(), message)
