"""Tells which of the names in a file's `from package import ...` are modules on the disk.

mypy's cache does not notice when such a module comes to exist, and keeps `Any` for all of it.
"""

import os
import re
from collections.abc import Iterable
from contextlib import suppress
from functools import cache

_CONTINUED = re.compile(rb"\\\r?\n")
_FROM = re.compile(rb"from\b([\w.\x80-\xff \t]{1,300}?)\bimport\b[ \t]*(\((?:[^)#]+|#.*)*|[^\n;]*)")
_WORD = re.compile(rb"[\w\x80-\xff]+")


class Submodules:
    def __init__(self, roots: Iterable[str]) -> None:
        self._roots = [*map(os.fsencode, dict.fromkeys(roots))]
        self._in_package, self._in_folder = cache(self._under_roots), cache(_stems)

    def imported_by(self, path: str, code: bytes) -> list[bytes]:
        found: list[bytes] = []
        for written, names in _FROM.findall(_CONTINUED.sub(b" ", code)):
            package = b"".join(written.split())
            below = package.lstrip(b".").split(b".")
            if dots := len(package) - len(package.lstrip(b".")):
                folder = os.path.join(os.fsencode(path), *[b".."] * dots, *below)
                there = self._in_folder(os.path.normpath(folder))
            else:
                there = self._in_package(os.path.join(*below))
            found += (package + b" " + each for each in _WORD.findall(names) if each in there)
        return found

    def _under_roots(self, below: bytes) -> set[bytes]:
        return {name for root in self._roots for name in _stems(os.path.join(root, below))}


def _stems(folder: bytes) -> set[bytes]:
    with suppress(OSError):
        parts = map(os.path.splitext, os.listdir(folder))
        return {stem for stem, suffix in parts if suffix in (b"", b".py", b".pyi")}
    return set()
