"""A module's typed syntax tree, in which a rule can go from any node to any other."""

import sys
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cached_property
from operator import attrgetter
from typing import Any, NamedTuple, TypeVar

from mypy import nodes as n, patterns as p, types as t

from barbelic._checker.api import is_installed
from barbelic._checker.code.types import Type, Types, arguments_as
from barbelic._checker.code.variables import Variables

_Raw = TypeVar("_Raw", bound=n.Node)

# For each of mypy's nodes, our name for its kind, and then the role of each of its children.
# After `=` stands mypy's attribute, where that has another name.
_GRAMMAR: dict[type, str] = {
    n.MypyFile: "module body=defs",
    n.ClassDef: "class decorator=decorators base=base_type_exprs body=defs",
    n.Decorator: "decorated decorator=decorators function=func",
    n.OverloadedFuncDef: "overloads function=items function=impl",
    n.FuncDef: "function parameter=arguments body",
    n.LambdaExpr: "lambda parameter=arguments body",
    n.Argument: "parameter default=initializer",
    n.Block: "block statement=body",
    n.ExpressionStmt: "expression value=expr",
    n.AssignmentStmt: "assign target=lvalues value=rvalue",
    n.OperatorAssignmentStmt: "update left=lvalue right=rvalue",
    n.IfStmt: "if test=expr body else=else_body",
    n.WhileStmt: "while test=expr body else=else_body",
    n.ForStmt: "for target=index iterable=expr body else=else_body",
    n.TryStmt: "try body caught=types handler=handlers else=else_body finally=finally_body",
    n.WithStmt: "with value=expr target body",
    n.MatchStmt: "match subject pattern=patterns test=guards body=bodies",
    n.AssertStmt: "assert test=expr message=msg",
    n.ReturnStmt: "return value=expr",
    n.RaiseStmt: "raise value=expr cause=from_expr",
    n.DelStmt: "del target=expr",
    n.PassStmt: "pass",
    n.BreakStmt: "break",
    n.ContinueStmt: "continue",
    n.NameExpr: "name",
    n.MemberExpr: "attribute value=expr",
    n.IndexExpr: "subscript value=base index",
    n.SliceExpr: "slice bound=begin_index bound=end_index bound=stride",
    n.CallExpr: "call callee argument=args",
    n.AwaitExpr: "await value=expr",
    n.YieldExpr: "yield value=expr",
    n.YieldFromExpr: "yield value=expr",
    n.StarExpr: "starred value=expr",
    n.UnaryExpr: "unary value=expr",
    n.OpExpr: "binary left right",
    n.ComparisonExpr: "comparison operand=operands",
    n.AssignmentExpr: "walrus target value",
    n.ConditionalExpr: "conditional test=cond value=if_expr value=else_expr",
    n.ListExpr: "list item=items",
    n.TupleExpr: "tuple item=items",
    n.SetExpr: "set item=items",
    n.DictExpr: "dict item=items",
    n.TemplateStrExpr: "template item=items",
    n.ListComprehension: "list item=generator",
    n.SetComprehension: "set item=generator",
    n.GeneratorExpr: "generator target=indices iterable=sequences test=condlists item=left_expr",
    n.DictionaryComprehension: (
        "generator target=indices iterable=sequences test=condlists key item=value"
    ),
    p.AsPattern: "capture-pattern pattern target=name",
    p.OrPattern: "or-pattern pattern=patterns",
    p.ClassPattern: "class-pattern class=class_ref pattern=positionals pattern=keyword_values",
    p.ValuePattern: "value-pattern value=expr",
    p.SingletonPattern: "constant-pattern",
    p.SequencePattern: "sequence-pattern pattern=patterns",
    p.StarredPattern: "capture-pattern target=capture",
    p.MappingPattern: "mapping-pattern pattern=values",
    **dict.fromkeys([n.StrExpr, n.BytesExpr, n.IntExpr, n.FloatExpr], "constant"),
}
_KINDS = {raw: text.split()[0] for raw, text in _GRAMMAR.items()}
_ROLES = {
    raw: [(word.partition("=")[0], word.rpartition("=")[2]) for word in text.split()[1:]]
    for raw, text in _GRAMMAR.items()
}
_BY_ROLE: dict[tuple[type, str], Callable[[n.Node], Any]] = {
    (raw, role): attrgetter(*(name for its_role, name in roles if its_role == role))
    for raw, roles in _ROLES.items()
    for role, _ in roles
}
COLLECTORS = ("builtins.list", "builtins.set", "builtins.frozenset", "builtins.sorted")


