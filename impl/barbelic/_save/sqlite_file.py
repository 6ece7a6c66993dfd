"""A connection to an SQLite file that stays safe across a fork, and while the file is copied.

SQLite marks a file as in use with POSIX locks. A process that finds no such lock takes itself for
the last user, and deletes the write-ahead log on closing. Two ordinary things lose those locks:

- A forked child has none of them, but inherits SQLite's record that it does. So every connection
  is closed before a fork, and opened again at its next use.
- Closing any descriptor of the file, as a backup does, drops them all. So they are repeated with
  locks that belong to one descriptor: `flock` for a writer, and on Linux the two that say "in use".

If the log is deleted all the same, a write raises. Windows has neither problem.
"""

import os
import sqlite3
import struct
import sys
import threading
import time
import weakref
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field

if sys.platform != "win32":
    import fcntl

# The bytes that SQLite locks while a file is in use, from its file format: suffix, start, length.
_IN_USE_LOCKS = (("", 0x40000002, 510), ("-shm", 128, 1))
_FORK_WAIT_SECONDS = 30.0
_FORKED = "it was open during a fork that Python did not prepare for; open it after the fork"


@dataclass
class _Usage:
    """This process's use of one path. Closing a descriptor early would drop SQLite's own locks."""

    pid: int = field(default_factory=os.getpid)
    connections: int = 0
    descriptors: dict[int, int] = field(default_factory=dict)  # by inode


_registry_lock = threading.RLock()
_files: weakref.WeakSet["SqliteFile"] = weakref.WeakSet()
_usages: dict[str, _Usage] = {}
_held_across_fork = ExitStack()


class SqliteFile:
    """Lends its connection to one thread at a time. Every fault is an `sqlite3.Error`.

    `connect` opens the file in WAL mode. Without a `path` the database is in memory.
    """

    def __init__(
        self, path: str | None, connect: Callable[[], sqlite3.Connection], *, is_cache: bool = False
    ) -> None:
        self.lock = threading.RLock()
        self.connection: sqlite3.Connection | None = None
        self._path = path and os.path.realpath(path)
        self._connect = connect
        self._is_cache = is_cache
        self._is_closed = False
        self._usage = _Usage()
        self._log: int | None = None  # a descriptor of the write-ahead log
        self._resources = ExitStack()
        # Not at exit, when a daemon thread may still be inside SQLite.
        weakref.finalize(self, self._resources.close).atexit = False
        with _registry_lock:
            _files.add(self)

    @contextmanager
    def use(self, *, write: bool, timeout: float) -> Iterator[sqlite3.Connection]:
        """Gives the connection. A writer waits up to `timeout` for those of other processes."""
        with self.lock:
            connection = self.connection or self._open()
            if self._path and self._usage.pid != os.getpid():
                raise sqlite3.OperationalError(_FORKED)
            if sys.platform != "win32" and write and (log := self._log) is not None:
                _lock_for_writing(log, timeout)
                try:
                    self._check_log(log)
                    yield connection
                    self._check_log(log)
                finally:
                    fcntl.flock(log, fcntl.LOCK_UN)
            else:
                yield connection

    def disconnect(self) -> None:
        """Lets go of the file until the next use. A database in memory stays."""
        with self.lock:
            if self._path or self._is_closed:
                self.connection = self._log = None
                self._resources.close()

    def close(self) -> None:
        self._is_closed = True
        self.disconnect()

    def _open(self) -> sqlite3.Connection:
        if self._is_closed:
            raise sqlite3.ProgrammingError("it is closed")
        with ExitStack() as opening:
            closing = opening.enter_context(ExitStack())  # runs last, so SQLite can tidy up
            if self._path:
                self._usage = opening.enter_context(_using(self._path))
            try:
                connection = self._connect()
                closing.callback(connection.close)
                if self._path and sys.platform != "win32":
                    connection.execute("PRAGMA user_version").fetchall()  # it opens the log
                    with suppress(FileNotFoundError):  # a file system that takes no log
                        self._log = os.open(f"{self._path}-wal", os.O_RDONLY)
                        opening.callback(os.close, self._log)
                        _mark_in_use(self._path, self._usage)
            except OSError as fault:
                raise sqlite3.OperationalError(str(fault)) from fault
            self._resources.push(opening.pop_all())
        self.connection = connection
        return connection

    def _check_log(self, log: int) -> None:
        if not self._is_cache and os.fstat(log).st_nlink == 0:
            raise sqlite3.OperationalError("its log was deleted while it was open; open it again")


@contextmanager
def _using(path: str) -> Iterator[_Usage]:
    with _registry_lock:
        usage = _usages.setdefault(path, _Usage())
        if usage.pid != os.getpid():
            raise sqlite3.OperationalError(_FORKED)
        usage.connections += 1
    try:
        yield usage
    finally:
        with _registry_lock:
            usage.connections -= 1
            if usage.connections == 0:
                for descriptor in _usages.pop(path).descriptors.values():
                    os.close(descriptor)


def _mark_in_use(path: str, usage: _Usage) -> None:
    """Repeats SQLite's locks as open file description locks, which every SQLite respects."""
    if sys.platform == "linux":
        with _registry_lock:
            for suffix, start, length in _IN_USE_LOCKS:
                if (inode := os.stat(path + suffix).st_ino) not in usage.descriptors:
                    usage.descriptors[inode] = descriptor = os.open(path + suffix, os.O_RDONLY)
                    lock = struct.pack("hhqqi0q", fcntl.F_RDLCK, os.SEEK_SET, start, length, 0)
                    fcntl.fcntl(descriptor, fcntl.F_OFD_SETLK, lock)


if sys.platform != "win32":

    def _lock_for_writing(log: int, timeout: float) -> None:
        give_up = time.monotonic() + timeout
        while True:
            with suppress(BlockingIOError):
                return fcntl.flock(log, fcntl.LOCK_EX | fcntl.LOCK_NB)
            if time.monotonic() > give_up:
                raise sqlite3.OperationalError("database is locked")
            time.sleep(0.001)

    def _disconnect_all() -> None:
        """Takes every file's lock, and backs off where a thread holds one and waits for another."""
        give_up = time.monotonic() + _FORK_WAIT_SECONDS
        while True:
            with ExitStack() as held:
                held.enter_context(_registry_lock)
                for file in list(_files):
                    if file.lock.acquire(timeout=0.1):
                        held.callback(file.lock.release)
                        if file.connection and not file.connection.in_transaction:
                            file.disconnect()
                    elif time.monotonic() < give_up:
                        break
                else:
                    _held_across_fork.push(held.pop_all())
                    return
            time.sleep(0.01)

    def _release_all() -> None:
        _held_across_fork.pop_all().close()

    os.register_at_fork(
        before=_disconnect_all, after_in_parent=_release_all, after_in_child=_release_all
    )
