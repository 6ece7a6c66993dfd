"""Derives weakenings from the source of `barbelic_contracts` and of what `barbelic` exports."""

import ast
import difflib
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TypeAlias

from barbelic._guard.findings import ERROR_UNIONS
from barbelic._guard.lockfile import CannotJudge

_SOURCES = "WriteSource"

# Pairs of a node and the text that takes its place.
_Edits: TypeAlias = list[tuple[ast.expr | ast.stmt, str]]


@dataclass(frozen=True)
class Mutant:
    name: str
    path: str  # from the folder that holds the packages
    original: str
    mutated: str

    @property
    def diff(self) -> str:
        old, new = self.original.splitlines(), self.mutated.splitlines()
        return "\n".join(difflib.unified_diff(old, new, self.path, self.path, n=1, lineterm=""))

    @property
    def changed_lines(self) -> set[int]:
        matcher = difflib.SequenceMatcher(None, self.original.split("\n"), self.mutated.split("\n"))
        changes = (change for change in matcher.get_opcodes() if change[0] != "equal")
        return {line + 1 for *_, first, end in changes for line in range(first, end)}


@dataclass(frozen=True)
class _Module:
    path: str
    source: str
    tree: ast.Module
    public: list[ast.stmt]

    def text(self, node: ast.AST) -> str:
        return str(ast.get_source_segment(self.source, node))

    def edited(self, edits: _Edits) -> str:
        data = self.source.encode()
        starts = [0]
        for line in data.split(b"\n"):
            starts.append(starts[-1] + len(line) + 1)
        for node, text in sorted(edits, key=lambda e: (-e[0].lineno, -e[0].col_offset)):
            start = starts[node.lineno - 1] + node.col_offset
            end = starts[(node.end_lineno or 0) - 1] + (node.end_col_offset or 0)
            data = data[:start] + text.encode() + data[end:]
        return data.decode()


def derive_mutants(packages: Mapping[str, Path]) -> list[Mutant]:
    modules = list(_modules(packages))
    vocabulary = _Vocabulary(modules)
    mutants, seen = [], Counter[str]()
    for module in modules:
        for name, edits in (
            *_declarations(module, vocabulary),
            *_unfrozen(module),
            *_crossed(module),
            *_annotations(module, vocabulary),
        ):
            seen[name] += 1
            unique = name if seen[name] == 1 else f"{name} ({seen[name]})"
            mutants.append(Mutant(unique, module.path, module.source, module.edited(edits)))
    return mutants


def _modules(packages: Mapping[str, Path]) -> Iterator[_Module]:
    """In the contract, private classes and aliases count too: exported types are made of them."""
    for package, folder in packages.items():
        exported: dict[str, set[str]] = {}
        for node in ast.walk(_parse(folder / "__init__.py")[1]):
            if isinstance(node, ast.ImportFrom):
                path = f"{node.module}".replace(".", "/") + ".py"
                exported.setdefault(path, set()).update(alias.name for alias in node.names)
        is_contract = package == "barbelic_contracts"
        for path in sorted(file.relative_to(folder).as_posix() for file in folder.rglob("*.py")):
            if is_contract or path in exported:
                source, tree = _parse(folder / path)
                public = [
                    node
                    for node in tree.body
                    if getattr(node, "name", None) in exported.get(path, ())
                    or (is_contract and not isinstance(node, ast.FunctionDef))
                ]
                yield _Module(f"{package}/{path}", source, tree, public)


def _parse(file: Path) -> tuple[str, ast.Module]:
    try:
        source = file.read_text("utf-8-sig")
        return source, ast.parse(source)
    except (SyntaxError, ValueError) as fault:
        raise CannotJudge(f"{file.name} is not Python: {fault}") from None


class _Vocabulary:
    """Which names stand for an id, a write source or an error."""

    def __init__(self, modules: list[_Module]) -> None:
        self.aliases = {name: value for each in modules for name, value, _ in _aliases(each)}
        self.names = {_SOURCES, *ERROR_UNIONS}
        for union in ERROR_UNIONS:
            self.names |= {ast.unparse(each) for each in _members(self.aliases[union])}
        calls = {name: call for each in modules for name, call in _calls(each)}
        self.names |= {name for name, call in calls.items() if _called(call) == "NewType"}
        for name, value in self.aliases.items():
            self.names |= {name} if self.is_guarded(value) else set()
        for name, call in calls.items():
            bounds = [each.value for each in call.keywords if each.arg == "bound"]
            self.names |= {name} if any(map(self.is_guarded, bounds)) else set()

    def is_guarded(self, node: ast.expr) -> bool:
        sources = set(_values(self.aliases[_SOURCES]))
        return any(
            ast.unparse(each) in self.names or (_values(each) and set(_values(each)) <= sources)
            for each in _members(node)
        )

    def one_more(self, values: list[object]) -> object:
        """The likeliest mistake is a value of a wider `Literal`, such as "display"."""
        for alias in self.aliases.values():
            if set(values) < set(_values(alias)):
                return [value for value in _values(alias) if value not in values][-1]
        return "another"


def _declarations(module: _Module, vocabulary: _Vocabulary) -> Iterator[tuple[str, _Edits]]:
    for name, call in _calls(module):
        if _called(call) == "NewType":
            yield f"erase {name}", [(call, module.text(call.args[1]))]
        elif any(each.arg == "bound" for each in call.keywords):
            rest = [each for each in call.keywords if each.arg != "bound"]
            yield f"unbind {name}", [(call, ast.unparse(ast.Call(call.func, call.args, rest)))]
            bound = next(each.value for each in call.keywords if each.arg == "bound")
            yield from _widened(name, bound, module, vocabulary)


