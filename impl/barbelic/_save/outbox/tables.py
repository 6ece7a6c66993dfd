"""The write store's format, and records in and out of it."""

from pathlib import Path
from sqlite3 import Connection

from barbelic._save.database import Database
from barbelic._save.outbox.model import (
    CARRIERS,
    CREATE,
    PENDING,
    PLANS,
    Applied,
    Origin,
    Record,
    Row,
)

FILE_NAME = "outbox.sqlite3"

# A commit costs what its pages cost, so a new workout writes as few as it can. Its key is found
# through its pending id, and its sourceRef through the key that ends it. Its row stands for its
# origin until the row changes or leaves. And a trigger stands in for AUTOINCREMENT.
_KEY_IS_NOT_THE_NAME = f"record != '{PENDING}' || key"
_KEY_IS_NOT_THE_TAIL = "substr(source_ref, -36) != key"
_FORMAT_1 = f"""
CREATE TABLE queue (
    owner TEXT NOT NULL, record TEXT NOT NULL, target TEXT NOT NULL, kind TEXT,
    key TEXT NOT NULL, submitted TEXT NOT NULL, hash TEXT NOT NULL, source_ref TEXT NOT NULL,
    base INTEGER, day TEXT, maybe_sent INTEGER NOT NULL, attempts INTEGER NOT NULL, parked TEXT,
    sendable INTEGER NOT NULL,  -- its record's first row, and not parked
    sequence INTEGER PRIMARY KEY,
    message TEXT NOT NULL, body BLOB, original BLOB, theirs BLOB
);
CREATE INDEX queue_by_record ON queue (record);
CREATE INDEX queue_by_key ON queue (key) WHERE {_KEY_IS_NOT_THE_NAME};
CREATE INDEX queue_by_day ON queue (owner, day, record);
CREATE INDEX queue_sendable ON queue (owner) WHERE sendable;
CREATE TABLE spent (sequence INTEGER PRIMARY KEY);
CREATE TRIGGER never_reuse_a_sequence AFTER DELETE ON queue
WHEN NOT EXISTS (SELECT 1 FROM queue WHERE sequence > old.sequence)
    AND NOT EXISTS (SELECT 1 FROM spent WHERE sequence >= old.sequence)
BEGIN DELETE FROM spent; INSERT INTO spent VALUES (old.sequence); END;
CREATE TABLE origins (
    key TEXT PRIMARY KEY, owner TEXT NOT NULL, source_ref TEXT NOT NULL, hash TEXT NOT NULL,
    discarded INTEGER NOT NULL, session_id TEXT, revision INTEGER
) WITHOUT ROWID;
CREATE INDEX origins_by_source ON origins (owner, source_ref) WHERE {_KEY_IS_NOT_THE_TAIL};
CREATE TABLE receipts (
    number INTEGER PRIMARY KEY,  -- only grows, since no receipt is ever deleted
    owner TEXT NOT NULL, record TEXT NOT NULL, revision INTEGER NOT NULL, kind TEXT NOT NULL,
    key TEXT NOT NULL, submitted TEXT NOT NULL, base INTEGER, updated_at TEXT NOT NULL,
    receipt BLOB, body BLOB,  -- kept for a record's newest receipt only, so it opens offline
    UNIQUE (record, owner, revision)
);
CREATE TABLE drafts (owner TEXT PRIMARY KEY, operation_id TEXT NOT NULL, body TEXT NOT NULL);
CREATE TABLE consumed_drafts (
    owner TEXT NOT NULL, operation_id TEXT NOT NULL, PRIMARY KEY (owner, operation_id)
) WITHOUT ROWID
"""

