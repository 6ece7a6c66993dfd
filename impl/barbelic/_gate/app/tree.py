"""A module's typed tree: its nodes and its calls."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, cached_property

from mypy import nodes as n
from mypy import types as t
from mypy.build import BuildResult
from mypy.subtypes import find_member

from barbelic._gate.app.contract_types import in_contract, mentions_contract

# mypy's own traverser is compiled and cannot be subclassed. These attributes hold child nodes.
_CHILDREN = """
    defs body func decorators impl arguments initializer base_type_exprs else_body handlers
    finally_body subject guards bodies lvalues lvalue rvalue target msg from_expr expr callee args
    left right operands base index begin_index end_index stride items key value generator left_expr
    sequences condlists cond if_expr else_expr expanded
""".split()  # noqa: SIM905


@dataclass(frozen=True)
class Call:
    """A call, or one that `functools.partial` sets up."""

    node: n.CallExpr
    name: str  # the full name of the function or class, where mypy knows it
    signature: t.ProperType | None
    arguments: list[tuple[n.Expression, n.ArgKind, str | None]]

    @property
    def result(self) -> t.Type | None:
        return self.signature.ret_type if isinstance(self.signature, t.CallableType) else None


class TypedModule:
    def __init__(self, name: str, result: BuildResult) -> None:
        self.modules = result.files
        self.file = file = result.files[name]
        self.type_of = result.types.get
        self.allows_redefinition = result.graph[name].options.allow_redefinition
        self.parents: dict[n.Node, n.Node] = {}
        waiting: list[n.Node] = [file]
        while waiting:
            node = waiting.pop()
            kind: type = type(node)
            for name in _child_attributes(kind):
                for child in _nodes_in(getattr(node, name, None)):
                    if child not in self.parents:
                        self.parents[child] = node
                        waiting.append(child)

    def ancestors(self, node: n.Node) -> Iterator[n.Node]:
        while node in self.parents:
            node = self.parents[node]
            yield node

    def function_of(self, node: n.Node) -> n.FuncItem | None:
        return next((up for up in self.ancestors(node) if isinstance(up, n.FuncItem)), None)

    @cached_property
    def uses_contract(self) -> bool:
        return any(map(imports_contract, self.file.imports)) or any(
            mentions_contract(self.type_of(node))
            for node in self.parents
            if isinstance(node, n.Expression)
        )

    @cached_property
    def calls(self) -> dict[n.Node, Call]:
        return {node: self._call(node) for node in self.parents if isinstance(node, n.CallExpr)}

    @cached_property
    def assigned(self) -> dict[n.SymbolNode | None, list[n.Expression | None]]:
        """What each variable is given, or unpacked from. `None` is a parameter's value."""
        values: dict[n.SymbolNode | None, list[n.Expression | None]] = {}
        for node in self.parents:
            if isinstance(node, n.Argument):
                values.setdefault(node.variable, []).append(None)
            elif isinstance(node, n.AssignmentStmt):
                for target in node.lvalues:
                    for each in target.items if isinstance(target, n.TupleExpr) else [target]:
                        if isinstance(each, n.NameExpr) and each.node:
                            values.setdefault(each.node, []).append(node.rvalue)
        return values

    def _call(self, node: n.CallExpr) -> Call:
        callee, arguments = (
            node.callee,
            list(zip(node.args, node.arg_kinds, node.arg_names, strict=True)),
        )
        if self.name_of(callee) == "functools.partial" and arguments:
            callee, arguments = arguments[0][0], arguments[1:]
        return Call(node, self.name_of(callee), self._signature(callee, len(arguments)), arguments)

    def _signature(self, callee: n.Expression, given: int) -> t.ProperType | None:
        """It restores what a decorator erased, unless the decorator must supply an argument."""
        signature = t.get_proper_type(self.type_of(callee))
        if isinstance(signature, t.Instance):
            signature = t.get_proper_type(find_member("__call__", signature, signature))
        takes_anything = isinstance(signature, t.AnyType) or (
            isinstance(signature, t.CallableType) and signature.arg_kinds[:1] == [n.ARG_STAR]
        )
        named = callee.node if isinstance(callee, n.RefExpr) else None
        written = named.func.type if isinstance(named, n.Decorator) else None
        if takes_anything and isinstance(written, t.CallableType) and given >= written.min_args:
            return written
        return signature

    def name_of(self, callee: n.Expression) -> str:
        """It sees through `import ... as`, and through a variable that holds the function."""
        held = self.assigned.get(callee.node, []) if isinstance(callee, n.NameExpr) else []
        if len(held) == 1 and held[0]:
            callee = held[0] if isinstance(held[0], n.RefExpr) else callee
        if isinstance(callee, n.RefExpr) and isinstance(callee.node, n.FuncBase):
            return callee.fullname
        signature = t.get_proper_type(self.type_of(callee))
        if isinstance(signature, t.FunctionLike) and signature.is_type_obj():
            return signature.type_object().fullname
        if isinstance(signature, t.CallableType) and signature.definition:
            return signature.definition.fullname
        return callee.fullname if isinstance(callee, n.RefExpr) else ""


def imports_contract(node: n.Node) -> bool:
    if isinstance(node, n.Import):
        return any(in_contract(name) for name, _ in node.ids)
    return (
        isinstance(node, n.ImportFrom | n.ImportAll) and not node.relative and in_contract(node.id)
    )


@cache
def _child_attributes(kind: type) -> tuple[str, ...]:
    return tuple(name for name in _CHILDREN if hasattr(kind, name))


def _nodes_in(value: object) -> Iterator[n.Node]:
    if isinstance(value, n.Statement | n.Expression | n.Argument):
        yield value
    elif isinstance(value, list | tuple):
        for each in value:
            yield from _nodes_in(each)
