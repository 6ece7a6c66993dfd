"""Where each value in a module is headed."""

import sys
from collections.abc import Iterator

from mypy import nodes as n, types as t

from barbelic._checker.code.calls import Calls, Site
from barbelic._checker.code.injected import injected_flows
from barbelic._checker.code.models import model_flows
from barbelic._checker.code.tree import Tree
from barbelic._checker.code.types import arguments_as, item_of, short, value_at
from barbelic._checker.code.values import Flow, Value

_LOOKUPS = ("get", "pop", "remove", "discard", "index", "count")
_COLLECTORS = ("builtins.list", "builtins.set", "builtins.frozenset", "builtins.sorted")
_LITERALS = (
    n.ListExpr,
    n.SetExpr,
    n.DictExpr,
    n.ListComprehension,
    n.SetComprehension,
    n.DictionaryComprehension,
    n.GeneratorExpr,
)


def find_flows(tree: Tree, calls: Calls) -> list[Flow]:
    """Those in which a contract has a part."""
    flows = (*_Finder(tree, calls).flows(), *model_flows(tree, calls), *injected_flows(tree))
    return [each for each in flows if each.wanted.contract_names or each.actual.contract_names]


def is_free(tree: Tree, target: n.Expression, actual: t.ProperType | None) -> bool:
    """With no annotation, a variable of this scope takes any value, and is judged where it is
    read. An attribute keeps its first type, but may be cleared, or start as `None`."""
    if not isinstance(target, n.RefExpr) or target.is_inferred_def:
        return True
    if isinstance(target, n.MemberExpr):
        holder = tree.type_of(target.expr).info
        symbol = holder.get(target.name) if holder else None
        variable, free = symbol.node if symbol else None, isinstance(actual, t.NoneType)
    else:
        variable = target.node
        in_scope = target.kind == n.LDEF or not tree.function_of(target)
        free = in_scope and tree.options.allow_redefinition
    if not isinstance(variable, n.Var):
        return False
    free = free or tree.types.of(variable.type).is_none
    return free and variable.is_inferred and not variable.is_argument


