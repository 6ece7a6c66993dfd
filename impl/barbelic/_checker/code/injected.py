"""Flows from a FastAPI dependency into the parameter that it fills."""

from collections.abc import Iterator

from mypy import nodes as n
from mypy import types as t

from barbelic._checker.code.tree import Tree
from barbelic._checker.code.types import arguments_as, short
from barbelic._checker.code.values import Flow, Value

_MARKERS = ("Depends", "Security")
_OPENED = ("typing.Iterator", "typing.AsyncIterator", "typing.Awaitable")


def injected_flows(tree: Tree) -> Iterator[Flow]:
    for parameter in tree.each(n.Argument):
        yield from _into(tree, parameter.initializer, parameter.variable.type)
    for statement in tree.each(n.AssignmentStmt):  # Name = Annotated[Type, Depends(function)]
        alias, written = getattr(statement.lvalues[0], "node", None), statement.rvalue
        if isinstance(alias, n.TypeAlias) and isinstance(written, n.IndexExpr):
            for each in getattr(written.index, "items", [])[1:]:
                yield from _into(tree, each, alias.target)


def _into(tree: Tree, marker: n.Expression | None, wanted: t.Type | None) -> Iterator[Flow]:
    if not isinstance(marker, n.CallExpr) or getattr(marker.callee, "name", "") not in _MARKERS:
        return
    for named in marker.args[:1]:
        # mypy passes over the metadata of an annotation, so the name is looked up here.
        symbol = tree.file.names.get(named.name) if isinstance(named, n.NameExpr) else None
        result = tree.types.of(symbol.type if symbol else tree.raw_type(named)).result.raw
        result = next((inner for kind in _OPENED for inner in arguments_as(result, kind)), result)
        actual, name = tree.types.of(result), short(getattr(named, "name", ""))
        if not actual.is_any:
            where = f"Depends({name})"
            yield Flow(
                Value(marker, tree), actual, tree.types.of(wanted), named, False, "wrapper", where
            )