SELECT_ROWS = f"SELECT {', '.join(Row._fields)} FROM queue"
_APPLIED = ", ".join(Applied._fields)
_NEXT_SEQUENCE = (
    "1 + max((SELECT ifnull(max(sequence), 0) FROM queue),"
    " (SELECT ifnull(max(sequence), 0) FROM spent))"
)
_VALUES = (f"ifnull(?, {_NEXT_SEQUENCE})" if name == "sequence" else "?" for name in Row._fields)
_PUT_ROW = (
    f"INSERT OR REPLACE INTO queue ({', '.join(Row._fields)}, sendable) "
    f"VALUES ({', '.join(_VALUES)}, ?)"
)
_ROWS_BY_KEY = (
    f"{SELECT_ROWS} WHERE key = ?1 AND {_KEY_IS_NOT_THE_NAME} UNION ALL "
    f"{SELECT_ROWS} WHERE record = '{PENDING}' || ?1 AND key = ?1"
)
_ORIGIN_BY_KEY = (
    "SELECT * FROM origins WHERE key = {0} UNION ALL "
    "SELECT key, owner, source_ref, hash, 0, NULL, NULL FROM queue "
    f"WHERE record = '{PENDING}' || {{0}} AND +key = {{0}} AND kind = '{CREATE}'"
).format
_FIRST_ORIGIN_BY_KEY = f"{_ORIGIN_BY_KEY('?1')} LIMIT 1"
_ORIGIN_BY_SOURCE = (
    f"SELECT * FROM origins WHERE owner = ?1 AND source_ref = ?2 AND {_KEY_IS_NOT_THE_TAIL} "
    f"UNION ALL SELECT * FROM ({_ORIGIN_BY_KEY('substr(?2, -36)')}) "
    "WHERE +owner = ?1 AND +source_ref = ?2 LIMIT 1"
)
_ANY_TRACE = (
    f"SELECT 1 FROM queue WHERE key = ?1 AND {_KEY_IS_NOT_THE_NAME} "
    f"UNION ALL SELECT 1 FROM queue WHERE record = '{PENDING}' || ?1 "
    "UNION ALL SELECT 1 FROM origins WHERE key = ?1 UNION ALL "
    f"SELECT 1 FROM origins WHERE owner = ?2 AND source_ref = ?3 AND {_KEY_IS_NOT_THE_TAIL}"
)
# A trace makes `sendable` null, so the row is ignored. INSERT … SELECT would use a temporary table.
_APPEND_IF_NEW = (
    "INSERT OR IGNORE INTO queue (key, owner, source_ref, record, target, submitted, hash, day,"
    " body, kind, maybe_sent, attempts, message, sequence, sendable) "
    f"VALUES (?1, ?2, ?3, ?4, ?4, ?5, ?5, ?6, ?7, '{CREATE}', 0, 0, '', {_NEXT_SEQUENCE},"
    f" (SELECT 1 WHERE NOT EXISTS ({_ANY_TRACE})))"
)


def open_store(directory: Path) -> Database:
    return Database(directory / FILE_NAME, [_FORMAT_1], durable=True)


def select_rows(db: Connection, clause: str, *values: object) -> tuple[Row, ...]:
    return tuple(map(Row._make, db.execute(f"{SELECT_ROWS} WHERE {clause}", values)))


def rows_of(db: Connection, owner: str, record: str) -> tuple[Row, ...]:
    return select_rows(db, "record = ? AND +owner = ? ORDER BY sequence", record, owner)


def append_if_new_workout(db: Connection, save: Row) -> bool:
    """The usual create, of which the store has no trace, needs no rule and one statement."""
    if save.kind != CREATE or not save.source_ref.endswith(save.key):
        return False
    values = (save.key, save.owner, save.source_ref, save.record, save.hash, save.day, save.body)
    return db.execute(_APPEND_IF_NEW, values).rowcount == 1


def rows_by_key(db: Connection, key: str) -> tuple[Row, ...]:
    return tuple(map(Row._make, db.execute(_ROWS_BY_KEY, (key,))))


def origin_by_key(db: Connection, key: str) -> Origin | None:
    found = db.execute(_FIRST_ORIGIN_BY_KEY, (key,)).fetchone()
    return Origin._make(found) if found else None


def load(db: Connection, owner: str, name: str) -> Record:
    """The record with that pending id or server id."""
    origin = origin_by_key(db, name.removeprefix(PENDING)) if name.startswith(PENDING) else None
    if origin and origin.owner == owner:
        return _load(db, owner, origin.record, origin)
    return _load(db, owner, name, None)


