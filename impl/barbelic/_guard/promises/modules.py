"""A contract's modules, and the definition that each name in them stands for."""

import ast
import importlib.util
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from barbelic._checker import CannotCheck
from barbelic._checker.api import public_modules


@dataclass(eq=False)
class Module:
    name: str
    path: str  # from the folder that holds its top-level package
    text: str
    body: list[ast.stmt]
    definitions: dict[str, "Definition"] = field(default_factory=dict)
    imports: dict[str, str] = field(default_factory=dict)  # local name: dotted name
    stars: list[str] = field(default_factory=list)
    re_exported: set[str] = field(default_factory=set)  # by `import x as x`
    all: list[str] | None = None

    @property
    def is_package(self) -> bool:
        return Path(self.path).stem == "__init__"


@dataclass(eq=False)
class Definition:
    """A class, a function, an assignment, a `type` statement or a type parameter."""

    module: Module
    name: str
    nodes: list[ast.AST]  # several for overloads, or for a property and its setter
    owner: "Definition | None" = None
    members: dict[str, "Definition"] = field(default_factory=dict)

    @property
    def node(self) -> ast.AST:
        return self.nodes[0]

    @property
    def title(self) -> str:
        return f"{self.owner.title}.{self.name}" if self.owner else self.name


class Modules:
    """Reads the packages, and their top-level packages on demand. Other names stay strings."""

    def __init__(self, packages: Sequence[str], roots: Sequence[Path]) -> None:
        self.roots: dict[str, Path] = {}  # the folder that holds each top-level package
        self._read: dict[str, Module | None] = {}
        files = {n: f for package in packages for n, f in public_modules(package, roots).items()}
        for name, file in files.items():
            depth = name.count(".") + (file.stem == "__init__")
            self.roots.setdefault(name.partition(".")[0], file.parents[depth])
        self.public = [module for name in files if (module := self.get(name))]

    def get(self, name: str) -> Module | None:
        if name not in self._read:
            root = self.roots.get(name.partition(".")[0])
            stem = name.replace(".", "/")
            paths = [stem + end for end in ("/__init__.pyi", "/__init__.py", ".pyi", ".py")]
            path = next((path for path in paths if root and (root / path).is_file()), None)
            self._read[name] = _read_module(name, root, path) if root and path else None
        return self._read[name]

    def exports(self, module: Module, seen: frozenset[Module] = frozenset()) -> list[str]:
        """The names that a strict checker lets a program import from the module."""
        if module.all is not None:
            return module.all
        names = [*module.definitions, *sorted(module.re_exported)]
        for starred in filter(None, map(self.get, module.stars)):
            names += [] if starred in seen else self.exports(starred, seen | {module})
        return [name for name in names if not name.startswith("_")]

    def find(self, dotted: str, seen: frozenset[str] = frozenset()) -> Definition | str:
        """Follows imports to a definition, or to the name that another library gives it."""
        before, _, name = dotted.rpartition(".")
        if not before or dotted in seen:
            return dotted
        seen |= {dotted}
        holder = before if self.get(before) else self.find(before, seen)
        if isinstance(holder, Definition):
            return holder.members.get(name, dotted)
        if not (module := self.get(holder)):
            return f"{_SAME_AS.get(holder, holder)}.{name}"
        if name in module.imports:
            return self.find(module.imports[name], seen)
        if name in module.definitions:
            return module.definitions[name]
        for star in module.stars:
            starred = self.get(star)
            if name in (self.exports(starred) if starred else _standard_names(star)):
                return self.find(f"{star}.{name}", seen)
        return f"{holder}.{name}"

    def resolve(self, node: ast.AST, within: Definition) -> Definition | str:
        """What a name, or a chain of attributes, means inside a definition."""
        if isinstance(node, ast.Attribute):
            holder = self.resolve(node.value, within)
            if isinstance(holder, Definition):
                return holder.members.get(node.attr, "")
            return self.find(f"{holder}.{node.attr}")
        if not isinstance(node, ast.Name):
            return ""
        scope: Definition | None = within
        while scope:
            # A field or a method does not hide a type of the same name.
            if (member := scope.members.get(node.id)) and not isinstance(member.node, _VALUES):
                return member
            scope = scope.owner
        local = f"{within.module.name}.{node.id}"
        found = self.find(local)
        is_builtin = found == local and node.id not in within.module.imports
        return f"builtins.{node.id}" if is_builtin else found


_SAME_AS = {"typing_extensions": "typing"}
_VALUES = (ast.AnnAssign, ast.Assign, ast.FunctionDef, ast.AsyncFunctionDef)


