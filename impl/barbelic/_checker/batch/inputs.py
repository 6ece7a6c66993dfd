"""Which files a check looked at, and whether they still hold the same.

A file is compared by its content, never by its size or time. A file that was looked for and not
found counts too, since its arrival can change what an import means.
"""

import hashlib
import os
import sys
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Literal, TypeAlias

from barbelic._checker.batch.programs import top_name

Look: TypeAlias = Literal["exists", "content", "modules", "listing"]
Inputs: TypeAlias = dict[str, str]  # from "look path" to what was seen

EVERY_NAME = "*"
_IMPORTABLE = ("", ".py", ".pyi", ".so", ".pyd", ".pth", ".typed", ".dist-info")
_MODULE_SEARCHERS = ("importlib", "_frozen_importlib", "zipimport", "mypy.", "barbelic._checker")
_NOT_PLUGINS = sys.stdlib_module_names | {"mypy", "librt", "ast_serialize"}
_UNSEEN_INPUTS = frozenset(
    ("subprocess.Popen", "os.system", "os.posix_spawn", "socket.connect", "sqlite3.connect")
)


def unchanged(inputs: Mapping[str, str]) -> bool:
    return all(_see(*key.split(" ", 1)) == seen for key, seen in inputs.items())


def _see(look: str, path: str) -> str:
    try:
        if look == "exists":
            return "folder" if os.path.isdir(path) else "file" if os.path.exists(path) else ""
        if look == "content":
            with open(path, "rb", buffering=0) as file:
                return hashlib.sha256(file.read()).hexdigest()
        names = sorted(os.listdir(path))
    except (OSError, ValueError):
        return ""
    if look == "modules":  # so that a report or a cache written beside the code changes nothing
        names = [
            _see("content", os.path.join(path, name)) if name.endswith(".pth") else name
            for name in names
            if os.path.splitext(name)[1] in _IMPORTABLE and not name.startswith((".", "__pycache"))
        ]
    return hashlib.sha256(os.fsencode("/".join(names))).hexdigest()


class Watcher:
    """Notes what this process looks at, from now until it ends."""

    def __init__(self, folder: str, caches: str) -> None:
        self.inputs: Inputs = {}
        self.sought: set[str] = set()  # top names that were imported, or opened in the folder
        self.saw_everything = True
        self._folder = folder + os.sep
        self._ignored = (caches + os.sep, "/dev/", "/proc/", "/sys/")
        self._modules_before = set(sys.modules)
        self._busy = False
        sys.addaudithook(self._audit)
        sys.meta_path.insert(0, self)
        os.stat, os.lstat = self._watched(os.stat), self._watched(os.lstat)

    def see(self, look: Look, path: str) -> str:
        key = f"{look} {os.path.abspath(path)}"
        if key not in self.inputs:
            self._busy = True
            try:
                self.inputs[key] = _see(look, path)
            finally:
                self._busy = False
        return self.inputs[key]

    def is_own(self, path: str) -> bool:
        """Is it in the program's folder?"""
        return (os.path.abspath(path) + os.sep).startswith(self._folder)

    def plugin_modules(self) -> set[str]:
        """What has been imported that is neither Python's nor mypy's."""
        new = sys.modules.keys() - self._modules_before
        return {name for name in new if name.partition(".")[0] not in _NOT_PLUGINS}

    def plugin_code(self) -> Inputs:
        files = (getattr(sys.modules[name], "__file__", None) for name in self.plugin_modules())
        return {
            f"content {file}": self.see("content", file)
            for file in files
            if isinstance(file, str) and not self.is_own(file)
        }

    def report(self) -> Inputs | None:
        """None if a plugin may have learnt something that cannot be compared later."""
        self.plugin_code()
        return self.inputs if self.saw_everything else None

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
            self.saw_everything = False

    def _note(self, look: Look, given: Any) -> None:
        if self._busy or isinstance(given, int):
            return
        path = os.path.abspath(os.fsdecode(given))
        if path.startswith(self._ignored) or "__pycache__" in path:
            return
        is_search = sys._getframe(2).f_globals.get("__name__", "").startswith(_MODULE_SEARCHERS)
        if not self.is_own(path):
            self.see("modules" if look == "listing" and is_search else look, path)
        elif is_search:
            pass  # find_spec and mypy's own graph name the modules that were looked for
        elif inside := path[len(self._folder) :]:
            self.sought.add(top_name(inside))
        elif look == "listing":
            self.sought.add(EVERY_NAME)
