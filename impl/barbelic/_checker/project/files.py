"""The files as mypy sees them, with sizes and times that tell it when its cache holds."""

import os
import stat
import sys
import time
import zlib
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from hashlib import sha256

from mypy.fscache import FileSystemCache

from barbelic._checker.api import is_installed
from barbelic._checker.project.result_cache import IMPORTABLE, fingerprint
from barbelic._checker.project.submodules import Submodules


@dataclass(frozen=True)
class File:
    path: str
    module: str
    base: str | None
    version: bytes  # its bytes, and all else that its inspection depends on
    text: Callable[[], bytes]  # read in place of the file on disk
    is_source: bool = True  # or else it is another build's, whose cache serves if it is imported


class FileSystem(FileSystemCache):
    """Gives mypy the files' texts, and a time for each file that shows every edit.

    mypy trusts its cache for a file of the same size and whole-second time, without reading it.
    It also misses some of what a module relies on. So a build with no `files`, which reads a
    contract, takes nothing from the cache but libraries.
    """

    def __init__(self, files: Mapping[str, File], roots: Iterable[str]) -> None:
        super().__init__()
        self._files, self._submodules = files, Submodules(roots)

    def stat_or_none(self, path: str) -> os.stat_result | None:
        if path in self.stat_or_none_cache:
            return self.stat_or_none_cache[path]
        found = super().stat_or_none(path)
        if found and stat.S_ISREG(found.st_mode):
            if path in self._files:
                stamp = int(self.hash_digest(path)[:13], 16)
            elif sys.platform == "win32":  # where st_ctime is the time of creation
                stamp = int(fingerprint("content", path)[:13] or "0", 16)
            else:  # no program can set the time of the last change back
                stamp = hash((found.st_mtime_ns, found.st_ctime_ns, found.st_ino)) % 2**52
            facts = (*found[:6], found.st_size + self._salt(path), found[7], stamp, found[9])
            found = self.stat_or_none_cache[path] = os.stat_result(facts)
        return found

    def _salt(self, path: str) -> int:
        """What is added to a file's size. mypy reads a file anew once that differs."""
        if not path.endswith((".py", ".pyi")) or is_installed(path):
            return 0
        if not self._files:
            return time.time_ns() // 1000
        try:
            code = self._files[path].version if path in self._files else self.read(path)
        except OSError:  # mypy will say so
            return 0
        return zlib.crc32(b" ".join(self._submodules.imported_by(path, code)))

    def hash_digest(self, path: str) -> str:
        file = self._files.get(path)
        return digest(file.version) if file else super().hash_digest(path)

    def read(self, path: str) -> bytes:
        file = self._files.get(path)
        return file.text() if file else super().read(path)

    def exists(self, path: str, real_only: bool = False) -> bool:
        # mypy's parser reads a real file straight from the disk.
        return not (real_only and path in self._files) and super().exists(path, real_only)


def paths_read(files: FileSystemCache) -> set[str]:
    """Returns the files that mypy found, and the folders in which it looked for modules.

    Most paths that mypy tries are absent. The listing of the nearest folder stands for those.
    """
    found, folders = {*files.listdir_cache, *files.listdir_error_cache}, set()
    for path, status in files.stat_or_none_cache.items():
        folder, _, name = path.rpartition(os.sep)
        if status is None and (name.endswith(IMPORTABLE) or "." not in name):
            folders.add(folder)
        elif status is None or not stat.S_ISDIR(status.st_mode):
            found.add(path)
    for path in folders:
        while not files.isdir(path) and path != os.path.dirname(path):
            path = os.path.dirname(path)
        found.add(path)
    return found


def digest(data: bytes) -> str:
    return sha256(data).hexdigest()[:32]
