"""Opens the outbox's file, and reports losses that SQLite would not report.

SQLite takes an emptied file for a new one, and the end of a damaged log for a commit that never
finished. So while a store is open, a small *marker* file beside it names its last row.
"""

import os
import sqlite3
from contextlib import ExitStack, closing, suppress
from pathlib import Path
from sqlite3 import Connection
from zlib import crc32

from barbelic._save.database import Database, is_corrupt
from barbelic._save.outbox import repair, tables
from barbelic._save.outbox.formats import FILE_NAME, FORMATS
from barbelic._save.outbox.model import Row, unreadable_row
from barbelic_contracts import OutboxFailure, StorageFailure

_SMALLEST_FILE = 512
_MARKER = f"{FILE_NAME}-last"
_MARKER_BYTES = 80
_LAST_ROW = "SELECT sequence, owner FROM queue ORDER BY sequence DESC LIMIT 1"
_LOG_FILES = (f"{FILE_NAME}-wal", f"{FILE_NAME}-shm")
_MADE_LATER = (*_LOG_FILES, "snapshots.sqlite3", "embedded-server.sqlite3", "uses-a-real-server")
_WAY_OUT = "Put it back from a backup, or move the store's files away to start a new store"


def is_store(directory: Path) -> bool:
    return any((directory / name).exists() for name in (FILE_NAME, *_MADE_LATER))


def open_store(directory: Path) -> "Store":
    path = directory / FILE_NAME
    making = directory / f"{FILE_NAME}-new"  # while this exists, an empty file is not a loss
    try:
        if _is_blank(path):
            _refuse_a_loss(path, making)
            directory.mkdir(mode=0o700, parents=True, exist_ok=True)
            making.touch(mode=0o600)
        marked = _read_marker(directory)
    except (OSError, ValueError) as fault:
        raise OutboxFailure(StorageFailure(message=f"{path}: {fault}")) from fault
    store = _open_repaired(path)
    with suppress(OSError):
        making.unlink()
    with suppress(OutboxFailure):  # a full disk must not keep the store from being read
        store.open_marker(*marked)
    return store


class Store(Database):
    """The outbox's database, which repairs itself when it meets damage."""

    def __init__(self, path: Path | None) -> None:
        self._marker: int | None = None
        super().__init__(path, FORMATS, durable=True)

    def append_if_new_workout(self, save: Row) -> bool:
        """Queues a new workout in one statement. On damage it returns false, for the usual path."""
        with self._using(write=True) as connection:
            try:
                sequence = tables.append_if_new_workout(connection, save)
            except (sqlite3.Error, UnicodeDecodeError) as fault:
                if is_corrupt(fault):
                    return False
                raise
            if sequence:
                self._mark_last_row(sequence, save.owner)
        return bool(sequence)

    def open_marker(self, last: int, owner: str) -> None:
        """Opens the marker. If the last row that it named is gone, a parked row tells the user."""
        with self.transaction(write=False) as db:
            is_short = tables.last_sequence(db) < last
        if is_short:
            with self.transaction() as db:
                if (gone := last - tables.last_sequence(db)) > 0:
                    message = (
                        f"the store's log was damaged or cut short, so its last {gone:,} saves are"
                        " gone from it; enter again those that had not been sent"
                    )
                    tables.put_row(db, unreadable_row(owner, last, b"", message), first=True)
        with suppress(OSError):
            name = os.path.join(os.path.dirname(self._path or ""), _MARKER)
            self._marker = os.open(name, os.O_CREAT | os.O_WRONLY, 0o600)
            if not last:
                self._write_marker(b"")

    def close(self) -> None:
        with self._file.lock:
            self._write_marker(b"")
            if self._marker is not None:
                os.close(self._marker)
            self._marker = None
            super().close()

    def _commit(self, connection: Connection, wrote: bool) -> None:
        is_marked = wrote and self._marker is not None
        last = connection.execute(_LAST_ROW).fetchone() if is_marked else None
        connection.execute("COMMIT")
        if last:
            self._mark_last_row(*last)

    def _mark_last_row(self, sequence: int, owner: str) -> None:
        """Writes the marker. Only a synced commit does, so it is never ahead of the store."""
        if self._durable:
            text = f"{sequence} {owner}".encode()
            self._write_marker(b"%b %d" % (text, crc32(text)))

    def _met_damage(self) -> None:
        if self._path:
            with suppress(sqlite3.Error, UnicodeDecodeError):
                repair.repair(self._path)

    def _write_marker(self, text: bytes) -> None:
        if self._marker is not None:
            with suppress(OSError):
                os.lseek(self._marker, 0, os.SEEK_SET)
                os.write(self._marker, text.ljust(_MARKER_BYTES))


def _read_marker(directory: Path) -> tuple[int, str]:
    """Returns the last row's sequence and owner. Without a log, no row can have been lost."""
    if any((directory / name).exists() for name in _LOG_FILES):
        with suppress(OSError, ValueError):
            line = (directory / _MARKER).read_bytes()[:_MARKER_BYTES]
            text, _, expected = line.rstrip().rpartition(b" ")
            sequence, _, owner = text.decode().partition(" ")
            if crc32(text) == int(expected):
                return int(sequence), owner
    return 0, ""


def _open_repaired(path: Path) -> Store:
    try:
        with ExitStack() as stack:
            store = stack.enter_context(closing(Store(path)))
            with store.transaction(write=False) as db:
                if repair.has_its_schema(db):
                    stack.pop_all()
                    return store
    except OutboxFailure as failure:
        code = getattr(failure.__cause__, "sqlite_errorcode", None)
        if not is_corrupt(failure.__cause__) and code != sqlite3.SQLITE_ERROR:
            raise
    try:
        repair.repair(os.path.abspath(path))
    except (sqlite3.Error, UnicodeDecodeError) as fault:
        message = f"{path}: the file is damaged or cut short ({fault}). {_WAY_OUT}"
        raise OutboxFailure(StorageFailure(message=message)) from fault
    return Store(path)


def _is_blank(path: Path) -> bool:
    return not path.exists() or (path.is_file() and path.stat().st_size < _SMALLEST_FILE)


def _refuse_a_loss(path: Path, making: Path) -> None:
    """Raises for an emptied file, which SQLite would take for a new one and so delete its log."""
    if (
        is_store(path.parent) and not making.exists() and _is_blank(path)
    ):  # it may be made meanwhile
        raise ValueError(
            f"the file is {'empty' if path.exists() else 'missing'}, so any saves that were "
            f"waiting in it are gone. {_WAY_OUT}"
        )
