"""Finds the local lists and dicts that hold an id only on its way out, as JSON or SQL values.

mypy takes `body = {"id": session_id}` for a `dict[str, SessionId]`, and rejects the next entry.
That is no fault against the contract, unless something is read back from it as an id.
"""

from mypy import nodes as n

from barbelic._gate.app.contract_types import mentions_contract
from barbelic._gate.app.flows import Flow
from barbelic._gate.app.tree import TypedModule

_LITERALS = (n.ListExpr, n.SetExpr, n.DictExpr)
_ADDERS = ("add", "append", "extend", "insert", "setdefault", "update")


def without_payloads(module: TypedModule, flows: list[Flow]) -> list[Flow]:
    """The flows, less those that only fill such a container."""
    uses: dict[n.Var, list[n.NameExpr]] = {}
    for node in module.parents:
        variable = node.node if isinstance(node, n.NameExpr) and node.kind == n.LDEF else None
        if isinstance(node, n.NameExpr) and isinstance(variable, n.Var) and variable.is_inferred:
            uses.setdefault(variable, []).append(node)
    kept = {flow.value for flow in flows if mentions_contract(flow.wanted)}
    fills: set[n.Node | None] = set()
    for names in uses.values():
        filled = {name: _filled_by(module, name) for name in names}
        reads = [name for name in names if not filled[name]]
        if all(name not in kept and _is_handed_on(module, name) for name in reads):
            made = (name for name in names if name.is_inferred_def)
            fills.update(filled.values() if all(map(filled.get, made)) else ())
    return [flow for flow in flows if _outside_literals(module, flow.owner) not in fills]


def _filled_by(module: TypedModule, name: n.NameExpr) -> n.Node | None:
    """The statement or call that makes the container or adds to it, if this use is one."""
    parent = module.parents[name]
    above = module.parents[parent]
    if isinstance(parent, n.AssignmentStmt) and parent.lvalues == [name]:
        return parent if isinstance(parent.rvalue, _LITERALS) else None
    if isinstance(parent, n.OperatorAssignmentStmt) and parent.lvalue is name:
        return parent
    if isinstance(parent, n.IndexExpr) and parent.base is name:
        return above if isinstance(above, n.AssignmentStmt) and above.lvalues == [parent] else None
    return above if isinstance(parent, n.MemberExpr) and parent.name in _ADDERS else None


def _is_handed_on(module: TypedModule, name: n.NameExpr) -> bool:
    """Whole, to a parameter or a result. What comes of it must not be the contract's either."""
    parent = module.parents[name]
    if isinstance(parent, n.CallExpr):
        return not mentions_contract(module.type_of(parent))
    return isinstance(parent, n.ReturnStmt)


def _outside_literals(module: TypedModule, node: n.Node) -> n.Node:
    while isinstance(node, _LITERALS):
        node = module.parents[node]
    return node
