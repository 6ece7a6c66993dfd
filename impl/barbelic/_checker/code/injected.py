"""Flows from a FastAPI dependency into the parameter that it fills."""

import re
from collections.abc import Iterator

from mypy import nodes as n, types as t

from barbelic._checker.code.flows import Flow
from barbelic._checker.code.tree import Node, Tree
from barbelic._checker.code.types import arguments_as

# mypy drops the metadata of `Annotated[Id, Depends(function)]`, so that is read from the text.
_MARKER = re.compile(r"\b(?:Depends|Security)\(\s*([\w.]+)\s*[,)]")
_OPENED = ("typing.Iterator", "typing.AsyncIterator", "typing.Awaitable")


def injected_flows(tree: Tree, text: str) -> Iterator[Flow]:
    if "fastapi" not in text:
        return
    lines = text.split("\n")
    places: list[tuple[n.Node, t.Type | None]]
    places = [(each, each.variable.type) for each in tree.each(n.Argument)]
    for each in tree.each(n.AssignmentStmt):
        symbol = tree.file.names.get(getattr(each.lvalues[0], "name", ""))
        if symbol and isinstance(symbol.node, n.TypeAlias):
            places.append((each, symbol.node.target))
    for place, declared in places:
        if not (wanted := tree.types.of(declared)).concerns_contract:
            continue
        last = getattr(place, "initializer", None) or place
        spanned = [line.encode() for line in lines[place.line - 1 : last.end_line]] or [b""]
        spanned[-1] = spanned[-1][: last.end_column]
        written = b"\n".join(spanned)[place.column :].decode(errors="replace")
        for function in _MARKER.findall(written):
            result = tree.types.of(_type_of(function, tree.file, tree.file.module_refs)).result.raw
            result = next((x for kind in _OPENED for x in arguments_as(result, kind)), result)
            actual, target = tree.types.of(result), f"Depends({function})"
            yield Flow(Node(place, tree), actual, wanted, place, "wrapper", target, False)


def _type_of(dotted_name: str, scope: n.MypyFile, read: set[str]) -> t.Type | None:
    first, _, rest = dotted_name.partition(".")
    if not (symbol := scope.names.get(first)):
        return None
    if rest:
        return _type_of(rest, symbol.node, read) if isinstance(symbol.node, n.MypyFile) else None
    read |= {scope.fullname, (symbol.fullname or "").rpartition(".")[0]}  # for mypy's cache
    return symbol.type