class Tree:
    def __init__(
        self,
        file: n.MypyFile,
        type_map: Mapping[n.Expression, t.Type],
        modules: Mapping[str, n.MypyFile],
        types: Types,
    ) -> None:
        self.file, self.type_map, self.modules, self.types = file, type_map, modules, types
        self.vocabulary = types.promises.vocabulary
        self.recover: Callable[[n.CallExpr], t.Type | None] = lambda call: None
        self.parents: dict[n.Node, n.Node] = {}
        self.roles: dict[n.Node, dict[n.Node, str]] = {}
        self._by_class: dict[type, list[Any]] = defaultdict(list)
        self._is_the_apps: dict[str, bool] = {}
        self._types: dict[n.Node, Type] = {}
        self._by_class[n.MypyFile].append(file)
        self._walk(file.defs, file)

    def _walk(self, nodes: Iterable[Any], parent: n.Node) -> None:
        """Meets every node of an app, so it calls nothing for a leaf."""
        parents, by_class = self.parents, self._by_class
        for node in nodes:
            kind = type(node)
            if kind is list or kind is tuple:
                self._walk(node, parent)
            elif isinstance(node, n.Node):
                parents[node] = parent
                by_class[kind].append(node)
                if kind in _INSIDE:
                    inner = _INSIDE[kind](node)
                    self._walk(inner if type(inner) in (list, tuple) else (inner,), node)

    def each(self, raw: type[_Raw]) -> list[_Raw]:
        return self._by_class.get(raw, [])

    def of_kind(self, *kinds: str) -> list["Node"]:
        classes = [raw for raw, kind in _KINDS.items() if kind in kinds]
        return [Node(each, self) for raw in classes for each in self._by_class.get(raw, ())]

    def raw_type(self, node: n.Node) -> t.Type | None:
        """mypy's type for it or, where that is `Any`, one that can be worked out all the same."""
        found = self.type_map.get(node)  # type: ignore[call-overload]
        return (self._behind_any(node) or found) if type(found) is t.AnyType else found

    def _behind_any(self, node: n.Node) -> t.Type | None:
        node = self.variables.held(node)
        if isinstance(node, n.AwaitExpr):
            return next(iter(arguments_as(self._behind_any(node.expr), "typing.Awaitable")), None)
        if isinstance(node, n.IndexExpr) and not isinstance(node.index, n.SliceExpr):
            # mypy takes `items[at]` for `Any` when `at` is `Any`, as it might be a slice.
            return next(iter(arguments_as(self.type_map.get(node.base), "typing.Sequence")), None)
        return self.recover(node) if isinstance(node, n.CallExpr) else None

    def type_of(self, node: n.Node) -> Type:
        if (found := self._types.get(node)) is None:
            if type(node) is n.Argument:
                return self.types.of(node.variable.type)
            found = self.types.of(node.type if type(node) is n.FuncDef else self.raw_type(node))
            if not found.is_any:  # what is behind an Any may be under way
                self._types[node] = found
        return found

    def is_the_apps(self, dotted_name: str) -> bool:
        """Whether a name is defined in the project, and not in an installed package."""
        package = dotted_name.partition(".")[0]
        if (found := self._is_the_apps.get(package)) is None:
            file = self.modules.get(package)
            found = self._is_the_apps[package] = (
                file is not None
                and package not in (*sys.stdlib_module_names, "barbelic", "barbelic_contracts")
                and not is_installed(file.path)
            ) or package == self.file.fullname.partition(".")[0]
        return found

    def ancestors(self, node: n.Node) -> Iterator[n.Node]:
        while node in self.parents:
            node = self.parents[node]
            yield node

    def function_of(self, node: n.Node) -> n.FuncItem | None:
        above = self.parents.get(node)
        while above is not None and not isinstance(above, n.FuncItem):
            above = self.parents.get(above)
        return above

    def full_name(self, defined: n.SymbolNode | n.FuncItem) -> str:
        """As mypy's, which is the same for all functions of one name that stand in others."""
        function = defined.func if isinstance(defined, n.Decorator) else defined
        if isinstance(function, n.FuncDef) and not function.info and self.function_of(function):
            return f"{self.file.fullname}.{function.name}@{function.line}"
        return defined.fullname

    def statement_of(self, node: n.Node) -> n.Node:
        return next(
            each
            for each in (node, *self.ancestors(node), self.file)
            if isinstance(each, n.Statement | n.MypyFile)
            and not isinstance(each, n.LambdaExpr | n.Block)
            and not isinstance(self.parents.get(self.parents.get(each, each)), n.LambdaExpr)
        )

    @cached_property
    def variables(self) -> Variables:
        return Variables(self)