def load_workout(db: Connection, owner: str, session_id: str, source_ref: str) -> Record:
    """A create whose reply was lost is already on the server, under an id that we have not seen.

    Saves then join its rows, even if older ones wait under that id, so that they keep their order.
    """
    origin = _origin_by_source(db, owner, source_ref)
    if origin and origin.session_id is None:
        pending = _load(db, owner, origin.record, origin)
        if pending.rows and pending.rows[0].maybe_sent:
            return pending
    return _load(db, owner, session_id, None)


def load_for(db: Connection, save: Row) -> Record:
    if save.kind == CREATE:
        origin = _origin_by_source(db, save.owner, save.source_ref)
        return _load(db, save.owner, origin.record, origin) if origin else Record(save.target)
    if save.kind in (*CARRIERS, *PLANS):
        return load(db, save.owner, save.target)
    return load_workout(db, save.owner, save.target, save.source_ref)


def store(db: Connection, old: Record, new: Record) -> None:
    """Writes what differs in rows and origin. A receipt is written by `note_receipt`."""
    kept = {row.sequence for row in new.rows}
    for row in old.rows:
        if row.sequence not in kept:
            db.execute("DELETE FROM queue WHERE sequence = ?", (row.sequence,))
    before = {(row, index == 0) for index, row in enumerate(old.rows)}
    for index, row in enumerate(new.rows):
        if not before or (row, index == 0) not in before:
            db.execute(_PUT_ROW, (*row, index == 0 and row.parked is None))
    if new.rows and new.id != old.id:  # rows may already wait under the new name
        db.execute(
            "UPDATE queue SET sendable = parked IS NULL AND sequence = "
            "(SELECT min(sequence) FROM queue WHERE record = :record AND +owner = :owner) "
            "WHERE record = :record AND +owner = :owner",
            {"record": new.id, "owner": new.rows[0].owner},
        )
    if new.origin and _origin_needs_writing(old, new):
        db.execute(
            "INSERT INTO origins VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7) ON CONFLICT (key) "
            "DO UPDATE SET discarded = ?5, session_id = ?6, revision = ?7",
            new.origin,
        )


def applied_to(db: Connection, owner: str, record: str) -> tuple[Applied, ...]:
    if record.startswith(PENDING):
        return ()
    found = db.execute(
        f"SELECT {_APPLIED} FROM receipts WHERE record = ? AND owner = ? ORDER BY revision",
        (record, owner),
    )
    return tuple(map(Applied._make, found))


def note_receipt(
    db: Connection, owner: str, record: str, done: Applied, receipt: bytes, body: bytes | None
) -> None:
    db.execute(
        f"INSERT OR IGNORE INTO receipts (owner, record, receipt, body, {_APPLIED}) "
        "VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        (owner, record, receipt, body, *done),
    )
    if done.revision > 1:
        db.execute(
            "UPDATE receipts SET receipt = NULL, body = NULL "
            "WHERE record = :record AND owner = :owner AND receipt IS NOT NULL AND revision < "
            "(SELECT max(revision) FROM receipts WHERE record = :record AND owner = :owner)",
            {"record": record, "owner": owner},
        )


def _origin_needs_writing(old: Record, new: Record) -> bool:
    if old.origin is None:
        return not _row_stands_for_origin(new)
    return new.origin != old.origin or _row_stands_for_origin(old) > _row_stands_for_origin(new)


def _row_stands_for_origin(record: Record) -> bool:
    return any(
        row.kind == CREATE
        and row.record == PENDING + row.key
        and row.source_ref.endswith(row.key)
        and record.origin == (row.key, row.owner, row.source_ref, row.hash, False, None, None)
        for row in record.rows
    )


def _load(db: Connection, owner: str, record: str, origin: Origin | None) -> Record:
    return Record(record, rows_of(db, owner, record), origin, applied_to(db, owner, record))


def _origin_by_source(db: Connection, owner: str, source_ref: str) -> Origin | None:
    found = db.execute(_ORIGIN_BY_SOURCE, (owner, source_ref)).fetchone()
    return Origin._make(found) if found else None
