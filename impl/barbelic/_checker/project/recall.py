"""Small results kept on disk, for as long as the files that they came from are untouched.

A warm run has a few tenths of a second, so it cannot parse a contract or its fixtures again.
"""

import marshal
import os
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import TypeVar

from barbelic._checker.workspace import cache_home, name_for

_T = TypeVar("_T")
# A file that changed this lately could change again and keep its times, where those are coarse.
_SETTLED_NS = 2 * 10**9


def remembered(key: object, compute: Callable[[set[str]], _T]) -> _T:
    """`compute` adds each path that it looks at to the set, and returns what marshal can store."""
    file = cache_home() / f"{name_for(repr((key, own_code(), sys.version)))}.kept"
    with suppress(OSError):
        data = file.read_bytes()
        if data[:32] == sha256(data[32:]).digest():
            kept: tuple[dict[str, tuple[int, ...]], _T] = marshal.loads(data[32:])
            if all(_state(path) == state for path, state in kept[0].items()):
                return kept[1]
    looked_at: set[str] = set()
    settled = time.time_ns() - _SETTLED_NS
    value = compute(looked_at)
    states = {path: _state(path) for path in map(os.path.abspath, looked_at)}
    if all(state[0] < settled for state in states.values() if state):
        data = marshal.dumps((states, value))  # type: ignore[arg-type]
        with suppress(OSError):  # then the next run is slower, and no less right
            file.write_bytes(sha256(data).digest() + data)
    return value


def paths_below(folder: Path) -> Iterator[str]:
    """With the folders, whose times show a file that comes or goes."""
    for parent, folders, files in os.walk(folder):
        folders[:] = sorted(name for name in folders if name != "__pycache__")
        yield parent
        yield from (os.path.join(parent, name) for name in sorted(files))


@cache
def own_code() -> str:
    """A digest of the gate's source. What another version of it found is of no use."""
    package, found = Path(__file__).parents[2], sha256()
    for path in (*paths_below(package / "_checker"), *paths_below(package / "_gate")):
        if path.endswith((".py", ".yml")):
            with open(path, "rb", buffering=0) as file:
                found.update(file.read())
    return found.hexdigest()


def _state(path: str) -> tuple[int, ...]:
    """No program can set back the time of the last change, which comes first."""
    try:
        found = os.stat(path)
    except (OSError, ValueError):
        return ()
    return found.st_ctime_ns, found.st_mtime_ns, found.st_size, found.st_ino
