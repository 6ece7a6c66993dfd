"""One mypy build, which keeps a result for each of its files in mypy's cache.

A file is inspected when mypy checks it, and at no other time. So its result is exactly as fresh as
mypy's own errors for it: an edit to the file, or to an interface that it relies on, renews both.
A file from which no chain of imports leads to a contract is not inspected, and mypy skips its
functions' bodies. Every other file must end with a result, or the build fails.
"""

import gc
import io
import os
import shutil
import stat
import sys
from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import redirect_stderr, redirect_stdout, suppress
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
from barbelic._checker.project.result_cache import IMPORTABLE, depends_on, fingerprint
from barbelic._checker.workspace import cache_home, prune, workspace

_Process = Callable[[Graph, BuildManager], None]
_SKIPPED = "skipped"  # kept in place of a result
_UNFINISHED = "unfinished"  # marks a cache in which an interface may be newer than its result
_MOST_NEW_OBJECTS = 2_000_000  # `barbelic check` turns the collector off, so a build runs it


class UnreadableSource(CannotCheck):
    """mypy cannot parse these files, or has found another fault in them that stops it."""

    def __init__(self, message: str, paths: Collection[Path]) -> None:
        super().__init__(message)
        self.paths = paths


@dataclass(frozen=True)
class File:
    path: str
    module: str
    base: str | None
    version: bytes  # changes whenever its text or its inspection would
    text: Callable[[], bytes]  # read in place of the file on disk


@dataclass(frozen=True)
class BuildOutput:
    results: dict[str, str]  # by module; empty for a file that was not inspected
    graph: Graph
    checked: list[str]  # the modules that were inspected in this build


def build(
    files: Sequence[File],
    options: Options,
    inspect: Callable[[State], str],
    matters: Callable[[str], bool],
    plugins: Sequence[Plugin] = (),
    label: str = "",
) -> BuildOutput:
    """Inspects each file from which imports lead to a module that `matters`."""
    return _run(_Build(options, files, inspect, matters, plugins), label)


def build_interfaces(
    sources: Sequence[BuildSource], options: Options, known: Graph, process: _Process
) -> Graph:
    """Adds the sources to the `known` modules. The working directory is not searched."""
    return _run(_Build(options, unchecked=sources, known=known, process=process), "").graph


def _run(job: "_Build", label: str) -> BuildOutput:
    """Runs a build in the cache for its general options and its `label`.

    mypy itself compares the other options, module by module.
    """
    options = job.options
    general = (
        options.python_executable,
        options.python_version,
        options.select_options_affecting_cache(),
        options.abs_custom_typeshed_dir,
        options.custom_typing_module,
        options.allow_empty_bodies,
    )
    with workspace(repr((__version__, general, label))) as folder:
        return _run_in(folder, job)


def _run_in(folder: Path, job: "_Build") -> BuildOutput:
    """Tries again without a cache that may be damaged, full or read-only."""
    sys.setrecursionlimit(max(sys.getrecursionlimit(), RECURSION_LIMIT))
    cache: Path | None = folder / "cache"
    while True:
        had_cache = cache and cache.exists()
        try:
            with redirect_stdout(io.StringIO()), redirect_stderr(sys.stdout):
                return job.run(cache)
        except CompileError as fault:
            job.close_cache()
            lines = [line.replace(": error: ", ": ", 1) for line in fault.messages]
            message = "\n".join(["mypy could not check the code:", *lines])
            raise UnreadableSource(message, job.blocked()) from None
        except CannotCheck:
            raise
        except (SystemExit, Exception) as fault:
            if cache:
                shutil.rmtree(cache, ignore_errors=True)
            if cache and (isinstance(fault, OSError) or cache.exists()):
                cache = None  # it is full or read-only
            elif not had_cache:  # or else it may have been damaged
                if os.environ.get("BARBELIC_TRACEBACK"):
                    raise
                raise CannotCheck(f"{job.place()}: internal error: {fault!r}") from fault


