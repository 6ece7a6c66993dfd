"""Finds where a dotted name is defined, from source text alone: nothing is imported or checked."""

import ast
import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from barbelic._checker.contract import CannotCheck


@dataclass(frozen=True)
class Definition:
    name: str  # in full, where it is defined, whatever re-exports it
    module: str
    node: ast.stmt | None  # None for a module

    @property
    def short_name(self) -> str:
        return self.name.rpartition(".")[2]

    @property
    def is_new_type(self) -> bool:
        value = getattr(self.node, "value", None)
        return isinstance(value, ast.Call) and ast.unparse(value.func).endswith("NewType")


@dataclass(frozen=True)
class _Scope:
    defined: dict[str, ast.stmt]
    imported: dict[str, str]
    starred: list[str]
    exported: list[str] | None  # `__all__`
    is_package: bool


class Definitions:
    def __init__(
        self, search_path: Sequence[Path], packages: Iterable[str], looked_at: set[str]
    ) -> None:
        """Each path that it tests or reads is added to `looked_at`."""
        self._tops = {package.partition(".")[0] for package in packages}
        self._looked_at = looked_at
        self._search_path = search_path
        self._found: dict[str, Definition | None] = {}
        self._scopes: dict[str, _Scope | None] = {}

    def find(self, dotted_name: str) -> Definition | None:
        if dotted_name not in self._found:
            self._found[dotted_name] = None  # which ends a circle of imports
            self._found[dotted_name] = self._find(dotted_name)
        return self._found[dotted_name]

    def _find(self, dotted_name: str) -> Definition | None:
        parent, _, name = dotted_name.rpartition(".")
        holder = self.find(parent) if parent else None
        if holder and holder.node:
            return self.members(holder).get(name)
        if holder and (found := self._in_module(holder.name, name)):
            return found
        module = f"{holder.name}.{name}" if holder else dotted_name
        is_leaf = holder and (scope := self._scope(holder.name)) and not scope.is_package
        return Definition(module, module, None) if not is_leaf and self._file(module) else None

    def members(self, holder: Definition) -> dict[str, Definition]:
        """A class's fields and methods, with the inherited ones."""
        found: dict[str, Definition] = {}
        if isinstance(holder.node, ast.ClassDef):
            for written in reversed(holder.node.bases):
                for base in self.alternatives(holder.module, written):
                    found |= self.members(base) if base != holder else {}
            for name, node in _defined(holder.node.body):
                found[name] = Definition(f"{holder.name}.{name}", holder.module, node)
        return found

    def names_in(self, holder: Definition) -> list[str]:
        if holder.node or not (scope := self._scope(holder.name)):
            return list(self.members(holder))
        starred = (name for each in scope.starred for name in self.public_names(each))
        return [*scope.defined, *scope.imported, *starred, *self._children(holder.name)]

    def top_names(self) -> list[str]:
        return self._children("")

    def public_modules(self, package: str) -> Iterator[str]:
        yield package
        for name in self._children(package):
            if not name.startswith("_"):
                yield from self.public_modules(f"{package}.{name}")

    def public_names(self, module: str) -> list[str]:
        """`__all__`, or else what it defines, and what a package's `__init__` gathers."""
        if not (scope := self._scope(module)):
            return []
        if scope.exported is not None:
            return scope.exported
        top = f"{module.partition('.')[0]}."
        names = [*scope.defined]
        if scope.is_package:
            names += (name for name, source in scope.imported.items() if source.startswith(top))
            below = (each for each in scope.starred if each.startswith(f"{module}."))
            names += (name for each in below for name in self.public_names(each))
        return [name for name in names if not name.startswith("_")]

    def alternatives(
        self, module: str, written: ast.expr | None, *, deep: bool = False, depth: int = 8
    ) -> Iterator[Definition]:
        """What an annotation names, through unions and aliases; if `deep`, in arguments too."""
        inner: Iterable[ast.expr] = ()
        if isinstance(written, ast.BinOp):
            inner = written.left, written.right
        elif isinstance(written, ast.Tuple):
            inner = written.elts
        elif isinstance(written, ast.Constant) and isinstance(written.value, str):
            inner = _parsed(written.value)
        elif isinstance(written, ast.Subscript):
            head = ast.unparse(written.value).rpartition(".")[2]
            opens = head in ("Union", "Optional", "Annotated") or (deep and head != "Literal")
            inner = (written.value, written.slice) if opens else (written.value,)
        elif isinstance(written, ast.Name | ast.Attribute):
            found = self.find(f"{module}.{ast.unparse(written)}")
            if found and depth:
                yield from self.expanded(found, deep=deep, depth=depth - 1)
        for each in inner:
            yield from self.alternatives(module, each, deep=deep, depth=depth)

    def expanded(
        self, found: Definition, *, deep: bool = False, depth: int = 8
    ) -> Iterator[Definition]:
        """The definition itself and, if it is an alias, what it stands for."""
        yield found
        aliased = getattr(found.node, "value", None)
        yield from self.alternatives(found.module, aliased, deep=deep, depth=depth)

    def _in_module(self, module: str, name: str) -> Definition | None:
        if not (scope := self._scope(module)):
            return None
        if name in scope.defined:
            return Definition(f"{module}.{name}", module, scope.defined[name])
        sources = [scope.imported.get(name, ""), *(f"{each}.{name}" for each in scope.starred)]
        tops = {module.partition(".")[0], *self._tops}
        for source in sources:
            # Other distributions are never the contract's, and some are slow to read.
            is_ours = source.partition(".")[0] in tops and source != f"{module}.{name}"
            if is_ours and (found := self.find(source)):
                return found
        return None

    def _folders(self, package: str) -> list[Path]:
        folders = [root.joinpath(*package.split(".")) for root in self._search_path]
        self._looked_at.update(map(str, folders))
        return [folder for folder in folders if folder.is_dir()]

    def _file(self, module: str) -> Path | None:
        """A folder stands for a package that has no `__init__`."""
        for root in self._search_path:
            base = os.path.join(root, *module.split("."))
            for ending in ("/__init__.pyi", "/__init__.py", ".pyi", ".py"):
                self._looked_at.add(base + ending)
                if os.path.isfile(base + ending):
                    return Path(base + ending)
        return next(iter(self._folders(module)), None)

    def _children(self, package: str) -> list[str]:
        file = self._file(package) if package else None
        folders = [file.parent] if file and file.stem == "__init__" else self._folders(package)
        self._looked_at.update(map(str, folders))
        names = {
            each.stem
            for folder in folders
            for each in folder.iterdir()
            if each.suffix in (".py", ".pyi") or (each.is_dir() and not each.suffix)
        }
        return sorted(filter(str.isidentifier, names))

    def _scope(self, module: str) -> _Scope | None:
        if module not in self._scopes:
            file = self._file(module)
            self._scopes[module] = _read(module, file) if file and file.is_file() else None
        return self._scopes[module]