def _standard_names(module: str) -> list[str]:
    return importlib.import_module(module).__all__ if module in ("typing", "enum") else []


def _read_module(name: str, root: Path, path: str) -> Module:
    try:
        text = importlib.util.decode_source((root / path).read_bytes())
        module = Module(name, path, text, list(_active(ast.parse(text, path).body)))
    except (SyntaxError, ValueError) as fault:
        version = f"{sys.version_info.major}.{sys.version_info.minor}"
        raise CannotCheck(f"{root / path} is not Python {version}: {fault}") from None
    for node in module.body:
        _note_import(module, node)
        _note_all(module, node)
        _define(module, node, None)
    return module


def _active(body: Sequence[ast.stmt]) -> Iterator[ast.stmt]:
    """The statements that a type checker reads, with `if` and `try` opened up."""
    for node in body:
        if isinstance(node, ast.If):
            truth = _truth(node.test)
            yield from _active(node.body if truth is not False else [])
            yield from _active(node.orelse if truth is not True else [])
        elif isinstance(node, ast.Try):
            yield from _active([*node.body, *node.orelse])
        else:
            yield node


def _truth(test: ast.expr) -> bool | None:
    match test:
        case ast.Name("TYPE_CHECKING") | ast.Attribute(_, "TYPE_CHECKING"):
            return True
        case ast.UnaryOp(ast.Not(), operand) if (truth := _truth(operand)) is not None:
            return not truth
        case ast.Compare(
            ast.Attribute(_, "version_info") | ast.Subscript(ast.Attribute(_, "version_info")),
            [ast.GtE() | ast.Lt() as sign],
            [ast.Tuple(parts)],
        ):
            version = tuple(getattr(part, "value", 0) for part in parts)
            return (sys.version_info >= version) == isinstance(sign, ast.GtE)
        case ast.Compare(
            ast.Attribute(_, "platform"), [ast.Eq() | ast.NotEq() as sign], [ast.Constant(value)]
        ):
            return (sys.platform == value) == isinstance(sign, ast.Eq)
        case _:
            return None


def _note_import(module: Module, node: ast.stmt) -> None:
    if isinstance(node, ast.Import):
        for alias in node.names:
            top = alias.name.partition(".")[0]
            module.imports.setdefault(alias.asname or top, alias.name if alias.asname else top)
    elif isinstance(node, ast.ImportFrom):
        parts = module.name.split(".")
        above = parts[: len(parts) + module.is_package - node.level] if node.level else []
        origin = ".".join([*above, *filter(None, [node.module])])
        for alias in node.names:
            if alias.name == "*":
                module.stars.append(origin)
            elif (local := alias.asname or alias.name) not in module.definitions:
                module.imports.setdefault(local, f"{origin}.{alias.name}")
                module.re_exported |= {local} if alias.asname == alias.name else set()


def _note_all(module: Module, node: ast.stmt) -> None:
    match node:
        case (
            ast.Assign([ast.Name("__all__")], names)
            | ast.AnnAssign(ast.Name("__all__"), _, ast.expr() as names)
            | ast.AugAssign(ast.Name("__all__"), _, names)
            | ast.Expr(ast.Call(ast.Attribute(ast.Name("__all__"), "extend" | "append"), [names]))
        ):
            listed = [str(each.value) for each in ast.walk(names) if isinstance(each, ast.Constant)]
            if listed or isinstance(names, ast.List | ast.Tuple):  # else it is computed
                module.all = [*(module.all or []), *listed]
        case _:
            pass


def _define(module: Module, node: ast.AST, owner: Definition | None) -> None:
    match node:
        case (
            ast.Assign([ast.Name(name)])
            | ast.AnnAssign(ast.Name(name) | ast.Attribute(ast.Name("self"), name))
            | ast.AST(name=ast.Name(name) | (str() as name))  # type: ignore[misc]
        ):
            table = owner.members if owner else module.definitions
            defined = table.setdefault(name, Definition(module, name, [], owner))
            defined.nodes.append(node)
        case _:
            return
    inner: list[ast.AST] = list(getattr(node, "type_params", ()))
    if isinstance(node, ast.ClassDef) and node is defined.node:
        inner += _active(node.body)
    for each in inner:
        _define(module, each, defined)
    if owner and name == "__init__":
        for each in ast.walk(node):
            if isinstance(each, ast.AnnAssign) and isinstance(each.target, ast.Attribute):
                _define(module, each, owner)
