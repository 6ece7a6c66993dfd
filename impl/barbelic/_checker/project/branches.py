"""Makes mypy check the code that it skips under a test of the platform or the Python version.

Most such tests are rewritten so that mypy cannot decide them, and one build checks every branch.
Branches that define a module's or a class's names would clash if all were taken. Those are checked
in a further build, for a platform and a version that reach them.
"""

import keyword
import re
import sys
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

from mypy import nodes as n
from mypy.errors import Errors
from mypy.options import Options
from mypy.parse import parse

from barbelic._checker.project.environment import Environment
from barbelic._checker.project.result_cache import cached_result

# Each becomes something of a like type, whose value mypy does not know.
_UNKNOWN = {
    r"\b(\w+\.)?TYPE_CHECKING\b": "bool()",
    r"\bsys\.platform\b": "sys.prefix",
    r"\bsys\.version_info\b": "tuple([0])",
}
_OF_THE_SYSTEM = re.compile(r"sys\.(platform|version_info)\b.*")
# `if TYPE_CHECKING:` at the top of a module, which most files have, holds definitions.
_MAY_SKIP = re.compile(r"^[ \t].*TYPE_CHECKING|not (\w+\.)?TYPE_CHECKING|" + _OF_THE_SYSTEM.pattern)
_FUNCTIONS = (n.FuncDef, n.Decorator, n.OverloadedFuncDef)
_DEFINES = (n.ImportBase, *_FUNCTIONS, n.ClassDef, n.AssignmentStmt, n.TypeAliasStmt, n.RaiseStmt)
_PLATFORMS = ("linux", "win32", "darwin")


def reveal_skipped(text: str, environment: Environment) -> str:
    """Rewrites each test whose branches can be checked together, so mypy cannot decide it."""
    lines = text.split("\n")
    if not any(
        _MAY_SKIP.search(each) for each in lines if "sys." in each or "TYPE_CHECKING" in each
    ):
        return text
    for node, is_local in _statements(_parsed(text, environment)):
        if isinstance(node, n.IfStmt) and any(block.is_unreachable for block in _blocks(node)):
            inside = (each for each, _ in _statements([node]))
            if is_local or not any(isinstance(each, _DEFINES) for each in inside):
                for at in range(node.expr[0].line - 1, node.expr[0].end_line or 0):
                    for pattern, unknown in _UNKNOWN.items():
                        lines[at] = re.sub(pattern, unknown, lines[at])
    return "\n".join(lines)


def other_targets(
    texts: Mapping[Path, str], environment: Environment
) -> dict[Environment, dict[Path, set[int]]]:
    """Picks a few more targets that reach all of the code, each with the lines that it adds."""
    tested = {p: text for p, text in texts.items() if _OF_THE_SYSTEM.search(text)}
    return cached_result(("targets", tested, environment), lambda _: _targets(tested, environment))


def _targets(
    texts: Mapping[Path, str], environment: Environment
) -> dict[Environment, dict[Path, set[int]]]:
    tests = {
        path: "\n".join(each[0] for each in _OF_THE_SYSTEM.finditer(text))
        for path, text in texts.items()
        if _tests_outside_functions(text, environment)
    }
    revealed = {path: reveal_skipped(texts[path], environment) for path in tests}

    @cache
    def parsed(path: Path, target: Environment) -> tuple[list[n.Statement], set[int]]:
        body = _parsed(revealed[path], target)
        return body, set(_lines_to_check(body))

    def added(path: Path, target: Environment) -> set[int]:
        platform = (target if "sys.platform" in tests[path] else environment).platform
        version = (target if "version_info" in tests[path] else environment).version
        body, reached = parsed(path, replace(target, platform=platform, version=version))
        lines = reached - checked[path]
        return lines if lines and _may_meet_a_contract(body, lines, revealed[path]) else set()

    checked = {path: set(parsed(path, environment)[1]) for path in revealed}
    candidates = _candidates("\n".join(tests.values()), environment)
    targets: dict[Environment, dict[Path, set[int]]] = {}
    while True:
        gains = {t: {p: lines for p in revealed if (lines := added(p, t))} for t in candidates}
        best = max(candidates, key=lambda t: sum(map(len, gains[t].values())), default=None)
        if best is None or not gains[best]:
            return targets
        targets[best] = gains[best]
        for path, lines in gains[best].items():
            checked[path] |= lines


def _tests_outside_functions(text: str, environment: Environment) -> bool:
    lines = text.split("\n")
    return any(
        _OF_THE_SYSTEM.search(line)
        for node, is_local in _statements(_parsed(text, environment))
        if isinstance(node, n.IfStmt | n.AssertStmt) and not is_local
        for line in lines[node.line - 1 : node.end_line]
    )


def _candidates(tests: str, environment: Environment) -> list[Environment]:
    """Lists the platforms and supported versions that the tests tell apart, nearest first."""
    of_platform = " ".join(re.findall(r"sys\.platform[^:\n]*", tests))
    named = re.findall(r"""["'](\w+)["']""", of_platform)
    platforms = [*_PLATFORMS, *named, "other"] if of_platform else []
    numbers = re.findall(r"\b\d\d?\b", " ".join(re.findall(r"version_info.*", tests)))
    minors = sorted({int(number) + step for number in numbers for step in (-1, 0, 1)})
    versions = [max((3, minor), environment.oldest) for minor in minors]
    return [
        replace(environment, platform=platform, version=version)
        for version in dict.fromkeys([environment.version, *versions])
        for platform in dict.fromkeys([environment.platform, *platforms])
    ][1:]


