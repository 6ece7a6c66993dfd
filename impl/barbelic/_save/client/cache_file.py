"""An SQLite file that is only a cache, so no fault in it reaches a reader.

A corrupt file is replaced. One that cannot be read just now, or is of a newer format, is left
alone, and a database in memory is used meanwhile. One that cannot be written is still read.
"""

import logging
import sqlite3
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

from barbelic._save.database import Database
from barbelic_contracts import OutboxFailure

_CORRUPT = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR)
_T = TypeVar("_T")

log = logging.getLogger("barbelic")


class CacheFile:
    def __init__(self, path: Path, formats: Sequence[str], on_loss: Callable[[], None]) -> None:
        self._path, self._formats, self._on_loss = path, formats, on_loss
        self._lock = threading.RLock()
        self._database: Database | None = None
        self._in_memory = False
        self._closed = False

    def read(self, work: Callable[[sqlite3.Connection], _T]) -> _T:
        return self._run(work, write=False)

    def write(self, work: Callable[[sqlite3.Connection], _T]) -> _T:
        """Runs a write. Raises `OutboxFailure` if the file is sound but cannot be written."""
        return self._run(work, write=True)

    def erase(self, work: Callable[[sqlite3.Connection], object]) -> None:
        """Runs a delete that leaves no byte behind. If that fails, it removes the whole file."""
        with self._lock:
            with suppress(OutboxFailure):
                self.write(work)
                if not self._in_memory:
                    return self._open().scrub()
            if not self._in_memory:
                self._close_database()
                self._on_loss()
            self._remove()

    def return_to_file(self) -> None:
        """Switches back from memory to the file, if that can be used again."""
        with self._lock, suppress(OutboxFailure):
            if self._in_memory and not self._closed:
                database = Database(self._path, self._formats, durable=False)
                self._close_database()
                self._database, self._in_memory = database, False

    def close(self) -> None:
        with self._lock:
            self._close_database()
            self._in_memory = self._closed = True

    def _run(self, work: Callable[[sqlite3.Connection], _T], *, write: bool) -> _T:
        with self._lock:
            remade = False
            while True:
                try:
                    with self._open().transaction(write=write) as db:
                        return work(db)
                except OutboxFailure as fault:
                    corrupt = _is_corrupt(fault)
                    if self._in_memory or (write and self._database and not corrupt):
                        raise
                    log.warning("%s cannot be used, and will be read again", self._path.name)
                    self._close_database()
                    if corrupt and not remade:
                        self._remove()
                    self._in_memory, remade = remade or not corrupt, True
                    self._on_loss()

    def _open(self) -> Database:
        if self._database is None:
            path = None if self._in_memory else self._path
            self._database = Database(path, self._formats, durable=False)
        return self._database

    def _close_database(self) -> None:
        if self._database:
            self._database.close()
        self._database = None

    def _remove(self) -> None:
        for suffix in ("", "-wal", "-shm"):
            with suppress(OSError):
                Path(f"{self._path}{suffix}").unlink()


def _is_corrupt(fault: OutboxFailure) -> bool:
    return getattr(fault.__cause__, "sqlite_errorcode", 0) & 0xFF in _CORRUPT
