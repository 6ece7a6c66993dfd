"""One mypy build, which keeps a result for each of its files in mypy's cache.

A file is inspected when mypy checks it, and the result is kept as its only error. So the result is
exactly as fresh as mypy's errors: an edit to the file, or to an interface that it uses, renews it.
A file from which no chain of imports leads to a contract is not inspected, and mypy skips its
functions' bodies. Every other file must end with a result, or the build fails.
"""

import gc
import io
import os
import shutil
import sys
import time
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager, redirect_stderr, redirect_stdout, suppress
from dataclasses import dataclass
from pathlib import Path

from mypy import build as mypy_build
from mypy.build import PRI_INDIRECT, BuildManager, Graph, State
from mypy.defaults import RECURSION_LIMIT
from mypy.errors import CompileError, Errors
from mypy.known_modules import reset_known_modules_cache
from mypy.modulefinder import BuildSource, BuildSourceSet, compute_search_paths
from mypy.nodes import MypyFile
from mypy.options import Options
from mypy.plugin import ChainedPlugin, Plugin
from mypy.plugins.default import DefaultPlugin
from mypy.types import instance_cache
from mypy.typestate import reset_global_state
from mypy.version import __version__

from barbelic._checker.code import DeadCodePlugin
from barbelic._checker.contract import CannotCheck
from barbelic._checker.project.cycles import Cycles
from barbelic._checker.project.environment import installed_versions
from barbelic._checker.project.files import File, FileSystem, digest, paths_read
from barbelic._checker.project.indirect import IndirectDependencies
from barbelic._checker.project.result_cache import depends_on
from barbelic._checker.workspace import cache_home, prune, workspace

_Process = Callable[[Graph, BuildManager], None]
_UNFINISHED = "unfinished"  # marks a cache in which an interface may be newer than its result
_FEW_OBJECTS, _MANY_OBJECTS = 50_000, 1_000_000  # new ones, as the garbage collector counts


class UnreadableSource(CannotCheck):
    """mypy cannot parse these files, or has found another fault in them that stops it."""

    def __init__(self, message: str, paths: Collection[Path]) -> None:
        super().__init__(message)
        self.paths = paths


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
        installed_versions(options.python_executable),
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
            blocked = job.blocked()
            causes = [x for x in fault.messages if any(each.name in x for each in blocked)]
            lines = [line.replace(": error: ", ": ", 1) for line in causes or fault.messages]
            message = "\n".join(["mypy could not check the code:", *lines])
            raise UnreadableSource(message, blocked) from None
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


