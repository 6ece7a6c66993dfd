"""Where the tools keep their caches: never the install or the working directory."""

import atexit
import functools
import hashlib
import itertools
import os
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path


def workspace(purpose: str) -> AbstractContextManager[Path]:
    """A folder for this purpose, which no other run uses meanwhile."""
    return locked(cache_home() / name_for(purpose))


def cache_home() -> Path:
    """A folder in the user's cache, or a temporary one where that cannot be written."""
    try:
        home = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "barbelic")
        home.mkdir(parents=True, exist_ok=True)
        if os.access(home, os.W_OK):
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
        with (chosen / "lock").open("a") as lock:
            if sys.platform != "win32":
                import fcntl

                try:
                    fcntl.flock(lock, fcntl.LOCK_EX | (0 if wait else fcntl.LOCK_NB))
                except BlockingIOError:
                    continue
            yield chosen
            return


@functools.cache
def _temporary_home() -> Path:
    home = tempfile.mkdtemp(prefix="barbelic-")
    atexit.register(shutil.rmtree, home, ignore_errors=True)
    return Path(home)
