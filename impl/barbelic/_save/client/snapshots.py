"""The cache of the server's records as its feed last listed them, and the cursor into that feed.

An edit may start from a snapshot, so each has a checksum. One that this release cannot read is
stored with no day, which hides it until a later release opens the file. After a restore of the
server, the table `doubted` lists the records that the feed has yet to confirm.
"""

import logging
import zlib
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from sqlite3 import Connection
from typing import Any, Literal, NamedTuple

import orjson

from barbelic._save.client.cache_file import CacheFile
from barbelic._save.client.page_size import LARGEST
from barbelic._save.codec import Json
from barbelic._save.dispatch import Cursor
from barbelic._save.kinds import content_of_copy, type_of_detail
from barbelic._save.versions import Version
from barbelic_contracts import (
    OutboxFailure,
    PlanCopy,
    SavePreparationFailure,
    SessionCopy,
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
# The feed is read again, because it lists more about each record now. A server's mark is kept, so
# a restore still shows. Format 2 doubted a record with a checksum only after a restore.
_FORMAT_3 = """
ALTER TABLE records RENAME COLUMN earlier TO tombstone;
ALTER TABLE doubted ADD COLUMN restored INTEGER NOT NULL DEFAULT 0;
UPDATE doubted SET restored = 1 WHERE (owner, id) IN
    (SELECT owner, id FROM records WHERE checksum IS NOT NULL);
ALTER TABLE cursors RENAME COLUMN uncounted TO head;
UPDATE cursors SET position = 0, mark = '' WHERE mark = '' OR mark LIKE '[%';
UPDATE cursors SET head = position, position = 0
"""
_PUT = "INSERT OR REPLACE INTO records VALUES (?, ?, ?, ?, ?, ?, ?, ?)"
_PUT_CURSOR = "REPLACE INTO cursors (owner, position, head, mark, page_size) VALUES (?, ?, ?, ?, ?)"
_FORGET = "DELETE FROM records WHERE owner = ? AND id = ?"

DetailCopy = SessionCopy[Literal["detail"]] | PlanCopy[Literal["detail"]]
Place = tuple[str, str]  # a day and a record's id

log = logging.getLogger("barbelic")


class Snapshot(NamedTuple):
    """A record as the feed listed it. A deleted one has a `tombstone` in place of its detail."""

    id: str
    revision: int
    detail: bytes | None = None
    tombstone: bytes | None = None

    def json(self) -> Json:
        """Returns the listed JSON, which is empty for a delete that format 2 stored."""
        listed = orjson.loads(self.detail or self.tombstone or b"{}")
        return listed if isinstance(listed, dict) else {}

    def version(self) -> Version:
        listed = self.json()
        replaces = listed["replaces"] if isinstance(listed.get("replaces"), list) else ()
        return Version(self.revision, str(listed.get("updatedAt")), tuple(map(str, replaces)))

    def copy(self) -> DetailCopy | None:
        """Decodes the record. Returns `None` if it is deleted, or needs a later release."""
        source: Literal["detail"] = "detail"
        with suppress(SavePreparationFailure):
            if self.detail and (record_type := type_of_detail(detail := self.json())):
                return record_type.read_copy(detail, source)
        return None


class Snapshots:
    """The cache. Reads never raise, and writes raise `OutboxFailure`. Damage calls `on_loss`."""

    def __init__(self, directory: Path, on_loss: Callable[[], None]) -> None:
        self.file = CacheFile(directory / FILE_NAME, [_FORMAT_1, _FORMAT_2, _FORMAT_3], on_loss)
        self._on_loss = on_loss

    def cursor(self, owner: str) -> tuple[Cursor, int]:
        """Returns the cursor, and the size of page to ask for next."""
        return self.file.read(lambda db: _cursor(db, owner))

    def store_page(
        self,
        owner: str,
        start: Cursor,
        end: tuple[Cursor, int],
        page: Iterable[Snapshot] = (),
        unlisted: Iterable[str] = (),
    ) -> None:
        """Stores a page and moves the cursor, unless a purge or damage has moved it meanwhile."""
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

    def restart(self, owner: str) -> None:
        """Resets the cursor after a restore, and marks every record as unconfirmed."""

        def write(db: Connection) -> None:
            query = "REPLACE INTO doubted SELECT owner, id, 1 FROM records WHERE owner = ?"
            db.execute(query, (owner,))
            db.execute(_PUT_CURSOR, (owner, *Cursor(), _cursor(db, owner)[1]))

        self.file.write(write)

    def unconfirmed(self, owner: str) -> dict[str, bool]:
        """Returns the records that wait to be listed again, each with whether a restore is why."""
        return dict(self._select("SELECT id, restored FROM doubted WHERE owner = ?", owner))

    def hidden(self, owner: str) -> list[str]:
        query = f"SELECT id FROM records WHERE owner = ? AND {_HIDDEN}"
        return [id for (id,) in self._select(query, owner)]

    def unhide(self, owner: str, snapshots: Iterable[Snapshot]) -> None:
        """Writes hidden records again, now that they can be read."""
        query = (
            "UPDATE records SET day = ?4, workout_sets = ?5, detail = ?6, tombstone = ?7, "
            f"checksum = ?8 WHERE owner = ?1 AND id = ?2 AND revision = ?3 AND {_HIDDEN}"
        )
        if rows := [_row(owner, each) for each in snapshots]:
            self.file.write(lambda db: db.executemany(query, rows))

    def get(self, owner: str, record: str) -> Snapshot | None:
        """Loads a snapshot. A damaged one is dropped, and will be read again."""
        query = (
            "SELECT revision, CAST(detail AS BLOB), CAST(tombstone AS BLOB), checksum FROM records "
            "WHERE owner = ? AND id = ?"
        )
        for *fields, checksum in self._select(query, owner, record):
            snapshot = Snapshot(record, *fields)
            with suppress(ValueError):  # format 1 had no checksum
                is_old = checksum is None and (snapshot.json() or not snapshot.detail)
                if is_old or checksum == _checksum(snapshot):
                    return snapshot
            self._drop(owner, record)
        return None

    def versions(self) -> list[tuple[str, Json]]:
        """Returns the listed JSON of every owner's records, each with its owner."""
        names = self._select("SELECT owner, id FROM records")
        return [(owner, each.json()) for owner, id in names if (each := self.get(owner, id))]

    def places(self, owner: str, before: Place, limit: int) -> list[Place]:
        query = (
            "SELECT day, id FROM records WHERE owner = ? AND (day, id) < (?, ?) "
            "ORDER BY day DESC, id DESC LIMIT ?"
        )
        return self._select(query, owner, *before, limit)

    def sets(self, owner: str) -> dict[str, tuple[int, int | None]]:
        """Returns each record's revision and, for a visible workout, its number of sets."""
        query = "SELECT id, revision, workout_sets FROM records WHERE owner = ?"
        return {id: (revision, sets) for id, revision, sets in self._select(query, owner)}

    def purge(self, owner: str) -> None:
        """Erases the owner's snapshots. It never raises."""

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
            db.execute("UPDATE cursors SET position = 0 WHERE owner = ?", (owner,))

        log.warning("the snapshot of %s is damaged, and will be read again", record)
        with suppress(OutboxFailure):
            self.file.write(delete)
            self._on_loss()


def _cursor(db: Connection, owner: str) -> tuple[Cursor, int]:
    query = "SELECT position, head, mark, page_size FROM cursors WHERE owner = ?"
    found = db.execute(query, (owner,)).fetchone()
    return (Cursor(*found[:3]), found[3]) if found else (Cursor(), LARGEST)


def _checksum(snapshot: Snapshot) -> int:
    record, revision, detail, tombstone = snapshot
    return zlib.crc32(b"%r %r %b %b" % (record, revision, detail or b"", tombstone or b""))


def _row(owner: str, snapshot: Snapshot) -> tuple[object, ...]:
    copy, sets = snapshot.copy(), None
    if isinstance(copy, SessionCopy):
        sets = sum(len(exercise.sets) for exercise in copy.session.exercises)
    day = copy and content_of_copy(copy).date.isoformat()
    record, revision, detail, tombstone = snapshot
    return owner, record, revision, day, sets, detail, tombstone, _checksum(snapshot)