class _Build(Plugin):
    """Runs the steps of mypy's `build`, which hides a module's types and errors from plugins."""

    def __init__(
        self,
        options: Options,
        files: Sequence[File] = (),
        inspect: Callable[[State], str] = repr,
        matters: Callable[[str], bool] = bool,
        plugins: Sequence[Plugin] = (),
        unchecked: Sequence[BuildSource] = (),
        known: Mapping[str, State] = {},
        process: _Process = mypy_build.process_graph,
    ) -> None:
        super().__init__(options)
        self._files = {file.module: file for file in files}
        self._inspect, self._matters, self._plugins = inspect, matters, plugins
        self._unchecked, self._known, self._process = unchecked, known, process

    def run(self, cache: Path | None) -> BuildOutput:
        self._cache, self._errors = cache, Errors(self.options, hide_error_codes=True)
        self._entries: dict[str, str] = {}
        self._results: dict[str, str] = {}
        self._inspected: str | None = None
        sources = [BuildSource(f.path, f.module, None, f.base) for f in self._files.values()]
        sources += self._unchecked
        instance_cache.reset()
        reset_known_modules_cache()
        reset_global_state()
        self._open_cache()
        manager = self._manager(sources)
        sources = [each for each in sources if each.module not in self._known]
        self._graph: Graph = mypy_build.load_graph(sources, manager, dict(self._known))
        gc.freeze()  # moves what was loaded to the oldest generation
        gc.unfreeze()
        manager.import_map |= {name: each.dependencies_set for name, each in self._graph.items()}
        self._near: set[str] = _importers(self._graph, self._matters) & set(self._files)
        kept = self._choose_what_to_check(manager)
        if self._near or self._unchecked:
            self._process(self._graph, manager)
        elif self._errors.is_blockers():
            self._errors.raise_error()
        results = {m: kept[m] for m in kept.keys() - manager.rechecked_modules} | self._results
        for module in sorted(self._near - results.keys()):
            raise CannotCheck(f"{self._files[module].path}: mypy did not hand it to the rules")
        self.close_cache()
        looked_for = _paths_read(manager.fscache)
        caches = os.path.join(cache_home(), "")
        depends_on(*(path for path in looked_for if not path.startswith(caches)))
        return BuildOutput(
            dict.fromkeys(self._files, "") | results, self._graph, sorted(self._results)
        )

    def close_cache(self) -> None:
        """Marks the cache as whole, unless a write failed, which mypy does not report."""
        if self._cache:
            with suppress(OSError):
                start = (self._cache / _UNFINISHED).stat().st_mtime_ns
                metas = (
                    f"{self._entries[m]}.{x}.ff" for m in self._results for x in ("meta", "meta_ex")
                )
                if all(os.stat(meta).st_mtime_ns >= start for meta in metas):
                    (self._cache / _UNFINISHED).unlink()

    def place(self) -> str:
        """Names the file that was being read when the build stopped."""
        return self._inspected or getattr(self._errors, "file", None) or "mypy"

    def blocked(self) -> set[Path]:
        found = self._errors.error_info_map.items()
        return {Path(path) for path, errors in found if any(each.blocker for each in errors)}

    def get_additional_indirect_deps(self, file: MypyFile) -> set[str]:
        """Inspects a module. mypy calls this after checking it, just before it frees the tree."""
        if gc.get_count()[0] > _MOST_NEW_OBJECTS:
            gc.collect(0)
        if file.fullname in self._files:
            state = self._graph[file.fullname]
            result = _SKIPPED
            if state.id in self._near:
                self._inspected = state.xpath
                result = self._results[state.id] = self._inspect(state)
                self._inspected = None
            if entry := self._entries.get(state.id):
                Path(entry).write_bytes(f"{digest(result.encode())}\n{result}".encode())
            errors = self._errors.error_info_map.get(state.xpath, [])
            errors[:] = [each for each in errors if each.blocker]  # mypy need not keep them too
        return file.module_refs  # with those that the inspection has added

    def _open_cache(self) -> None:
        options = self.options
        options.cache_dir, options.cache_map = str(self._cache or os.devnull), {}
        if self._cache:
            if (self._cache / _UNFINISHED).exists():
                shutil.rmtree(self._cache)
            # Filed by path, two checkouts of an app, or two conftest.py, do not evict each other.
            own = self._cache / "{}.{}".format(*options.python_version) / "by-path"
            own.mkdir(parents=True, exist_ok=True)
            (self._cache / _UNFINISHED).touch()
            prune(own)
            for module, file in self._files.items():
                entry = self._entries[module] = str(
                    own / digest(os.fsencode(f"{module} {file.path}"))
                )
                options.cache_map[file.path] = f"{entry}.meta.ff", f"{entry}.data.ff"
                with suppress(FileNotFoundError):
                    os.utime(entry)  # which saves it from pruning

    def _choose_what_to_check(self, manager: BuildManager) -> dict[str, str]:
        """Returns the kept results that hold unless mypy checks their modules again."""
        kept = {}
        for module, file in self._files.items():
            if module not in self._near:
                manager.errors.ignored_files.add(file.path)
            elif self._graph[module].meta and (result := self._kept(module)) != _SKIPPED:
                kept[module] = result
            else:  # an import may have brought it near since it was skipped
                self._graph[module].meta = None
        return kept

    def _kept(self, module: str) -> str:
        """Reads a cached result. One that is lost or damaged counts as skipped."""
        with suppress(OSError, ValueError):
            kept, _, result = Path(self._entries[module]).read_bytes().decode().partition("\n")
            if kept == digest(result.encode()):
                return result
        return _SKIPPED

    def _manager(self, sources: list[BuildSource]) -> BuildManager:
        options, data = self.options, mypy_build.default_data_dir()
        return BuildManager(
            data,
            compute_search_paths(sources, options, data, None if self._files else os.devnull),
            ignore_prefix=os.getcwd(),
            source_set=BuildSourceSet(sources),
            reports=None,
            options=options,
            version_id=__version__,
            plugin=ChainedPlugin(options, [*self._plugins, DefaultPlugin(options), self]),
            plugins_snapshot={},
            errors=self._errors,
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
            elif sys.platform == "win32":  # where st_ctime is the time of creation
                time = int(fingerprint("content", path)[:13] or "0", 16)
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


def _paths_read(files: FileSystemCache) -> set[str]:
    """Returns the files that mypy found, and the folders in which it looked for modules.

    Most paths that mypy tries are absent. The listing of the nearest folder stands for those.
    """
    found = {*files.listdir_cache, *files.listdir_error_cache}
    for path, status in list(files.stat_or_none_cache.items()):
        if status is None and (path.endswith(IMPORTABLE) or "." not in os.path.basename(path)):
            while not files.isdir(path) and path != os.path.dirname(path):
                path = os.path.dirname(path)
            found.add(path)
        elif status is None or not stat.S_ISDIR(status.st_mode):
            found.add(path)
    return found


def _importers(graph: Graph, matters: Callable[[str], bool]) -> set[str]:
    """Finds the modules whose imports lead to one that matters, even if that is missing."""
    imported_by: dict[str, list[str]] = {}
    for name, state in graph.items():
        for imported in direct(state, [*state.dependencies, *state.suppressed]):
            imported_by.setdefault(imported, []).append(name)
    found = set(filter(matters, {*graph, *imported_by}))
    waiting = list(found)
    while waiting:
        new = set(imported_by.get(waiting.pop(), ())) - found
        found |= new
        waiting += new
    return found


def direct(state: State, modules: Sequence[str]) -> list[str]:
    """Picks the modules that this one imports itself."""
    return [name for name in modules if state.priorities.get(name) != PRI_INDIRECT]


def digest(data: bytes) -> str:
    return sha256(data).hexdigest()[:32]