class _Build(DeadCodePlugin):
    """Runs the steps of mypy's `build`, which hides a module's types and errors from plugins.

    It is our only plugin, since mypy asks each one about every name.
    """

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
        self._sources = {file.module: file for file in files if file.is_source}
        self._inspect, self._matters, self._plugins = inspect, matters, plugins
        self._unchecked, self._known, self._process = unchecked, known, process

    def run(self, cache: Path | None) -> BuildOutput:
        self._cache, self._errors = cache, Errors(self.options, hide_error_codes=True)
        self._entries: dict[str, str] = {}
        self._results: dict[str, str] = {}
        self._inspected: str | None = None
        sources = [BuildSource(f.path, f.module, None, f.base) for f in self._sources.values()]
        sources += self._unchecked
        instance_cache.reset()
        reset_known_modules_cache()
        reset_global_state()
        self._open_cache()
        manager = self._manager(sources)
        sources = [each for each in sources if each.module not in self._known]
        self._graph: Graph = mypy_build.load_graph(sources, manager, dict(self._known))
        manager.import_map |= {name: each.dependencies_set for name, each in self._graph.items()}
        imports = {m: direct(x, [*x.dependencies, *x.suppressed]) for m, x in self._graph.items()}
        self._near: set[str] = importers(imports, self._matters) & set(self._sources)
        kept = self._kept = self._choose_what_to_check(manager)
        self._cycles, self._indirect = Cycles(self._graph, kept), IndirectDependencies(manager)
        if self._near or self._unchecked:
            with _collecting():
                self._process(self._graph, manager)
        elif self._errors.is_blockers():
            self._errors.raise_error()
        results = {m: kept[m] for m in kept.keys() - manager.rechecked_modules} | self._results
        for module in sorted(self._near - results.keys()):
            raise CannotCheck(f"{self._files[module].path}: mypy did not hand it to the rules")
        self.close_cache()
        looked_for = paths_read(manager.fscache)
        caches = os.path.join(cache_home(), "")
        depends_on(*(path for path in looked_for if not path.startswith(caches)))
        inspected = sorted(self._results.keys() - self._cycles.spared)
        return BuildOutput(dict.fromkeys(self._sources, "") | results, self._graph, inspected)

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
        state = self._graph[file.fullname]
        if file.fullname in self._near:
            self._cycles.spare_beside(state)
            is_spared = state.id in self._cycles.spared
            result = self._kept[state.id] if is_spared else self._inspection(state)
            self._results[state.id] = result
            errors = self._errors.error_info_map.get(state.xpath, [])
            errors[:] = [each for each in errors if each.blocker]
            self._errors.set_file(state.xpath, state.id, state.options)
            self._errors.report(1, 0, f"{digest(result.encode())} {result}", severity="note")
        return self._indirect.of(state, file) | file.module_refs  # an inspection adds to those

    def _inspection(self, state: State) -> str:
        if gc.get_count()[0] < _FEW_OBJECTS:
            _set_aside()
        else:
            gc.collect(0)
        self._inspected = state.xpath
        result = self._inspect(state)
        self._inspected = None
        gc.collect(0)  # the rules' view of the tree has cycles
        return result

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
            earlier = time.time() - 60  # than any write that `close_cache` looks for
            for module, file in self._files.items():
                name = digest(os.fsencode(f"{module} {file.path}"))
                entry = self._entries[module] = f"{own}{os.sep}{name}"
                options.cache_map[file.path] = f"{entry}.meta.ff", f"{entry}.data.ff"
                with suppress(FileNotFoundError):
                    os.utime(f"{entry}.meta.ff", (earlier, earlier))  # saves it from pruning

    def _choose_what_to_check(self, manager: BuildManager) -> dict[str, str]:
        """Returns the kept results that hold unless mypy checks their modules again."""
        kept = {}
        for module, file in self._sources.items():
            state = self._graph[module]
            seal, _, result = "".join(each[6] for each in state.error_lines).partition(" ")
            state.error_lines = []
            if module not in self._near:
                manager.errors.ignored_files.add(file.path)
            elif state.meta and seal == digest(result.encode()):
                kept[module] = result
            else:  # it is damaged, or an import has brought it near since it was skipped
                state.meta = None
        return kept

    def _manager(self, sources: list[BuildSource]) -> BuildManager:
        options, data = self.options, mypy_build.default_data_dir()
        plugins = [*self._plugins, DefaultPlugin(options)]
        paths = compute_search_paths(sources, options, data, None if self._files else os.devnull)
        roots = (*paths.python_path, *paths.mypy_path, *paths.package_path)
        manager = BuildManager(
            data,
            paths,
            ignore_prefix=os.getcwd(),
            source_set=BuildSourceSet(sources),
            reports=None,
            options=options,
            version_id=__version__,
            plugin=ChainedPlugin(options, plugins),
            plugins_snapshot={},
            errors=self._errors,
            flush_errors=lambda path, messages, serious: None,
            fscache=FileSystem({file.path: file for file in self._files.values()}, roots),
            stdout=sys.stdout,
            stderr=sys.stderr,
        )
        if self._files:  # semantic analysis keeps the first chain, which is faster without us
            manager.plugin = ChainedPlugin(options, [*plugins, self])
        return manager


@contextmanager
def _collecting() -> Iterator[None]:
    """`barbelic check` turns the collector off, but mypy can make 100 MB of garbage a second."""
    thresholds = gc.get_threshold()
    _set_aside()
    gc.set_threshold(_MANY_OBJECTS, 30, 30)
    try:
        yield
    finally:
        gc.set_threshold(*thresholds)


def _set_aside() -> None:
    """Moves all objects to the oldest generation, without the cost of looking at them."""
    gc.freeze()
    gc.unfreeze()


def importers(imports: Mapping[str, Sequence[str]], matters: Callable[[str], bool]) -> set[str]:
    """Finds the modules whose imports lead to one that matters, even if that is missing."""
    imported_by: dict[str, list[str]] = {}
    for name, its_imports in imports.items():
        for imported in its_imports:
            imported_by.setdefault(imported, []).append(name)
    found = set(filter(matters, {*imports, *imported_by}))
    waiting = list(found)
    while waiting:
        new = set(imported_by.get(waiting.pop(), ())) - found
        found |= new
        waiting += new
    return found


def direct(state: State, modules: Sequence[str]) -> list[str]:
    """Picks the modules that this one imports itself."""
    return [name for name in modules if state.priorities.get(name) != PRI_INDIRECT]
