"""Flows from a FastAPI dependency into the parameter that it fills.

mypy drops the metadata of `Annotated[Id, Depends(function)]`, so that is read from the source.
"""

import ast
from collections.abc import Iterator
from pathlib import Path

from mypy import nodes as n, types as t

from barbelic._checker.code.tree import Tree
from barbelic._checker.code.types import arguments_as
from barbelic._checker.code.values import Flow, Value

_MARKERS = ("Depends", "Security")
_OPENED = ("typing.Iterator", "typing.AsyncIterator", "typing.Awaitable")


def injected_flows(tree: Tree) -> Iterator[Flow]:
    if not any(name.partition(".")[0] == "fastapi" for name in tree.imported):
        return
    declared = {
        (each.line, each.variable.name): each.variable.type for each in tree.each(n.Argument)
    }
    for line, name, marker in _markers(Path(tree.file.path)):
        function = ast.unparse(marker.args[0])
        result = tree.types.of(_type_of(function, tree.file)).result.raw
        result = next((inner for kind in _OPENED for inner in arguments_as(result, kind)), result)
        alias = getattr(tree.file.names.get(name), "node", None)
        aliased = alias.target if isinstance(alias, n.TypeAlias) else None
        actual, wanted = tree.types.of(result), tree.types.of(declared.get((line, name), aliased))
        if not wanted.contract_names:  # as in `_: None = Depends(sign_in)`
            continue
        place = n.NameExpr(function)
        place.line = marker.lineno
        yield Flow(
            Value(place, tree), actual, wanted, place, False, "wrapper", f"Depends({function})"
        )


def _markers(file: Path) -> Iterator[tuple[int, str, ast.Call]]:
    """Each parameter or alias that names a dependency: its line, its name, and the call."""
    source = file.read_bytes()
    try:
        nodes = ast.walk(ast.parse(source if b"Depends" in source or b"Security" in source else ""))
    except (SyntaxError, ValueError):  # mypy reads newer syntax than this Python may
        return
    for node in nodes:
        written: list[tuple[ast.arg | ast.expr, ast.expr | None]] = []
        if isinstance(node, ast.arguments):
            ordered = node.posonlyargs + node.args
            written += [(each, each.annotation) for each in ordered + node.kwonlyargs]
            written += zip(reversed(ordered), reversed(node.defaults), strict=False)
            written += zip(node.kwonlyargs, node.kw_defaults, strict=True)
        elif isinstance(node, ast.Assign | ast.AnnAssign):
            written = [
                (node.targets[0] if isinstance(node, ast.Assign) else node.target, node.value)
            ]
        for target, value in written:
            metadata = getattr(value.slice, "elts", []) if isinstance(value, ast.Subscript) else []
            for each in metadata or [value]:
                if not (isinstance(each, ast.Call) and each.args):
                    continue
                if ast.unparse(each.func).endswith(_MARKERS):
                    yield target.lineno, getattr(target, "arg", ast.unparse(target)), each


def _type_of(dotted_name: str, scope: n.MypyFile) -> t.Type | None:
    first, _, rest = dotted_name.partition(".")
    if not (symbol := scope.names.get(first)):
        return None
    if rest:
        return _type_of(rest, symbol.node) if isinstance(symbol.node, n.MypyFile) else None
    return symbol.type
