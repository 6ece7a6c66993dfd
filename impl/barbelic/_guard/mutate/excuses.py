"""excuses.toml: the mutants that no program can tell from the original, each with the reason."""

import re
import tomllib
from collections.abc import Collection, Mapping
from pathlib import Path

import tomlkit

from barbelic._checker import CannotCheck

BY_INIT = "barbelic init: "


def signatures_folder(fixtures: Path) -> Path:
    """Returns the folder for written cases and excuses, which a project may keep apart."""
    return fixtures / "signatures" if (fixtures / "signatures").is_dir() else fixtures


def excuses_file(fixtures: Path) -> Path:
    return signatures_folder(fixtures) / "excuses.toml"


def read_excuses(file: Path) -> dict[str, str]:
    try:
        excuses = tomllib.loads(file.read_text("utf-8-sig")) if file.exists() else {}
    except ValueError as fault:
        raise CannotCheck(f"{file} is not UTF-8 TOML: {fault}") from None
    for name, reason in excuses.items():
        if not (isinstance(reason, str) and reason.strip()):
            raise CannotCheck(f'{file}: expected "mutant name" = "reason", at {name!r}')
    return excuses


def meant_by(excused: str, mutants: Collection[str]) -> str:
    """Returns the mutant that an excuse names, which may spell the type after `in` another way."""

    def words(name: str) -> tuple[str, set[str]]:
        where, _, part = name.partition(" in ")
        names = re.findall(r"\b\w+\b(?!\.)", part.lower())
        return where, set(names) - {"optional", "union", "none"}

    if excused in mutants:
        return excused
    return next((each for each in sorted(mutants) if words(each) == words(excused)), excused)


def with_excuses(file: Path, reasons: Mapping[str, str]) -> str:
    """Returns the file's text with these in place of those that `barbelic init` gave before."""
    old = read_excuses(file)
    document = tomlkit.parse(file.read_text("utf-8-sig") if file.exists() else "")
    for name in dict.fromkeys([*old, *reasons]):
        if old.get(name, BY_INIT).startswith(BY_INIT):
            if name in reasons:
                document[name] = BY_INIT + reasons[name]
            else:
                del document[name]
    return document.as_string()
