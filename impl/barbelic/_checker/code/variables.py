"""Which assignments can reach a read of a local variable."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from mypy import nodes as n, patterns as p

from barbelic._checker.code.tree import Tree

_LEAVES = (n.ReturnStmt, n.RaiseStmt, n.BreakStmt, n.ContinueStmt)


class Variables:
    """An assignment is named by its target: the `x` of `x = 1`, or a parameter."""

    def __init__(self, tree: Tree) -> None:
        self._tree = tree
        self.assignments: dict[n.SymbolNode | None, list[n.Node]] = defaultdict(list)
        for parameter in tree.each(n.Argument):
            self.assignments[parameter.variable].append(parameter)
        for target in self._targets():
            for name in _names_in(target):
                self.assignments[name.node].append(name)
        self.reads: dict[n.SymbolNode | None, list[n.NameExpr]] = defaultdict(list)
        for name in tree.each(n.NameExpr):
            is_update = isinstance(tree.parents[name], n.OperatorAssignmentStmt)
            if name.node in self.assignments and (
                is_update or name not in self.assignments[name.node]
            ):
                self.reads[name.node].append(name)

    def reaching(self, read: n.NameExpr) -> list[n.Node]:
        tree, everywhere = self._tree, self.assignments.get(read.node, [])
        function = tree.function_of(read)
        if len(everywhere) < 2 or any(
            tree.function_of(each) is not function for each in everywhere
        ):
            return everywhere
        inside: dict[n.Node, list[n.Node]] = defaultdict(list)
        for each in everywhere:
            for above in tree.ancestors(each):
                inside[above].append(each)
        found: list[n.Node] = []
        node: n.Node = read
        for above in tree.ancestors(read):
            if isinstance(above, n.Block | n.MypyFile):
                body = above.body if isinstance(above, n.Block) else above.defs
                before = body[: next(at for at, each in enumerate(body) if each is node)]
                left, is_settled = self._leaving(before, inside)
                found += left
                if is_settled:
                    return found
            elif isinstance(above, n.FuncItem):
                return found + [each for each in everywhere if isinstance(each, n.Argument)]
            elif isinstance(above, n.Statement) and isinstance(node, n.Block):
                header = [each for each in inside[above] if self._heads(each, above, node)]
                found += header
                if header and not isinstance(above, n.IfStmt):
                    return found
                if isinstance(above, n.ForStmt | n.WhileStmt | n.TryStmt):
                    is_first_try = isinstance(above, n.TryStmt) and node is above.body
                    found += [] if is_first_try else inside[above]
            elif not isinstance(above, n.AssignmentStmt | n.OperatorAssignmentStmt):
                # A walrus, a comprehension or a loop's test, in the same statement.
                here = tree.statement_of(read)
                same = [each for each in inside[above] if tree.statement_of(each) is here]
                found += inside[above] if isinstance(above, n.WhileStmt) else same
            node = above
        return found

    def _leaving(
        self, body: Sequence[n.Statement], inside: dict[n.Node, list[n.Node]]
    ) -> tuple[list[n.Node], bool]:
        """The assignments in force after these statements, and whether every path makes one."""
        found: list[n.Node] = []
        for statement in reversed(body):
            if isinstance(statement, _LEAVES):
                return found, True
            if not (own := inside[statement]):
                continue
            if isinstance(statement, n.AssignmentStmt | n.OperatorAssignmentStmt):
                return found + own, True
            branches = _branches(statement)
            ends = [self._leaving(block.body if block else [], inside) for block in branches]
            in_header = [each for each in own if self._tree.statement_of(each) is statement]
            found += [each for left, _ in ends for each in left] + (in_header if ends else own)
            if ends and all(is_settled for _, is_settled in ends):
                return found, True
        return found, False

    def _heads(self, assignment: n.Node, statement: n.Node, block: n.Block) -> bool:
        """Whether the statement's header makes the assignment on the way into that block."""
        if isinstance(statement, n.MatchStmt):
            pattern = statement.patterns[statement.bodies.index(block)]
            return pattern in self._tree.ancestors(assignment)
        return self._tree.statement_of(assignment) is statement

    def _targets(self) -> Iterator[n.Expression | None]:
        each = self._tree.each
        yield from (target for node in each(n.AssignmentStmt) for target in node.lvalues)
        yield from (node.lvalue for node in each(n.OperatorAssignmentStmt))
        yield from (node.target for node in each(n.AssignmentExpr))
        yield from (node.index for node in each(n.ForStmt))
        yield from (target for node in each(n.WithStmt) for target in node.target)
        yield from (target for node in each(n.GeneratorExpr) for target in node.indices)
        yield from (target for node in each(n.DictionaryComprehension) for target in node.indices)
        yield from (node.name for node in each(p.AsPattern))
        yield from (node.capture for node in each(p.StarredPattern))


def _branches(statement: n.Statement) -> Sequence[n.Block | None]:
    """The blocks of which just one runs, where that is so."""
    if isinstance(statement, n.IfStmt):
        return [*statement.body, statement.else_body]
    if isinstance(statement, n.MatchStmt):
        return [*statement.bodies, None]
    return [statement.body] if isinstance(statement, n.WithStmt) else []


def _names_in(target: n.Expression | None) -> Iterable[n.NameExpr]:
    if isinstance(target, n.TupleExpr | n.ListExpr):
        return [name for each in target.items for name in _names_in(each)]
    if isinstance(target, n.StarExpr):
        return _names_in(target.expr)
    return [target] if isinstance(target, n.NameExpr) and target.node else []
