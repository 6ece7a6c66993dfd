"""Picks the contract's violations out of a module's type errors.

An error is matched to the node at its position, and that node's types decide. Its text does not:
an app may have a `Session` or a `UserId` of its own.
"""

from collections.abc import Iterable, Iterator

from mypy import nodes as n
from mypy import types as t

from barbelic._gate.app.contract_types import in_contract, instances, members, mentions_contract
from barbelic._gate.app.flows import Flow
from barbelic._gate.app.tree import TypedModule, imports_contract
from barbelic._gate.judge import Diagnostic

_WRONG_VALUE = frozenset(
    {"arg-type", "assignment", "return-value", "list-item", "dict-item", "typeddict-item"}
) | {"index", "misc"}
_WRONG_CALL = frozenset({"call-arg", "call-overload", "arg-type", "type-var", "abstract", "misc"})
_NO_MEMBER = frozenset({"attr-defined", "union-attr"})


def find_violations(
    module: TypedModule, flows: Iterable[Flow], errors: list[Diagnostic]
) -> Iterator[tuple[Diagnostic, n.Node]]:
    if not errors:
        return
    at: dict[object, list[tuple[n.Node, frozenset[str]]]] = {}
    for node, codes in _expressions_to_watch(module, flows):
        at.setdefault(_span(node, node), []).append((node, codes))
        if isinstance(literal := module.parents.get(node), n.DictExpr):
            for key, value in literal.items:  # a wrong entry is reported from its key to its value
                if node in (key, value):
                    at.setdefault(_span(key or value, value), []).append((node, codes))
    for node, lines, code in _lines_to_watch(module):
        for line in lines:
            at.setdefault(line, []).append((node, frozenset({code})))
    for error in errors:
        watched = at.get((error.line, error.extent), []) + at.get(error.line, [])
        if culprit := next((node for node, codes in watched if error.code in codes), None):
            yield error, culprit


def _span(first: n.Node, last: n.Node) -> object:
    return first.line, (first.column, last.end_line, last.end_column)


def _expressions_to_watch(
    module: TypedModule, flows: Iterable[Flow]
) -> Iterator[tuple[n.Node, frozenset[str]]]:
    for flow in flows:
        missed_case = isinstance(t.get_proper_type(flow.wanted), t.UninhabitedType)
        if mentions_contract(flow.wanted) or (missed_case and mentions_contract(flow.actual)):
            yield flow.value, _WRONG_VALUE
            if not isinstance(flow.owner, n.CallExpr):
                yield flow.owner, _WRONG_VALUE
    for call in module.calls.values():
        given = [module.type_of(value) for value, _, _ in call.arguments]
        replaces = call.name.endswith(".replace") and given and instances(given[0])
        if in_contract(call.name) or replaces:
            yield call.node, _WRONG_CALL
            yield from ((value, frozenset({"arg-type"})) for value, _, _ in call.arguments)
        elif isinstance(call.signature, t.Overloaded) and any(
            mentions_contract(wanted) for item in call.signature.items for wanted in item.arg_types
        ):
            yield call.node, frozenset({"call-overload"})
    for node in module.parents:
        if isinstance(node, n.MemberExpr) and _may_be_missing(module, node):
            yield node, _NO_MEMBER
        elif isinstance(node, n.IndexExpr) and _is_contract_field(module, node.base):
            yield node, _NO_MEMBER | {"index", "misc"}
        for target in _targets(node):
            if isinstance(target, n.MemberExpr) and instances(module.type_of(target.expr)):
                yield from ((each, frozenset({"misc"})) for each in (target, node))


def _targets(node: n.Node) -> list[n.Expression]:
    if isinstance(node, n.AssignmentStmt):
        return [
            each
            for target in node.lvalues
            for each in (target.items if isinstance(target, n.TupleExpr) else [target])
        ]
    return [node.lvalue] if isinstance(node, n.OperatorAssignmentStmt) else []


def _may_be_missing(module: TypedModule, node: n.MemberExpr) -> bool:
    """Where the only fault is a `None` that was not ruled out, the contract has no part in it."""
    if isinstance(node.expr, n.RefExpr) and isinstance(node.expr.node, n.MypyFile):
        return in_contract(node.expr.fullname)
    ours = instances(module.type_of(node.expr))
    lacking = any(not each.type.get(node.name) for each in ours)
    return lacking or (not ours and _is_contract_field(module, node.expr))


def _is_contract_field(module: TypedModule, node: n.Expression) -> bool:
    """Such as `session.exercises`, which cannot be changed in place."""
    return (
        isinstance(node, n.MemberExpr)
        and bool(instances(module.type_of(node.expr)))
        and mentions_contract(module.type_of(node))
        and len(members(module.type_of(node))) == 1
    )


def _lines_to_watch(module: TypedModule) -> Iterator[tuple[n.Node, range, str]]:
    """Errors in annotations and definitions have no expression of their own."""
    for node in module.parents:
        lines = range(node.line, (node.end_line or node.line) + 1)
        if imports_contract(node):
            yield node, lines, "attr-defined"
        elif isinstance(node, n.MatchStmt) and mentions_contract(module.type_of(node.subject)):
            yield node, lines[:1], "exhaustive-match"
        elif isinstance(node, n.ClassDef):
            if any(in_contract(base.fullname) for base in node.info.mro):
                yield node, lines[:1], "misc"
        elif isinstance(node, n.FuncDef):
            header = range(node.line, max(node.body.line, node.line + 1))
            bases = node.info.mro[1:] if node.info else []
            if any(in_contract(base.fullname) and node.name in base.names for base in bases):
                yield node, header, "override"
            if mentions_contract(node.type):
                yield node, header, "type-var"
        elif isinstance(node, n.AssignmentStmt) and mentions_contract(node.type):
            yield node, lines[:1], "type-var"
        elif isinstance(node, n.IndexExpr) and in_contract(getattr(node.base, "fullname", None)):
            yield node, lines, "type-var"
