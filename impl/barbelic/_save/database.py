"""A versioned SQLite file that threads and processes may share, readable by its owner alone."""

import os
import sqlite3
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import TypeAlias

from barbelic._save.sqlite_file import SqliteFile
from barbelic_contracts import OutboxFailure, StorageFailure

LOCK_WAIT_SECONDS = 5.0
_LOG_BYTES = 6 * 2**20  # a log that grows past this is cut back, and growing it again is slow
_COMMITS_TO_A_LOG = 160  # so usual saves are checkpointed before then
_CHANGES_BETWEEN_LOOKS = 16  # at the length of the log
_creating = threading.Lock()

Migration: TypeAlias = str | Callable[[sqlite3.Connection], None]


class Database:
    """Every fault is raised as `OutboxFailure`, with the transaction rolled back.

    `migrations[n]` takes the file from format n to n + 1, so a released one is never edited.
    Without a path the database lives in memory.
    """

    def __init__(
        self, path: Path | None, migrations: Sequence[Migration], *, durable: bool
    ) -> None:
        self._name = path or "memory"
        self._path = os.path.abspath(path) if path else None
        self._durable = durable
        self._next_look = self._commits = self._changes = 0
        self._formats = len(migrations)
        self._file = SqliteFile(self._path, self._connect, is_cache=not durable)
        try:
            with self.transaction(write=False) as db:
                is_current = self._version(db) == self._formats
            if not is_current:
                with self.transaction() as db:
                    migrate(db, migrations[self._version(db) :])
                    db.execute(f"PRAGMA user_version = {self._formats}")
        except BaseException:
            self._file.close()
            raise

    @contextmanager
    def transaction(self, *, write: bool = True) -> Iterator[sqlite3.Connection]:
        with self._using(write=write) as connection:
            try:
                connection.execute("BEGIN IMMEDIATE" if write else "BEGIN")
                yield connection
                self._commit(connection, write)
            finally:
                if connection.in_transaction:
                    connection.execute("ROLLBACK")

    def never_sync(self) -> None:
        """Turns syncing off, for a store that is thrown away after a test or a measurement."""
        with self._using(write=False) as connection:
            self._durable = False
            connection.execute("PRAGMA synchronous = OFF")

    def scrub(self) -> None:
        """Rewrites the file and empties its log, so that nothing deleted can be read in either."""
        with self._using(write=True) as connection:
            connection.execute("VACUUM")
            busy, _, _ = connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
        if busy:
            raise self._failure("another process is using it, so its log was not emptied")

    def close(self) -> None:
        self._file.close()

    @contextmanager
    def _using(self, *, write: bool) -> Iterator[sqlite3.Connection]:
        try:
            with self._file.use(write=write, timeout=LOCK_WAIT_SECONDS) as connection:
                try:
                    yield connection
                except (sqlite3.Error, UnicodeDecodeError) as fault:
                    if is_corrupt(fault):
                        self._met_damage()
                    raise
                if write:
                    self._checkpoint_if_due(connection)
        except (sqlite3.Error, UnicodeDecodeError) as fault:
            raise self._failure(fault) from fault

    def _commit(self, connection: sqlite3.Connection, wrote: bool) -> None:
        connection.execute("COMMIT")

    def _checkpoint_if_due(self, connection: sqlite3.Connection) -> None:
        changes = connection.total_changes
        self._commits, self._changes = self._commits + (changes > self._changes), changes
        if self._path and changes >= self._next_look:
            self._next_look = changes + _CHANGES_BETWEEN_LOOKS
            longest = 0 if self._commits >= _COMMITS_TO_A_LOG else _LOG_BYTES
            if checkpoint_if_due(connection, self._path, longest):
                self._commits = 0

    def _met_damage(self) -> None:
        """Called after the rollback of a transaction that found the file damaged."""

    def _connect(self) -> sqlite3.Connection:
        self._next_look = self._commits = self._changes = 0
        try:
            if self._path:
                Path(self._path).parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            connection = open_private(self._path, LOCK_WAIT_SECONDS)
        except (OSError, ValueError) as fault:
            raise self._failure(fault) from fault
        with ExitStack() as stack:
            stack.callback(connection.close)
            self._version(connection)  # a file of a newer format is left as it is
            use_wal(connection, LOCK_WAIT_SECONDS, durable=self._durable)
            stack.pop_all()
        if self._path:
            make_private(self._path)
        return connection

    def _version(self, connection: sqlite3.Connection) -> int:
        version: int = connection.execute("PRAGMA user_version").fetchone()[0]
        if version > self._formats:
            raise self._failure(f"format {version} is newer than {self._formats}; upgrade barbelic")
        return version

    def _failure(self, cause: object) -> OutboxFailure:
        return OutboxFailure(StorageFailure(message=f"{self._name}: {cause}"))


