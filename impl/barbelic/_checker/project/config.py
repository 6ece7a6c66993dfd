"""Finds an app's mypy configuration, and the line on which a setting is made."""

import codecs
import configparser
import os
import re
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from barbelic._checker.contract import CannotCheck, read_toml

_OWN_NAMES = ("mypy.ini", ".mypy.ini")
CONFIG_NAMES = (*_OWN_NAMES, "pyproject.toml", "setup.cfg")


def folders_up_from(path: Path) -> Iterator[Path]:
    """Yields the folders in and above an absolute path, as far as the top of its repository."""
    for folder in (path, *path.parents) if path.is_dir() else path.parents:
        yield folder
        if (folder / ".git").exists() or (folder / ".hg").exists():
            return


def find_config(folders: Iterable[Path]) -> Path | None:
    """Finds the first file in these folders that configures mypy."""
    candidates = (folder / name for folder in folders for name in CONFIG_NAMES)
    return next((each for each in candidates if _mypy_section(each) is not None), None)


def mypy_setting(config: Path | None, key: str) -> str | None:
    """Reads a general setting as text, without importing mypy. A list is joined by commas."""
    value = (_mypy_section(config) or {}).get(key) if config else None
    return ",".join(map(str, value)) if isinstance(value, list) else str(value) if value else None


def mypy_path(config: Path | None) -> list[Path]:
    folder = str(config.parent) if config else ""
    written = re.split(r",|:(?![\\/])|:(?<!\b[A-Za-z]:)", mypy_setting(config, "mypy_path") or "")
    paths = [re.sub(r"\$\{?MYPY_CONFIG_FILE_DIR\}?", ".", each.strip()) for each in written]
    expanded = (os.path.expandvars(os.path.expanduser(each)) for each in paths if each)
    return [Path(os.path.abspath(Path(folder, each))) for each in expanded]


def setting_line(config: Path, key: str, section: str | None = None) -> int:
    """Finds the line that sets a key, in the given section if that has one."""
    lines = [line.partition("#")[0] for line in config_text(config).split("\n")]
    heading = re.compile(rf"(?<![\w.]){re.escape(section or 'mypy')}(?![\w.])|tool\.mypy\]$")
    starts = [n for n, line in enumerate(lines, 1) if heading.search(line.strip())]
    named = [n for n in starts if section and section in lines[n - 1]] or starts or [1]
    setting = re.compile(rf"(?i)\s*(no_)?{key}\s*[=:]")
    found = [n for n, line in enumerate(lines, 1) if setting.match(line)]
    return next((n for n in found if n >= named[0]), found[-1] if found else named[0])


def config_text(file: Path) -> str:
    data = file.read_bytes()
    if data.startswith(codecs.BOM_UTF8):
        raise CannotCheck(f"{file}: mypy cannot read a byte order mark (BOM); save it without one")
    try:
        return re.sub(r"\r\n?", "\n", data.decode())
    except UnicodeDecodeError:
        raise CannotCheck(f"{file}: not UTF-8; save it in that encoding") from None


def _mypy_section(file: Path) -> Mapping[str, object] | None:
    if not file.is_file():
        return None
    if file.suffix == ".toml":
        return read_toml(file, "tool", "mypy") if "mypy" in read_toml(file, "tool") else None
    parser = configparser.RawConfigParser()
    try:
        parser.read_string(config_text(file), str(file))
    except configparser.Error as fault:
        raise CannotCheck(f"{file}: {fault}") from None
    return parser["mypy"] if parser.has_section("mypy") else {} if file.name in _OWN_NAMES else None