class Node(NamedTuple):
    """A statement, an expression or a pattern. `_GRAMMAR` lists the kinds, and their roles."""

    raw: n.Node
    tree: Tree

    @property
    def kind(self) -> str:
        return _KINDS.get(type(self.raw), "other")

    @property
    def line(self) -> int:
        return self.raw.line

    @property
    def name(self) -> str:
        """The name of a variable, attribute, parameter or function, or else an operator."""
        raw = self.raw.variable if isinstance(self.raw, n.Argument) else self.raw
        if isinstance(raw, n.ComparisonExpr):
            return raw.operators[0]
        found = getattr(raw, "name", None) or getattr(raw, "op", "")
        return found if isinstance(found, str) else ""

    @property
    def constant(self) -> object:
        return getattr(self.raw, "value", None) if self.kind.startswith("constant") else None

    @property
    def type(self) -> Type:
        return self.tree.type_of(self.raw)

    @property
    def item_type(self) -> Type:
        """The type of its items. A display, or `set(x)`, has only the type that is wanted."""
        if self.kind == "call" and getattr(self.one("callee").raw, "fullname", "") in COLLECTORS:
            return next((x.item_type for x in self.all("argument")[:1]), self.type.item)
        items = self.all("key") or self.all("item")
        if self.kind not in ("list", "set", "generator") or not items:
            return self.type.item
        is_whole = self.kind != "generator"
        types = (
            (x.all("value") or [x])[0].item_type
            if x.kind == "starred" or (is_whole and x.kind == "generator")
            else x.type
            for x in items
        )
        return self.tree.types.of(t.UnionType.make_union([x.raw for x in types if x.raw]))

    @property
    def is_any_to_mypy(self) -> bool:
        """Whether mypy has `Any` for it. Its `type` may be known all the same."""
        return type(self.tree.type_map.get(self.raw)) is t.AnyType  # type: ignore[call-overload]

    @property
    def parent(self) -> "Node":
        return Node(self.tree.parents.get(self.raw, self.tree.file), self.tree)

    @property
    def role(self) -> str:
        """What it is to its parent, such as the `test` of an `if`."""
        parent = self.parent
        if (roles := self.tree.roles.get(parent.raw)) is None:  # it may have thousands of children
            named = reversed(_ROLES.get(type(parent.raw), ()))
            roles = self.tree.roles[parent.raw] = {
                x.raw: y for y, _ in named for x in parent.all(y)
            }
        return roles.get(self.raw, "")

    def all(self, role: str) -> list["Node"]:
        raw, tree = self
        if (read := _BY_ROLE.get((type(raw), role))) is None:
            return []
        value = read(raw)
        return (
            [Node(value, tree)] if type(value) in _KINDS else [Node(x, tree) for x in _flat(value)]
        )

    def one(self, role: str) -> "Node":
        return self.all(role)[0]

    @property
    def ancestors(self) -> list["Node"]:
        """The nodes that hold it, the nearest first."""
        return [Node(each, self.tree) for each in self.tree.ancestors(self.raw)]

    @property
    def descendants(self) -> list["Node"]:
        """The node itself, and all that is in it."""
        found = [self.raw]
        for each in found:
            found += children(each)
        return [Node(each, self.tree) for each in found]

    @property
    def function(self) -> "Node | None":
        """The `def` around it."""
        return next((each for each in self.ancestors if each.kind == "function"), None)

    @property
    def scope(self) -> str:
        """The full name of that `def`."""
        functions = (up for up in self.tree.ancestors(self.raw) if isinstance(up, n.FuncDef))
        return next(map(self.tree.full_name, functions), "")

    @property
    def arms(self) -> list[tuple["Node", "Node | None", "Node"]]:
        """For each case of a `match`: its pattern, its guard, and its body."""
        if not isinstance(self.raw, n.MatchStmt):
            return []
        guards = (Node(each, self.tree) if each else None for each in self.raw.guards)
        return [*zip(self.all("pattern"), guards, self.all("body"), strict=True)]

    @property
    def is_local(self) -> bool:
        return isinstance(self.raw, n.NameExpr) and self.raw.kind == n.LDEF

    @property
    def assignments(self) -> list["Node"]:
        """The targets and parameters whose value this read of a variable may give."""
        found = self.tree.variables.reaching(self.raw) if isinstance(self.raw, n.NameExpr) else []
        return [Node(each, self.tree) for each in found]

    @property
    def reads(self) -> list["Node"]:
        """The places that may read what this target or parameter is given, in this module."""
        return [Node(each, self.tree) for each in self.tree.variables.reads_of(self.raw)]

    @property
    def first_read(self) -> "Node | None":
        return next((Node(x, self.tree) for x in self.tree.variables.reads_of(self.raw)), None)

    @property
    def held(self) -> "Node":
        """The expression itself or, for a variable with one possible value, that value."""
        return Node(self.tree.variables.held(self.raw), self.tree)


def children(node: n.Node) -> list[n.Node]:
    return _flat(_INSIDE[type(node)](node)) if type(node) in _INSIDE else []


def _flat(value: object) -> list[n.Node]:
    if type(value) is list or type(value) is tuple:
        return [
            node for each in value for node in ([each] if type(each) in _KINDS else _flat(each))
        ]
    return [value] if isinstance(value, n.Node) else []


def _in_function(node: n.FuncDef) -> object:
    # mypy checks a copy for each value of a TypeVar, and gives the original no types.
    is_copied = node.expanded and node not in node.expanded
    return node.expanded if is_copied else (node.arguments, node.body)


def _in_call(node: n.CallExpr) -> object:
    if type(node.analyzed) is n.CastExpr:
        node.args[1] = node.analyzed.expr  # in a function's copy, these are two objects
    return node.callee, node.args


# For each kind of node, what gives its children: a node, or nested lists with gaps.
_INSIDE: dict[type, Callable[[Any], Any]] = {
    raw: attrgetter(*(name for _, name in roles)) for raw, roles in _ROLES.items() if roles
} | {n.FuncDef: _in_function, n.CallExpr: _in_call}
