"""Follows plain text back to the id that it was taken from."""

from mypy import nodes as n
from mypy import types as t

from barbelic._gate.app.contract_types import (
    ids,
    members,
)
from barbelic._gate.app.tree import TypedModule

_CONVERTERS = ("builtins.str", "builtins.int", "builtins.float", "builtins.format", "uuid.UUID")


def origin(module: TypedModule, value: n.Expression, depth: int = 12) -> set[str]:
    """The ids that a value is, or was before it became plain text."""
    if found := ids(module.type_of(value)):
        return found
    earlier: list[n.Expression] = []
    if isinstance(value, n.CallExpr):
        name, callee = module.calls[value].name, value.callee
        if isinstance(value.analyzed, n.CastExpr):
            earlier = [value.analyzed.expr]
        elif name in _CONVERTERS:
            earlier = value.args[:1]
        elif isinstance(callee, n.MemberExpr) and isinstance(callee.expr, n.StrExpr):
            # An f-string that holds one value and no other text.
            alone = callee.name == "format" and callee.expr.value in ("{}", "{:{}}", "{!s:{}}")
            earlier = value.args[:1] if alone else []
        elif isinstance(callee, n.MemberExpr) and not _is_counting(module, value):
            earlier = [callee.expr] if _is_text(module.type_of(callee.expr)) else []
    elif isinstance(value, n.IndexExpr):
        earlier = [value.base]  # a slice of the text, or a part that was split from it
    elif isinstance(value, n.ConditionalExpr):
        earlier = [value.if_expr, value.else_expr]
    elif isinstance(value, n.OpExpr) and value.op in ("or", "and"):
        earlier = [value.left, value.right]
    elif isinstance(value, n.OpExpr) and isinstance(value.left, n.StrExpr):
        earlier = [value.right] if (value.left.value, value.op) == ("%s", "%") else []
    elif isinstance(value, n.NameExpr) and len(given := module.assigned.get(value.node, [])) == 1:
        earlier = [each for each in given if each]
    return {name for each in earlier if depth for name in origin(module, each, depth - 1)}


def _is_counting(module: TypedModule, call: n.CallExpr) -> bool:
    result = t.get_proper_type(module.type_of(call))
    return isinstance(result, t.Instance) and result.type.has_base("builtins.int")


def _is_text(type_: t.Type | None) -> bool:
    return any(
        isinstance(each, t.Instance) and each.type.has_base("builtins.str")
        for each in members(type_)
    )
