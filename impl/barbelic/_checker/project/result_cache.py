"""The cache of results: each is kept on disk for as long as its inputs hold the same.

A file is compared by its content, never by its size or time. A file that was looked for and not
found is an input too, since its arrival can change what an import means.
"""

import dataclasses
import io
import os
import pickle
import sys
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from contextvars import ContextVar
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import Any, TypeAlias, TypeVar

from mypy.version import __version__ as mypy_version

from barbelic._checker.workspace import cache_home, name_for

Inputs: TypeAlias = dict[str, str]  # from "aspect path" to what `fingerprint` gave

_T = TypeVar("_T")
IMPORTABLE = (".py", ".pyi", ".ipynb", ".so", ".pyd", ".pth", ".typed")
_TOOLS = ("barbelic", "filelock", "mypy", "librt", "ast_serialize")
_PLAIN_VALUES = ("PosixPath", "WindowsPath", "range", "_compile")
_CLOCK_TICK_NS = 20 * 10**6  # by which a file's time may lag behind the clock
_SECOND_NS = 10**9


@dataclasses.dataclass
class _Work:
    """A result under way. Nested ones share a start, and so read each file only once."""

    start: int
    prints: Inputs
    paths: set[str] = dataclasses.field(default_factory=set)


_work: ContextVar[_Work] = ContextVar("work")


def cached_result(key: object, compute: Callable[[set[str]], _T]) -> _T:
    """Returns what `compute` gave for this key, unless a path that it looked at has changed.

    `compute` adds those paths to the set, and returns plain values and our dataclasses. It also
    depends on all that a nested call of this function, or of `depends_on`, looked at.
    """
    outer = _work.get(None)
    work = _Work(outer.start, outer.prints) if outer else _Work(time.time_ns(), {})
    token = _work.set(work)
    try:
        if kept := load_result(key):
            work.paths.update(each.partition(" ")[2] for each in kept[0])
            value: _T = kept[1]
            return value
        looked_at: set[str] = set()
        value = compute(looked_at)
        depends_on(*looked_at)
        inputs = {key: _current(key) for key in map("any {}".format, work.paths)}
        if not any(_changed_since(work.start, path) for path in work.paths):
            store_result(key, inputs, value)
        return value
    finally:
        _work.reset(token)
        if outer:
            outer.paths.update(work.paths)


def depends_on(*paths: str | Path) -> None:
    """Adds inputs to the result that `cached_result` is computing, if there is one."""
    if work := _work.get(None):
        work.paths.update(map(os.path.abspath, paths))


def load_result(key: object) -> tuple[Inputs, Any] | None:
    """Returns what `store_result` stored, unless it is damaged or an input has changed."""
    file = _file(key)
    with suppress(Exception):
        data = file.read_bytes()
        if data[:32] == sha256(data[32:]).digest():
            inputs, value = _Unpickler(io.BytesIO(data[32:])).load()
            if unchanged(inputs):
                with suppress(OSError):
                    os.utime(file)  # which saves it from pruning
                return inputs, value
    return None


def store_result(key: object, inputs: Inputs, value: object) -> None:
    data = pickle.dumps((inputs, value))
    with suppress(OSError):  # then the next run is slower, and no less right
        _file(key).write_bytes(sha256(data).digest() + data)


def unchanged(inputs: Mapping[str, str]) -> bool:
    return all(_current(key) == seen for key, seen in inputs.items())


def _current(key: str) -> str:
    prints = work.prints if (work := _work.get(None)) else {}
    if key not in prints:
        prints[key] = fingerprint(*key.split(" ", 1))
    return prints[key]


def fingerprint(aspect: str, path: str) -> str:
    """Hashes one aspect of a path. The result is empty if the path is absent.

    The aspects are that it `exists`, a file's `content`, a folder's `listing`, and the `modules`
    in a folder. `any` is a file's content or a folder's modules.
    """
    try:
        if aspect == "exists":
            return "folder" if os.path.isdir(path) else "file" if os.path.exists(path) else ""
        if aspect == "content" or (aspect == "any" and not os.path.isdir(path)):
            with open(path, "rb", buffering=0) as file:
                return sha256(file.read()).hexdigest()
        names = os.listdir(path) if aspect == "listing" else list(_modules_in(path))
    except (OSError, ValueError):
        return ""
    return sha256(os.fsencode("/".join(["", *sorted(names)]))).hexdigest()


def paths_below(folder: Path) -> Iterator[str]:
    for parent, folders, files in os.walk(folder):
        folders[:] = sorted(name for name in folders if name != "__pycache__")
        yield parent
        yield from (os.path.join(parent, name) for name in sorted(files))


@cache
def own_code() -> str:
    """Hashes the tools' source, so that another version's results are not reused."""
    package, found = Path(__file__).parents[2], sha256()
    for part in ("_checker", "_gate", "_guard"):
        for path in paths_below(package / part):
            if path.endswith((".py", ".yml")):
                found.update(fingerprint("content", path).encode())
    return found.hexdigest()


def is_plugin_code(module: str) -> bool:
    """Says whether a loaded module is neither Python's, nor of the tools that load plugins."""
    top = module.partition(".")[0]
    return top not in sys.stdlib_module_names and top not in _TOOLS


def _modules_in(folder: str) -> Iterator[str]:
    """Lists only what can be imported, so that a report beside the code changes nothing."""
    with os.scandir(folder) as entries:
        for entry in entries:
            if entry.name.startswith((".", "__pycache__")):
                continue
            if entry.name.endswith(".pth"):
                yield fingerprint("content", entry.path)
            elif entry.name.endswith(IMPORTABLE) or entry.is_dir():
                yield entry.name


def _file(key: object) -> Path:
    return cache_home() / f"{name_for(repr((key, own_code(), sys.version, mypy_version)))}.kept"


def _changed_since(start: int, path: str) -> bool:
    """Says whether a result begun at `start` may come from an earlier state of the path."""
    try:
        found = os.stat(path)
    except (OSError, ValueError):
        return False
    changed = found.st_mtime_ns if sys.platform == "win32" else found.st_ctime_ns
    return changed >= start - (_CLOCK_TICK_NS if changed % _SECOND_NS else 2 * _SECOND_NS)


class _Unpickler(pickle.Unpickler):
    """Loads data only, so that a cache which was restored from elsewhere cannot run code."""

    def find_class(self, module: str, name: str) -> Any:
        top = module.partition(".")[0]
        if top in ("pathlib", "builtins", "re") and name in _PLAIN_VALUES:
            return super().find_class(module, name)
        if module.startswith(("barbelic._checker.", "barbelic._gate.", "barbelic._guard.")):
            found = super().find_class(module, name)
            is_record = dataclasses.is_dataclass(found) or hasattr(found, "_fields")
            if is_record and found.__module__ == module:
                return found
        raise pickle.UnpicklingError(f"{module}.{name} is not data")
