from collections.abc import Iterator
from itertools import pairwise

from barbelic._checker.code import Module, Node, Type, unit_of
from barbelic._gate.rules.rule import Hit, Rule
from barbelic._gate.rules.values import measure

_OF_SETS = (
    *("intersection", "difference", "symmetric_difference", "isdisjoint"),
    *("issubset", "issuperset", "intersection_update", "difference_update"),
    "symmetric_difference_update",
)
_ORDERINGS = ("<", "<=", ">", ">=", "==", "!=")
_OF_ITEMS = ("discard", "remove", "count", "index", "get", "pop", "__contains__")


def find(module: Module) -> Iterator[Hit]:
    seen = set()  # `low <= x < high` is one mistake
    for node, how, left, right in _meetings(module):
        if _are_two_kinds(left, right) and not (node.line in module.rejected_lines or node in seen):
            seen.add(node)
            fix = "convert one of them first" if unit_of(left.id) else "use the id that is meant"
            fix += "; if they are meant to mix, list one under `conversions`"
            yield Hit(node, f"{left} and {right} meet in {how}", fix, is_mix_up=True)


def _meetings(module: Module) -> Iterator[tuple[Node, str, Type, Type]]:
    for node in module.each("comparison", "binary", "update"):
        operands = node.all("operand") or node.all("left") + node.all("right")
        if node.name == "==" and any(each.kind == "constant" for each in operands):
            continue  # `a == b == 0` asks the same of each
        for left, right in pairwise(operands):
            if right.kind == "constant":
                continue
            is_arithmetic = left.type.is_number and node.name in ("+", "-", "%")
            if left.type.is_number and (is_arithmetic or node.name in _ORDERINGS):
                yield node, f"`{node.name}`", measure(left, module), measure(right, module)
                continue
            if not left.type.concerns_contract:
                continue
            how = f"`{node.name}`"
            is_a_union = node.kind == "binary" and node.name in ("and", "or", "|")
            if node.name in ("in", "not in"):
                yield node, how, left.type, right.item_type
            elif left.type.may_be(["typing.AbstractSet"]) and not is_a_union:
                yield node, how, left.item_type, right.item_type
            elif node.kind == "comparison":
                yield node, how, left.type, right.type
    for call in module.calls:
        given = [each.value for each in call.arguments if not (each.keyword or each.stars)]
        if not given or not call.name.startswith(("builtins.", "typing.", "collections.")):
            continue
        if call.label in ("min", "max", "range") and given[1:]:
            # `min(size, delay) < 0` only asks whether either is.
            if all(each.constant != 0 for each in call.node.parent.all("operand")):
                yield call.node, call.label, measure(given[0], module), measure(given[1], module)
        elif call.receiver and call.label in _OF_SETS:
            yield from (
                (call.node, call.label, call.receiver.item_type, x.item_type) for x in given
            )
        elif call.receiver and call.label in _OF_ITEMS and not call.receiver.type.ids:
            is_position = call.label == "pop" and not call.receiver.type.may_be(["typing.Mapping"])
            if not is_position:
                yield call.node, call.label, call.receiver.item_type, given[0].type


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
        "a sum or a difference, in a `min` or a `max` that is not compared with 0, and in the "
        "operators and methods of a set. A product or a quotient passes, as that of a price and a "
        "quantity should. So does a union, whose type names both kinds, and so do ids that may "
        "mix, such as a general id and its kinds."
    ),
    fix="Use the id that is meant, or convert one unit to the other.",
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
