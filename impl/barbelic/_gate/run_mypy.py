"""Runs mypy in this process, with a cache that cannot go stale."""

import io
import json
import os
import shutil
import stat
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from pathlib import Path

from mypy import build
from mypy.defaults import RECURSION_LIMIT
from mypy.errors import CompileError
from mypy.fscache import FileSystemCache
from mypy.main import process_options
from mypy.modulefinder import BuildSource
from mypy.options import Options
from mypy.util import hash_digest

from barbelic._files import shipped
from barbelic._gate import GateError
from barbelic._gate.cases import Case, write_cases
from barbelic._gate.judge import Diagnostic


def check_cases(
    cases: Sequence[Case], folder: Path, *, search_first: Sequence[Path] = ()
) -> list[Diagnostic]:
    """mypy's errors under the shipped mypy.ini, whatever the working directory and environment.

    A package in a `search_first` folder is read in place of the installed one.
    """
    with _without_mypy_variables():
        options = read_options(shipped("mypy.ini"))
        options.mypy_path = [str(path) for path in search_first]
        sources = case_sources(cases, folder)
        return run(sources, options, folder / "cache", only_from=folder / "cases")[1]


def case_sources(cases: Sequence[Case], folder: Path) -> list[BuildSource]:
    return [BuildSource(str(path), path.stem) for path in write_cases(cases, folder / "cases")]


def cache_key(options: Options) -> str:
    """Settings that differ here cannot share any part of a cache."""
    return repr((options.python_executable, options.select_options_affecting_cache()))


def read_options(config: Path | None) -> Options:
    """mypy shrugs off a fault in its configuration, and checks with what is left. We stop."""
    complaints = io.StringIO()
    try:
        with redirect_stdout(io.StringIO()):
            words = [f"--config-file={config or ''}"]
            _, options = process_options(words, stderr=complaints, require_targets=False)
        options.process_error_codes(error_callback=complaints.write)
    except SystemExit:
        raise GateError(f"{config}: {complaints.getvalue().splitlines()[-1]}") from None
    except Exception as fault:
        raise GateError(f"{config}: mypy cannot read this configuration: {fault}") from None
    if complaints.getvalue():
        said = complaints.getvalue().strip()
        raise GateError(said if said.startswith(str(config)) else f"{config}: {said}")
    return options


def run(
    sources: list[BuildSource], options: Options, cache: Path, *, only_from: Path | None = None
) -> tuple[build.BuildResult, list[Diagnostic]]:
    """With `only_from`, that folder takes the working directory's place in the search path."""
    options.cache_dir = str(cache)
    options.incremental, options.sqlite_cache = True, False
    options.skip_version_check = options.skip_cache_mtime_checks = options.bazel = False
    options.output, options.report_dirs, options.num_workers = "json", {}, 0
    options.many_errors_threshold = -1
    options.show_absolute_path = options.show_traceback = True
    options.pretty = options.warn_unused_configs = options.pdb = False
    sys.setrecursionlimit(max(sys.getrecursionlimit(), RECURSION_LIMIT))
    output, had_cache = io.StringIO(), cache.exists()
    try:
        with redirect_stdout(output), redirect_stderr(output):
            library = str(only_from) if only_from else None
            result = build.build(sources, options, library, fscache=_Files(sources))
    except CompileError as fault:
        lines = [_blocker(line) for line in fault.messages]
        raise GateError("\n".join(["mypy could not check the code:", *lines])) from None
    except (SystemExit, Exception) as fault:
        shutil.rmtree(cache, ignore_errors=True)
        if had_cache and not cache.exists():  # which may have been damaged
            return run(sources, options, cache, only_from=only_from)
        last_words = output.getvalue().strip().splitlines()[-1:] or [repr(fault)]
        raise GateError(f"mypy stopped: {last_words[0]}") from None
    reports = [json.loads(line) for line in result.errors if line.startswith("{")]
    return result, [
        Diagnostic(
            each["file"],
            each["line"],
            each["code"] or "misc",
            each["message"],
            (each["column"], each["end_line"], each["end_column"]),
        )
        for each in reports
        if each["severity"] == "error"
    ]


class _Files(FileSystemCache):
    """mypy trusts its cache for a file of the same size and whole-second mtime, without reading
    it. Here a file's mtime is a digest of its content, so every edit shows."""

    def __init__(self, sources: list[BuildSource]) -> None:
        super().__init__()
        self._given_as_text = {source.path for source in sources if source.text is not None}
        self._seen: dict[str, os.stat_result | None] = {}

    def stat_or_none(self, path: str) -> os.stat_result | None:
        if path not in self._seen:
            found = self._seen[path] = super().stat_or_none(path)
            if found and stat.S_ISREG(found.st_mode) and path.endswith((".py", ".pyi")):
                digest = int(hash_digest(self.read(path))[:13], 16)
                self._seen[path] = os.stat_result((*found[:8], digest, found[9]))
        return self._seen[path]

    def exists(self, path: str, real_only: bool = False) -> bool:
        # mypy's parser would otherwise read a lone source from disk, and pass over its text.
        return not (real_only and path in self._given_as_text) and super().exists(path, real_only)


def _blocker(line: str) -> str:
    if not line.startswith("{"):
        return line
    report = json.loads(line)
    return f"{report['file']}:{max(report['line'], 1)}: {report['message']}"


@contextmanager
def _without_mypy_variables() -> Iterator[None]:
    hidden = {name: os.environ.pop(name) for name in list(os.environ) if name.startswith("MYPY")}
    try:
        yield
    finally:
        os.environ.update(hidden)
