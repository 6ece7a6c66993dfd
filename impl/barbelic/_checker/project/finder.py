"""Finds the project that a path belongs to, and reads its `[tool.barbelic]`."""

import glob
import os
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from barbelic._checker.contract import (
    CannotCheck,
    builtin_contract,
    did_you_mean,
    read_contract,
    read_toml,
    read_tool_table,
)
from barbelic._checker.project.config import CONFIG_NAMES, folders_up_from
from barbelic._checker.project.model import Exemption, Project, is_checkout

_KEYS = (
    "paths",
    "python",
    "baseline",
    "select",
    "ignore",
    "exceptions",
    "strict-tests",
    "writable-source-modules",
)
_TABLES = ("contract", "guard")
_EXCEPTION_KEYS = ("modules", "rules", "reason")
_MARKS_THE_TOP = (*CONFIG_NAMES, "setup.py", ".git", ".hg")
_NEVER_SOURCE = ("__pycache__", "node_modules", "site-packages")


def find_project(path: Path, python: str | None = None) -> Project:
    """Reads the nearest `[tool.barbelic]` in or above the path, within its repository.

    `python` is the environment that the command line names. It wins over the table's.
    """
    folders = list(folders_up_from(Path(os.path.abspath(path))))
    top = next(filter(_is_top, folders), Path.cwd())
    tables = {file: table for each in folders if (table := _table(file := each / "pyproject.toml"))}
    contract = next(filter(None, map(read_contract, tables)), None)
    described = contract or builtin_contract()
    candidates = [top / name for name in reversed(described.root_names)]
    candidates += contract.source_roots if contract else ()
    # A package cannot be an import root.
    roots = [each for each in candidates if each.is_dir() and not (each / "__init__.py").exists()]
    # A workspace's members share its environment.
    named = (_python(file, table) for file, table in tables.items())
    python = python or next(filter(None, named), None)
    project = Project(described, top, tuple(dict.fromkeys(roots)), python)
    return next((_with_table(project, file, table) for file, table in tables.items()), project)


def find_projects(folder: Path, python: str | None = None) -> list[Project]:
    """Finds the project around the folder and, if the folder is a workspace's root, its members."""
    members = nested_projects(folder, python) if _is_top(folder) else []
    is_declared = _declares_workspace(folder)
    return [
        find_project(folder, python),
        *(each for each in members if is_declared or each.contract.file.parent == each.root),
    ]


def nested_projects(folder: Path, python: str | None = None) -> list[Project]:
    """Finds the projects below the folder that have a `[tool.barbelic]` of their own."""
    return [
        find_project(parent, python)
        for parent, files in walk(Path(os.path.abspath(folder)))
        if "pyproject.toml" in files and not parent.samefile(folder)
        if _table(parent / "pyproject.toml")
    ]


def workspace_root(project: Project) -> Path | None:
    """Finds the folder in or above the project that declares a workspace, if any."""
    return next(filter(_declares_workspace, folders_up_from(project.root)), None)


def require_description(project: Project) -> None:
    """Refuses a lock or fixtures whose description is gone, since nothing would check them."""
    if project.is_builtin and not any(map(is_checkout, (project.root, *project.root.parents))):
        for path in (project.root / "contract.lock", project.fixtures):
            if path.exists():
                raise CannotCheck(
                    f"{path} belongs to a contract, but no pyproject.toml here has "
                    "a [tool.barbelic.contract]\nRestore that table, or run `barbelic init`."
                )


def walk(folder: Path) -> Iterator[tuple[Path, list[str]]]:
    """Yields each folder that can hold a project's own source, with the names of its files."""

    def refuse(fault: OSError) -> None:
        raise CannotCheck(f"{fault.filename} cannot be read: {fault.strerror}")

    seen: set[object] = set()
    for parent, folders, files in os.walk(folder, onerror=refuse, followlinks=True):
        status = os.stat(parent)
        real = (status.st_dev, status.st_ino) if status.st_ino else os.path.realpath(parent)
        if real in seen or (seen and "pyvenv.cfg" in files):  # a circle of links, or a venv
            folders.clear()
            continue
        seen.add(real)
        kept = [each for each in folders if each[0] != "." and each not in _NEVER_SOURCE]
        folders[:] = sorted(kept, key=lambda name: (os.path.islink(f"{parent}/{name}"), name))
        yield Path(parent), sorted(files)


def _is_top(folder: Path) -> bool:
    return any((folder / name).exists() for name in _MARKS_THE_TOP)


def _declares_workspace(folder: Path) -> bool:
    file = folder / "pyproject.toml"
    return _mentions(file, b"workspace") and bool(read_toml(file, "tool", "uv", "workspace"))


def _table(file: Path) -> dict[str, object]:
    return read_tool_table(file) if _mentions(file, b"barbelic") else {}


def _mentions(file: Path, word: bytes) -> bool:
    """Searches without parsing, so that a fault in an unrelated file stops nothing."""
    return file.is_file() and word in file.read_bytes().replace(b"\0", b"")


def _python(file: Path, table: dict[str, object]) -> str | None:
    named = _text(table, "python", f"{file}: [tool.barbelic]")
    return named and os.path.join(file.parent, os.path.expanduser(named))


def _with_table(project: Project, file: Path, table: dict[str, object]) -> Project:
    where = f"{file}: [tool.barbelic]"
    _refuse_unknown_keys(table, (*_KEYS, *_TABLES), where)
    exceptions, baseline = table.get("exceptions", []), _text(table, "baseline", where)
    if not isinstance(exceptions, list):
        raise CannotCheck(f"{where}: write each exception as [[tool.barbelic.exceptions]]")
    if not isinstance(strict_tests := table.get("strict-tests", False), bool):
        raise CannotCheck(f"{where} strict-tests: expected true or false, got {strict_tests!r}")
    return replace(
        project,
        strict_tests=strict_tests,
        root=file.parent,
        paths=tuple(path for each in _texts(table, "paths", where) for path in _found(each, file)),
        named_baseline=file.parent / baseline if baseline else None,
        select=_texts(table, "select", where),
        ignore=_texts(table, "ignore", where),
        exceptions=tuple(
            _exemption(each, f"{file}: [[tool.barbelic.exceptions]]") for each in exceptions
        ),
        makers=_texts(table, "writable-source-modules", where),
    )


def _found(pattern: str, file: Path) -> list[Path]:
    """Expands a glob. One that matches nothing is kept, so that the gate reports it missing."""
    names = sorted(glob.glob(pattern, root_dir=file.parent, recursive=True)) or [pattern]
    return [Path(os.path.abspath(file.parent / name)) for name in names]


def _exemption(table: object, where: str) -> Exemption:
    if not isinstance(table, dict):
        raise CannotCheck(f"{where}: expected a table, got {table!r}")
    _refuse_unknown_keys(table, _EXCEPTION_KEYS, where)
    modules, rules = _texts(table, "modules", where), _texts(table, "rules", where)
    if not (modules and rules and _text(table, "reason", where)):
        raise CannotCheck(f"{where} needs modules, rules and a reason")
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
