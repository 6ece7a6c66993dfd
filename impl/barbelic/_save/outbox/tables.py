"""Loads records from the outbox's tables, and stores them. Damaged rows are left out."""

from collections.abc import Iterable
from sqlite3 import Connection
from typing import Any

from barbelic._save.database import corruption
from barbelic._save.kinds import WORKOUTS, RecordType
from barbelic._save.outbox.checksums import checksum
from barbelic._save.outbox.formats import KEY_IS_NOT_THE_NAME, KEY_IS_NOT_THE_TAIL
from barbelic._save.outbox.model import (
    IDENTITY,
    PENDING,
    Origin,
    Record,
    Row,
)
from barbelic._save.outbox.receipts import applied_to

# These are outside the checksum, since no value of theirs can change what is saved.
_UNCHECKED = {
    "attempts": "CAST(ifnull(attempts, 0) AS INTEGER)",
    "failures": "CAST(ifnull(failures, 0) AS INTEGER)",
    "message": "CAST(ifnull(message, '') AS TEXT)",
    "code": "CAST(code AS TEXT)",
    "save_id": "CAST(save_id AS TEXT)",
    "is_rival": "is_rival IS NOT 0",
    "parked_with": "CAST(parked_with AS TEXT)",
}
SELECT_ROWS = f"SELECT {', '.join(_UNCHECKED.get(f, f) for f in Row._fields)}, checksum FROM queue"
_NEXT_SEQUENCE = (
    "1 + max((SELECT ifnull(max(sequence), 0) FROM queue),"
    " (SELECT ifnull(max(sequence), 0) FROM spent))"
)
_VALUES = (f"ifnull(?, {_NEXT_SEQUENCE})" if name == "sequence" else "?" for name in Row._fields)
_PUT_ROW = (
    f"INTO queue ({', '.join(Row._fields)}, checksum, sendable) VALUES ({', '.join(_VALUES)}, ?, ?)"
)
_ROWS_BY_KEY = (
    f"{SELECT_ROWS} WHERE key = ?1 AND {KEY_IS_NOT_THE_NAME} UNION ALL "
    f"{SELECT_ROWS} WHERE record = '{PENDING}' || ?1 AND key = ?1"
)
_ORIGIN_BY_KEY = (
    "SELECT * FROM origins WHERE key = {0} UNION ALL "
    "SELECT key, owner, source_ref, hash, 0, NULL, NULL, NULL, NULL FROM queue "
    f"WHERE record = '{PENDING}' || {{0}} AND +key = {{0}} AND kind = '{WORKOUTS.create}'"
).format
_FIRST_ORIGIN_BY_KEY = f"{_ORIGIN_BY_KEY('?1')} LIMIT 1"
_ORIGIN_BY_SOURCE = (
    f"SELECT * FROM origins WHERE owner = ?1 AND source_ref = ?2 AND {KEY_IS_NOT_THE_TAIL} "
    f"UNION ALL SELECT * FROM ({_ORIGIN_BY_KEY('substr(?2, -36)')}) "
    "WHERE +owner = ?1 AND +source_ref = ?2 LIMIT 1"
)
_ANY_TRACE = (
    f"SELECT 1 FROM queue WHERE key = ?1 AND {KEY_IS_NOT_THE_NAME} "
    f"UNION ALL SELECT 1 FROM queue WHERE record = '{PENDING}' || ?1 "
    "UNION ALL SELECT 1 FROM origins WHERE key = ?1 UNION ALL "
    f"SELECT 1 FROM origins WHERE owner = ?2 AND source_ref = ?3 AND {KEY_IS_NOT_THE_TAIL}"
)
# A trace makes `sendable` null, so the row is ignored. INSERT … SELECT would use a temporary table.
_APPEND_IF_NEW = (
    "INSERT OR IGNORE INTO queue (key, owner, source_ref, record, target, submitted, hash, day,"
    " body, kind, maybe_sent, attempts, message, checksum, sequence, sendable) "
    f"VALUES (?1, ?2, ?3, ?4, ?4, ?5, ?5, ?6, ?7, '{WORKOUTS.create}', 0, 0, '', ?8,"
    f" {_NEXT_SEQUENCE}, (SELECT 1 WHERE NOT EXISTS ({_ANY_TRACE})))"
)


def row_checksum(row: Row) -> int:
    names = (row.owner, row.record, row.target, row.kind, row.key, row.submitted, row.hash)
    base = (row.source_ref, row.base, row.base_updated_at)
    state = (row.day, row.put_back, row.new_key, row.parked, 1 if row.maybe_sent else 0)
    return checksum((*names, *base, *state), row.body, row.original, row.theirs)


def select_rows(db: Connection, clause: str, *values: object) -> tuple[Row, ...]:
    return _undamaged(db.execute(f"{SELECT_ROWS} WHERE {clause}", values))


def put_row(db: Connection, row: Row, *, first: bool) -> None:
    if row.save_id is None and row.action == "edit" and not row.put_back:
        row = row._replace(save_id=IDENTITY.random_client_mutation_id())
    verb = "INSERT OR IGNORE" if row.sequence is None else "REPLACE"
    values = (*row, row_checksum(row), first and row.parked is None)
    if db.execute(f"{verb} {_PUT_ROW}", values).rowcount == 0:
        raise corruption()  # the next sequence is taken, so the table is out of order


def last_sequence(db: Connection) -> int:
    return int(db.execute(f"SELECT {_NEXT_SEQUENCE} - 1").fetchone()[0])


def rows_of(db: Connection, owner: str, record: str) -> tuple[Row, ...]:
    return select_rows(db, "record = ? AND +owner = ? ORDER BY sequence", record, owner)


