"""The twin rule: a rejected line differs from an accepted one in a single point.

Their statements are compared as syntax trees. Where the two are the same text, as `result.value`
is before and after narrowing, the bodies of their functions are compared instead.
"""

import ast
import functools

_BLOCKS = ("body", "handlers", "cases", "orelse", "finalbody")


def points_of_difference(tree: ast.Module, accepted: int, rejected: int) -> int:
    good, bad = statement_at(tree, accepted), statement_at(tree, rejected)
    if _form(good) is not _form(bad):
        return 2
    return _differences(good, bad) or _differences(_body(tree, accepted), _body(tree, rejected))


def statement_at(tree: ast.Module, line: int) -> ast.stmt | None:
    """Finds the innermost statement that holds the line."""
    found = _enclosing(tree, line)
    return found[-1] if found else None


def _form(statement: ast.stmt | None) -> type:
    return type(statement.value if isinstance(statement, ast.Expr) else statement)


def _body(tree: ast.Module, line: int) -> list[ast.stmt]:
    functions = [node for node in _enclosing(tree, line) if isinstance(node, ast.FunctionDef)]
    return functions[-1].body if functions else []


def _enclosing(tree: ast.Module, line: int) -> list[ast.stmt]:
    return _statements_by_line(tree).get(line, [])


@functools.lru_cache(1)
def _statements_by_line(tree: ast.Module) -> dict[int, list[ast.stmt]]:
    """Maps each line to the statements that hold it, outermost first."""
    found: dict[int, list[ast.stmt]] = {}

    def visit(node: ast.AST, outer: list[ast.stmt]) -> None:
        for child in reversed([x for name in _BLOCKS for x in getattr(node, name, ())]):
            if isinstance(child, ast.stmt):
                lines = range(child.lineno, (child.end_lineno or 0) + 1)
                found.update((line, [*outer, child]) for line in lines)
            visit(child, [*outer, child] if isinstance(child, ast.stmt) else outer)

    visit(tree, [])
    return found


def _differences(one: object, other: object) -> int:
    """Counts differences. A replaced, wrapped, added or dropped node is one, however large."""
    if one is other:  # most leaves are: None, an interned name, a context
        return 0
    if isinstance(one, list) and isinstance(other, list):
        if len(one) == len(other):
            return sum(map(_differences, one, other))
        short, long = sorted((one, other), key=len)
        at = next((at for at, x in enumerate(short) if _differences(x, long[at])), len(short))
        alike = len(long) == len(short) + 1 and not _differences(short[at:], long[at + 1 :])
        return 1 if alike else 2
    if not (isinstance(one, ast.AST) and isinstance(other, ast.AST)):
        return int(one != other)
    if type(one) is not type(other):
        return 1
    count = sum(_differences(getattr(one, name), getattr(other, name)) for name in one._fields)
    if count > 1 and (isinstance(one, ast.Attribute) or _wraps(one, other) or _wraps(other, one)):
        return 1
    return count


def _wraps(outer: ast.AST, inner: ast.AST) -> bool:
    return ast.dump(inner) in map(ast.dump, ast.iter_child_nodes(outer))