def _read(module: str, file: Path) -> _Scope:
    try:
        body = ast.parse(file.read_bytes()).body
    except (SyntaxError, ValueError) as fault:
        raise CannotCheck(f"{file}: this Python cannot parse it: {fault}") from None
    is_package = file.stem == "__init__"
    package = module.split(".") if is_package else module.split(".")[:-1]
    imported, starred, exported = {}, [], None
    for node in _statements(body):
        if isinstance(node, ast.Import):
            for alias in node.names:
                top = alias.name.partition(".")[0]
                imported[alias.asname or top] = alias.name if alias.asname else top
        elif isinstance(node, ast.ImportFrom):
            above = package[: len(package) + 1 - node.level] if node.level else []
            source = ".".join(filter(None, [*above, node.module]))
            for alias in node.names:
                if alias.name == "*":
                    starred.append(source)
                else:
                    imported.setdefault(alias.asname or alias.name, f"{source}.{alias.name}")
        elif "__all__" in _targets(node):
            constants = (each.value for each in ast.walk(node) if isinstance(each, ast.Constant))
            exported = [*(exported or ()), *(each for each in constants if isinstance(each, str))]
    return _Scope(dict(reversed([*_defined(body)])), imported, starred, exported, is_package)


def _statements(body: list[ast.stmt]) -> Iterator[ast.stmt]:
    for node in body:
        if isinstance(node, ast.If | ast.Try):
            yield from _statements(node.body + node.orelse)
        else:
            yield node


def _defined(body: list[ast.stmt]) -> Iterator[tuple[str, ast.stmt]]:
    return ((name, node) for node in _statements(body) for name in _targets(node))


def _targets(node: ast.stmt) -> list[str]:
    name = getattr(node, "name", None)  # of a class, a function or a `type` statement
    if isinstance(name, str):
        return [name]
    targets = getattr(node, "targets", [getattr(node, "target", name)])
    return [each.id for each in targets if isinstance(each, ast.Name)]


def _parsed(annotation: str) -> list[ast.expr]:
    try:
        return [ast.parse(annotation.strip(), mode="eval").body]
    except (SyntaxError, ValueError):
        return []
