"""One start of mypy, in a process of its own: its options, its cache and its output."""

import contextlib
import importlib
import itertools
import json
import os
import shutil
import stat
import sys
import tempfile
import time
import zlib
from collections.abc import Iterator
from pathlib import Path

from mypy import build, main, util, version
from mypy.fscache import FileSystemCache
from mypy.modulefinder import get_search_dirs

from barbelic._checker.api import is_installed
from barbelic._checker.batch.inputs import Watcher
from barbelic._checker.batch.programs import FOLDER, MAIN, Files, Job, Output
from barbelic._checker.project import installed_versions, unchanged
from barbelic._checker.workspace import locked, name_for

# These make the `mypy` command do more than check and print, or refuse to start.
_BEYOND_CHECKING = (
    *("bazel", "cache_fine_grained", "cache_map", "dump_build_stats", "dump_deps", "dump_graph"),
    *("fine_grained_incremental", "install_types", "junit_xml", "non_interactive", "pdb"),
    *("package_root", "report_dirs", "shadow_file", "use_fine_grained_cache", "verbosity"),
)
# mypy may start the project's Python. No other inherited variable can reach mypy or a plugin.
_STARTS_PROGRAMS = ("LD_", "DYLD_", "PYTHONHOME", "SYSTEMROOT")


def write_files(files: Files) -> None:
    for name, text in files:
        path = Path(name)
        if path.parent.name:
            path.parent.mkdir(parents=True, exist_ok=True)
        path.unlink(missing_ok=True)  # overwriting makes some file systems wait for the disk
        path.write_text(text, "utf-8")


