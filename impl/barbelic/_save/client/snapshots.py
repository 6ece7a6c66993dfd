"""The server's details as its changes last listed them, and this device's place in those changes.

An edit may start from one, so each has a checksum. A detail that this version cannot read is
kept as it came, with no day: it is hidden, until a version that can read it opens the file.
When the changes are read again from the start, every record is doubted until it is listed again.
"""

import logging
import zlib
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial
from pathlib import Path
from sqlite3 import Connection
from typing import Any, Literal, NamedTuple

import orjson

from barbelic._save.client.cache_file import CacheFile
from barbelic._save.client.page_size import LARGEST
from barbelic._save.codec import plan_copy, session_copy
from barbelic._save.dispatch import Cursor
from barbelic_contracts import (
    OutboxFailure,
    PlanCopy,
    SavePreparationFailure,
    SessionCopy,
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
_HIDDEN = "day IS NULL AND detail IS NOT NULL"
# Format 1 kept no trace of a record that it skipped, so the changes are read again from the start.
_FORMAT_2 = f"""
ALTER TABLE records ADD COLUMN earlier BLOB;
ALTER TABLE records ADD COLUMN checksum INTEGER;
CREATE INDEX records_hidden ON records (owner) WHERE {_HIDDEN};
CREATE TABLE doubted (owner TEXT, id TEXT, PRIMARY KEY (owner, id)) WITHOUT ROWID;
INSERT OR IGNORE INTO doubted SELECT owner, id FROM records;
DROP TABLE cursors;
CREATE TABLE cursors (
    owner TEXT PRIMARY KEY, position INTEGER NOT NULL, mark TEXT NOT NULL,
    page_size INTEGER NOT NULL, uncounted INTEGER NOT NULL DEFAULT 0
)
"""
_PUT = "INSERT OR REPLACE INTO records VALUES (?, ?, ?, ?, ?, ?, ?, ?)"
_PUT_CURSOR = (
    "INSERT INTO cursors (owner, position, mark, page_size) VALUES (?1, ?2, ?3, ?4) "
    "ON CONFLICT DO UPDATE SET position = ?2, mark = ?3, page_size = ?4"
)
_UNCOUNTED = (
    "SELECT position - (SELECT total(revision) FROM records WHERE owner = ?1), uncounted "
    "FROM cursors WHERE owner = ?1"
)
_FORGET = "DELETE FROM records WHERE owner = ? AND id = ?"

DetailCopy = SessionCopy[Literal["detail"]] | PlanCopy[Literal["detail"]]
Place = tuple[str, str]  # a day and a record's id

log = logging.getLogger("barbelic")


class Version(NamedTuple):
    """A record at one revision. Without a detail it is deleted."""

    id: str
    revision: int
    detail: bytes | None = None
    earlier: tuple[tuple[int, str], ...] = ()  # each `stamp` that it was seen to follow

    def json(self) -> Any:
        return orjson.loads(self.detail or b"{}")

    def stamp(self) -> tuple[int, str]:
        """A restored server uses a revision again, but not with the same `updatedAt`."""
        return self.revision, str(self.json().get("updatedAt", ""))

    def copy(self) -> DetailCopy | None:
        """`None` if it is deleted, or holds what only a newer version knows."""
        with suppress(SavePreparationFailure):
            if detail := self.json():
                return (plan_copy if "plan" in detail else session_copy)(detail, "detail")
        return None


class Snapshots:
    """Reads never raise. Writes raise `OutboxFailure`. `on_loss` asks for the changes."""

    def __init__(self, directory: Path, on_loss: Callable[[], None]) -> None:
        self.file = CacheFile(directory / FILE_NAME, [_FORMAT_1, _FORMAT_2], on_loss)
        self._on_loss = on_loss

    def cursor(self, owner: str) -> tuple[Cursor, int]:
        """With the size of page to ask for next."""
        return self.file.read(lambda db: _cursor(db, owner))

    def follow(
        self,
        owner: str,
        start: Cursor,
        end: tuple[Cursor, int],
        page: Iterable[Version] = (),
        unlisted: Iterable[str] = (),
    ) -> None:
        """Takes one page of changes, unless a purge or a loss has moved the cursor meanwhile."""
        rows, gone = [_row(owner, each) for each in page], [(owner, each) for each in unlisted]

        def write(db: Connection) -> None:
            if _cursor(db, owner)[0] == start:
                db.executemany(_PUT, rows)
                db.executemany(_FORGET, gone)
                settled = [*gone, *(row[:2] for row in rows)]
                db.executemany("DELETE FROM doubted WHERE owner = ? AND id = ?", settled)
                db.execute(_PUT_CURSOR, (owner, *end[0], end[1]))

        if rows or gone or end != self.cursor(owner):
            self.file.write(write)

    def start_again(self, owner: str) -> None:
        self.file.write(lambda db: _start_again(db, owner))

    def start_again_if_short(self, owner: str) -> bool:
        """For the end of the changes. Each write adds 1 to the position, and 1 to one revision.

        A difference that a second reading leaves as it is comes from the server, and is kept.
        """
        for uncounted, known in self._select(_UNCOUNTED, owner):
            if uncounted != known:
                self.file.write(partial(_note_uncounted, owner, uncounted))
                return bool(uncounted)
        return False

    def doubted(self, owner: str) -> set[str]:
        return {id for (id,) in self._select("SELECT id FROM doubted WHERE owner = ?", owner)}

    def hidden(self, owner: str) -> list[str]:
        query = f"SELECT id FROM records WHERE owner = ? AND {_HIDDEN}"
        return [id for (id,) in self._select(query, owner)]

    def reveal(self, owner: str, versions: Iterable[Version]) -> None:
        """Writes hidden records again, now that they can be read."""
        query = (
            "UPDATE records SET day = ?4, workout_sets = ?5, detail = ?6, earlier = ?7, "
            f"checksum = ?8 WHERE owner = ?1 AND id = ?2 AND revision = ?3 AND {_HIDDEN}"
        )
        if rows := [_row(owner, version) for version in versions]:
            self.file.write(lambda db: db.executemany(query, rows))

    def unfollow(self, owner: str, record: str, stamp: tuple[int, str]) -> None:
        """The record's version does not come after that one."""
        if (version := self.version(owner, record)) and stamp in version.earlier:
            earlier = tuple(each for each in version.earlier if each != stamp)
            row = _row(owner, version._replace(earlier=earlier))
            self.file.write(lambda db: db.execute(_PUT, row))

    def version(self, owner: str, record: str) -> Version | None:
        """A damaged one is dropped, and will be read again."""
        query = (
            "SELECT revision, CAST(detail AS BLOB), CAST(earlier AS BLOB), checksum FROM records "
            "WHERE owner = ? AND id = ?"
        )
        for revision, detail, earlier, checksum in self._select(query, owner, record):
            if checksum == _checksum(record, revision, detail, earlier):
                return Version(record, revision, detail, tuple(map(tuple, orjson.loads(earlier))))
            with suppress(ValueError):  # format 1 had no checksum
                if checksum is None and isinstance(orjson.loads(detail or b"{}"), dict):
                    return Version(record, revision, detail)
            self._drop(owner, record)
        return None

    def places(self, owner: str, before: Place, limit: int) -> list[Place]:
        query = (
            "SELECT day, id FROM records WHERE owner = ? AND (day, id) < (?, ?) "
            "ORDER BY day DESC, id DESC LIMIT ?"
        )
        return self._select(query, owner, *before, limit)

    def sets(self, owner: str) -> dict[str, tuple[int, int | None]]:
        """Each record's revision and, if it is a workout that shows, its number of sets."""
        query = "SELECT id, revision, workout_sets FROM records WHERE owner = ?"
        return {id: (revision, sets) for id, revision, sets in self._select(query, owner)}

    def sources(self, owner: str) -> list[tuple[str, str]]:
        """Each record's id and sourceRef. It reads every detail."""
        query = (
            "SELECT id, json_extract(CAST(detail AS TEXT), '$.sourceRef') FROM records "
            "WHERE owner = ? AND json_valid(CAST(detail AS TEXT))"
        )
        return self._select(query, owner)

    def purge(self, owner: str) -> None:
        """It never raises."""

        def delete(db: Connection) -> None:
            for table in "records", "doubted", "cursors":
                db.execute(f"DELETE FROM {table} WHERE owner = ?", (owner,))

        self.file.erase(delete)

    def close(self) -> None:
        self.file.close()

    def _select(self, query: str, *values: object) -> list[Any]:
        return self.file.read(lambda db: db.execute(query, values).fetchall())

    def _drop(self, owner: str, record: str) -> None:
        def delete(db: Connection) -> None:
            db.execute(_FORGET, (owner, record))
            _start_again(db, owner)

        log.warning("the snapshot of %s is damaged, and will be read again", record)
        with suppress(OutboxFailure):
            self.file.write(delete)
            self._on_loss()


def day_of(copy: SessionCopy[WriteSource] | PlanCopy[WriteSource]) -> str:
    return (copy.plan if isinstance(copy, PlanCopy) else copy.session).date.isoformat()


def _cursor(db: Connection, owner: str) -> tuple[Cursor, int]:
    query = "SELECT position, mark, page_size FROM cursors WHERE owner = ?"
    found = db.execute(query, (owner,)).fetchone()
    return (Cursor(*found[:2]), found[2]) if found else (Cursor(), LARGEST)


def _start_again(db: Connection, owner: str) -> None:
    db.execute(
        "INSERT OR IGNORE INTO doubted SELECT owner, id FROM records WHERE owner=?", (owner,)
    )
    db.execute(_PUT_CURSOR, (owner, *Cursor(), _cursor(db, owner)[1]))


def _note_uncounted(owner: str, uncounted: int, db: Connection) -> None:
    db.execute("UPDATE cursors SET uncounted = ? WHERE owner = ?", (uncounted, owner))
    if uncounted:
        _start_again(db, owner)


def _checksum(record: str, revision: int, detail: bytes | None, earlier: bytes | None) -> int:
    return zlib.crc32(b"%r %r %b %b" % (record, revision, detail or b"", earlier or b""))


def _row(owner: str, version: Version) -> tuple[object, ...]:
    record, revision, detail, earlier = *version[:3], orjson.dumps(version.earlier)
    copy, sets = version.copy(), None
    if isinstance(copy, SessionCopy):
        sets = sum(len(exercise.sets) for exercise in copy.session.exercises)
    checksum = _checksum(record, revision, detail, earlier)
    return owner, record, revision, copy and day_of(copy), sets, detail, earlier, checksum