def is_corrupt(fault: BaseException | None) -> bool:
    """Python fails to decode SQLite's message where that quotes a damaged schema."""
    code: int = getattr(fault, "sqlite_errorcode", 0)
    return code & 0xFF == sqlite3.SQLITE_CORRUPT or isinstance(fault, UnicodeDecodeError)


def corruption() -> sqlite3.DatabaseError:
    """For damage that SQLite has not noticed itself."""
    fault = sqlite3.DatabaseError("the file is damaged")
    fault.sqlite_errorcode = sqlite3.SQLITE_CORRUPT
    return fault


def migrate(connection: sqlite3.Connection, steps: Sequence[Migration]) -> None:
    for step in steps:
        run_script(connection, step) if isinstance(step, str) else step(connection)


def run_script(connection: sqlite3.Connection, script: str) -> None:
    for statement in script.split(";\n"):  # executescript would commit
        connection.execute(statement)


def open_private(path: str | None, timeout: float) -> sqlite3.Connection:
    """A new file is for its owner alone. SQLite gives the log and its index the file's mode."""
    with _creating:  # closing our descriptor would drop the locks of another thread's connection
        if path:
            with suppress(FileExistsError):
                os.close(os.open(path, os.O_CREAT | os.O_EXCL | os.O_WRONLY, 0o600))
        connection = sqlite3.connect(
            path or ":memory:", timeout=timeout, isolation_level=None, check_same_thread=False
        )
    # Damaged text must reach the checksum of its row, not fail the whole query.
    connection.text_factory = partial(str, encoding="utf-8", errors="replace")
    return connection


def make_private(path: str) -> None:
    """For an old release's files, or a backup's. One that others may write is shared on purpose."""
    for name in (path, f"{path}-wal", f"{path}-shm"):
        with suppress(OSError):
            if (mode := os.stat(name).st_mode) & 0o077 and not mode & 0o022:
                os.chmod(name, mode & 0o700)


def use_wal(connection: sqlite3.Connection, timeout: float, *, durable: bool) -> None:
    """Whoever commits must then call `checkpoint_if_due`."""
    run_script(
        connection,
        f"PRAGMA synchronous = {'FULL' if durable else 'NORMAL'};\n"
        "PRAGMA fullfsync = ON;\n"  # on macOS and iOS, a plain fsync stops at the drive's cache
        "PRAGMA wal_autocheckpoint = 0;\n"
        f"PRAGMA journal_size_limit = {_LOG_BYTES}",
    )
    deadline = time.monotonic() + timeout
    while True:  # SQLite does not wait for the lock that the first switch to WAL needs
        try:
            connection.execute("PRAGMA journal_mode = WAL")
            return
        except sqlite3.OperationalError as fault:
            if fault.sqlite_errorcode & 0xFF != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                raise
            time.sleep(0.005)


def checkpoint_if_due(connection: sqlite3.Connection, path: str, longest: int = _LOG_BYTES) -> bool:
    """Moves a long log into the file, while a second connection keeps all writers out.

    Up to SQLite 3.51.2, a checkpoint that runs beside another connection's commit can lose that
    commit. A checkpoint that fails here is tried again later.
    """
    with suppress(OSError, sqlite3.Error):
        if os.stat(f"{path}-wal").st_size > longest:
            with closing(sqlite3.connect(path, timeout=0.1, isolation_level=None)) as blocker:
                blocker.execute("BEGIN IMMEDIATE")
                connection.execute("PRAGMA wal_checkpoint(PASSIVE)").fetchall()
            return True
    return False
