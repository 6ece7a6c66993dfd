"""Type-checks code that uses a contract, and notes which names each of its lines relies on."""

import json
import sys
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from mypy import nodes as n, types as t
from mypy.build import State
from mypy.messages import collect_all_named_types
from mypy.server.subexpr import get_subexpressions
from mypy.util import correct_relative_import

from barbelic._checker.project.files import File
from barbelic._checker.project.result_cache import own_code
from barbelic._checker.project.session import bare_text, run_mypy
from barbelic._checker.project.settings import MypySettings
from barbelic._checker.project.sources import SourceFile

# How a line relies on a name, the closest first.
_NAMES_IT, _BUILDS_ON_IT, _HAS_ITS_TYPE, _TAKES_A_VALUE_FROM_IT = range(4)


@dataclass(frozen=True)
class Usage:
    """One file's errors, and the full names that it uses. `shop.Quote.*` is any member."""

    errors: Mapping[tuple[int, int, str], str]  # the message, by line, column and code
    names: Mapping[int, Mapping[str, int]]  # by line, each with how far off it is


def read_usage(
    settings: MypySettings,
    sources: Sequence[SourceFile],
    roots: Sequence[Path],
    absent: Collection[str],
    label: str,
) -> dict[Path, Usage]:
    """Type-checks the sources that can reach the contract, which is read from `roots`.

    The `absent` modules are not taken from another copy of it. Each `label` has its own cache.
    """
    options = settings.unsilenced(sources)
    options.mypy_path = [*map(str, roots), *options.mypy_path]
    gone = {"follow_imports": "error", "follow_imports_for_stubs": True}
    options.per_module_options |= {
        name: gone | {"enable_error_code": [], "disable_error_code": []} for name in absent
    }
    version = own_code().encode()
    files = [
        File(
            str(s.path),
            s.module,
            str(s.base),
            version + s.data,
            partial(bare_text, s, settings.environment),
        )
        for s in sources
    ]
    prefixes = tuple(f"{package}." for package in settings.packages)
    built = run_mypy(
        settings, options, files, _inspect, lambda name: f"{name}.".startswith(prefixes), label
    )
    read = {s.path: json.loads(built.results[s.module]) for s in sources if built.results[s.module]}
    return {
        path: Usage(
            {(line, column, code): text for line, column, code, text in errors}, dict(names)
        )
        for path, (errors, names) in read.items()
    }


def _inspect(state: State) -> str:
    assert state.tree
    names: dict[int, dict[str, int]] = defaultdict(dict)
    expressions = get_subexpressions(state.tree)

    def note(node: n.Context, found: Iterator[tuple[str, int]]) -> None:
        for name, distance in found:
            for line in range(node.line, (node.end_line or node.line) + 1):
                names[line][name] = min(distance, names[line].get(name, distance))

    for each in expressions:
        note(each, _of_expression(each, state.type_map()))
    for statement in state.tree.imports:
        note(statement, _of_import(statement, state.tree))
    for _, symbol, owner in state.tree.local_definitions():
        if isinstance(node := symbol.node, n.TypeInfo):
            bases = ((f"{base.fullname}.*", _BUILDS_ON_IT) for base in node.mro[1:-1])
            note(n.Context(node.defn.line), bases)
        elif node and owner:
            overridden = ((f"{base.fullname}.{node.name}", _NAMES_IT) for base in owner.mro[1:-1])
            note(n.Context(node.line), overridden)
    for each in expressions:
        if isinstance(each, n.NameExpr) and isinstance(each.node, n.Var) and each.node.line > 0:
            assigned = list(names[each.node.line]) if each.node.line != each.line else []
            note(each, ((name, _TAKES_A_VALUE_FROM_IT) for name in assigned))
    found = state.manager.errors.error_info_map.get(state.xpath, [])
    errors = [
        (e.line, e.column, e.code.code, e.message)
        for e in found
        if e.code and e.severity == "error"
    ]
    return json.dumps([errors, list(names.items())])


def _of_expression(
    node: n.Expression, types: Mapping[n.Expression, t.Type]
) -> Iterator[tuple[str, int]]:
    named = node.node.fullname if isinstance(node, n.RefExpr) and node.node else ""
    if "." in named and not _is_standard(named):
        yield named, _NAMES_IT
    if isinstance(node, n.MemberExpr):
        module = getattr(node.expr, "node", None)
        is_module = isinstance(module, n.MypyFile)
        holders = [module.fullname] if module and is_module else _classes(types.get(node.expr))
        yield from ((f"{each}.{node.name}", _NAMES_IT) for each in holders)
    used = [node.callee, *node.args] if isinstance(node, n.CallExpr) else []
    used += [node.base] if isinstance(node, n.IndexExpr) else [node] * isinstance(node, n.DictExpr)
    yield from (
        (f"{name}.*", _BUILDS_ON_IT) for each in used[:1] for name in _classes(types.get(each))
    )
    declared = (
        node.node.type if isinstance(node, n.NameExpr) and isinstance(node.node, n.Var) else None
    )
    for of in filter(None, (types.get(node), declared)):
        for part in (of, *collect_all_named_types(of)):
            if isinstance(part, t.TypeAliasType) and part.alias:
                yield part.alias.fullname, _HAS_ITS_TYPE
            for name in _classes(part):
                yield from ((name, _HAS_ITS_TYPE), (f"{name}.*", _TAKES_A_VALUE_FROM_IT))


def _of_import(node: n.ImportBase, file: n.MypyFile) -> Iterator[tuple[str, int]]:
    imported = [name for name, _ in node.ids] if isinstance(node, n.Import) else []
    if isinstance(node, n.ImportFrom | n.ImportAll):
        is_package = file.is_package_init_file()
        module, _ = correct_relative_import(file.fullname, node.relative, node.id, is_package)
        imported = [module, *(f"{module}.{name}" for name, _ in getattr(node, "names", ()))]
    yield from ((name, _NAMES_IT) for name in imported)


def _classes(of: t.Type | None) -> Iterator[str]:
    """Yields the classes of a value or of a class object, with their bases."""
    proper = t.get_proper_type(of)
    if isinstance(proper, t.UnionType):
        yield from (name for each in proper.items for name in _classes(each))
    elif isinstance(proper, t.FunctionLike) and proper.is_type_obj():
        yield from _classes(proper.items[0].ret_type)
    elif isinstance(proper, t.TypeType):
        yield from _classes(proper.item)
    elif isinstance(proper, t.TupleType):
        yield from _classes(proper.partial_fallback)
    elif isinstance(proper, t.TypedDictType | t.LiteralType):
        yield from _classes(proper.fallback)
    elif isinstance(proper, t.Instance):
        yield from (each.fullname for each in proper.type.mro if not _is_standard(each.fullname))


def _is_standard(fullname: str) -> bool:
    return fullname.partition(".")[0] in sys.stdlib_module_names
