"""Where each value in a module is headed."""

import sys
from collections.abc import Iterator
from dataclasses import dataclass

from mypy import nodes as n
from mypy import types as t
from mypy.argmap import map_actuals_to_formals

from barbelic._gate.app.contract_types import arguments_as, members
from barbelic._gate.app.tree import Call, TypedModule

_LOOKUPS = ("get", "pop", "remove", "discard", "index", "count")

_COLLECTORS = ("builtins.list", "builtins.set", "builtins.frozenset", "builtins.sorted")


@dataclass(frozen=True)
class Flow:
    """A value, and the declared type of the parameter, variable or return that it goes to."""

    value: n.Expression
    actual: t.Type | None
    wanted: t.Type | None
    owner: n.Node  # the call, statement or literal that it is part of
    stored: bool = True  # false for a key that is only looked up, and for a field's declaration


def find_flows(module: TypedModule) -> list[Flow]:
    finder = _Finder(module)
    return [flow for node in module.parents for flow in finder.flows_of(node)]


class _Finder:
    def __init__(self, module: TypedModule) -> None:
        self.module = module
        self.type_of = module.type_of

    def flows_of(self, node: n.Node) -> Iterator[Flow]:
        if isinstance(node, n.CallExpr):
            yield from self._into_parameters(self.module.calls[node])
            yield from self._through_builtins(self.module.calls[node])
        elif isinstance(node, n.AssignmentStmt) and not node.is_alias_def:
            for target in node.lvalues:
                yield from self._into_target(target, node.rvalue, self.type_of(node.rvalue), node)
        elif isinstance(node, n.OperatorAssignmentStmt):
            yield from self._into_target(node.lvalue, node.rvalue, self.type_of(node.rvalue), node)
        elif isinstance(node, n.AssignmentExpr):
            yield from self._into_target(node.target, node.value, self.type_of(node.value), node)
        elif isinstance(node, n.ForStmt):
            yield from self._into_target(node.index, node.expr, self._item(node.expr), node)
        elif isinstance(node, n.Argument) and node.initializer:
            yield self._flow(node.initializer, node.variable.type, node)
        elif isinstance(node, n.ReturnStmt | n.YieldExpr | n.YieldFromExpr) and node.expr:
            yield self._flow(node.expr, self._promised(node), node)
        elif isinstance(node, n.IndexExpr):
            for key in arguments_as(self.type_of(node.base), "typing.Mapping")[:1]:
                yield Flow(node.index, self.type_of(node.index), key, node, stored=False)
        elif isinstance(node, n.Expression):
            # A literal takes the type that its context wants, whatever its items are.
            for item, wanted in self._items(node):
                actual = (
                    self._item(item.expr) if isinstance(item, n.StarExpr) else self.type_of(item)
                )
                yield Flow(item, actual, wanted, node)

    def _flow(self, value: n.Expression, wanted: t.Type | None, owner: n.Node) -> Flow:
        return Flow(value, self.type_of(value), wanted, owner, not self._declares(value, owner))

    def _into_parameters(self, call: Call) -> Iterator[Flow]:
        if not isinstance(signature := call.signature, t.CallableType) or not call.arguments:
            return
        values, kinds, names = map(list, zip(*call.arguments, strict=True))
        unknown = t.AnyType(t.TypeOfAny.special_form)
        positions = map_actuals_to_formals(
            kinds,
            names,
            signature.arg_kinds,
            signature.arg_names,
            lambda at: self.type_of(values[at]) or unknown,
        )
        module, _, method = call.name.rpartition(".")
        looks_up = method in _LOOKUPS and module.startswith(("builtins.", "typing."))
        for formal, given in enumerate(positions):
            for at in given:
                actual = self.type_of(values[at])
                if kinds[at] == n.ARG_STAR:
                    actual = self._item(values[at])
                elif kinds[at] == n.ARG_STAR2:
                    actual = _keyword(actual, signature.arg_names[formal])
                stored = not (looks_up and formal == 0)
                yield Flow(values[at], actual, signature.arg_types[formal], call.node, stored)

    def _through_builtins(self, call: Call) -> Iterator[Flow]:
        """These are overloaded, and mypy does not keep the overload that it chose."""
        values, callee = call.node.args, call.node.callee
        if call.name in _COLLECTORS and values:
            wanted = _item_of(self.type_of(call.node))
            yield Flow(values[0], self._item(values[0]), wanted, call.node)
        elif isinstance(callee, n.MemberExpr) and callee.name == "update" and values:
            mapping, actual = self.type_of(callee.expr), t.get_proper_type(self.type_of(values[0]))
            if arguments_as(mapping, "typing.Mapping") and isinstance(actual, t.AnyType):
                yield Flow(values[0], actual, mapping, call.node)
        elif call.name == "builtins.map" and values:
            function = t.get_proper_type(self.type_of(values[0]))
            if isinstance(function, t.CallableType):
                for value, wanted in zip(values[1:], function.arg_types, strict=False):
                    yield Flow(value, self._item(value), wanted, call.node)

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
                    yield from self._into_target(part, value, _item_of(actual), owner)
        elif isinstance(target, n.IndexExpr):
            base, setter = self.type_of(target.base), t.get_proper_type(target.method_type)
            if isinstance(setter, t.CallableType) and len(setter.arg_types) == 2:
                yield Flow(target.index, self.type_of(target.index), setter.arg_types[0], owner)
                yield Flow(value, actual, setter.arg_types[1], owner)
            elif arguments_as(base, "typing.MutableSequence"):
                is_slice = isinstance(target.index, n.SliceExpr)
                yield Flow(value, actual, base if is_slice else _item_of(base), owner)
            elif isinstance(target.index, n.StrExpr):
                yield Flow(value, actual, _keyword(base, target.index.value), owner)
        elif not isinstance(value, n.TempNode | n.EllipsisExpr):
            declared = target.node if isinstance(target, n.NameExpr) else None
            wanted = declared.type if isinstance(declared, n.Var) else self.type_of(target)
            if isinstance(owner, n.OperatorAssignmentStmt) or not self._is_free(target, proper):
                yield Flow(value, actual, wanted, owner, not self._declares(value, owner))

    def _is_free(self, target: n.Expression, actual: t.ProperType | None) -> bool:
        """With no annotation, a variable of this scope takes any value, and is judged where it is
        read. An attribute keeps its first type, but may be cleared: `self.user = None`."""
        if not isinstance(target, n.RefExpr) or target.is_inferred_def:
            return True
        if isinstance(target, n.MemberExpr):
            holder = t.get_proper_type(self.type_of(target.expr))
            symbol = holder.type.get(target.name) if isinstance(holder, t.Instance) else None
            variable, free = symbol.node if symbol else None, isinstance(actual, t.NoneType)
        else:
            variable = target.node
            in_scope = target.kind == n.LDEF or not self.module.function_of(target)
            free = in_scope and self.module.allows_redefinition
        if not isinstance(variable, n.Var):
            return False
        return free and variable.is_inferred and not variable.is_argument

    def _declares(self, value: n.Expression, owner: n.Node) -> bool:
        """`user: UserId = Field()` in a class, or `= Depends(...)` in a signature, is no value."""
        if isinstance(value, n.TempNode | n.EllipsisExpr):
            return True
        in_class = isinstance(self.module.parents.get(self.module.parents[owner]), n.ClassDef)
        if not isinstance(value, n.CallExpr) or not (in_class or isinstance(owner, n.Argument)):
            return False
        package = self.module.calls[value].name.partition(".")[0]
        return package == "dataclasses" or package not in sys.stdlib_module_names

    def _promised(self, node: n.ReturnStmt | n.YieldExpr | n.YieldFromExpr) -> t.Type | None:
        function = self.module.function_of(node)
        if not isinstance(function, n.FuncDef) or not isinstance(function.type, t.CallableType):
            return None
        promised = function.type.ret_type
        if isinstance(node, n.YieldExpr):
            return next(iter(arguments_as(promised, "typing.AsyncIterable")), _item_of(promised))
        if isinstance(node, n.ReturnStmt) and (function.is_coroutine or function.is_generator):
            kind = "typing.Generator" if function.is_generator else "typing.Coroutine"
            return next(reversed(arguments_as(promised, kind)), None)
        return promised

    def _items(self, node: n.Expression) -> Iterator[tuple[n.Expression, t.Type | None]]:
        own = self.type_of(node)
        if isinstance(node, n.ListExpr | n.SetExpr):
            yield from ((item, _item_of(own)) for item in node.items)
        elif isinstance(node, n.ListComprehension | n.SetComprehension):
            yield node.generator.left_expr, _item_of(own)
        elif isinstance(node, n.GeneratorExpr):
            yield node.left_expr, _item_of(own)
        elif isinstance(node, n.DictExpr | n.DictionaryComprehension):
            is_typed_dict = isinstance(t.get_proper_type(own), t.TypedDictType)
            pairs = node.items if isinstance(node, n.DictExpr) else [(node.key, node.value)]
            for key, value in pairs:
                if key and not is_typed_dict:
                    yield key, _item_of(own)
                name = key.value if isinstance(key, n.StrExpr) else None
                yield value, _keyword(own, name) if key else own

    def _item(self, container: n.Expression) -> t.Type | None:
        return _item_of(self.type_of(container))


def _item_of(container: t.Type | None) -> t.Type | None:
    for each in members(container):
        if isinstance(each, t.AnyType):
            return each
        if isinstance(each, t.TupleType):
            return t.UnionType.make_union(each.items)
        for item in arguments_as(each, "typing.Iterable"):
            return item
    return None


def _keyword(mapping: t.Type | None, name: str | None) -> t.Type | None:
    """The type of `mapping[name]`."""
    proper = t.get_proper_type(mapping)
    if isinstance(proper, t.TypedDictType):
        return proper.items.get(name or "")
    if isinstance(proper, t.AnyType):
        return proper
    return next(reversed(arguments_as(proper, "typing.Mapping")), None)
