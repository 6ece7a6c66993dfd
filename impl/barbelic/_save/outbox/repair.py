"""Rebuilds the outbox's tables when damage has hit the file's structure and not just a row.

Whatever SQLite can still read is copied, in one transaction. The old pages stay in the file for a
recovery tool, until a purge rewrites it.
"""

import logging
import sqlite3
from collections.abc import Generator, Iterator
from contextlib import closing, contextmanager
from functools import cache
from sqlite3 import Connection
from typing import Any, NamedTuple

from barbelic._save import database
from barbelic._save.outbox import tables
from barbelic._save.outbox.formats import FORMATS
from barbelic._save.outbox.model import Row, unreadable_row

_ENTRIES = "SELECT type, name, tbl_name, sql, rootpage FROM sqlite_master"
_VANISHED = "the store's file was damaged, and this save cannot be read; enter it again"

log = logging.getLogger("barbelic")


class _SchemaEntry(NamedTuple):
    type: str
    name: str
    table: str
    sql: str | None
    root_page: int

    def words(self) -> str:
        """Returns the definition in a form that is the same in every SQLite and after a dump."""
        sql = str(self.sql).replace(f'"{self.name}"', str(self.name))
        return "".join(f"{self.type}:{self.name}:{self.table}:{sql}".split())


def has_its_schema(db: Connection) -> bool:
    """Whether the schema is as it was made. Damage can leave SQL that is valid but differs."""
    found = [_SchemaEntry._make(each) for each in db.execute(_ENTRIES)]
    words = {entry.words() for entry in found}
    return not _share_pages(found) and all(x.words() in words for x in _schema(len(FORMATS)))


def missing_rows(indexed: Connection, db: Connection) -> list[Row]:
    """Returns an unreadable row for each row that two indexes list and the queue of `db` lacks."""
    listed = set(_readable(indexed, "SELECT sequence FROM queue INDEXED BY queue_by_record"))
    missing = listed.difference(db.execute("SELECT sequence FROM queue NOT INDEXED"))
    by_day = "SELECT sequence, owner, day, record FROM queue INDEXED BY queue_by_day"
    return [
        unreadable_row(str(owner), sequence, f"{record} of {day}".encode(), _VANISHED)
        for sequence, owner, day, record in (_readable(indexed, by_day) if missing else ())
        if (sequence,) in missing
    ]


def repair(path: str) -> None:
    """Rebuilds the tables. Raises `sqlite3.Error` if it cannot, as for a truncated file."""
    with _connect(path) as writer:
        (version,) = writer.execute("PRAGMA user_version").fetchone()
        if not 0 < version <= len(FORMATS):
            return
        writer.execute("PRAGMA writable_schema = ON")  # it also lets a damaged schema be read
        database.use_wal(writer, database.LOCK_WAIT_SECONDS, durable=True)
        _refuse_unreadable_tables(writer, version)
        with writer:
            writer.execute("BEGIN IMMEDIATE")
            # A transaction that has met damage may write no more, so another connection reads.
            with _connect(path) as reader:
                _rebuild(reader, writer)


def _share_pages(entries: list[_SchemaEntry]) -> bool:
    roots = [entry.root_page for entry in entries if entry.root_page]
    return len(set(roots)) < len(roots)


def _refuse_unreadable_tables(db: Connection, version: int) -> None:
    """Raises if a table's own entry is damaged, since its rows would then be read wrongly."""
    found = [_SchemaEntry._make(each) for each in db.execute(_ENTRIES)]
    if _share_pages(found):
        raise sqlite3.DatabaseError("its list of tables is damaged")
    sound = {entry.words() for entry in found}
    if lost := [x.name for x in _schema(version) if x.type == "table" and x.words() not in sound]:
        raise sqlite3.DatabaseError(f"these tables cannot be read: {', '.join(lost)}")


def _rebuild(reader: Connection, writer: Connection) -> None:
    (version,) = reader.execute("PRAGMA user_version").fetchone()
    reader.execute("PRAGMA writable_schema = ON")
    writer.execute("DELETE FROM sqlite_master")
    writer.execute("PRAGMA writable_schema = RESET")
    database.migrate(writer, FORMATS[:version])
    for table in (entry.name for entry in _schema(version) if entry.type == "table"):
        for row in _readable(reader, f"SELECT * FROM {table} NOT INDEXED", table):
            marks = ", ".join("?" * len(row))
            writer.execute(f"INSERT OR IGNORE INTO {table} VALUES ({marks})", row)
    database.migrate(writer, FORMATS[version:])
    writer.execute(f"PRAGMA user_version = {len(FORMATS)}")
    for row in missing_rows(reader, writer):
        tables.put_row(writer, row, first=True)


def _readable(db: Connection, query: str, table: str | None = None) -> Iterator[Any]:
    """Yields the rows before any damage, and then reads those behind it from the other end."""
    if not (yield from _up_to_damage(db, query)):
        if table:
            log.warning("the outbox is damaged, and part of its table %s cannot be read", table)
        db.execute("PRAGMA reverse_unordered_selects = ON")
        yield from _up_to_damage(db, query)
        db.execute("PRAGMA reverse_unordered_selects = OFF")


def _up_to_damage(db: Connection, query: str) -> Generator[Any, None, bool]:
    """Yields rows until it meets damage, and returns whether it reached the end."""
    count = 0
    with _ignoring_corruption():
        for row in db.execute(query):
            count += 1
            yield row
        return True
    with _ignoring_corruption():  # Python reads one row ahead, and drops a row if the next fails
        yield from db.execute(f"{query} LIMIT 1 OFFSET {count}")
    return False


@contextmanager
def _ignoring_corruption() -> Iterator[None]:
    try:
        yield
    except sqlite3.DatabaseError as fault:
        if not database.is_corrupt(fault):
            raise


@cache
def _schema(version: int) -> list[_SchemaEntry]:
    with closing(sqlite3.connect(":memory:")) as db:
        database.migrate(db, FORMATS[:version])
        return [_SchemaEntry._make(each) for each in db.execute(_ENTRIES)]


def _connect(path: str) -> closing[Connection]:
    return closing(database.open_private(path, database.LOCK_WAIT_SECONDS))
