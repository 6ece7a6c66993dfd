"""A module's typed tree: its nodes, and what holds what."""

import sys
from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cache
from pathlib import PurePath
from typing import Any, TypeVar

from mypy import nodes as n, types as t
from mypy.options import Options
from mypy.patterns import AsPattern
from mypy.subtypes import find_member

from barbelic._checker.code.lazy import lazy
from barbelic._checker.code.types import Type, Types, arguments_as

_Node = TypeVar("_Node", bound=n.Node)

# mypy's own traverser is compiled and cannot be subclassed. These attributes hold child nodes.
_CHILDREN = """
    defs body func decorators impl arguments initializer base_type_exprs else_body handlers
    finally_body subject guards bodies lvalues lvalue rvalue target msg from_expr expr callee args
    left right operands base index begin_index end_index stride items key value generator left_expr
    sequences condlists indices cond if_expr else_expr expanded patterns pattern positionals
    keyword_values values class_ref name capture
""".split()  # noqa: SIM905
_EXPECTS_FAILURE = ("raises", "assertRaises", "assertRaisesRegex", "assertRaisesMessage")


class Tree:
    def __init__(
        self,
        file: n.MypyFile,
        type_map: Mapping[n.Expression, t.Type],
        options: Options,
        modules: Mapping[str, n.MypyFile],
        types: Types,
    ) -> None:
        self.file, self.options, self.modules, self.types = file, options, modules, types
        self.vocabulary = types.vocabulary
        self._type_map = type_map
        self.recovered: dict[n.Expression, t.Type] = {}  # results that a wrapper made `Any`
        self.parents: dict[n.Node, n.Node] = {}
        self._by_kind: dict[type, list[n.Node]] = defaultdict(list)
        waiting: list[n.Node] = [file]
        while waiting:
            node = waiting.pop()
            self._by_kind[type(node)].append(node)
            for child in reversed(children(node)):
                if child not in self.parents:
                    self.parents[child] = node
                    waiting.append(child)

    def raw_type(self, node: n.Expression) -> t.Type | None:
        found = self._type_map.get(node)
        return (self._picked(node) or found) if type(found) is t.AnyType else found

    def _picked(self, node: n.Expression, depth: int = 6) -> t.Type | None:
        """mypy takes `items[at]` for `Any` when `at` is `Any`, as it might be a slice."""
        node = self.held(node)
        if isinstance(node, n.AwaitExpr):
            awaited = self.recovered.get(node.expr)
            return next(iter(arguments_as(awaited, "typing.Awaitable")), None)
        if isinstance(node, n.IndexExpr) and not isinstance(node.index, n.SliceExpr):
            return next(iter(arguments_as(self._type_map.get(node.base), "typing.Sequence")), None)
        if isinstance(node, n.MemberExpr) and depth:
            is_lost = isinstance(self._type_map.get(node.expr), t.AnyType)
            holder = t.get_proper_type(self._picked(node.expr, depth - 1)) if is_lost else None
            return (
                find_member(node.name, holder, holder) if isinstance(holder, t.Instance) else None
            )
        return self.recovered.get(node)

    def is_any_to_mypy(self, node: n.Expression) -> bool:
        return type(self._type_map.get(node)) is t.AnyType

    def is_the_apps(self, dotted_name: str) -> bool:
        package = dotted_name.partition(".")[0]
        file = self.modules.get(package)
        is_installed = package in sys.stdlib_module_names or (file and "-packages" in file.path)
        return bool(dotted_name) and not is_installed and not self.vocabulary.owns(dotted_name)

    def type_of(self, node: n.Expression) -> Type:
        return self.types.of(self.raw_type(node))

    def item_type(self, node: n.Expression) -> Type:
        """A literal takes the type that its context wants, so its items are asked instead."""
        node = (
            node.generator if isinstance(node, n.ListComprehension | n.SetComprehension) else node
        )
        if isinstance(node, n.GeneratorExpr):
            return self.type_of(node.left_expr)
        if isinstance(node, n.ListExpr | n.SetExpr):
            return self.types.of(
                t.UnionType.make_union([*filter(None, map(self.raw_type, node.items))])
            )
        return self.type_of(node).item

    def each(self, kind: type[_Node]) -> list[_Node]:
        return self._by_kind.get(kind, [])  # type: ignore[return-value]

    def ancestors(self, node: n.Node) -> Iterator[n.Node]:
        while node in self.parents:
            node = self.parents[node]
            yield node

    def function_of(self, node: n.Node) -> n.FuncItem | None:
        return next((up for up in self.ancestors(node) if isinstance(up, n.FuncItem)), None)

    def scope_of(self, node: n.Node) -> str:
        """The full name of the `def` around it."""
        functions = (up for up in self.ancestors(node) if isinstance(up, n.FuncDef))
        return next((each.fullname for each in functions), "")

    def statement_of(self, node: n.Node) -> n.Node:
        outwards = (node, *self.ancestors(node))
        return next(
            each
            for each in outwards
            if isinstance(each, n.Statement | n.MypyFile)
            and not isinstance(each, n.LambdaExpr | n.Block)
            and not isinstance(self.parents.get(self.parents.get(each, each)), n.LambdaExpr)
        )

    def expects_failure(self, node: n.Node) -> bool:
        """Whether it stands under `with pytest.raises(...)`, or the like."""
        return any(
            isinstance(each, n.CallExpr) and getattr(each.callee, "name", "") in _EXPECTS_FAILURE
            for above in self.ancestors(node)
            if isinstance(above, n.WithStmt)
            for each in above.expr
        )

    def held(self, node: n.Expression) -> n.Expression:
        """The expression itself or, for a variable that is assigned once, its value."""
        values = self._assigned.get(node.node, []) if isinstance(node, n.NameExpr) else []
        return values[0] if len(values) == 1 and values[0] else node

    @lazy
    def is_test(self) -> bool:
        name = self.file.fullname.rpartition(".")[2]
        by_name = name.startswith("test_") or name.endswith("_test") or name == "conftest"
        folders = {*self.file.fullname.split("."), PurePath(self.file.path).parent.name}
        return by_name or "tests" in folders or "pytest" in self.imported

    @lazy
    def imported(self) -> list[str]:
        return [name for each in self.file.imports for name in imported_by(each, self.file)]

    @lazy
    def _assigned(self) -> dict[n.SymbolNode | None, list[n.Expression | None]]:
        """`None` stands for a value that is not written out, such as a parameter's."""
        values: dict[n.SymbolNode | None, list[n.Expression | None]] = defaultdict(list)
        for argument in self.each(n.Argument):
            values[argument.variable].append(None)
        for statement in self.each(n.AssignmentStmt):
            for target in statement.lvalues:
                for each in target.items if isinstance(target, n.TupleExpr) else [target]:
                    if isinstance(each, n.NameExpr) and each.node:
                        values[each.node].append(statement.rvalue if each is target else None)
        return values