def append_if_new_workout(db: Connection, save: Row) -> int | None:
    """Queues a create of which the store has no trace, and returns its sequence."""
    if save.kind != WORKOUTS.create or not save.source_ref.endswith(save.key):
        return None
    values = (save.key, save.owner, save.source_ref, save.record, save.hash, save.day, save.body)
    appended = db.execute(_APPEND_IF_NEW, (*values, row_checksum(save)))
    return appended.lastrowid if appended.rowcount else None


def rows_by_key(db: Connection, key: str) -> tuple[Row, ...]:
    return _undamaged(db.execute(_ROWS_BY_KEY, (key,)))


def origin_by_key(db: Connection, key: str) -> Origin | None:
    return _origin(db, db.execute(_FIRST_ORIGIN_BY_KEY, (key,)).fetchone())


def origin_by_source(db: Connection, owner: str, source_ref: str) -> Origin | None:
    return _origin(db, db.execute(_ORIGIN_BY_SOURCE, (owner, source_ref)).fetchone())


def load(db: Connection, owner: str, name: str) -> Record:
    """Loads the record with that pending id or server id."""
    origin = origin_by_key(db, name.removeprefix(PENDING)) if name.startswith(PENDING) else None
    if origin and origin.owner == owner:
        return _load(db, owner, origin.record, origin)
    return _load(db, owner, name, None)


def load_listed(
    db: Connection, owner: str, session_id: str, source_ref: str, record_type: RecordType
) -> Record:
    """Loads the record whose rows belong to what the server lists under that id.

    A queued create may be on the server already. Saves then join its rows, so that they keep their
    order. That holds for a create that counts as never sent too: the store may have been restored.
    """
    origin = origin_by_source(db, owner, source_ref) if record_type.is_created_offline else None
    if origin and origin.session_id is None:
        pending = _load(db, owner, origin.record, origin)
        if pending.rows:
            return pending
    return _load(db, owner, session_id, None)


def load_for(db: Connection, save: Row, *, newest_only: bool = False) -> Record:
    """Loads the save's record, with the receipts since the save's base unless `newest_only`."""
    record = _load_for(db, save)
    since = save.base or 0
    if newest_only or not record.applied or record.applied[0].revision <= since:
        return record
    return record._replace(applied=applied_to(db, save.owner, record.id, since))


def _load_for(db: Connection, save: Row) -> Record:
    if save.action == "create":
        origin = origin_by_source(db, save.owner, save.source_ref)
        return _load(db, save.owner, origin.record, origin) if origin else Record(save.target)
    if save.is_carrier:
        return load(db, save.owner, save.target)
    return load_listed(db, save.owner, save.target, save.source_ref, save.record_type)


def store(db: Connection, old: Record, new: Record) -> None:
    """Writes what differs in rows and origin. A receipt is written by `note_receipt`."""
    kept = {row.sequence for row in new.rows}
    for row in old.rows:
        if row.sequence not in kept:
            db.execute("DELETE FROM queue WHERE sequence = ?", (row.sequence,))
    before = {(row, index == 0) for index, row in enumerate(old.rows)}
    for index, row in enumerate(new.rows):
        if not before or (row, index == 0) not in before:
            put_row(db, row, first=index == 0)
    if new.rows and new.id != old.id:  # rows may already wait under the new name
        db.execute(
            "UPDATE queue SET sendable = parked IS NULL AND sequence = "
            "(SELECT min(sequence) FROM queue WHERE record = :record AND +owner = :owner) "
            "WHERE record = :record AND +owner = :owner",
            {"record": new.id, "owner": new.rows[0].owner},
        )
    if new.origin and _origin_needs_writing(old, new):
        values = (*new.origin, _origin_checksum(new.origin))
        db.execute("INSERT OR REPLACE INTO origins VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", values)


def _origin_needs_writing(old: Record, new: Record) -> bool:
    if old.origin is None:
        return not _row_stands_for_origin(new)
    return new.origin != old.origin or _row_stands_for_origin(old) > _row_stands_for_origin(new)


def _row_stands_for_origin(record: Record) -> bool:
    return any(
        row.action == "create"
        and row.record == PENDING + row.key
        and row.source_ref.endswith(row.key)
        and record.origin == Origin(row.key, row.owner, row.source_ref, row.hash)
        for row in record.rows
    )


def _load(db: Connection, owner: str, record: str, origin: Origin | None) -> Record:
    """Reads the newest receipt, and those that the rows may advance over, so its cost is flat."""
    rows = rows_of(db, owner, record)
    since = min((row.base or 0 for row in rows if not row.maybe_sent), default=None)
    applied = applied_to(db, owner, record, since)
    return Record(record, rows, origin, applied)


def _undamaged(stored: Iterable[Any]) -> tuple[Row, ...]:
    rows = ((Row._make(each[:-1]), each[-1]) for each in stored)
    return tuple(row for row, expected in rows if row_checksum(row) == expected)


def _origin(db: Connection, stored: Any) -> Origin | None:
    if stored is None:
        return None
    origin = Origin._make(stored[:-1])
    if stored[-1] is None:  # its create's row stands for it, which must not be a damaged one
        sound = (row for row in rows_by_key(db, origin.key) if row.action == "create")
        return next((Origin(row.key, row.owner, row.source_ref, row.hash) for row in sound), None)
    return origin if _origin_checksum(origin) == stored[-1] else None


def _origin_checksum(origin: Origin) -> int:
    return checksum((*origin[:4], *origin[5:], 1 if origin.discarded else 0))
