"""The interpreter whose packages a project uses, and the Python that its code is written for."""

import os
import re
import shutil
import subprocess
import sys
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from hashlib import sha256
from pathlib import Path

from barbelic._checker.contract import CannotCheck, read_toml
from barbelic._checker.project.config import folders_up_from, mypy_setting

_TIMEOUT_SECONDS = 30
_MINORS = range(10, 30)  # of Python 3. mypy checks none that is older


@dataclass(frozen=True)
class Environment:
    """An interpreter, which need not have mypy, and the version and platform to check for."""

    python: str = sys.executable
    version: tuple[int, int] = sys.version_info[:2]
    platform: str = sys.platform
    oldest: tuple[int, int] = (3, _MINORS[0])  # the first version that the project supports

    @property
    def search_path(self) -> list[str]:
        """Returns the interpreter's `sys.path`, without the standard library."""
        from mypy.modulefinder import get_search_dirs

        return [folder for folders in get_search_dirs(self.python) for folder in folders]

    @property
    def runs_our_python(self) -> bool:
        """Says whether this process can import the environment's compiled packages."""
        return interpreter_version(self.python) == sys.version_info[:2]

    @property
    def mypy_arguments(self) -> tuple[str, ...]:
        return "--python-version={}.{}".format(*self.version), f"--platform={self.platform}"


def installed_versions(python: str | None) -> str:
    """A digest of the installed packages. mypy's cache can miss part of an upgrade."""
    from mypy.modulefinder import get_search_dirs

    folders = (folder for each in get_search_dirs(python) for folder in each)
    found = sorted({each for folder in folders for each in Path(folder).glob("*.*-info")})
    records = [each / "RECORD" for each in found if os.access(each / "RECORD", os.R_OK)]
    return sha256(ascii(found).encode() + b"".join(map(Path.read_bytes, records))).hexdigest()


def find_environment(named: str | None, mypy_config: Path | None, root: Path) -> Environment:
    """Chooses the project's interpreter and its version of Python.

    `named` is an interpreter or a virtual environment's folder, and wins over mypy's setting.
    The version is mypy's setting, or else the supported one that is nearest to the interpreter's.
    """
    configured = mypy_setting(mypy_config, "python_executable")
    if mypy_config and configured:
        configured = os.path.expandvars(os.path.expanduser(configured))
        beside = mypy_config.parent / configured
        configured = str(beside) if beside.exists() else configured
    named = named or configured or os.environ.get("BARBELIC_FALLBACK_PYTHON")
    python = _interpreter(named) if named else _default_interpreter(root)
    if python is None:
        raise CannotCheck(f"{named}: neither a Python interpreter nor a virtual environment")
    supported, running = _supported_minors(root), interpreter_version(python)[1]
    minor = min(supported, key=lambda each: abs(each - running))
    if found := re.fullmatch(r"3\.(\d+)", mypy_setting(mypy_config, "python_version") or ""):
        minor = max(int(found[1]), _MINORS[0])
    platform = mypy_setting(mypy_config, "platform") or sys.platform
    return Environment(python, (3, minor), platform, (3, min(minor, *supported)))


def holds_module(folders: Iterable[Path], name: str) -> bool:
    """Says whether one of the folders has a top-level module of this name, with types or not."""
    return any((each / name).is_dir() or any(each.glob(f"{name}.*")) for each in folders)


@cache
def interpreter_version(python: str) -> tuple[int, int]:
    if python == sys.executable:
        return sys.version_info[:2]
    try:
        said = subprocess.run(
            [python, "--version"],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=_TIMEOUT_SECONDS,
        ).stdout
    except (OSError, subprocess.TimeoutExpired) as fault:
        raise CannotCheck(f"{python} does not run: {fault}") from None
    if not (version := re.match(rb"Python 3\.(\d+)", said)):
        raise CannotCheck(f"{python}: not a Python 3 interpreter")
    return 3, int(version[1])


def _default_interpreter(root: Path) -> str:
    """Takes the active virtual environment, or else the project's `.venv`, or else our own."""
    near = (str(folder / ".venv") for folder in folders_up_from(root))
    for folder in filter(None, (os.environ.get("VIRTUAL_ENV"), *near)):
        if python := _interpreter(folder):
            return sys.executable if os.path.samefile(folder, sys.prefix) else python
    return sys.executable


def _interpreter(named: str) -> str | None:
    inside = [Path(named, "bin", "python"), Path(named, "Scripts", "python.exe")]
    inside.append(Path(named, "python.exe"))  # a conda environment on Windows
    found = next(filter(None, map(shutil.which, [*map(str, inside), named])), None)
    # A link is not resolved: its own place tells Python which environment it belongs to.
    return found and os.path.abspath(found)


def _supported_minors(root: Path) -> list[int]:
    """Lists the minor versions of Python 3 that the nearest `requires-python` allows."""
    for file in (folder / "pyproject.toml" for folder in folders_up_from(root)):
        if not (file.is_file() and b"requires-python" in file.read_bytes()):
            continue
        from packaging.specifiers import InvalidSpecifier, SpecifierSet

        written = str(read_toml(file, "project").get("requires-python", ""))
        try:
            wanted = SpecifierSet(written)
        except InvalidSpecifier:
            raise CannotCheck(
                f"{file}: requires-python = {written!r} is no version range"
            ) from None
        # A range may start or end between two patch releases, or name one.
        named = [each.version.removesuffix(".*") for each in wanted]
        allowed = wanted.filter([*named, *(f"3.{m}.{patch}" for m in _MINORS for patch in (0, 99))])
        minors = {".".join(each.split(".")[:2]) for each in allowed}
        return [minor for minor in _MINORS if f"3.{minor}" in minors] or [_MINORS[0]]
    return list(_MINORS)
