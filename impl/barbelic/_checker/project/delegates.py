"""Finds the app's methods that only hand their arguments on, as a repository's do to its client.

A call of one counts as the call that it makes. mypy's cache keeps no bodies, so they are read here.
"""

import ast
import warnings
from collections.abc import Collection, Iterable

from barbelic._checker.project.sources import SourceFile


def find_delegates(
    sources: Iterable[SourceFile], classes: Collection[str]
) -> dict[str, tuple[str, str]]:
    """For each one in a file that names one of the classes: the field, and its method."""
    signs = [(x.partition(".")[0].encode(), x.rpartition(".")[2].encode()) for x in classes]
    return {
        f"{source.module}.{holder.name}.{method.name}": target
        for source in sources
        if any(package in source.data and name in source.data for package, name in signs)
        for holder in _statements(source)
        if isinstance(holder, ast.ClassDef)
        for method in holder.body
        if isinstance(method, ast.FunctionDef | ast.AsyncFunctionDef)
        if (target := _target(method))
    }


def _statements(source: SourceFile) -> list[ast.stmt]:
    try:
        with warnings.catch_warnings(action="ignore"):  # such as an invalid escape
            return ast.parse(source.data).body
    except (SyntaxError, ValueError, RecursionError):  # mypy reads newer Python, and names faults
        return []


def _target(method: ast.FunctionDef | ast.AsyncFunctionDef) -> tuple[str, str] | None:
    result = ast.unparse(method.returns).rpartition(".")[2] if method.returns else "Any"
    if method.decorator_list or result in ("Any", "object"):
        return None  # its body tells more than its types do
    body = method.body[bool(ast.get_docstring(method)) :]
    value = body[0].value if len(body) == 1 and isinstance(body[0], ast.Expr | ast.Return) else None
    match value.value if isinstance(value, ast.Await) else value:
        case ast.Call(ast.Attribute(ast.Attribute(ast.Name("self"), field), name), args, keywords):
            given = {*map(ast.unparse, [*args, *(each.value for each in keywords)])}
            taken = [*method.args.posonlyargs, *method.args.args, *method.args.kwonlyargs]
            return (field, name) if given == {each.arg for each in taken[1:]} else None
        case _:
            return None
