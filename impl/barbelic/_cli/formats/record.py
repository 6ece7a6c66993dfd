"""A finding, as the output formats need to know it."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Literal


@dataclass(frozen=True)
class Location:
    """A line that a finding refers to, and what happens there."""

    path: Path
    line: int
    text: str = ""

    def __str__(self) -> str:
        return f"{shown(self.path)}:{self.line}" + f": {self.text}" * bool(self.text)


@dataclass(frozen=True)
class ReportEntry:
    """One entry of a report. Only an `error` fails the run."""

    rule: str
    path: Path
    line: int
    message: str
    fix: str = ""
    level: Literal["error", "warning", "note"] = "error"
    steps: tuple[Location, ...] = ()  # how the value got here, in order
    related: tuple[Location, ...] = ()  # other places with the same cause

    @property
    def text(self) -> str:
        lines = [self.message, *(f"step: {each}" for each in self.steps)]
        lines += (f"also: {each}" for each in self.related)
        return "\n".join(lines + [f"fix: {self.fix}"] * bool(self.fix))


def relative(path: Path, base: Path = Path()) -> Path:
    """Returns the path from the base if it is below it, and otherwise the absolute path."""
    path, base = Path(os.path.abspath(path)), Path(os.path.abspath(base))
    return path.relative_to(base) if path.is_relative_to(base) else path


def shown(path: Path, base: Path = Path()) -> str:
    return os.fsencode(relative(path, base).as_posix()).decode(errors="backslashreplace")


def repository_root() -> Path:
    """Finds the folder that GitHub counts paths from, wherever the step runs."""
    here = Path.cwd()
    found = (folder for folder in (here, *here.parents) if (folder / ".git").exists())
    return next(found, Path(os.environ.get("GITHUB_WORKSPACE") or here))
