"""One mypy build, which keeps a result for each of its files in mypy's cache.

A file is inspected when mypy checks it, and at no other time. So its result is exactly as fresh as
mypy's own errors for it: an edit to the file, or to an interface that it relies on, renews both.
A file from which no chain of imports leads to a contract is not inspected, and mypy skips its
functions' bodies.
"""

import gc
import io
import os
import shutil
import stat
import sys
from collections.abc import Callable, Mapping, Sequence
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path

from mypy import build as mypy_build
from mypy.build import PRI_INDIRECT, BuildManager, Graph, State
from mypy.defaults import RECURSION_LIMIT
from mypy.errors import CompileError, Errors
from mypy.fscache import FileSystemCache
from mypy.known_modules import reset_known_modules_cache
from mypy.modulefinder import BuildSource, BuildSourceSet, compute_search_paths
from mypy.nodes import MypyFile
from mypy.options import Options
from mypy.plugin import ChainedPlugin, Plugin
from mypy.plugins.default import DefaultPlugin
from mypy.types import instance_cache
from mypy.typestate import reset_global_state
from mypy.version import __version__

from barbelic._checker.contract import CannotCheck

_SKIPPED = "skipped"  # kept in place of a result
_MOST_NEW_OBJECTS = 2_000_000  # `barbelic check` turns the collector off, so a build runs it


@dataclass(frozen=True)
class File:
    path: str
    module: str
    base: str | None
    version: bytes  # changes whenever its text or its inspection would
    text: Callable[[], bytes]  # read in place of the file on disk


@dataclass(frozen=True)
class Built:
    results: dict[str, str]  # by module; empty for a file that was not inspected
    graph: Graph
    checked: list[str]  # the modules that were inspected in this build
    looked_at: list[str]  # each file that mypy looked for, and each folder that it listed


def build(
    files: Sequence[File],
    options: Options,
    plugins: Sequence[Plugin],
    folder: Path,
    inspect: Callable[[State], str],
    matters: Callable[[str], bool],
) -> Built:
    """`folder` is for this caller alone while it runs, and for builds with like options only.

    `matters` tells the modules that make a file worth inspecting, if it can reach one.
    """
    cache, unfinished = folder / "cache", folder / "unfinished"
    if unfinished.exists():  # a build was stopped between a module's interface and its result
        shutil.rmtree(cache, ignore_errors=True)
    had_cache = cache.exists()
    unfinished.touch()
    sys.setrecursionlimit(max(sys.getrecursionlimit(), RECURSION_LIMIT))
    try:
        with redirect_stdout(io.StringIO()) as output, redirect_stderr(output):
            built = _Build(files, options, cache, inspect).run(plugins, matters)
    except CompileError as fault:
        unfinished.unlink()
        lines = [line.replace(": error: ", ": ", 1) for line in fault.messages]
        raise CannotCheck("\n".join(["mypy could not check the code:", *lines])) from None
    except CannotCheck:
        raise
    except (SystemExit, Exception) as fault:
        shutil.rmtree(cache, ignore_errors=True)
        if had_cache and not cache.exists():  # it may have been damaged
            return build(files, options, plugins, folder, inspect, matters)
        said = output.getvalue().strip().partition("\n")[0]
        raise CannotCheck(f"mypy stopped: {fault!r} {said}".strip()) from fault
    unfinished.unlink()
    return built


