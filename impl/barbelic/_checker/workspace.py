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


def workspace(purpose: str) -> AbstractContextManager[Path]:
    """A folder for this purpose, which no other run uses meanwhile."""
    return locked(cache_home() / name_for(purpose))


def cache_home() -> Path:
    """A folder in the user's cache, or a temporary one where that cannot be written."""
    try:
        home = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "barbelic")
        home.mkdir(parents=True, exist_ok=True)
        if os.access(home, os.W_OK):
            _prune(home)
            return home.absolute()
    except (OSError, RuntimeError):
        pass
    return _temporary_home()


def name_for(purpose: str) -> str:
    """A file name that differs for each purpose, and for each install of Barbelic."""
    return hashlib.sha256(os.fsencode(f"{sys.prefix}\0{__file__}\0{purpose}")).hexdigest()[:16]


@contextmanager
def locked(folder: Path, *, wait: bool = True) -> Iterator[Path]:
    """Holds the folder. Without `wait`, a spare one beside it is taken while it is in use."""
    for spare in itertools.count():
        chosen = folder.with_name(f"{folder.name}-{spare}") if spare else folder
        chosen.mkdir(parents=True, exist_ok=True)
        (chosen / "lock").touch()  # which tells when the folder was last used
        with (chosen / "lock").open("a") as lock:
            if sys.platform != "win32":
                import fcntl

                try:
                    fcntl.flock(lock, fcntl.LOCK_EX | (0 if wait else fcntl.LOCK_NB))
                except BlockingIOError:
                    continue
            yield chosen
            return


def _prune(home: Path) -> None:
    """Once a day, removes what has long been unused, such as the results of a deleted project."""
    stamp, now = home / "pruned", time.time()
    with suppress(OSError):  # another run may be pruning too
        if stamp.exists() and now - stamp.stat().st_mtime < _DAY:
            return
        stamp.touch()
        for entry in home.glob("[0-9a-f]" * 16 + "*"):
            signs = (entry, *entry.glob("lock"), *entry.glob("*/lock"))
            if now - max(each.stat().st_mtime for each in signs) > _DAYS_KEPT * _DAY:
                shutil.rmtree(entry) if entry.is_dir() else entry.unlink()


@functools.cache
def _temporary_home() -> Path:
    home = tempfile.mkdtemp(prefix="barbelic-")
    atexit.register(shutil.rmtree, home, ignore_errors=True)
    return Path(home)
