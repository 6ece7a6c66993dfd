"""Tells which of the names in a file's `from package import ...` are modules on the disk.

mypy's cache does not notice when such a module comes to exist, and keeps `Any` for all of it.
"""

import os
import re
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from pathlib import Path

from barbelic._checker.project.sources import SourceFile

_NAMES = rb"\((?:[^)#]+|#.*)*|(?:.*\\\r?\n)*.*"  # in brackets, or on continued lines
_FROM = re.compile(rb"from\b[ \t]*(\.*)[ \t]*([\w.\x80-\xff]*)[ \t]*\bimport\b[ \t]*(%s)" % _NAMES)
_WORD = re.compile(rb"[\w\x80-\xff]+")


class Submodules:
    def __init__(self, roots: Iterable[Path]) -> None:
        self._roots = [*map(os.fsencode, dict.fromkeys(roots))]
        self._in_package, self._in_folder = cache(self._under_roots), cache(_stems)

    def imported_by(self, source: SourceFile) -> list[bytes]:
        found: list[bytes] = []
        for dots, package, names in _FROM.findall(source.data):
            below = package.split(b".")
            if dots:
                above = [os.fsencode(source.path.parent), *[b".."] * (len(dots) - 1)]
                there = self._in_folder(os.path.join(*above, *below))
            else:
                there = self._in_package(os.path.join(*below))
            found += (b"%s%s %s" % (dots, package, x) for x in _WORD.findall(names) if x in there)
        return found

    def _under_roots(self, below: bytes) -> set[bytes]:
        return {name for root in self._roots for name in _stems(os.path.join(root, below))}


def _stems(folder: bytes) -> set[bytes]:
    with suppress(OSError):
        parts = map(os.path.splitext, os.listdir(folder))
        return {stem for stem, suffix in parts if suffix in (b"", b".py", b".pyi")}
    return set()
