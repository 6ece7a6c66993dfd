"""A row that fails its checksum is never sent. It is parked apart, where it holds up no other."""

import sqlite3
from collections.abc import Callable
from contextlib import suppress
from sqlite3 import Connection
from typing import Any, TypeVar

import orjson

from barbelic._save.database import Database
from barbelic._save.outbox import tables
from barbelic._save.outbox.model import NO_RECORD, PENDING, Row, key_after
from barbelic_contracts import OutboxFailure

_Result = TypeVar("_Result")
_SAMPLE = 200
_IS_SENDABLE = (
    "(parked IS NULL AND sequence = (SELECT min(sequence) FROM queue AS other"
    " WHERE other.record = queue.record AND +other.owner = queue.owner))"
)


def rows_as_found(db: Connection, clause: str, *values: object) -> list[Row]:
    """For a listing, which writes nothing: a damaged row is given as `mend` would leave it."""
    found = db.execute(f"{tables.SELECT_ROWS} WHERE {clause}", values)
    return [_set_apart(stored) or Row._make(stored[:-1]) for stored in found]


def mend(db: Connection) -> list[Row]:
    """Parks every damaged row, and gives those. What follows from the rows is worked out anew."""
    db.execute("REINDEX")  # an index may hold the damage, or disagree with a row that does
    damaged = [row for stored in db.execute(tables.SELECT_ROWS) if (row := _set_apart(stored))]
    for row in damaged:
        (name,) = db.execute("SELECT record FROM queue WHERE sequence = ?", row[-1:]).fetchone()
        tables.put_row(db, row, first=True)
        record = tables.load(db, row.owner, str(name))
        if record.origin and record.id.startswith(PENDING) and not record.rows:
            origin = record.origin._replace(discarded=True)  # so the create can be saved again
            tables.store(db, record, record._replace(origin=origin))
    db.execute(f"UPDATE queue SET sendable = {_IS_SENDABLE} WHERE sendable IS NOT {_IS_SENDABLE}")
    return damaged


def mending(
    database: Database, work: Callable[[Connection], _Result], *, sync: bool = True
) -> _Result:
    """One transaction. If SQLite finds a row at odds with an index, it mends and works again."""
    try:
        with database.transaction(sync=sync) as db:
            return work(db)
    except OutboxFailure as failure:
        if getattr(failure.__cause__, "sqlite_errorcode", 0) & 0xFF != sqlite3.SQLITE_CORRUPT:
            raise
    with database.transaction() as db:
        mend(db)
        return work(db)


def audit(database: Database, after: int) -> tuple[list[Row], int]:
    """Damage can hide a row from the sender, so this checks some of those that stayed behind.

    It gives the rows that it parked, and the `after` for the next audit.
    """
    sample = "sequence > ? ORDER BY sequence LIMIT ?"
    with database.transaction(write=False) as db:
        query = f"SELECT sequence, sendable IS {_IS_SENDABLE} FROM queue WHERE {sample}"
        flags = db.execute(query, (after, _SAMPLE)).fetchall()
        sound = len(tables.select_rows(db, sample, after, _SAMPLE))
    after = flags[-1][0] if len(flags) == _SAMPLE else 0
    if sound == sum(right for _, right in flags) == len(flags):
        return [], after
    with database.transaction() as db:
        return mend(db), after


def _set_apart(stored: Any) -> Row | None:
    """`None` for a sound row. Of a damaged one, only the text is kept, for the user to read."""
    row, expected = Row._make(stored[:-1]), stored[-1]
    if tables.row_checksum(row) == expected:
        return None
    owner = row.owner if isinstance(row.owner, str) else ""
    with suppress(ValueError, LookupError, TypeError, AttributeError):
        named = orjson.loads(row.body or b"")["userId"].lower()
        if tables.row_checksum(row._replace(owner=named)) == expected:
            owner = named  # the owner is what was damaged
    key, text = key_after(f"damaged:{row.sequence}"), row.body or row.original or b""
    return Row(
        owner,
        NO_RECORD + key,
        NO_RECORD + key,
        None,
        key,
        key,
        original=(text.decode(errors="replace") if isinstance(text, bytes) else str(text)).encode(),
        maybe_sent=True,
        parked="unreadable",
        message="the stored row is damaged, so what it says cannot be trusted; enter it again",
        sequence=row.sequence,
    )
