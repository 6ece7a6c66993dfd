"""Notes which files a check looks at, so that its result can be kept while they hold the same."""

import os
import sys
from collections.abc import Callable, Sequence
from typing import Any, Literal, TypeAlias

from barbelic._checker.batch.programs import top_name
from barbelic._checker.project import Inputs, fingerprint, is_plugin_code

Look: TypeAlias = Literal["exists", "content", "modules", "listing"]

EVERY_NAME = "*"
_MODULE_SEARCHERS = ("importlib", "_frozen_importlib", "zipimport", "mypy.", "barbelic._checker")
_UNSEEN_INPUTS = frozenset(
    ("subprocess.Popen", "os.system", "os.posix_spawn", "socket.connect", "sqlite3.connect")
)


class Watcher:
    """Notes what this process looks at, from now until it ends."""

    def __init__(self, folder: str, caches: str) -> None:
        self.inputs: Inputs = {}
        self.sought: set[str] = set()  # top names that were imported, or opened in the folder
        self.is_complete = True
        self._folder = folder + os.sep
        self._ignored = (caches + os.sep, "/dev/", "/proc/", "/sys/")
        self._modules_before = set(sys.modules)
        self._busy = False
        sys.addaudithook(self._audit)
        sys.meta_path.insert(0, self)
        os.stat, os.lstat = self._watched(os.stat), self._watched(os.lstat)

    def record(self, look: Look, path: str) -> str:
        key = f"{look} {os.path.abspath(path)}"
        if key not in self.inputs:
            self._busy = True
            try:
                self.inputs[key] = fingerprint(look, path)
            finally:
                self._busy = False
        return self.inputs[key]

    def is_own(self, path: str) -> bool:
        """Says whether the path is in the program's folder."""
        return (os.path.abspath(path) + os.sep).startswith(self._folder)

    def plugin_modules(self) -> set[str]:
        return set(filter(is_plugin_code, sys.modules.keys() - self._modules_before))

    def plugin_code(self) -> Inputs:
        files = (getattr(sys.modules[name], "__file__", None) for name in self.plugin_modules())
        return {
            f"content {file}": self.record("content", file)
            for file in files
            if isinstance(file, str) and not self.is_own(file)
        }

    def report(self) -> Inputs | None:
        """Returns the inputs, or None if a plugin read something that cannot be compared later."""
        self.plugin_code()
        return self.inputs if self.is_complete else None

    def find_spec(self, name: str, path: Sequence[str] | None, target: object = None) -> None:
        self.sought.add(top_name(name))

    def _watched(self, stat: Callable[..., os.stat_result]) -> Callable[..., os.stat_result]:
        def watched(path: Any, **options: Any) -> os.stat_result:
            self._note("exists", path)
            return stat(path, **options)

        return watched

    def _audit(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open":
            if not arguments[2] & (os.O_WRONLY | os.O_CREAT):
                self._note("content", arguments[0])
        elif event in ("os.listdir", "os.scandir"):
            self._note("listing", arguments[0] or ".")
        elif event in _UNSEEN_INPUTS and "getsearchdirs" not in repr(arguments[:2]):
            self.is_complete = False

    def _note(self, look: Look, given: Any) -> None:
        if self._busy or isinstance(given, int):
            return
        path = os.path.abspath(os.fsdecode(given))
        if path.startswith(self._ignored) or "__pycache__" in path:
            return
        is_search = sys._getframe(2).f_globals.get("__name__", "").startswith(_MODULE_SEARCHERS)
        if not self.is_own(path):
            self.record("modules" if look == "listing" and is_search else look, path)
        elif is_search:
            pass  # find_spec and mypy's own graph name the modules that were looked for
        elif inside := path[len(self._folder) :]:
            self.sought.add(top_name(inside))
        elif look == "listing":
            self.sought.add(EVERY_NAME)
