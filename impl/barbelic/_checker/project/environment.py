"""The interpreter whose installed packages an app uses. It need not have mypy."""

import os
import re
import shutil
import subprocess
import sys
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from barbelic._checker.contract import CannotCheck

_TIMEOUT_SECONDS = 30


@dataclass(frozen=True)
class Environment:
    python: str = sys.executable
    version: tuple[int, int] = sys.version_info[:2]

    @property
    def search_path(self) -> list[str]:
        """Its `sys.path`, without the standard library."""
        from mypy.modulefinder import get_search_dirs

        return [folder for folders in get_search_dirs(self.python) for folder in folders]


@cache
def find_environment(named: str | None) -> Environment:
    """`named` is an interpreter or a virtual environment's folder. None is the running one."""
    if named is None:
        return Environment()
    inside = [Path(named, "bin", "python"), Path(named, "Scripts", "python.exe")]
    # A link is not resolved: its own place tells Python which environment it belongs to.
    found = next(filter(None, map(shutil.which, [*map(str, inside), named])), None)
    if found is None:
        raise CannotCheck(f"{named}: neither a Python interpreter nor a virtual environment")
    python = os.path.abspath(found)
    if python == sys.executable:
        return Environment()
    try:
        said = subprocess.run(
            [python, "--version"],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=_TIMEOUT_SECONDS,
        ).stdout
    except (OSError, subprocess.TimeoutExpired) as fault:
        raise CannotCheck(f"{named} does not run: {fault}") from None
    if not (version := re.match(rb"Python 3\.(\d+)", said)):
        raise CannotCheck(f"{named}: not a Python 3 interpreter")
    return Environment(python, (3, int(version[1])))
