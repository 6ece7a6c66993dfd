"""Where the gate writes its cases and mypy's cache: never the install or the working directory."""

import hashlib
import os
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def workspace(purpose: str) -> Iterator[Path]:
    """A folder in the user's cache, or a temporary one where that cannot be written."""
    key = hashlib.sha256(os.fsencode(f"{sys.prefix}\0{__file__}\0{purpose}")).hexdigest()[:16]
    try:
        home = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
        folder = home.absolute() / "barbelic" / key
        folder.mkdir(parents=True, exist_ok=True)
        usable = os.access(folder, os.W_OK)
    except (OSError, RuntimeError):
        usable = False
    if usable:
        with (folder / "lock").open("a") as lock:
            if sys.platform != "win32":
                import fcntl

                fcntl.flock(lock, fcntl.LOCK_EX)  # two runs must not mix their cache files
            yield folder
    else:
        with tempfile.TemporaryDirectory(prefix="barbelic-") as temporary:
            yield Path(temporary)
