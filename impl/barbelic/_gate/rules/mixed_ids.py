import sys
from collections.abc import Iterator
from itertools import pairwise

from barbelic._checker.code import Module, Node, Type, unit_of
from barbelic._gate.rules.rule import Hit, Rule

_OF_SETS = (
    *("intersection", "difference", "symmetric_difference", "isdisjoint"),
    *("issubset", "issuperset", "intersection_update", "difference_update"),
    "symmetric_difference_update",
)
_ROUNDERS = ("builtins.int", "builtins.float", "builtins.round")
# The standard library's parameters that take seconds, and do not say so.
_IN_SECONDS = ("delay", "timeout", "timestamp", "interval", "secs")
_OF_SECONDS = ("sleep", "fromtimestamp", "utcfromtimestamp", "gmtime", "localtime", "settimeout")
_TIMES = {"ns": "nanoseconds", "us": "microseconds", "ms": "milliseconds", "s": "seconds"}
_ORDERINGS = ("<", "<=", ">", ">=", "==", "!=")
_OF_ITEMS = ("discard", "remove", "count", "index", "get", "pop", "__contains__")


def find(module: Module) -> Iterator[Hit]:
    yield from _wrong_units(module)
    for node, how, left, right in _meetings(module):
        if _are_two_kinds(left, right) and node.line not in module.rejected_lines:
            fix = (
                "convert one of them first; if they are meant to mix, list one under `conversions`"
            )
            yield Hit(node, f"{left} and {right} meet in {how}", fix, is_mix_up=True)


def _wrong_units(module: Module) -> Iterator[Hit]:
    """A time that is given to a plain parameter which has another unit."""
    for call in module.calls:
        is_standard = call.name.partition(".")[0] in sys.stdlib_module_names
        for each in (x for found in call.bindings[:1] for x in found if x.actual.ids):
            name = each.name or ""
            is_seconds = is_standard and (name in _IN_SECONDS or call.label in _OF_SECONDS)
            own, wanted = unit_of(each.actual.ids[0]), "s" if is_seconds else unit_of(name)
            if own != wanted and {own, wanted} <= _TIMES.keys() and not each.wanted.ids:
                message = (
                    f"{each.actual} is given to {call.label}, which takes {_TIMES[wanted]} there"
                )
                yield Hit(each.argument.value, message, "convert it first")


def _meetings(module: Module) -> Iterator[tuple[Node, str, Type, Type]]:
    for node in module.each("comparison", "binary", "update"):
        operands = node.all("operand") or node.all("left") + node.all("right")
        for left, right in pairwise(operands):
            if right.kind == "constant":
                continue
            is_arithmetic = left.type.is_number and node.name in ("+", "-", "%")
            if left.type.is_number and (is_arithmetic or node.name in _ORDERINGS):
                yield node, f"`{node.name}`", _measure(left, module), _measure(right, module)
                continue
            if not (left.type.concerns_contract and right.type.concerns_contract):
                continue
            how = f"`{node.name}`"
            if node.name in ("in", "not in"):
                yield node, how, left.type, right.item_type
            elif left.type.may_be(["typing.AbstractSet"]) and node.name not in ("and", "or", "|"):
                yield node, how, left.item_type, right.item_type
            elif node.kind == "comparison":
                yield node, how, left.type, right.type
    for call in module.calls:
        given = [each.value for each in call.arguments if not (each.keyword or each.stars)]
        if not given or not call.name.startswith(("builtins.", "typing.", "collections.")):
            continue
        if call.label in ("min", "max", "range") and given[1:]:
            # `min(size, delay) < 0` only asks whether either is.
            if all(each.kind != "constant" for each in call.node.parent.all("operand")):
                yield call.node, call.label, _measure(given[0], module), _measure(given[1], module)
        elif call.receiver and call.label in _OF_SETS:
            yield from (
                (call.node, call.label, call.receiver.item_type, x.item_type) for x in given
            )
        elif call.receiver and call.label in _OF_ITEMS and not call.receiver.type.ids:
            is_position = call.label == "pop" and not call.receiver.type.may_be(["typing.Mapping"])
            if not is_position:
                yield call.node, call.label, call.receiver.item_type, given[0].type


def _measure(node: Node, module: Module, depth: int = 4) -> Type:
    """The id that a number is in. mypy takes a sum or a difference of ids for a plain number."""
    if node.type.ids or not depth:
        return node.type
    node, call = node.held, module.call(node.held)
    if call and call.name in ("builtins.abs", "builtins.sum") and call.arguments:
        given = call.arguments[0].value
        return given.item_type if call.label == "sum" else _measure(given, module, depth - 1)
    if call and call.name in _ROUNDERS and call.arguments:
        inner = _measure(call.arguments[0].value, module, depth - 1)
        return inner if unit_of(inner.id) else node.type
    terms = node.all("left") + node.all("right") if node.name in ("+", "-") else []
    found = [x for each in terms if (x := _measure(each, module, depth - 1)).ids]
    return found[0] if found and found[0].ids == found[-1].ids else node.type


def _are_two_kinds(left: Type, right: Type) -> bool:
    """Whether both are ids that are neither subtypes of each other nor meant to mix."""
    return (
        bool(left.ids and right.ids)
        and not left.mixes_with(right)
        and not left.may_be(right.ids)
        and not right.may_be(left.ids)
    )


RULE = Rule(
    name="mixed-ids",
    summary="Two kinds of id that meet in an operator or a set method.",
    reason=(
        "mypy lets seconds be compared with milliseconds, since both are numbers, and lets an "
        "order's id be taken from a set of customers. This finds two kinds of id in a comparison, "
        "a sum or a difference, in `min` and `max`, and in the operators and methods of a set. It "
        "also finds a time that is given to a plain parameter with another unit, such as "
        "`sleep(millis)` or `timedelta(seconds=millis)`. A product or a quotient passes, as that "
        "of a price and a quantity should. So does a union, whose type names both kinds, and so do "
        "ids that may mix, such as a general id and its kinds."
    ),
    fix="Convert one of them first.",
    fails="""
        def forget(customers: set[CustomerId], orders: set[OrderId]) -> set[CustomerId]:
            return customers - orders  # found
    """,
    passes="""
        def forget(customers: set[CustomerId], gone: set[CustomerId]) -> set[CustomerId]:
            return customers - gone
    """,
    find=find,
    finds_mix_ups=True,
)