def _unfrozen(module: _Module) -> Iterator[tuple[str, _Edits]]:
    """A dataclass and its subclasses thaw together, since Python refuses a mixture."""
    families: dict[str, _Edits] = {}
    root_of: dict[str, str] = {}
    for cls in (node for node in module.public if isinstance(node, ast.ClassDef)):
        options = [k for d in cls.decorator_list if isinstance(d, ast.Call) for k in d.keywords]
        for option in (each for each in options if ast.unparse(each) == "frozen=True"):
            bases = (ast.unparse(base).partition("[")[0] for base in cls.bases)
            root = root_of[cls.name] = next((root_of[b] for b in bases if b in root_of), cls.name)
            families.setdefault(root, []).append((option.value, "False"))
    return ((f"unfreeze {root}", edits) for root, edits in families.items())


def _crossed(module: _Module) -> Iterator[tuple[str, _Edits]]:
    unions = [alias for alias in _aliases(module) if alias[0] in ERROR_UNIONS]
    for (name, value, statement), (_, other, _) in zip(unions, reversed(unions), strict=True):
        last = unions[-1][2]
        for member in map(ast.unparse, _members(other)):
            crossed = f"{name}: TypeAlias = {ast.unparse(value)} | {member}"
            # The union has to come after its new member's class.
            moved: _Edits = [(statement, ""), (last, f"{module.text(last)}\n{crossed}")]
            yield f"cross {member} into {name}", [(last, crossed)] if statement is last else moved


def _annotations(module: _Module, vocabulary: _Vocabulary) -> Iterator[tuple[str, _Edits]]:
    for place, annotation in _places(module.public):
        yield from _widened(place, annotation, module, vocabulary)
        for node in _guarded(annotation, vocabulary):
            first = next(
                each
                for each in module.tree.body
                if isinstance(each, ast.Import | ast.ImportFrom)
                and getattr(each, "module", None) != "__future__"
            )
            edits: _Edits = [
                (node, "Any"),
                (first, f"from typing import Any\n{module.text(first)}"),
            ]
            part = "" if node is annotation else f" in {ast.unparse(node)}"
            yield f"any {place}{part}", edits


def _widened(
    place: str, annotation: ast.expr, module: _Module, vocabulary: _Vocabulary
) -> Iterator[tuple[str, _Edits]]:
    for node in ast.walk(annotation):
        if isinstance(node, ast.Subscript) and (values := _values(node)):
            last = node.slice.elts[-1] if isinstance(node.slice, ast.Tuple) else node.slice
            yield (
                f"widen {place}",
                [(last, f'{module.text(last)}, "{vocabulary.one_more(values)}"')],
            )


def _places(body: list[ast.stmt], owner: str = "") -> Iterator[tuple[str, ast.expr]]:
    """Each annotation that users' code can see, and each alias."""
    overloaded = set()
    for node in body:
        if isinstance(node, ast.ClassDef):
            yield from _places(node.body, f"{node.name}.")
        elif isinstance(node, ast.AnnAssign) and not ast.unparse(node.target).startswith("_"):
            value = node.value if ast.unparse(node.annotation) == "TypeAlias" else None
            yield owner + ast.unparse(node.target), value or node.annotation
        elif isinstance(node, ast.FunctionDef):
            if "overload" in map(ast.unparse, node.decorator_list):
                overloaded.add(node.name)
            elif node.name in overloaded or (node.name[0] == "_" and node.name[-2:] != "__"):
                continue
            for each in (*node.args.posonlyargs, *node.args.args, *node.args.kwonlyargs):
                if each.annotation:
                    yield f"{owner}{node.name}({each.arg})", each.annotation
            if node.returns:
                yield f"{owner}{node.name}() result", node.returns


def _guarded(node: ast.expr, vocabulary: _Vocabulary) -> Iterator[ast.expr]:
    """A union goes as a whole: one `Any` in it already lets everything in."""
    if vocabulary.is_guarded(node):
        yield node
    else:
        for child in ast.iter_child_nodes(node):
            if isinstance(child, ast.expr):
                yield from _guarded(child, vocabulary)


def _aliases(module: _Module) -> Iterator[tuple[str, ast.expr, ast.stmt]]:
    for node in module.public:
        is_alias = isinstance(node, ast.AnnAssign) and ast.unparse(node.annotation) == "TypeAlias"
        if is_alias and isinstance(node, ast.AnnAssign) and node.value:
            yield ast.unparse(node.target), node.value, node


def _calls(module: _Module) -> Iterator[tuple[str, ast.Call]]:
    for node in module.public:
        if isinstance(node, ast.Assign) and isinstance(node.value, ast.Call):
            yield ast.unparse(node.targets[0]), node.value


def _called(call: ast.Call) -> str:
    return ast.unparse(call.func).rpartition(".")[2]


def _members(node: ast.expr) -> list[ast.expr]:
    return [*_members(node.left), *_members(node.right)] if isinstance(node, ast.BinOp) else [node]


def _values(node: ast.expr) -> list[object]:
    """The values of a `Literal`, and nothing for any other type."""
    if not (isinstance(node, ast.Subscript) and ast.unparse(node.value).endswith("Literal")):
        return []
    return [each.value for each in ast.walk(node.slice) if isinstance(each, ast.Constant)]