def imported_by(node: n.Node, file: n.MypyFile) -> list[str]:
    if isinstance(node, n.Import):
        return [name for name, _ in node.ids]
    if not isinstance(node, n.ImportFrom | n.ImportAll):
        return []
    parts = [*file.fullname.split("."), *["__init__"] * file.is_package_init_file()]
    above = parts[: -node.relative] if node.relative else []
    return [".".join(filter(None, [*above, node.id]))]


def children(node: n.Node) -> list[n.Node]:
    found: list[n.Node] = []
    for name in _child_attributes(type(node)):  # type: ignore[arg-type]
        if value := getattr(node, name, None):
            _gather(value, found)
    return found


def below(node: n.Node) -> Iterator[n.Node]:
    """The node and all that is in it, but for the blocks of a compound statement."""
    yield node
    for child in children(node):
        if child is not node and (not isinstance(child, n.Block) or isinstance(node, n.LambdaExpr)):
            yield from below(child)


@cache
def _child_attributes(kind: type) -> tuple[str, ...]:
    is_named = issubclass(kind, AsPattern)  # any other node's name is text
    return tuple(name for name in _CHILDREN if hasattr(kind, name) and (name != "name" or is_named))


def _gather(value: Any, found: list[n.Node]) -> None:
    if isinstance(value, n.Node):
        found.append(value)
    elif type(value) in (list, tuple):
        for each in value:
            _gather(each, found)
