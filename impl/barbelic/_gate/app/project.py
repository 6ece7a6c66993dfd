"""An app's configuration and files."""

import codecs
import configparser
import re
import tomllib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

from mypy.defaults import CONFIG_NAMES, SHARED_CONFIG_NAMES
from mypy.find_sources import InvalidSourceList, create_source_list
from mypy.modulefinder import BuildSource
from mypy.options import Options

from barbelic._gate import GateError
from barbelic._gate.app.contract_types import PACKAGES

MAKERS_KEY = "writable-source-modules"
_MARKS_THE_TOP = (*CONFIG_NAMES, *SHARED_CONFIG_NAMES, "setup.py", ".git", ".hg")
_IMPORT = re.compile(rb"^[ \t]*(?:from|import)[ \t]+(\w*)", re.MULTILINE)


@dataclass(frozen=True)
class Project:
    config: Path | None  # mypy's
    import_roots: tuple[Path, ...]  # where the app's own imports count from
    makers: tuple[str, ...]  # the modules that may make a writable source by hand

    def may_make_sources(self, source: BuildSource) -> bool:
        """As in mypy, `app.*` is `app` and everything below it. A folder needs no `__init__.py`."""
        path = Path(source.path or "").with_suffix("")
        roots = filter(path.is_relative_to, self.import_roots)
        names = [source.module, *(".".join(path.relative_to(root).parts) for root in roots)]
        return any(fnmatchcase(name, p) or p == f"{name}.*" for name in names for p in self.makers)


def find_project(path: Path, config: Path | None) -> Project:
    """The nearest configuration in or above the path, within its repository."""
    if not path.exists():
        raise GateError(f"{path}: no such file or folder")
    if path.is_file() and path.suffix not in (".py", ".pyi"):
        raise GateError(f"{path}: not a Python file")
    folders = list(_up_to_the_repository(path))
    names = (*CONFIG_NAMES, *SHARED_CONFIG_NAMES)
    candidates = (folder / name for folder in folders for name in names)
    config = config or next(filter(_configures_mypy, candidates), None)
    roots = _import_roots(folders)
    for pyproject in (folder / "pyproject.toml" for folder in folders):
        if pyproject.is_file() and "barbelic" in (tools := _tools(pyproject)):
            return Project(config, roots, _makers(tools["barbelic"], pyproject))
    return Project(config, roots, ())


def find_sources(
    paths: Sequence[Path], options: Options
) -> tuple[list[BuildSource], list[BuildSource]]:
    """The files that mypy would check, and the excluded ones that might use the contract."""
    unfiltered = options.apply_changes({"exclude": []})
    included: dict[str | None, BuildSource] = {}
    excluded = []
    for path in paths:
        try:
            found = create_source_list([str(path)], options, allow_empty_dir=True)
            if options.exclude:
                excluded += create_source_list([str(path)], unfiltered, allow_empty_dir=True)
        except InvalidSourceList as fault:
            raise GateError(f"{path}: {fault}") from None
        for source in found:
            included[source.path] = source
            if (code := Path(source.path or "").with_suffix(".py")).is_file():  # behind its stub
                included[str(code)] = BuildSource(str(code), source.module, None, source.base_dir)
    modules = {source.module for source in included.values()}
    near = {*PACKAGES, "", *(module.partition(".")[0] for module in modules)}
    suspects = {
        source.module: source
        for source in excluded
        if source.module not in modules  # else it is included, or is a copy as under build/
        and near.intersection(_imports(source))
    }
    files = [Path(source.path or "") for source in (*included.values(), *suspects.values())]
    for path in paths:
        if path.is_dir() and not any(file.is_relative_to(path) for file in files):
            raise GateError(f"{path}: there is no Python file to check here")
    return list(included.values()), list(suspects.values())


def name_as_imported(sources: list[BuildSource], roots: Sequence[Path]) -> None:
    """A folder with no `__init__.py` is a package all the same, if the app imports it as one."""
    imported = set()
    for source in sources:
        names = set(_imports(source))
        is_lone = Path(source.path or "").parent == Path(source.base_dir or "")
        if "" in names and is_lone:  # only a package's module can import from "."
            names.update(parts[0] for _, parts in _folders_above(source, roots)[-1:])
        imported |= names
    for source in sources:
        for root, parts in _folders_above(source, roots):
            if parts[0] in imported:
                source.module, source.base_dir = ".".join((*parts, source.module)), str(root)
                break


