"""The project that a path belongs to, and what its `[tool.barbelic]` asks of the gate."""

import glob
import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path

from barbelic._checker import (
    CannotCheck,
    Contract,
    did_you_mean,
    read_contract,
    read_tool_table,
)
from barbelic._checker.project import CONFIG_NAMES

BASELINE_NAME = "barbelic-baseline.json"
_KEYS = ("paths", "python", "baseline", "exceptions", "writable-source-modules")
_TABLES_OF_OTHERS = ("contract", "guard")
_EXCEPTION_KEYS = ("modules", "rules", "reason")
_MARKS_THE_TOP = (*CONFIG_NAMES, "setup.py", ".git", ".hg")


@dataclass(frozen=True)
class Exemption:
    """One of `[[tool.barbelic.exceptions]]`: these rules do not hold in these modules."""

    modules: tuple[str, ...]
    rules: tuple[str, ...]


@dataclass(frozen=True)
class Project:
    import_roots: tuple[Path, ...]  # where the app's own imports count from
    baseline: Path
    file: Path | None = None  # the pyproject.toml that says the rest
    contract: Contract | None = None
    paths: tuple[Path, ...] = ()
    python: str | None = None
    exceptions: tuple[Exemption, ...] = ()
    makers: tuple[str, ...] = ()  # the modules that may make a writable source by hand

    def exempts(self, rules: Sequence[str], module: str, path: Path) -> bool:
        """Whether an exception switches one of these rules off in a module."""
        return any(
            self.matches(each.modules, module, path)
            for each in self.exceptions
            if not set(rules).isdisjoint(each.rules)
        )

    def matches(self, patterns: Sequence[str], module: str, path: Path) -> bool:
        """As in mypy, `app.*` is `app` and everything below it. A folder needs no `__init__.py`."""
        if not patterns:
            return False
        roots = filter(path.is_relative_to, self.import_roots)
        names = [module, *(".".join(path.with_suffix("").relative_to(r).parts) for r in roots)]
        return any(fnmatchcase(name, p) or p == f"{name}.*" for name in names for p in patterns)


def find_project(path: Path) -> Project:
    """From the nearest `[tool.barbelic]` in or above an absolute path, within its repository."""
    folders = list(folders_up_from(path))
    marked = (each for each in folders if any((each / name).exists() for name in _MARKS_THE_TOP))
    top = next(marked, Path.cwd())
    files = [file for folder in folders if _mentions_barbelic(file := folder / "pyproject.toml")]
    contract = next(filter(None, map(read_contract, files)), None)
    candidates = [top, top / "src", *(contract.source_roots if contract else ())]
    # A package is no root, whatever it holds.
    roots = tuple(
        each for each in dict.fromkeys(candidates) if each.is_dir() and not _is_package(each)
    )
    for file in files:
        if table := read_tool_table(file):
            return _described(file, table, roots, contract)
    return Project(roots, top / BASELINE_NAME)


def folders_up_from(path: Path) -> Iterator[Path]:
    for folder in (path, *path.parents) if path.is_dir() else path.parents:
        yield folder
        if (folder / ".git").exists() or (folder / ".hg").exists():
            return


def _is_package(folder: Path) -> bool:
    return (folder / "__init__.py").exists()


def _mentions_barbelic(file: Path) -> bool:
    return file.is_file() and b"barbelic" in file.read_bytes().replace(b"\0", b"")


def _described(
    file: Path, table: dict[str, object], roots: tuple[Path, ...], contract: Contract | None
) -> Project:
    where = f"{file}: [tool.barbelic]"
    _refuse_unknown_keys(table, (*_KEYS, *_TABLES_OF_OTHERS), where)
    python = _text(table, "python", where)
    exceptions = table.get("exceptions", [])
    if not isinstance(exceptions, list):
        raise CannotCheck(f"{where}: write each exception as [[tool.barbelic.exceptions]]")
    return Project(
        roots,
        file.parent / (_text(table, "baseline", where) or BASELINE_NAME),
        file,
        contract,
        tuple(path for each in _texts(table, "paths", where) for path in _found(each, file)),
        python and os.path.join(file.parent, os.path.expanduser(python)),
        tuple(_exemption(each, f"{file}: [[tool.barbelic.exceptions]]") for each in exceptions),
        _texts(table, "writable-source-modules", where),
    )


def _found(pattern: str, file: Path) -> list[Path]:
    """A pattern that matches nothing is kept, so that the gate says that it is missing."""
    names = sorted(glob.glob(pattern, root_dir=file.parent, recursive=True)) or [pattern]
    return [Path(os.path.abspath(file.parent / name)) for name in names]


def _exemption(table: object, where: str) -> Exemption:
    from barbelic._gate.rules import RULES

    if not isinstance(table, dict):
        raise CannotCheck(f"{where}: expected a table, got {table!r}")
    _refuse_unknown_keys(table, _EXCEPTION_KEYS, where)
    modules, rules = _texts(table, "modules", where), _texts(table, "rules", where)
    if not (modules and rules and _text(table, "reason", where)):
        raise CannotCheck(f"{where} needs modules, rules and a reason")
    for rule in rules:
        if rule not in RULES:
            raise CannotCheck(f"{where}: there is no rule {rule}{did_you_mean(rule, RULES)}")
    return Exemption(modules, rules)


def _refuse_unknown_keys(table: dict[str, object], keys: Sequence[str], where: str) -> None:
    for key in table:
        if key not in keys:
            advice = did_you_mean(key, keys) or f"; it takes {', '.join(keys)}"
            raise CannotCheck(f"{where} has no key {key}{advice}")


def _text(table: dict[str, object], key: str, where: str) -> str | None:
    value = table.get(key)
    if value is None or (isinstance(value, str) and _is_usable(value)):
        return value
    raise CannotCheck(f"{where} {key}: expected some text, got {value!r}")


def _texts(table: dict[str, object], key: str, where: str) -> tuple[str, ...]:
    value = table.get(key, [])
    if isinstance(value, list) and all(isinstance(x, str) and _is_usable(x) for x in value):
        return tuple(value)
    raise CannotCheck(f'{where} {key}: expected a list such as ["a", "b"], got {value!r}')


def _is_usable(text: str) -> bool:
    return bool(text.strip()) and "\0" not in text
