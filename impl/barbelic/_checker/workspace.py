"""Where the tools keep their caches: never the install or the working directory."""

import atexit
import functools
import hashlib
import itertools
import os
import shutil
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path

_DAY = 24 * 60 * 60
_DAYS_KEPT = 14
_LEAST_FREE_BYTES = 50 * 2**20


def workspace(purpose: str) -> AbstractContextManager[Path]:
    """Locks a folder for this purpose, which no other run uses meanwhile."""
    return locked(cache_home() / name_for(purpose))


def cache_home() -> Path:
    """Returns a folder in the user's cache, or a temporary one where that is full or read-only."""
    with suppress(OSError, RuntimeError):
        home = Path(os.environ.get("XDG_CACHE_HOME") or _user_cache(), "barbelic").absolute()
        home.mkdir(parents=True, exist_ok=True)
        prune(home)
        if os.access(home, os.W_OK) and shutil.disk_usage(home).free > _LEAST_FREE_BYTES:
            return home
    return _temporary_home()


def name_for(purpose: str) -> str:
    """Makes a file name that differs for each purpose, and for each install of Barbelic."""
    return hashlib.sha256(os.fsencode(f"{sys.prefix}\0{__file__}\0{purpose}")).hexdigest()[:16]


@contextmanager
def locked(folder: Path, *, wait: bool = True) -> Iterator[Path]:
    """Locks the folder. Without `wait`, a spare one beside it is taken while it is in use.

    A temporary folder stands in for one that cannot be written.
    """
    from filelock import FileLock, Timeout  # which a warm run has no time to import

    for spare in itertools.count():
        chosen = folder.with_name(f"{folder.name}-{spare}") if spare else folder
        lock = FileLock(chosen / "lock", blocking=wait)
        try:
            chosen.mkdir(parents=True, exist_ok=True)
            (chosen / "used").touch()
            lock.acquire()
        except Timeout:
            continue
        except (OSError, NotImplementedError):
            chosen = Path(tempfile.mkdtemp(dir=_temporary_home()))
        try:
            yield chosen
        finally:
            lock.release()
        return


def prune(folder: Path) -> None:
    """Once a day, removes the entries that have long been unused.

    An entry is all the files and folders whose names start with one digest.
    """
    stamp, now = folder / "pruned", time.time()
    with suppress(OSError):  # another run may be pruning too
        if stamp.exists() and now - stamp.stat().st_mtime < _DAY:
            return
        stamp.touch()
        paths = sorted(folder.glob("[0-9a-f]" * 16 + "*"), key=lambda path: path.name)
        for _, group in itertools.groupby(paths, key=lambda path: path.name.partition(".")[0]):
            entry = list(group)
            signs = [s for path in entry for s in (path, *path.glob("used"), *path.glob("*/used"))]
            if now - max(each.stat().st_mtime for each in signs) > _DAYS_KEPT * _DAY:
                for path in entry:
                    shutil.rmtree(path) if path.is_dir() else path.unlink()


def _user_cache() -> str | Path:
    return (sys.platform == "win32" and os.environ.get("LOCALAPPDATA")) or Path.home() / ".cache"


@functools.cache
def _temporary_home() -> Path:
    home = tempfile.mkdtemp(prefix="barbelic-")
    atexit.register(shutil.rmtree, home, ignore_errors=True)
    return Path(home)
