"""A finding, as the output formats need to know it."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Literal


@dataclass(frozen=True)
class Record:
    """Only an `error` fails the run."""

    rule: str
    path: Path
    line: int
    message: str
    fix: str = ""
    level: Literal["error", "warning", "note"] = "error"

    @property
    def text(self) -> str:
        return f"{self.message}\nfix: {self.fix}" if self.fix else self.message


def relative(path: Path, base: Path = Path()) -> Path:
    """From the base where the path is below it, else absolute."""
    path, base = Path(os.path.abspath(path)), Path(os.path.abspath(base))
    return path.relative_to(base) if path.is_relative_to(base) else path


def shown(path: Path, base: Path = Path()) -> str:
    return os.fsencode(relative(path, base).as_posix()).decode(errors="backslashreplace")


def checkout() -> Path:
    """GitHub counts a file from the top of the checkout, wherever the step runs."""
    return Path(os.environ.get("GITHUB_WORKSPACE") or ".")