class _Build(Plugin):
    """mypy's own `build` gives a plugin no way to reach a module's types and errors."""

    def __init__(
        self, files: Sequence[File], options: Options, cache: Path, inspect: Callable[[State], str]
    ) -> None:
        super().__init__(options)
        self._files = {file.module: file for file in files}
        self._inspect = inspect
        self._graph: Graph = {}
        self._results: dict[str, str] = {}
        self._near: set[str] = set()
        options.cache_dir = str(cache)
        # Filed by path, two checkouts of an app, or two conftest.py, do not evict each other.
        own = cache / "{}.{}".format(*options.python_version) / "by-path"
        own.mkdir(parents=True, exist_ok=True)
        self._entries = {
            file.module: f"{own}{os.sep}{digest(os.fsencode(f'{file.module} {file.path}'))}"
            for file in files
        }
        options.cache_map = {
            file.path: (f"{entry}.meta.ff", f"{entry}.data.ff")
            for file in files
            for entry in [self._entries[file.module]]
        }

    def run(self, plugins: Sequence[Plugin], matters: Callable[[str], bool]) -> Built:
        sources = [BuildSource(f.path, f.module, None, f.base) for f in self._files.values()]
        instance_cache.reset()
        reset_known_modules_cache()
        reset_global_state()
        manager = self._manager(sources, plugins)
        self._graph = mypy_build.load_graph(sources, manager)
        gc.freeze()  # moves what was loaded to the oldest generation
        gc.unfreeze()
        manager.import_map |= {name: each.dependencies_set for name, each in self._graph.items()}
        self._near = _importers(self._graph, set(filter(matters, self._graph)))
        kept = self._choose_what_to_check(manager)
        mypy_build.process_graph(self._graph, manager)
        results = dict.fromkeys(self._files, "") | kept | self._results
        system = manager.fscache
        looked_at = [path for path in list(system.stat_or_none_cache) if not system.isdir(path)]
        looked_at += system.listdir_cache
        return Built(results, self._graph, sorted(self._results), looked_at)

    def get_additional_indirect_deps(self, file: MypyFile) -> set[str]:
        """mypy calls this once it has checked a module, just before it frees the tree."""
        if gc.get_count()[0] > _MOST_NEW_OBJECTS:
            gc.collect(0)
        if file.fullname in self._files:
            state = self._graph[file.fullname]
            result = _SKIPPED
            if state.id in self._near:
                result = self._results[state.id] = self._inspect(state)
            with open(self._entries[state.id], "w", encoding="utf-8") as entry:
                entry.write(f"{digest(result.encode())}\n{result}")
            errors = state.manager.errors.error_info_map.get(state.xpath, [])
            errors[:] = [each for each in errors if each.blocker]  # mypy need not keep them too
        return set()

    def _choose_what_to_check(self, manager: BuildManager) -> dict[str, str]:
        """Returns the kept results that hold unless mypy checks their modules again."""
        kept = {}
        for module, file in self._files.items():
            if module not in self._near:
                manager.errors.ignored_files.add(file.path)
            elif self._graph[module].meta:
                kept[module] = self._kept(module)
                if kept[module] == _SKIPPED:  # an import has since brought it near
                    self._graph[module].meta = None
        return kept

    def _kept(self, module: str) -> str:
        with open(self._entries[module], encoding="utf-8") as entry:
            kept, _, result = entry.read().partition("\n")
        if kept != digest(result.encode()):
            raise ValueError(f"the cached result for {module} is damaged")
        return result

    def _manager(self, sources: list[BuildSource], plugins: Sequence[Plugin]) -> BuildManager:
        options, data = self.options, mypy_build.default_data_dir()
        return BuildManager(
            data,
            compute_search_paths(sources, options, data),
            ignore_prefix=os.getcwd(),
            source_set=BuildSourceSet(sources),
            reports=None,
            options=options,
            version_id=__version__,
            plugin=ChainedPlugin(options, [*plugins, DefaultPlugin(options), self]),
            plugins_snapshot={},
            errors=Errors(options, hide_error_codes=True),
            flush_errors=lambda path, messages, serious: None,
            fscache=_FileSystem({file.path: file for file in self._files.values()}),
            stdout=sys.stdout,
            stderr=sys.stderr,
        )


class _FileSystem(FileSystemCache):
    """Gives mypy the files' texts, and a time for each file that shows every edit.

    mypy trusts its cache for a file of the same size and whole-second time, without reading it.
    """

    def __init__(self, files: Mapping[str, File]) -> None:
        super().__init__()
        self._files = files

    def stat_or_none(self, path: str) -> os.stat_result | None:
        if path in self.stat_or_none_cache:
            return self.stat_or_none_cache[path]
        found = super().stat_or_none(path)
        if found and stat.S_ISREG(found.st_mode):
            if path in self._files:
                time = int(self.hash_digest(path)[:13], 16)
            else:  # no program can set the time of the last change back
                time = hash((found.st_mtime_ns, found.st_ctime_ns, found.st_ino)) % 2**52
            found = self.stat_or_none_cache[path] = os.stat_result((*found[:8], time, found[9]))
        return found

    def hash_digest(self, path: str) -> str:
        file = self._files.get(path)
        return digest(file.version) if file else super().hash_digest(path)

    def read(self, path: str) -> bytes:
        file = self._files.get(path)
        return file.text() if file else super().read(path)

    def exists(self, path: str, real_only: bool = False) -> bool:
        # mypy's parser reads a real file straight from the disk.
        return not (real_only and path in self._files) and super().exists(path, real_only)


def _importers(graph: Graph, modules: set[str]) -> set[str]:
    """These modules, and those from which a chain of imports leads to one."""
    imported_by: dict[str, list[str]] = {}
    for name, state in graph.items():
        for imported in direct(state, state.dependencies):
            imported_by.setdefault(imported, []).append(name)
    found, waiting = set(modules), list(modules)
    while waiting:
        new = set(imported_by.get(waiting.pop(), ())) - found
        found |= new
        waiting += new
    return found


def direct(state: State, modules: Sequence[str]) -> list[str]:
    """Those that the module imports itself."""
    return [name for name in modules if state.priorities.get(name) != PRI_INDIRECT]


def digest(data: bytes) -> str:
    return sha256(data).hexdigest()[:32]
