"""Finds the local lists and dicts that hold an id only on its way out, as JSON or SQL values.

mypy takes `body = {"id": order_id}` for a `dict[str, OrderId]`, and rejects the next entry.
That is no fault against the contract, unless something is read back from it as an id.
"""

from mypy import nodes as n

from barbelic._checker.code.tree import Tree
from barbelic._checker.code.values import Flow

_LITERALS = (n.ListExpr, n.SetExpr, n.DictExpr)
_ADDERS = ("add", "append", "extend", "insert", "setdefault", "update")


def payload_fills(tree: Tree, flows: list[Flow]) -> set[n.Node]:
    """The statements that only fill such a container."""
    uses: dict[n.Var, list[n.NameExpr]] = {}
    for name in tree.each(n.NameExpr):
        if name.kind == n.LDEF and isinstance(name.node, n.Var) and name.node.is_inferred:
            uses.setdefault(name.node, []).append(name)
    kept = {flow.value.node for flow in flows if flow.wanted.contract_names}
    fills: set[n.Node] = set()
    for names in uses.values():
        filled = {name: found for name in names if (found := _filled_by(tree, name))}
        reads = [name for name in names if name not in filled]
        if not filled or not reads or any(name.is_inferred_def for name in reads):
            continue
        if all(name not in kept and _is_handed_on(tree, name) for name in reads):
            fills.update(filled.values())
    return fills


def is_fill(tree: Tree, node: n.Node, fills: set[n.Node]) -> bool:
    """Whether the node is such a statement, or the literal that it adds."""
    while isinstance(node, _LITERALS):
        node = tree.parents[node]
    return node in fills


def _filled_by(tree: Tree, name: n.NameExpr) -> n.Node | None:
    """The statement or call that makes the container or adds to it, if this use is one."""
    parent = tree.parents[name]
    above = tree.parents[parent]
    if isinstance(parent, n.AssignmentStmt) and parent.lvalues == [name]:
        return parent if isinstance(parent.rvalue, _LITERALS) else None
    if isinstance(parent, n.OperatorAssignmentStmt) and parent.lvalue is name:
        return parent
    if isinstance(parent, n.IndexExpr) and parent.base is name:
        return above if isinstance(above, n.AssignmentStmt) and above.lvalues == [parent] else None
    return above if isinstance(parent, n.MemberExpr) and parent.name in _ADDERS else None


def _is_handed_on(tree: Tree, name: n.NameExpr) -> bool:
    """Whole, to a parameter or a result. What comes of it must not be the contract's either."""
    parent = tree.parents[name]
    if isinstance(parent, n.CallExpr):
        return not tree.type_of(parent).contract_names
    return isinstance(parent, n.ReturnStmt)