class Invocation:
    """Sets this process up as one run of mypy, in the folder that holds the program's files."""

    def __init__(self, job: Job) -> None:
        self.settings, self.folder = job.settings, os.getcwd()
        self._cache_home = Path(self.settings.cache or job.cache_home)
        self._streams = [tempfile.TemporaryFile("a+b", buffering=0) for _ in range(2)]  # noqa: SIM115
        for number, stream in enumerate(self._streams, 1):
            os.dup2(stream.fileno(), number)
        for key in [key for key in os.environ if not key.startswith(_STARTS_PROGRAMS)]:
            del os.environ[key]
        os.environ.update({key: self._placed(value) for key, value in self.settings.environment})
        if self.settings.import_path is not None:
            sys.path[:] = map(self._placed, self.settings.import_path)
        importlib.invalidate_caches()
        self.watcher = Watcher(self.folder, str(self._cache_home))
        for file in (version.__file__, *Path(__file__).parent.glob("*.py")):
            self.watcher.record("content", str(file))
        for entry in sys.path[1:]:
            if not self.watcher.is_own(entry):
                self.watcher.record("modules", entry)
        self.files = _FilesByContent(self.watcher, renews_local=self.settings.is_a_proof)

    def read_options(self) -> None:
        """Parses the arguments and the configuration. Raises SystemExit where mypy would."""
        words = [*map(self._placed, self.settings.arguments), os.path.join(self.folder, MAIN)]
        self.sources, options = main.process_options(words, sys.stdout, sys.stderr)
        options.sqlite_cache = False  # a connection cannot be carried over a fork
        options.skip_version_check = options.skip_cache_mtime_checks = False
        if options.num_workers > 0:
            options.num_workers, options.native_parser = 0, True
        if options.output:  # the caller wants errors as data, and none of the side effects
            for name in _BEYOND_CHECKING:
                setattr(options, name, getattr(type(options)(), name))
            if options.plugins:  # which may be in the project's environment alone
                sys.path += itertools.chain(*get_search_dirs(options.python_executable))
        self.options = options
        self.formatter = util.FancyFormatter(sys.stdout, sys.stderr, options.hide_error_codes)

    def unusual_setting(self) -> str | None:
        options = self.options
        if options.allow_redefinition and (
            options.allow_redefinition_old or not options.local_partial_types
        ):
            return None if options.output else "allow_redefinition"
        return next((name for name in _BEYOND_CHECKING if getattr(options, name)), None)

    @property
    def is_from_source(self) -> bool:
        return self.settings.from_source or not self.options.incremental

    @contextlib.contextmanager
    def cache(self, *, wait: bool) -> Iterator[None]:
        """Points the options at a cache that no other process uses meanwhile."""
        options = self.options
        if self.is_from_source:
            options.cache_dir = os.devnull
            yield
            return
        key = (options.python_executable, options.plugins, options.select_options_affecting_cache())
        installed = (
            installed_versions(options.python_executable) if self.settings.is_a_proof else ""
        )
        with locked(self._cache_home / name_for(f"{key}{installed}"), wait=wait) as folder:
            options.cache_dir = str(folder / "mypy")
            # mypy notices an edit to a plugin's first module only.
            record, code = folder / "plugins.json", {}
            with contextlib.suppress(OSError, ValueError):
                code = json.loads(record.read_bytes())
            if not unchanged(code):
                shutil.rmtree(options.cache_dir, ignore_errors=True)
                code = {}
            try:
                yield
            finally:
                record.write_text(json.dumps(code | self.watcher.plugin_code()))

    def needs_warm_run(self, result: build.BuildResult) -> bool:
        """Says whether a module was analysed from source that the next run reads from the cache.

        mypy words a few messages differently then. Modules that import the program's own files
        are analysed again on every run, so a second run would change nothing.
        """
        if self.is_from_source or not self.settings.warm_run:
            return False
        own = {name for name, state in result.graph.items() if self.files.is_new(state.xpath)}
        others = [state for name, state in result.graph.items() if name not in own]
        return bool(result.manager.rechecked_modules - own) and all(
            own.isdisjoint(state.dependencies) for state in others
        )

    def show(self, messages: list[str], *, serious: bool = False) -> None:
        stream = sys.stderr if serious else sys.stdout
        main.show_messages(messages, stream, self.formatter, self.options)

    def take_text(self) -> tuple[str, str]:
        """Returns what has been printed since the last call, on stdout and on stderr."""
        sys.stdout.flush()
        sys.stderr.flush()
        texts = []
        for stream in self._streams:
            stream.seek(0)
            if data := stream.read():
                stream.truncate(0)
            text = data.decode(errors="replace")
            in_json = json.dumps(self.folder)[1:-1]  # backslashes and non-ASCII are escaped there
            texts.append(text.replace(in_json, FOLDER).replace(self.folder, FOLDER))
        return texts[0], texts[1]

    def output(self, messages: list[str], *, blocked: bool = False) -> Output:
        has_errors = util.count_stats(messages)[1] < len(messages)
        return Output((2 if blocked else 1) if has_errors else 0, *self.take_text())

    def _placed(self, text: str) -> str:
        return text.replace(FOLDER, self.folder)


class _FilesByContent(FileSystemCache):
    """mypy trusts its cache for a file of the same size and whole-second time, without reading
    it. Here a file's time is a digest of its content. Its size varies with its path, which cached
    errors name. A program's own file never has the same size twice, so it is always analysed."""

    def __init__(self, watcher: Watcher, *, renews_local: bool) -> None:
        super().__init__()
        self._watcher, self._renews_local = watcher, renews_local

    def is_new(self, path: str) -> bool:
        return self._watcher.is_own(path) or (self._renews_local and not is_installed(path))

    def stat_or_none(self, path: str) -> os.stat_result | None:
        found = super().stat_or_none(path)
        if not (found and stat.S_ISREG(found.st_mode) and path.endswith((".py", ".pyi"))):
            return found
        content = "" if self._watcher.is_own(path) else self._watcher.record("content", path)
        if self.is_new(path):
            return os.stat_result((*found[:6], time.time_ns() // 1000, *found[7:]))
        digest = int(content[:13] or "0", 16)
        size = found.st_size + zlib.crc32(os.fsencode(os.path.abspath(path)))
        return os.stat_result((*found[:6], size, found[7], digest, found[9]))

    def forget(self, path: str) -> None:
        for cache in (self.read_cache, self.hash_cache, self.read_error_cache):
            cache.pop(path, None)
