"""The read side's copy of the server, in a file of its own.

It is only a cache, so no fault in it reaches the caller: a corrupt file is made anew, and a
locked or newer one is left alone while memory stands in.
"""

import logging
import sqlite3
import threading
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any, Literal, NamedTuple, TypeVar

import orjson

from barbelic._save.codec.copies import plan_copy, session_copy
from barbelic._save.codec.wire import detail_json
from barbelic._save.database import Database
from barbelic_contracts import (
    OutboxFailure,
    PlanCopy,
    SavePreparationFailure,
    SessionCopy,
    Statistics,
    WriteSource,
)

FILE_NAME = "snapshots.sqlite3"

_FORMAT_1 = """
CREATE TABLE records (
    owner TEXT NOT NULL, id TEXT NOT NULL, revision INTEGER NOT NULL,
    day TEXT, workout_sets INTEGER, detail BLOB,  -- all null once the record is deleted
    UNIQUE (owner, id)
);
CREATE INDEX records_by_day ON records (owner, day, id, workout_sets);
CREATE TABLE cursors (
    owner TEXT NOT NULL, feed TEXT NOT NULL, position INTEGER NOT NULL, PRIMARY KEY (owner, feed)
)
"""
_UPSERT = """
INSERT INTO records VALUES (?1, ?2, ?3, ?4, ?5, ?6) ON CONFLICT (owner, id)
DO UPDATE SET revision = ?3, day = ?4, workout_sets = ?5, detail = ?6 WHERE revision < ?3
"""
_CORRUPT = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR)

_T = TypeVar("_T")
Feed = Literal["server", "receipts"]
Display = SessionCopy[Literal["display"]] | PlanCopy[Literal["display"]]

log = logging.getLogger("barbelic")


class Version(NamedTuple):
    """A record at one revision. Without a copy it is deleted."""

    id: str
    revision: int
    copy: SessionCopy[WriteSource] | PlanCopy[WriteSource] | None


class Snapshots:
    def __init__(self, directory: Path, on_reset: Callable[[], None]) -> None:
        self._path = directory / FILE_NAME
        self._on_reset = on_reset
        self._lock = threading.RLock()
        self._database: Database | None = None
        self._in_memory = False

    def position(self, owner: str, feed: Feed) -> int:
        return self._run(lambda db: _position(db, owner, feed), write=False)

    def follow(self, owner: str, feed: Feed, start: int, end: int, page: Iterable[Version]) -> None:
        """Takes one page of a feed, unless a purge or a reset has moved the feed meanwhile."""
        rows = [_row(owner, version) for version in page]

        def write(db: sqlite3.Connection) -> None:
            if _position(db, owner, feed) == start:
                db.executemany(_UPSERT, rows)
                db.execute("INSERT OR REPLACE INTO cursors VALUES (?, ?, ?)", (owner, feed, end))

        self._run(write)

    def put(self, owner: str, version: Version) -> None:
        self._run(lambda db: db.execute(_UPSERT, _row(owner, version)))

    def newest(self, owner: str, record: str) -> tuple[int, bool]:
        """The record's revision, or 0, and whether it is deleted."""
        query = "SELECT revision, detail IS NULL FROM records WHERE owner = ? AND id = ?"
        found = self._run(lambda db: db.execute(query, (owner, record)).fetchone(), write=False)
        return (found[0], bool(found[1])) if found else (0, False)

    def page(self, owner: str, before: tuple[str, str], limit: int) -> list[Display]:
        query = (
            "SELECT detail FROM records WHERE owner = ? AND (day, id) < (?, ?) "
            "ORDER BY day DESC, id DESC LIMIT ?"
        )

        def read(db: sqlite3.Connection) -> list[Display]:
            found = db.execute(query, (owner, *before, limit))
            return [display_copy(orjson.loads(detail)) for (detail,) in found]

        return self._run(read, write=False)

    def statistics(self, owner: str) -> Statistics:
        query = "SELECT count(workout_sets), total(workout_sets) FROM records WHERE owner = ?"
        workouts, sets = self._run(lambda db: db.execute(query, (owner,)).fetchone(), write=False)
        return Statistics(workouts=workouts, sets=int(sets))

    def purge(self, owner: str) -> None:
        def delete(db: sqlite3.Connection) -> None:
            db.execute("PRAGMA secure_delete = ON")
            db.execute("DELETE FROM records WHERE owner = ?", (owner,))
            db.execute("DELETE FROM cursors WHERE owner = ? AND feed = 'server'", (owner,))

        with self._lock:
            self._run(delete)
            if self._in_memory:  # the file that we could not use may still hold the owner's rows
                self._remove_file()
            elif self._database:  # closing empties the write-ahead log, which holds old pages
                self._database.close()
                self._database = None

    def close(self) -> None:
        with self._lock:
            if self._database:
                self._database.close()
            self._database, self._in_memory = None, True

    def _run(self, work: Callable[[sqlite3.Connection], _T], *, write: bool = True) -> _T:
        with self._lock:
            remade = False
            while True:
                try:
                    with self._open().transaction(write=write) as db:
                        return work(db)
                except (OutboxFailure, ValueError, SavePreparationFailure) as fault:
                    if self._in_memory:
                        raise
                    log.warning("the snapshots cannot be used, and will be read again")
                    self.close()
                    if _is_corrupt(fault) and not remade:
                        self._remove_file()
                        self._in_memory, remade = False, True
                    self._on_reset()

    def _open(self) -> Database:
        if self._database is None:
            path = None if self._in_memory else self._path
            self._database = Database(path, [_FORMAT_1], durable=False)
        return self._database

    def _remove_file(self) -> None:
        for suffix in ("", "-wal", "-shm"):
            with suppress(OSError):
                Path(f"{self._path}{suffix}").unlink()


def display_copy(detail: Any) -> Display:
    is_plan = isinstance(detail, dict) and "plan" in detail
    return plan_copy(detail, "display") if is_plan else session_copy(detail, "display")


def _is_corrupt(fault: Exception) -> bool:
    code = getattr(fault.__cause__, "sqlite_errorcode", None)
    return not isinstance(fault, OutboxFailure) or code in _CORRUPT


def _position(db: sqlite3.Connection, owner: str, feed: Feed) -> int:
    query = "SELECT coalesce(max(position), 0) FROM cursors WHERE owner = ? AND feed = ?"
    return int(db.execute(query, (owner, feed)).fetchone()[0])


def _row(owner: str, version: Version) -> tuple[object, ...]:
    copy = version.copy
    if copy is None:
        return (owner, version.id, version.revision, None, None, None)
    content = copy.plan if isinstance(copy, PlanCopy) else copy.session
    sets = None if isinstance(copy, PlanCopy) else sum(len(each.sets) for each in content.exercises)
    detail = orjson.dumps(detail_json(copy))
    return (owner, version.id, version.revision, content.date.isoformat(), sets, detail)