def without_clashes(sources: list[BuildSource]) -> list[list[BuildSource]]:
    """mypy refuses two modules of one name, such as two conftest.py, so they get a run each."""
    by_root: dict[object, dict[str, BuildSource]] = {}
    for source in sources:
        has_stub = Path(f"{source.path}i").is_file()
        by_root.setdefault((source.base_dir, has_stub), {})[source.module] = source
    runs: list[dict[str, BuildSource]] = [{}]
    for modules in by_root.values():
        if not any(run.keys().isdisjoint(modules) for run in runs):
            runs.append({})
        next(run for run in runs if run.keys().isdisjoint(modules)).update(modules)
    return [list(run.values()) for run in runs]


def setting_line(config: Path, key: str, section: str | None = None) -> int:
    """Where a key is set: its first line after the section's name, or else its first line."""
    lines = [line.partition("#")[0] for line in re.split(r"\r\n?|\n", _text(config))]
    heading = re.compile(rf"(?<![\w.]){re.escape(section or 'mypy')}(?![\w.])|tool\.mypy\]$")
    starts = [n for n, line in enumerate(lines, 1) if heading.search(line.strip())]
    named = [n for n in starts if section and section in lines[n - 1]] or starts or [1]
    found = [n for n, line in enumerate(lines, 1) if re.match(rf"(?i)\s*{key}\s*[=:]", line)]
    return next((n for n in found if n >= named[0]), found[-1] if found else named[0])


def _imports(source: BuildSource) -> list[str]:
    """The first word of each import, which is empty for a relative one."""
    return [name.decode() for name in _IMPORT.findall(Path(source.path or "").read_bytes())]


def _folders_above(source: BuildSource, roots: Sequence[Path]) -> list[tuple[Path, list[str]]]:
    """The folders between each root and where mypy takes the module's name to start."""
    base = Path(source.base_dir or "")
    return [(root, [*base.relative_to(root).parts]) for root in roots if root in base.parents]


def _up_to_the_repository(path: Path) -> Iterator[Path]:
    for folder in (path, *path.parents) if path.is_dir() else path.parents:
        yield folder
        if (folder / ".git").exists() or (folder / ".hg").exists():
            return


def _import_roots(folders: list[Path]) -> tuple[Path, ...]:
    """The app's top folder and its `src`. A package is neither, whatever it holds."""
    marked = (each for each in folders if any((each / name).exists() for name in _MARKS_THE_TOP))
    top = next(marked, Path.cwd())
    return tuple(
        each for each in (top, top / "src") if each.is_dir() and not (each / "__init__.py").exists()
    )


def _configures_mypy(file: Path) -> bool:
    if not file.is_file():
        return False
    if file.suffix == ".toml":
        return "mypy" in _tools(file)
    parser = configparser.RawConfigParser()
    try:
        parser.read_string(_text(file), str(file))
    except configparser.Error as fault:
        raise GateError(f"{file}: {fault}") from None
    return file.name in CONFIG_NAMES or parser.has_section("mypy")


def _tools(pyproject: Path) -> dict[str, Any]:
    try:
        tools = tomllib.loads(_text(pyproject)).get("tool", {})
    except tomllib.TOMLDecodeError as fault:
        raise GateError(f"{pyproject}: not TOML: {fault}") from None
    if not isinstance(tools, dict):
        raise GateError(f"{pyproject}: tool must be a table")
    return tools


def _text(file: Path) -> str:
    data = file.read_bytes()
    if data.startswith(codecs.BOM_UTF8):
        raise GateError(f"{file}: mypy cannot read a byte order mark (BOM); save it without one")
    try:
        return data.decode()
    except UnicodeDecodeError:
        raise GateError(f"{file}: not UTF-8; save it in that encoding") from None


def _makers(table: object, pyproject: Path) -> tuple[str, ...]:
    if isinstance(table, dict) and table.keys() <= {MAKERS_KEY}:
        modules = table.get(MAKERS_KEY, [])
        if isinstance(modules, list) and all(isinstance(module, str) for module in modules):
            return tuple(modules)
    raise GateError(f'{pyproject}: [tool.barbelic] takes only {MAKERS_KEY} = ["app.module", ...]')
