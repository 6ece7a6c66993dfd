"""Which kinds of a result, such as a success or a refusal, a function looks at.

A test such as `isinstance` looks at the kinds that it names, and a count at none. Any other use
looks at every kind that the value may still be there.
"""

from collections.abc import Iterator

from mypy import nodes as n, patterns as p

from barbelic._checker.code.tree import Tree
from barbelic._checker.code.types import Type
from barbelic._checker.code.values import Outcome, Value
from barbelic._checker.code.variables import Variables


def outcomes(tree: Tree, variables: Variables) -> Iterator[Outcome]:
    """Each result or parameter that is one of several of a contract's classes, and is read."""
    for node in (*tree.each(n.CallExpr), *tree.each(n.AwaitExpr), *tree.each(n.ListComprehension)):
        if not tree.type_of(node).contract_names:
            continue
        if kinds := _kinds(tree.type_of(node)):
            if reads := _reads_of_its_list(tree, variables, node):
                yield from _only_counted(tree, node, kinds, reads)
            elif reads := _reads(tree, variables, node):
                yield Outcome(Value(node, tree), kinds, _looked_at(tree, reads, node))
        elif kinds := _kinds(tree.item_type(node)):
            yield from _only_counted(tree, node, kinds, _reads(tree, variables, node))
    for parameter in tree.each(n.Argument):
        reads = [*variables.reads.get(parameter.variable, ())]
        kinds = _kinds(tree.types.of(parameter.variable.type)) if reads else []
        # Its caller may look at the rest, so one test that can be true is enough.
        if kinds and not _looked_at(tree, reads, None):
            yield Outcome(Value(reads[0], tree), kinds, frozenset())


def _kinds(type_: Type) -> list[Type]:
    is_a_choice = len(type_.members) > 1 and type_.members == type_.classes
    return type_.members if is_a_choice else []


def _reads(tree: Tree, variables: Variables, node: n.Expression) -> list[n.Expression]:
    """The expression itself, or the reads of the local variable that it is assigned to."""
    match parent := tree.parents[node]:
        case n.AssignmentStmt(lvalues=[n.NameExpr(kind=n.LDEF) as target]):
            own = []
        case n.AssignmentExpr(target=n.NameExpr(kind=n.LDEF) as target):
            own = [parent]
        case _:
            return [node]
    reads = variables.reads.get(target.node, ())
    return [*own, *(read for read in reads if target in variables.reaching(read))]


def _reads_of_its_list(tree: Tree, variables: Variables, node: n.Expression) -> list[n.Expression]:
    """If the value is appended to a list that its function made."""
    match tree.parents[node]:
        case n.CallExpr(callee=n.MemberExpr(name="append", expr=n.NameExpr(kind=n.LDEF) as name)):
            if isinstance(tree.held(name), n.ListExpr):
                return [*variables.reads.get(name.node, ())]
        case _:
            pass
    return []


def _only_counted(
    tree: Tree, node: n.Expression, kinds: list[Type], reads: list[n.Expression]
) -> Iterator[Outcome]:
    if reads and all(_reads_no_item(tree.parents[read]) for read in reads):
        yield Outcome(Value(node, tree), kinds, frozenset())


def _reads_no_item(parent: n.Node) -> bool:
    if isinstance(parent, n.CallExpr):
        return getattr(parent.callee, "fullname", "") in ("builtins.len", "builtins.bool")
    if isinstance(parent, n.MemberExpr):
        return parent.name == "append"
    return isinstance(parent, n.IfStmt | n.UnaryExpr | n.AssertStmt)


def _looked_at(tree: Tree, reads: list[n.Expression], call: n.Expression | None) -> frozenset[str]:
    looked_at: set[str] = set()
    for read in reads:
        kinds = tree.type_of(read).members
        # The rule `truth-value` has `call() is None`.
        is_taken = read is call and isinstance(tree.parents[read], n.ComparisonExpr)
        named = None if is_taken else _named_by_a_test(tree, read, kinds)
        looked_at.update(each.name for each in (kinds if named is None else named))
    return frozenset(looked_at)


def _named_by_a_test(tree: Tree, read: n.Expression, kinds: list[Type]) -> list[Type] | None:
    """`None` where it is no test, or where the kinds that it leaves out are dealt with too."""
    field, parent = "", tree.parents[read]
    if isinstance(parent, n.MemberExpr) and all(k.type_of(parent.name).literals for k in kinds):
        field, read, parent = parent.name, parent, tree.parents[parent]
    written: list[n.Node]
    is_positive = True
    match parent:
        case n.MatchStmt():
            arms = zip(parent.patterns, parent.bodies, strict=True)
            written = [each for each, body in arms if not _is_wildcard(each) or _raises(body.body)]
        case n.CallExpr(callee=n.NameExpr(fullname="builtins.isinstance"), args=[_, classes]):
            written = [classes]
        case n.ComparisonExpr(operators=[operator], operands=[left, right]) if left is read:
            written, is_positive = [right], operator in ("==", "in", "is")
        case _:
            return None
    words = [word for each in written for word in _words(each)]
    if None in words:
        return None
    named = [
        kind
        for kind in kinds
        if any(word in words for word in (kind.type_of(field).literals if field else kind.lineage))
    ]
    return named if not named or (is_positive and _goes_on_otherwise(tree, parent)) else None


def _words(node: n.Node) -> list[str | None]:
    """The classes or tags that a test names. `None` stands for anything else."""
    match node:
        case n.StrExpr():
            return [node.value]
        case n.NameExpr(fullname="builtins.None") | p.SingletonPattern():
            return []
        case n.RefExpr(node=n.TypeInfo() as info) if not info.is_protocol:
            return [info.fullname]
        case n.TupleExpr() | n.ListExpr() | n.SetExpr():
            return [word for each in node.items for word in _words(each)]
        case n.OpExpr(op="|"):
            return [*_words(node.left), *_words(node.right)]
        case p.OrPattern():
            return [word for each in node.patterns for word in _words(each)]
        case p.ClassPattern():
            return _words(node.class_ref)
        case p.ValuePattern():
            return _words(node.expr)
        case p.AsPattern(pattern=p.Pattern() as inner):
            return _words(inner)
        case _:
            return [None]


def _is_wildcard(pattern: p.Pattern) -> bool:
    return isinstance(pattern, p.AsPattern) and not pattern.pattern and not pattern.name


def _goes_on_otherwise(tree: Tree, test: n.Node) -> bool:
    """Whether it chooses a branch, and the function carries on when it is false."""
    branch = test if isinstance(test, n.MatchStmt) else tree.parents[test]
    if isinstance(branch, n.ConditionalExpr):
        return branch.cond is test
    block = tree.parents.get(branch)
    if not isinstance(branch, n.IfStmt | n.MatchStmt) or not isinstance(block, n.Block):
        return False
    otherwise = branch.else_body if isinstance(branch, n.IfStmt) else None
    return not _raises(
        [*(otherwise.body if otherwise else ()), *block.body[block.body.index(branch) :]]
    )


def _raises(statements: list[n.Statement]) -> bool:
    return any(isinstance(each, n.RaiseStmt | n.AssertStmt) for each in statements)
