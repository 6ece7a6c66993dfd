"""Finds an app's mypy configuration, and the line on which a setting is made."""

import codecs
import configparser
import re
import tomllib
from collections.abc import Iterable
from pathlib import Path

from barbelic._checker.contract import CannotCheck

_OWN_NAMES = ("mypy.ini", ".mypy.ini")
CONFIG_NAMES = (*_OWN_NAMES, "pyproject.toml", "setup.cfg")


def find_config(folders: Iterable[Path]) -> Path | None:
    """The first file in these folders that configures mypy."""
    candidates = (folder / name for folder in folders for name in CONFIG_NAMES)
    return next(filter(_configures_mypy, candidates), None)


def setting_line(config: Path, key: str, section: str | None = None) -> int:
    """Where a key is set: its first line after the section's name, or else its first line."""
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


def _configures_mypy(file: Path) -> bool:
    if not file.is_file():
        return False
    if file.suffix == ".toml":
        try:
            tools = tomllib.loads(config_text(file)).get("tool", {})
        except tomllib.TOMLDecodeError as fault:
            raise CannotCheck(f"{file}: not TOML: {fault}") from None
        if not isinstance(tools, dict):
            raise CannotCheck(f"{file}: tool must be a table")
        return "mypy" in tools
    parser = configparser.RawConfigParser()
    try:
        parser.read_string(config_text(file), str(file))
    except configparser.Error as fault:
        raise CannotCheck(f"{file}: {fault}") from None
    return file.name in _OWN_NAMES or parser.has_section("mypy")
