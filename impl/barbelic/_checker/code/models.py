"""Flows into the fields of a model whose class annotates them, but whose methods take any keyword.

Django, SQLAlchemy, pydantic, attrs and msgspec all do this. None of them is imported or needed.
"""

import sys
from collections.abc import Iterator

from mypy import nodes as n, types as t

from barbelic._checker.code.calls import Argument, Call, Calls, unpacked
from barbelic._checker.code.flows import Flow, Route
from barbelic._checker.code.names import short
from barbelic._checker.code.tree import Node, Tree
from barbelic._checker.code.types import Type, arguments_as

_WRITERS = ("create", "get_or_create", "update_or_create", "update", "values", "model_construct")
_READERS = ("filter", "filter_by", "exclude", "get", "get_object_or_404", "get_list_or_404")
_BY_KEY = ("get", "get_one")
_MEMBERSHIP = ("in_", "not_in", "notin_")
_PACKS = ("defaults", "create_defaults")
_COMPARISONS = ("", "exact", "iexact", "in", "gt", "gte", "lt", "lte", "range")


def model_flows(tree: Tree, calls: Calls) -> Iterator[Flow]:
    for call in calls.relevant:
        if call.arguments and not call.is_deferred:
            yield from _keywords(call, calls)
            yield from _by_key_or_name(call)
        if call.receiver and call.label in _MEMBERSHIP:
            for given in (each.value for each in call.arguments):
                column = next((x for x in given.type.parts if x.id or x.is_word), given.type)
                yield from _compared(call.receiver, given, given.item_type or column)
    for comparison in tree.each(n.ComparisonExpr):
        left, right = comparison.operands[:2]
        if _is_column(tree.type_of(left)):
            yield from _compared(Node(left, tree), Node(right, tree), _held_in(tree.type_of(right)))
        elif _is_column(tree.type_of(right)):
            yield from _compared(Node(right, tree), Node(left, tree), tree.type_of(left))
    yield from _converters(tree, calls)


def _keywords(call: Call, calls: Calls) -> Iterator[Flow]:
    method = call.label if call.label in _READERS else call.label.removeprefix("a")  # as in aget
    route: Route = "query" if method in _READERS else "field"
    model, given = call.constructs, _unchecked_keywords(call)
    if call.replacement:
        model, given = call.replacement[0].type, iter(call.replacement[1])
    elif method in (*_READERS, *_WRITERS, "model_validate"):
        model = _model_behind(call.node)
    elif call.label == "Q":  # its model is that of the query which it is given to
        queries = (each for each in call.node.ancestors if isinstance(each.raw, n.CallExpr))
        model, route = next(map(_model_behind, queries), None), "query"
    if not model or not model.info or model.name.partition(".")[0] in sys.stdlib_module_names:
        return
    for each in given:
        holder, path = model, (each.keyword or "").split("__")
        while path[1:] and path[1] not in _COMPARISONS and holder.info:  # `buyer__id`
            holder = _field(each.value, holder, path.pop(0))
        name, lookup = path[0], "".join(path[1:])
        wanted = _field(each.value, holder, name)
        actual = each.value.item_type if lookup in ("in", "range") else each.type
        if actual.ids and route == "query" and wanted.has("pk"):  # a relation, by its key
            wanted = _field(each.value, wanted, "pk")
        if wanted.concerns_contract:
            target = f"{short(holder.name)}.{name}"
            yield Flow(each.value, actual, wanted, call.node.raw, route, target, route == "field")


def _field(place: Node, model: Type, name: str) -> Type:
    """What a field holds. Django adds `pk`, and `buyer_id` for the key of a `buyer`."""
    of = place.tree.types.of
    if model.info and (symbol := model.info.get(name)) and name != "pk":
        return _held_in(of(symbol.type) if isinstance(symbol.node, n.Var) else of(None))
    if name == "pk" and model.info:
        return _field(place, model, "id") if model.has("id") else _only_key(place, model)
    is_relation = name.endswith("_id") and model.has(name[:-3])
    return _field(place, _field(place, model, name[:-3]), "id") if is_relation else of(None)


