"""An app's files, and their names as modules."""

import re
from collections.abc import Collection, Sequence
from contextlib import redirect_stderr
from dataclasses import dataclass
from functools import cached_property
from io import StringIO
from pathlib import Path

from mypy.find_sources import InvalidSourceList, create_source_list
from mypy.modulefinder import find_gitignores
from mypy.options import Options
from mypy.util import DecodeError, decode_python_encoding

from barbelic._checker.contract import CannotCheck
from barbelic._checker.project.silencers import Comment, file_wide_comments

_IMPORT = re.compile(rb"(?:\A\xef\xbb\xbf|\A|[\r\n])[ \t]*(?:from|import)[ \t]+(\w*)")
_EXCLUDERS: dict[str, object] = {"exclude": [], "exclude_gitignore": False}


@dataclass(eq=False)
class Source:
    path: Path
    module: str
    base: Path  # where the module's name starts
    excluded_by: str | None = None  # the setting that keeps the app's own mypy from it

    @cached_property
    def data(self) -> bytes:
        return self.path.read_bytes()

    @cached_property
    def text(self) -> str:
        try:
            text = decode_python_encoding(self.data)
        except (UnicodeDecodeError, DecodeError) as fault:
            problem = f"not UTF-8, nor an encoding that it declares: {fault}"
            raise CannotCheck(f"{self.path}: {problem}") from None
        return re.sub(r"\r\n?", "\n", text) if "\r" in text else text

    @cached_property
    def comments(self) -> list[Comment]:
        return file_wide_comments(self.text)

    @cached_property
    def imports(self) -> set[str]:
        """The first word of each import, which is empty for a relative one."""
        return {name.decode() for name in _IMPORT.findall(self.data)}


def find_sources(
    paths: Sequence[Path], options: Options, roots: Sequence[Path], packages: Collection[str]
) -> list[Source]:
    """The files that mypy would check, and the excluded ones that might use these packages."""
    find_gitignores.cache_clear()
    included = _listed(paths, options)
    modules = {source.module for source in included.values()}
    near = {"", *(name.partition(".")[0] for name in (*packages, *modules))}
    sources, lifted = dict(included), {}
    for setting, nothing in _EXCLUDERS.items():
        if getattr(options, setting):
            lifted[setting] = nothing
            for path, source in _listed(paths, options.apply_changes(lifted)).items():
                is_copy = source.module in modules and _original(source, included.values())
                if path not in sources and not is_copy and near & source.imports:
                    source.excluded_by = setting
                    sources[path] = source
    for path in paths:
        if path.is_dir() and not any(file.is_relative_to(path) for file in sources):
            raise CannotCheck(f"{path}: there is no Python file to check here")
    _name_as_imported(sources.values(), roots)
    return list(sources.values())


def without_clashes(sources: Sequence[Source]) -> list[list[Source]]:
    """mypy refuses two modules of one name, such as two conftest.py, so they get a build each."""
    stubs = {str(source.path)[:-1] for source in sources if source.path.suffix == ".pyi"}
    by_root: dict[object, dict[str, Source]] = {}
    for source in sources:
        by_root.setdefault((source.base, str(source.path) in stubs), {})[source.module] = source
    builds: list[dict[str, Source]] = [{}]
    for modules in by_root.values():
        if not any(build.keys().isdisjoint(modules) for build in builds):
            builds.append({})
        next(build for build in builds if build.keys().isdisjoint(modules)).update(modules)
    return [list(build.values()) for build in builds]


def _listed(paths: Sequence[Path], options: Options) -> dict[Path, Source]:
    listed = {}
    for path in paths:
        try:
            with redirect_stderr(StringIO()) as complaints:
                found = create_source_list([str(path)], options, allow_empty_dir=True)
        except InvalidSourceList as fault:
            raise CannotCheck(f"{path}: {fault}") from None
        except SystemExit:
            problem = complaints.getvalue().partition("\n")[0].removeprefix("error: ")
            raise CannotCheck(f"{options.config_file}: {problem}") from None
        for each in found:
            file, base = Path(each.path or ""), Path(each.base_dir or "")
            listed[file] = Source(file, each.module, base)
            if file.suffix == ".pyi" and (code := file.with_suffix(".py")).is_file():
                listed[code] = Source(code, each.module, base)
    return listed


def _original(source: Source, others: Collection[Source]) -> Source | None:
    """Of a package's module that a build has copied, as to build/lib. Lone names recur."""
    is_lone = source.path.parent == source.base
    alike = (each for each in others if each.module == source.module)
    return next((each for each in alike if not is_lone or "build" in source.base.parts), None)


def _name_as_imported(sources: Collection[Source], roots: Sequence[Path]) -> None:
    """A folder with no `__init__.py` is a package all the same, if the app imports it as one."""
    above = {
        base: [(root, base.relative_to(root).parts) for root in roots if root in base.parents]
        for base in {source.base for source in sources}
    }
    unsure = {parts[0] for folders in above.values() for _, parts in folders}
    imported: set[str] = set()
    for source in sources if unsure else ():
        imported |= source.imports
        # Only a package's module can import from ".".
        if "" in source.imports and source.path.parent == source.base:
            imported.update(parts[0] for _, parts in above[source.base][-1:])
    for source in sources:
        for root, parts in above[source.base]:
            if parts[0] in imported:
                source.module, source.base = ".".join((*parts, source.module)), root
                break
