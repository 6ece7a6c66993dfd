"""Flows into the fields of a model whose class annotates them, but whose methods take any keyword.

SQLAlchemy, Django and pydantic all do this. None of them is imported or needed here.
"""

import sys
from collections.abc import Iterator

from mypy import nodes as n, types as t

from barbelic._checker.code.calls import Calls, Site
from barbelic._checker.code.tree import Tree
from barbelic._checker.code.types import Type, short
from barbelic._checker.code.values import Flow, Route, Value

_WRITERS = ("create", "get_or_create", "update_or_create", "update", "values", "model_construct")
_READERS = ("filter", "filter_by", "exclude", "get")
_COPIERS = ("model_copy", "copy")
_MEMBERSHIP = ("in_", "not_in")
_PACKS = ("defaults", "create_defaults", "update")


def model_flows(tree: Tree, calls: Calls) -> Iterator[Flow]:
    for site in calls.at.values():
        yield from _keywords(tree, site)
        yield from _by_key_or_name(tree, site)
        if isinstance(callee := site.node.callee, n.MemberExpr) and callee.name in _MEMBERSHIP:
            for given in site.node.args:
                yield from _compared(tree, callee.expr, given, tree.item_type(given))
    for comparison in tree.each(n.ComparisonExpr):
        for operator, left, right in comparison.pairwise():
            if operator in ("==", "!="):
                yield from _compared(tree, left, right, _stored(tree, tree.type_of(right)))
                if not _is_column(tree.type_of(left)):
                    yield from _compared(tree, right, left, tree.type_of(left))


def model_written_by(tree: Tree, site: Site) -> n.TypeInfo | None:
    if site.call.constructs:
        return site.call.constructs.info
    return _model_behind(tree, site.node.callee) if _method(site) in _WRITERS + _COPIERS else None


def _keywords(tree: Tree, site: Site) -> Iterator[Flow]:
    if not site.call.arguments:
        return
    model = model_written_by(tree, site)
    route: Route = "field" if model else "query"
    if not model and _method(site) in _READERS:
        model = _model_behind(tree, site.node.callee)
    if not model or model.module_name.partition(".")[0] in sys.stdlib_module_names:
        return
    for name, value, actual in _unchecked_keywords(tree, site):
        name, _, lookup = name.partition("__")
        symbol = model.get(name)
        if symbol and isinstance(symbol.node, n.Var) and lookup in ("", "exact", "in"):
            wanted = _stored(tree, tree.types.of(symbol.node.type))
            actual = tree.item_type(value) if lookup == "in" else actual
            target = f"{model.name}.{name}"
            yield Flow(
                Value(value, tree), actual, wanted, site.node, route == "field", route, target
            )


def _by_key_or_name(tree: Tree, site: Site) -> Iterator[Flow]:
    """`db.get(Row, key)`, whose key must be an id that the row has, and `setattr(row, "id", x)`."""
    match site.node.args:
        case [n.RefExpr(node=n.TypeInfo() as model), key] if _method(site) in ("get", "get_one"):
            fields = (each.type for base in model.mro for each in base.names.values())
            stored = (_stored(tree, tree.types.of(each)) for each in fields)
            keys = t.UnionType.make_union([each.raw for each in stored if each.ids and each.raw])
            given, target = Value(key, tree), f"the key of {model.name}"
            yield Flow(given, given.type, tree.types.of(keys), site.node, False, "query", target)
        case [row, n.StrExpr(value=name), value] if site.call.name == "builtins.setattr":
            holder = tree.type_of(row)
            if holder.info and not holder.is_frozen and (symbol := holder.info.get(name)):
                given, wanted = Value(value, tree), _stored(tree, tree.types.of(symbol.type))
                target = f"{holder.info.name}.{name}"
                yield Flow(given, given.type, wanted, site.node, True, "field", target)
        case _:
            pass


def _unchecked_keywords(tree: Tree, site: Site) -> Iterator[tuple[str, n.Expression, Type]]:
    bound = {each.argument: each for found in site.bindings[:1] for each in found}
    is_typed = any(tree.types.of(each.wanted).contract_names for each in bound.values())
    for argument in site.call.arguments:
        value, binding = argument.value, bound.get(argument)
        literal = tree.held(value.node)
        is_pack = argument.stars == "**" or (
            not site.call.constructs and argument.keyword in (None, *_PACKS)
        )
        if argument.stars and is_typed:
            continue  # mypy checks it
        if is_pack and isinstance(literal, n.DictExpr):
            for key, item in literal.items:
                if isinstance(key, n.StrExpr):
                    yield key.value, item, tree.type_of(item)
            continue
        if binding and not tree.types.of(binding.wanted).contract_names:
            # A parameter of its own may mean something else than the field of that name.
            is_open = binding.kind.is_star() or tree.types.of(binding.wanted).is_any
        else:
            is_open = not binding
        name = argument.keyword or (binding.name if binding and not argument.stars else None)
        if name and is_open and (argument.keyword or site.call.constructs):
            yield name, value.node, value.type


def _method(site: Site) -> str:
    """Without the `a` of Django's asynchronous twins."""
    callee = site.node.callee
    return callee.name.removeprefix("a") if isinstance(callee, n.MemberExpr) else ""


def _model_behind(tree: Tree, method: n.Expression) -> n.TypeInfo | None:
    """The class that a chain such as `select(Row).where(...).filter_by` is about."""
    node = method
    while isinstance(node, n.MemberExpr | n.CallExpr):
        if isinstance(node, n.MemberExpr):
            if node.name in ("join", "outerjoin", "select_from"):
                return None
            node = tree.held(node.expr)
            named, holder = [node], tree.type_of(node)
            if isinstance(method, n.MemberExpr) and method.name in _COPIERS:
                return holder.info
            if any("QuerySet" in name or short(name) == "BaseManager" for name in holder.lineage):
                return next((part.info for part in holder.parts[1:2]), None)
        else:
            named, node = node.args[:1], node.callee
        for each in named:
            if isinstance(each, n.RefExpr) and isinstance(each.node, n.TypeInfo):
                return each.node
    return None


def _compared(
    tree: Tree, column: n.Expression, value: n.Expression, actual: Type
) -> Iterator[Flow]:
    if isinstance(column, n.MemberExpr) and _is_column(type_ := tree.type_of(column)):
        target = f"{getattr(column.expr, 'name', '')}.{column.name}".lstrip(".")
        yield Flow(Value(value, tree), actual, _stored(tree, type_), column, False, "query", target)


def _is_column(type_: Type) -> bool:
    return isinstance(type_.proper, t.Instance) and bool(type_.proper.args) and type_.has("__get__")


def _stored(tree: Tree, type_: Type) -> Type:
    """`Id` for `Mapped[Id]` and for `CharField[Id, Id]`."""
    if isinstance(type_.proper, t.Instance) and _is_column(type_):
        return tree.types.of(type_.proper.args[-1])
    return type_