def _only_key(place: Node, model: Type) -> Type:
    """The ids among a model's fields, one of which must be its key."""
    of = place.tree.types.of
    bases = model.info.mro if model.info else []
    fields = (_held_in(of(each.type)) for base in bases for each in base.names.values())
    keys = [each.raw for each in fields if each.ids and each.raw]
    return of(t.UnionType.make_union(keys) if keys else None)


def _by_key_or_name(call: Call) -> Iterator[Flow]:
    """`db.get(Row, key)`, `db.query(Row).get(key)` and `setattr(row, "id", value)`."""
    first, *rest = (each.value for each in call.arguments)
    model = first.type.constructs if len(rest) == 1 else None
    model = _model_behind(call.node) if call.name.endswith(".Query.get") else model
    if model and call.label in _BY_KEY:
        key, target = (rest or [first])[0], f"the key of {short(model.name)}"
        yield Flow(key, key.type, _field(key, model, "pk"), call.node.raw, "query", target, False)
    elif len(rest) == 2 and call.name == "builtins.setattr" and not first.type.is_frozen:
        name, value = str(rest[0].constant), rest[1]
        wanted, target = _field(first, first.type, name), f"{short(first.type.name)}.{name}"
        yield Flow(value, value.type, wanted, call.node.raw, "field", target)


def _converters(tree: Tree, calls: Calls) -> Iterator[Flow]:
    """attrs fills a field with what its converter returns, and mypy does not compare the two."""
    for statement in tree.each(n.AssignmentStmt):
        value = statement.rvalue
        if statement.type and isinstance(value, n.CallExpr) and "converter" in value.arg_names:
            field, wanted = Node(statement.lvalues[0], tree), tree.types.of(statement.type)
            converter = Node(value.args[value.arg_names.index("converter")], tree)
            if calls.at(value).name.startswith(("attr.", "attrs.")):
                yield Flow(converter, converter.type.result, wanted, value, "field", field.name)


def _unchecked_keywords(call: Call) -> Iterator[Argument]:
    for argument in call.arguments:
        binding = call.binding_of(argument)
        if binding and binding.wanted.concerns_contract:
            continue  # mypy checks it
        is_pack = not call.constructs and argument.keyword in (None, *_PACKS)
        if argument.stars == "**" or is_pack:
            yield from (each for each in unpacked(argument, "**") if each.keyword)
        # A parameter of its own may mean something else than the field of that name.
        elif not argument.stars and (not binding or binding.is_star or binding.wanted.is_any):
            yield argument._replace(keyword=argument.keyword or (binding.name if binding else None))


def _model_behind(call: Node) -> Type | None:
    """The class that a chain such as `select(Row).where(...).filter_by(...)` is about."""
    node = call
    for _ in range(20):
        if node.name in ("join", "outerjoin", "select_from"):
            return None
        for each in (node, *node.all("argument")[:1]):
            bases = (x for x in each.type.lineage if short(x) in ("QuerySet", "BaseManager"))
            models = [x for base in bases for x in arguments_as(each.type.raw, base)[:1]]
            is_asked = each != call if each == node else node.one("callee").name.endswith("_404")
            if models and is_asked and (model := node.tree.types.of(models[0])).info:
                return model
            if isinstance(info := getattr(each.raw, "node", None), n.TypeInfo):
                return node.tree.types.of(t.Instance(info, []))
        if node.kind not in ("call", "attribute"):
            return None
        node = node.one("callee" if node.kind == "call" else "value").held
    return None


def _compared(column: Node, value: Node, actual: Type) -> Iterator[Flow]:
    if column.kind == "attribute" and _is_column(column.type):
        target = f"{column.one('value').name}.{column.name}".lstrip(".")
        yield Flow(value, actual, _held_in(column.type), column.raw, "query", target, False)


def _is_column(type_: Type) -> bool:
    return bool(type_.info and type_.arguments) and type_.has("__get__")


def _held_in(type_: Type) -> Type:
    """`Id` for `Mapped[Id]` and for `CharField[Id, Id]`."""
    return type_.arguments[-1] if _is_column(type_) else type_
