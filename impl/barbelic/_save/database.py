"""A versioned SQLite file that threads and processes may share."""

import sqlite3
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from barbelic_contracts import OutboxFailure, StorageFailure

LOCK_WAIT_SECONDS = 5.0


class Database:
    """Every fault is raised as `OutboxFailure`, with the transaction rolled back.

    `migrations[n]` takes the file from format n to n + 1, so a released one is never edited.
    Without a path the database lives in memory.
    """

    def __init__(self, path: Path | None, migrations: Sequence[str], *, durable: bool) -> None:
        self._name = path or "memory"
        self._lock = threading.RLock()
        try:
            if path:
                path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            self._connection = sqlite3.connect(
                path or ":memory:",
                timeout=LOCK_WAIT_SECONDS,
                isolation_level=None,
                check_same_thread=False,
            )
        except (OSError, ValueError, sqlite3.Error) as fault:
            raise self._failure(fault) from fault
        try:
            self._open(migrations, durable)
        except BaseException:
            self._connection.close()
            raise

    @contextmanager
    def transaction(self, *, write: bool = True) -> Iterator[sqlite3.Connection]:
        connection = self._connection
        with self._lock:
            try:
                try:
                    connection.execute("BEGIN IMMEDIATE" if write else "BEGIN")
                    yield connection
                    connection.execute("COMMIT")
                finally:
                    if connection.in_transaction:
                        connection.execute("ROLLBACK")
            except sqlite3.Error as fault:
                raise self._failure(fault) from fault

    def close(self) -> None:
        with self._lock:
            self._connection.close()

    def _open(self, migrations: Sequence[str], durable: bool) -> None:
        with self.transaction(write=False) as connection:
            version = self._version(connection, len(migrations))
        self._configure(durable)
        if version < len(migrations):
            with self.transaction() as connection:
                for script in migrations[self._version(connection, len(migrations)) :]:
                    for statement in script.split(";\n"):  # executescript would commit
                        connection.execute(statement)
                connection.execute(f"PRAGMA user_version = {len(migrations)}")

    def _version(self, connection: sqlite3.Connection, newest: int) -> int:
        version: int = connection.execute("PRAGMA user_version").fetchone()[0]
        if version > newest:
            raise self._failure(f"format {version} is newer than {newest}; upgrade barbelic")
        return version

    def _configure(self, durable: bool) -> None:
        try:
            use_wal(self._connection, LOCK_WAIT_SECONDS)
            self._connection.execute(f"PRAGMA synchronous = {'FULL' if durable else 'NORMAL'}")
        except sqlite3.Error as fault:
            raise self._failure(fault) from fault

    def _failure(self, cause: object) -> OutboxFailure:
        return OutboxFailure(StorageFailure(message=f"{self._name}: {cause}"))


def use_wal(connection: sqlite3.Connection, timeout: float) -> None:
    """SQLite does not wait for the lock that the first switch to WAL needs."""
    deadline = time.monotonic() + timeout
    while True:
        try:
            connection.execute("PRAGMA journal_mode = WAL")
            return
        except sqlite3.OperationalError as fault:
            if fault.sqlite_errorcode & 0xFF != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                raise
            time.sleep(0.005)