def _lines_to_check(statements: Sequence[n.Statement]) -> Iterator[int]:
    """Yields the lines that mypy reaches, except those in which no rule could find anything."""
    for node in statements:
        if isinstance(node, n.IfStmt | n.TryStmt | n.ClassDef):
            taken = [block.body for block in _blocks(node) if not block.is_unreachable]
            for body in taken:
                yield from _lines_to_check(body)
            is_certain = isinstance(node, n.IfStmt) and node.else_body and len(taken) == 1
            if is_certain and any(isinstance(each, n.RaiseStmt) for each in taken[0]):
                return  # as after `if sys.platform != "win32": raise ImportError`
        elif isinstance(node, n.OverloadedFuncDef):
            yield from _lines_to_check(node.items)
        elif not _is_inert(node):
            last = node.func if isinstance(node, n.Decorator) else node
            yield from range(node.line, (last.end_line or last.line) + 1)


def _may_meet_a_contract(body: Sequence[n.Statement], lines: set[int], text: str) -> bool:
    """Says whether the lines use anything but their own names and the standard library's.

    Most such code only sets a flag or calls the system, and another target costs a whole build.
    """
    source = text.split("\n")
    words = {word for line in lines for word in re.findall(r"\w+", source[line - 1])}
    words.difference_update(keyword.kwlist)
    for node, is_local in _statements(body, only_reached=True):
        bound: list[str] = []
        if isinstance(node, n.Import):
            bound = [new or old.partition(".")[0] for old, new in node.ids if _is_foreign(old)]
        elif isinstance(node, n.ImportFrom | n.ImportAll):
            if node.relative or _is_foreign(node.id):
                if isinstance(node, n.ImportAll):
                    return True
                bound = [new or old for old, new in node.names]
        elif is_local or node.line in lines or isinstance(node, n.IfStmt | n.ExpressionStmt):
            continue
        elif isinstance(node, (*_FUNCTIONS, n.ClassDef)):
            if not lines.isdisjoint(range(node.line, (node.end_line or node.line) + 1)):
                return True  # they may use or override what the class inherits
            bound = [node.name]
        else:
            bound = re.findall(r"\w+", source[node.line - 1].rsplit("=", 1)[0])
        if words.intersection(bound):
            return True
    return False


def _is_foreign(module: str) -> bool:
    return module.partition(".")[0] not in sys.stdlib_module_names


def _is_inert(node: n.Statement) -> bool:
    if isinstance(node, n.FuncDef | n.Decorator):
        return all(_is_inert(each) for block in _blocks(node) for each in block.body)
    if isinstance(node, n.AssignmentStmt):
        if node.type or not isinstance(node.lvalues[0], n.NameExpr):
            return isinstance(node.rvalue, n.TempNode)
        return isinstance(node.rvalue, n.RefExpr | n.StrExpr | n.IntExpr | n.IndexExpr)
    if isinstance(node, n.ExpressionStmt):
        return isinstance(node.expr, n.StrExpr | n.EllipsisExpr)
    return isinstance(node, n.ImportBase | n.PassStmt | n.RaiseStmt | n.AssertStmt)


def _statements(
    body: Sequence[n.Statement], *, only_reached: bool = False
) -> Iterator[tuple[n.Statement, bool]]:
    """Yields each statement at any depth, and whether it is inside a function."""
    waiting = [(node, False) for node in body]
    while waiting:
        node, is_local = waiting.pop()
        yield node, is_local
        is_inside = is_local or isinstance(node, _FUNCTIONS)
        blocks = (each for each in _blocks(node) if not (only_reached and each.is_unreachable))
        waiting += [(each, is_inside) for block in blocks for each in block.body]


def _blocks(node: n.Statement) -> list[n.Block]:
    found: Sequence[n.Block | None] = ()
    if isinstance(node, n.OverloadedFuncDef):
        found = [block for each in node.items for block in _blocks(each)]
    elif isinstance(node, n.Decorator):
        found = [node.func.body]
    elif isinstance(node, n.FuncDef | n.WithStmt):
        found = [node.body]
    elif isinstance(node, n.ClassDef):
        found = [node.defs]
    elif isinstance(node, n.IfStmt):
        found = [*node.body, node.else_body]
    elif isinstance(node, n.ForStmt | n.WhileStmt):
        found = [node.body, node.else_body]
    elif isinstance(node, n.TryStmt):
        found = [node.body, *node.handlers, node.else_body, node.finally_body]
    elif isinstance(node, n.MatchStmt):
        found = node.bodies
    return [block for block in found if block]


def _parsed(text: str, target: Environment) -> list[n.Statement]:
    """Parses with mypy, which reads any Python's syntax. Errors are left to the build."""
    options = Options()
    options.python_version, options.platform = target.version, target.platform
    return parse(text, "module.py", "module", Errors(options), options, eager=True).defs
