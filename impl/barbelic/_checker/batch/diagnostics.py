"""The batch engine for callers that want each program's errors, not mypy's text."""

import json
import os
import sys
from collections.abc import Generator, Iterable, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path

from barbelic._checker.batch.programs import FOLDER, MAIN, Output, Program, Settings
from barbelic._checker.batch.runner import run_programs
from barbelic._checker.contract import CannotCheck


@dataclass(frozen=True)
class Diagnostic:
    """An error from a checker. Where mypy stopped short, the code is `syntax`."""

    path: str
    line: int
    code: str
    message: str

    def __str__(self) -> str:
        return f"{self.message} [{self.code}]"


@dataclass(frozen=True, kw_only=True)
class Setup:
    """How mypy is set up. Neither the working directory nor the environment has a say."""

    config: Path | None = None  # None is mypy's defaults
    arguments: tuple[str, ...] = ()
    skips_imported_bodies: bool = False  # which is faster, and hides those modules' own errors
    search_first: tuple[Path, ...] = ()  # read in place of the installed packages
    python: Path | None = None  # the interpreter whose packages are read
    environment: Mapping[str, str] = field(default_factory=dict)
    cache: Path | None = None  # a private one, for a caller that runs beside others
    remember: bool = False  # reuse results while every file that mypy read is unchanged

    def settings(self, *arguments: str) -> Settings:
        """Builds the batch's settings. `arguments` come last, so they override the rest."""
        words = [f"--config-file={self.config.absolute() if self.config else ''}", *self.arguments]
        words += [f"--python-executable={self.python.absolute()}"] if self.python else []
        words += ["--follow-imports=silent"] * self.skips_imported_bodies
        variables = dict(self.environment)
        roots = [*(str(path.absolute()) for path in self.search_first), variables.get("MYPYPATH")]
        variables["MYPYPATH"] = os.pathsep.join(filter(None, roots))
        # mypy reads packages from all of sys.path but its first entry.
        inherited = sys.path if sys.flags.safe_path else sys.path[1:]
        given = variables.get("PYTHONPATH", "").split(os.pathsep)
        return Settings(
            arguments=(*words, "--no-error-summary", "--no-pretty", *arguments),
            environment=tuple((key, value) for key, value in sorted(variables.items()) if value),
            import_path=(os.devnull, *map(os.path.abspath, filter(None, (*given, *inherited)))),
            warm_run=self.remember,
            is_a_proof=self.remember,
            cache=str(self.cache.absolute()) if self.cache else None,
        )


def diagnose(sources: Sequence[str], setup: Setup) -> Generator[list[Diagnostic], None, None]:
    """Yields the errors of each source, in order. Closing the generator stops the work.

    A source's own errors have the path `main.py`. Those in what it imports have an absolute one.
    """
    settings = setup.settings("--output=json", "--show-absolute-path", "--soft-error-limit=-1")
    programs = [Program(((MAIN, source),), settings) for source in sources]
    with closing(outputs_in_order(programs, remember=setup.remember)) as outputs:
        yield from map(_diagnostics, outputs)


def require_checked(diagnostics: Iterable[Diagnostic]) -> None:
    """Raises if a fault outside the program stopped mypy, whose silence then means nothing."""
    for each in diagnostics:
        if each.code == "syntax" and each.path != MAIN:
            place = f"{each.path}:{max(each.line, 1)}"
            raise CannotCheck(f"mypy could not check the code:\n{place}: {each.message}")


def outputs_in_order(
    programs: Sequence[Program], *, remember: bool
) -> Generator[Output, None, None]:
    early: dict[int, Output] = {}
    with closing(run_programs(programs, remember=remember)) as arrivals:
        for index in range(len(programs)):
            while index not in early:
                early.update([next(arrivals)])
            yield early.pop(index)


def _diagnostics(output: Output) -> list[Diagnostic]:
    lines = (output.stdout + output.stderr).splitlines()
    reports = [json.loads(line) for line in lines if line.startswith('{"file"')]
    errors = [each for each in reports if each["severity"] == "error"]
    if output.doubt or (output.status == 2 and not errors):
        raise CannotCheck(": ".join([output.doubt or "mypy stopped", *lines[-1:]]))
    return [
        Diagnostic(
            each["file"].removeprefix(FOLDER + os.sep),
            each["line"],
            "syntax" if output.status == 2 else each["code"] or "misc",
            each["message"],
        )
        for each in errors
    ]
