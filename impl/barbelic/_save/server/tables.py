"""The reference server's state, in SQLite. The tables mirror PostgreSQL's."""

import sqlite3
import time
import uuid
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from itertools import chain
from typing import NamedTuple

import orjson

from barbelic._save.database import checkpoint_if_due, make_private, open_private, use_wal
from barbelic._save.sqlite_file import SqliteFile
from barbelic._save.versions import Version

_APPLICATION_ID = 0x42425356  # "BBSV"
_OPEN_SECONDS = 10.0
_LONGEST_WAIT = 86_400.0
_FORMAT_1 = (
    """create table records (
        id text primary key, user_id text not null, kind text not null, source_ref text not null,
        revision integer not null, updated_at text not null, generation integer not null,
        planned_session_id text, content blob,
        unique (source_ref, kind, user_id), unique (user_id, generation))""",
    """create table receipts (
        user_id text, key text, request_hash text not null, receipt blob not null,
        primary key (user_id, key))""",
    f"pragma application_id = {_APPLICATION_ID}",
)
_GENERATION = "json_extract(cast(receipt as text), '$.statsGeneration')"
_FORMAT_2 = (
    f"create index if not exists by_generation on receipts (user_id, {_GENERATION})",
    "alter table records add column replaces blob not null default '[]'",
    "create table server (id text not null)",
)
_FORMATS = (_FORMAT_1, _FORMAT_2)


class ServerRecord(NamedTuple):
    id: str
    user_id: str
    kind: str
    source_ref: str
    revision: int
    updated_at: str
    generation: int
    planned_session_id: str | None
    content: bytes | None  # None marks a deleted record
    replaces: bytes = b"[]"  # as JSON

    def version(self) -> Version:
        return Version(self.revision, self.updated_at, tuple(orjson.loads(self.replaces)))

    def at(self, version: Version) -> "ServerRecord":
        revision, updated_at, replaces = version
        return self._replace(
            revision=revision, updated_at=updated_at, replaces=orjson.dumps(replaces)
        )


class Tables:
    """The queries. Each runs inside `transaction`, which one thread holds at a time."""

    def __init__(self, path: str | None) -> None:
        self._path = path
        self._wait = _OPEN_SECONDS
        self._file = SqliteFile(path, self._connect)

    @contextmanager
    def transaction(self, timeout: float = _OPEN_SECONDS, *, writes: bool) -> Iterator[None]:
        """Raises `TimeoutError` if another thread is in one for that long."""
        deadline = time.monotonic() + min(timeout, _LONGEST_WAIT)
        if not (timeout > 0 and self._file.lock.acquire(timeout=min(timeout, _LONGEST_WAIT))):
            raise TimeoutError
        try:
            self._wait = deadline - time.monotonic()
            with self._file.use(write=writes, timeout=self._wait) as db:
                if self._path:
                    wait = deadline - time.monotonic()
                    db.execute(f"pragma busy_timeout = {int(wait * 1000)}")
                db.execute("begin immediate" if writes else "begin")
                with db:
                    yield
                if writes and self._path:
                    checkpoint_if_due(db, self._path)
        finally:
            self._file.lock.release()

    def disconnect(self) -> None:
        self._file.disconnect()

    def server_id(self) -> str:
        return str(self._db.execute("select id from server").fetchone()[0])

    def has_id(self, record_id: str) -> bool:
        return self._record("id = ?", record_id) is not None

    def by_id(self, user_id: str, kind: str, record_id: str | None) -> ServerRecord | None:
        return self._record("id = ? and kind = ? and user_id = ?", record_id, kind, user_id)

    def by_source_ref(self, user_id: str, kind: str, source_ref: str) -> ServerRecord | None:
        return self._record(
            "source_ref = ? and kind = ? and user_id = ?", source_ref, kind, user_id
        )

    def written_after(self, user_id: str, generation: int) -> Iterator[ServerRecord]:
        query = "select * from records where user_id = ? and generation > ? order by generation"
        return map(ServerRecord._make, self._db.execute(query, (user_id, generation)))

    def all(self) -> Iterator[ServerRecord]:
        return map(ServerRecord._make, self._db.execute("select * from records"))

    def generation(self, user_id: str) -> int:
        """Returns the owner's counter. No record is ever removed, so the last written holds it."""
        query = "select max(generation) from records where user_id = ?"
        return self._db.execute(query, (user_id,)).fetchone()[0] or 0

    def put(self, record: ServerRecord) -> ServerRecord:
        """Writes the record as its owner's next generation, and gives it with that generation."""
        record = record._replace(generation=self.generation(record.user_id) + 1)
        self._db.execute(
            "insert into records values (?, ?, ?, ?, ?, ?, ?, ?, ?, ?) on conflict (id) do update"
            " set (revision, updated_at, generation, content, replaces) = (?5, ?6, ?7, ?9, ?10)",
            record,
        )
        return record

    def receipt(self, user_id: str, key: str) -> tuple[str, bytes] | None:
        query = "select request_hash, receipt from receipts where user_id = ? and key = ?"
        found: tuple[str, bytes] | None = self._db.execute(query, (user_id, key)).fetchone()
        return found

    def receipt_at(self, user_id: str, generation: int) -> bytes | None:
        query = f"select receipt from receipts where user_id = ? and {_GENERATION} = ?"
        found = self._db.execute(query, (user_id, generation)).fetchone()
        return bytes(found[0]) if found else None

    def keep_receipt(self, user_id: str, key: str, request_hash: str, receipt: bytes) -> None:
        row = (user_id, key, request_hash, receipt)
        self._db.execute("insert into receipts values (?, ?, ?, ?)", row)

    def _record(self, condition: str, *values: str | None) -> ServerRecord | None:
        row = self._db.execute(f"select * from records where {condition}", values).fetchone()
        return None if row is None else ServerRecord._make(row)

    def _migrate(self, version: int) -> None:
        if version < len(_FORMATS):
            for statement in chain.from_iterable(_FORMATS[version:]):
                self._db.execute(statement)
            self._db.execute(
                "insert into server select ? where not exists (select 1 from server)",
                (str(uuid.uuid4()),),
            )
            self._db.execute(f"pragma user_version = {len(_FORMATS)}")

    def _connect(self) -> sqlite3.Connection:
        self._db = open_private(self._path, self._wait)
        with ExitStack() as stack:
            stack.callback(self._db.close)
            version = self._format()
            if self._path:
                use_wal(self._db, self._wait, durable=True)
                make_private(self._path)
            if version < len(_FORMATS):
                self._db.execute("begin immediate")
                with self._db:
                    self._migrate(self._format())  # another process may have got there first
            stack.pop_all()
        return self._db

    def _format(self) -> int:
        """Gives 0 for an empty file, and raises for one that must be left alone."""
        application, version, objects = self._db.execute(
            "select *, (select count(*) from sqlite_master)"
            " from pragma_application_id, pragma_user_version"
        ).fetchone()
        if (application, version, objects) == (0, 0, 0):
            return 0
        if application != _APPLICATION_ID:
            raise ValueError(f"{self._path} is not a reference server's file")
        if version > (newest := len(_FORMATS)):
            raise ValueError(
                f"{self._path} has format {version}, and this Barbelic reads up to {newest}:"
                " upgrade it"
            )
        return int(version)