class _Finder:
    def __init__(self, tree: Tree, calls: Calls) -> None:
        self.tree, self.calls = tree, calls
        self.type_of = tree.raw_type
        self._annotations: dict[n.SymbolNode | None, t.Type] = {
            parameter.variable: annotation
            for function in tree.each(n.FuncDef)
            if isinstance(function.type, t.CallableType)
            for parameter, annotation in zip(
                function.arguments, function.type.arg_types, strict=False
            )
            if not parameter.kind.is_star()
        }

    def flows(self) -> Iterator[Flow]:
        each, type_of = self.tree.each, self.type_of
        for site in self.calls.all:
            yield from self._into_parameters(site)
            yield from self._through_builtins(site)
        for assignment in each(n.AssignmentStmt):
            for target in () if assignment.is_alias_def else assignment.lvalues:
                value = assignment.rvalue
                yield from self._into_target(target, value, type_of(value), assignment)
        for update in each(n.OperatorAssignmentStmt):
            if not self.tree.type_of(update.lvalue).ids:  # `text += "x"` makes no id
                value = update.rvalue
                yield from self._into_target(update.lvalue, value, type_of(value), update)
        for walrus in each(n.AssignmentExpr):
            yield from self._into_target(walrus.target, walrus.value, type_of(walrus.value), walrus)
        for loop in each(n.ForStmt):
            yield from self._into_target(loop.index, loop.expr, self._item(loop.expr), loop)
        for parameter in each(n.Argument):
            if default := parameter.initializer:
                stored = not self._declares(default, parameter)
                wanted = parameter.variable.type
                yield self._flow(default, type_of(default), wanted, parameter, stored=stored)
        results: list[n.ReturnStmt | n.YieldExpr | n.YieldFromExpr]
        results = [*each(n.ReturnStmt), *each(n.YieldExpr), *each(n.YieldFromExpr)]
        for result in results:
            if result.expr:
                yield self._flow(result.expr, type_of(result.expr), self._promised(result), result)
        for lookup in each(n.IndexExpr):
            for key in arguments_as(type_of(lookup.base), "typing.Mapping")[:1]:
                yield self._flow(lookup.index, type_of(lookup.index), key, lookup, stored=False)
        for comparison in each(n.ComparisonExpr):
            for operator, left, right in comparison.pairwise():
                if self.tree.type_of(left).ids and operator in ("==", "!=", "in", "not in"):
                    other = self._item(right) if operator.endswith("in") else type_of(right)
                    flow = self._flow(left, type_of(left), other, left, stored=False)
                    yield from [flow._replace(route="equality")] if flow.wanted.ids else []
        # A literal takes the type that its context wants, whatever its items are.
        for literal in (node for kind in _LITERALS for node in each(kind)):
            for item, wanted in self._items(literal):
                actual = self._item(item.expr) if isinstance(item, n.StarExpr) else type_of(item)
                yield self._flow(item, actual, wanted, literal)

    def _flow(
        self,
        value: n.Expression,
        actual: t.Type | None,
        wanted: t.Type | None,
        owner: n.Node,
        *,
        stored: bool = True,
    ) -> Flow:
        of = self.tree.types.of
        return Flow(Value(value, self.tree), of(actual), of(wanted), owner, stored)

    def _into_parameters(self, site: Site) -> Iterator[Flow]:
        if not site.call.arguments or not site.is_near_a_contract or not site.bindings:
            return
        module, _, method = site.call.name.rpartition(".")
        looks_up = method in _LOOKUPS and module.startswith(("builtins.", "typing."))
        of = self.tree.types.of
        for each in site.bindings[0]:
            # Where several overloads fit, one that promises nothing may be the one meant.
            rivals = (
                b for found in site.bindings[1:] for b in found if b.argument == each.argument
            )
            is_sure = all(of(rival.wanted).contract_names for rival in rivals)
            yield Flow(
                each.argument.value,
                of(each.actual),
                of(each.wanted if is_sure else None),
                site.node,
                stored=not (looks_up and each.position == 0),
                route="wrapper" if site.is_erased else "plain",
                target=short(site.call.name) or "the function",
            )

    def _through_builtins(self, site: Site) -> Iterator[Flow]:
        """These are generic and overloaded, and mypy does not keep the overload that it chose."""
        node, name = site.node, site.call.name
        values, callee = node.args, node.callee
        if name in _COLLECTORS and values:
            yield self._flow(values[0], self._item(values[0]), self._item(node), node)
        elif isinstance(callee, n.MemberExpr) and callee.name == "update" and values:
            mapping, actual = self.type_of(callee.expr), t.get_proper_type(self.type_of(values[0]))
            if arguments_as(mapping, "typing.Mapping") and isinstance(actual, t.AnyType):
                yield self._flow(values[0], actual, mapping, node)
        elif name == "builtins.map" and values:
            function = t.get_proper_type(self.type_of(values[0]))
            if isinstance(function, t.CallableType):
                for value, wanted in zip(values[1:], function.arg_types, strict=False):
                    yield self._flow(value, self._item(value), wanted, node)

    def _into_target(
        self, target: n.Expression, value: n.Expression, actual: t.Type | None, owner: n.Node
    ) -> Iterator[Flow]:
        proper = t.get_proper_type(actual)
        if isinstance(target, n.TupleExpr | n.ListExpr):
            for at, part in enumerate(target.items):
                if isinstance(proper, t.TupleType) and len(proper.items) == len(target.items):
                    yield from self._into_target(part, value, proper.items[at], owner)
                elif isinstance(value, n.TupleExpr) and len(value.items) == len(target.items):
                    item = value.items[at]
                    yield from self._into_target(part, item, self.type_of(item), owner)
                else:
                    yield from self._into_target(part, value, item_of(actual), owner)
        elif isinstance(target, n.IndexExpr):
            base, setter = self.type_of(target.base), t.get_proper_type(target.method_type)
            if isinstance(setter, t.CallableType) and len(setter.arg_types) == 2:
                yield self._flow(
                    target.index, self.type_of(target.index), setter.arg_types[0], owner
                )
                yield self._flow(value, actual, setter.arg_types[1], owner)
            elif arguments_as(base, "typing.MutableSequence"):
                is_slice = isinstance(target.index, n.SliceExpr)
                yield self._flow(value, actual, base if is_slice else item_of(base), owner)
            elif isinstance(target.index, n.StrExpr):
                yield self._flow(value, actual, value_at(base, target.index.value), owner)
        elif not isinstance(value, n.TempNode | n.EllipsisExpr):
            declared = target.node if isinstance(target, n.NameExpr) else None
            wanted = declared.type if isinstance(declared, n.Var) else self.type_of(target)
            is_update = isinstance(owner, n.OperatorAssignmentStmt)
            if not is_update and (annotation := self._annotations.get(declared)):
                yield self._flow(value, actual, annotation, owner)._replace(route="parameter")
            elif is_update or not is_free(self.tree, target, proper):
                stored = not self._declares(value, owner)
                yield self._flow(value, actual, wanted, owner, stored=stored)

    def _declares(self, value: n.Expression, owner: n.Node) -> bool:
        """`user: UserId = Field()` in a class, or `= Depends(...)` in a signature, is no value."""
        if isinstance(value, n.TempNode | n.EllipsisExpr):
            return True
        in_class = isinstance(self.tree.parents.get(self.tree.parents[owner]), n.ClassDef)
        if not isinstance(value, n.CallExpr) or not (in_class or isinstance(owner, n.Argument)):
            return False
        package = self.calls.at[value].call.name.partition(".")[0]
        return package == "dataclasses" or package not in sys.stdlib_module_names

    def _promised(self, node: n.ReturnStmt | n.YieldExpr | n.YieldFromExpr) -> t.Type | None:
        function = self.tree.function_of(node)
        if not isinstance(function, n.FuncDef) or not isinstance(function.type, t.CallableType):
            return None
        promised = function.type.ret_type
        if isinstance(node, n.YieldExpr):
            return next(iter(arguments_as(promised, "typing.AsyncIterable")), item_of(promised))
        if isinstance(node, n.ReturnStmt) and (function.is_coroutine or function.is_generator):
            kind = "typing.Generator" if function.is_generator else "typing.Coroutine"
            return next(reversed(arguments_as(promised, kind)), None)
        return promised

    def _items(self, node: n.Expression) -> Iterator[tuple[n.Expression, t.Type | None]]:
        own = self.type_of(node)
        if isinstance(node, n.ListExpr | n.SetExpr):
            yield from ((item, item_of(own)) for item in node.items)
        elif isinstance(node, n.ListComprehension | n.SetComprehension):
            yield node.generator.left_expr, item_of(own)
        elif isinstance(node, n.GeneratorExpr):
            yield node.left_expr, item_of(own)
        elif isinstance(node, n.DictExpr | n.DictionaryComprehension):
            is_typed_dict = isinstance(t.get_proper_type(own), t.TypedDictType)
            pairs = node.items if isinstance(node, n.DictExpr) else [(node.key, node.value)]
            for key, value in pairs:
                if key and not is_typed_dict:
                    yield key, item_of(own)
                name = key.value if isinstance(key, n.StrExpr) else None
                yield value, value_at(own, name) if key else own

    def _item(self, container: n.Expression) -> t.Type | None:
        return item_of(self.type_of(container))
