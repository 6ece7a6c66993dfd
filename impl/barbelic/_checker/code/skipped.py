"""Makes mypy check the branches that it would skip, such as `if not TYPE_CHECKING:`."""

import ast
import re

# At the top of a module, a test of the version nearly always defines names, so it is passed over.
_MAY_SKIP = re.compile(
    r"^[ \t]+(el)?if\b.*(TYPE_CHECKING|sys\.platform|sys\.version_info)"
    r"|^(el)?if\b.*(not (\w+\.)?TYPE_CHECKING|sys\.platform)",
    re.MULTILINE,
)
# Each becomes something of a like type, whose value mypy does not know.
_UNKNOWN = {
    r"\b(\w+\.)?TYPE_CHECKING\b": "bool()",
    r"\bsys\.platform\b": "sys.prefix",
    r"\bsys\.version_info\b": "tuple([0])",
}
_DEFINES = (ast.Import, ast.ImportFrom, ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)


def reveal_skipped(text: str) -> str:
    """The same lines. Outside a function, branches that define names are left: they clash."""
    if not any(word in text for word in ("TYPE_CHECKING", "sys.")) or not _MAY_SKIP.search(text):
        return text
    try:
        waiting: list[tuple[ast.AST, bool]] = [(ast.parse(text), False)]
    except (SyntaxError, ValueError, RecursionError):
        return text  # mypy says what is wrong with it
    lines = text.split("\n")
    while waiting:
        node, is_local = waiting.pop()
        if isinstance(node, ast.If) and _MAY_SKIP.match(lines[node.lineno - 1]):
            clashes = () if is_local else (*_DEFINES, ast.Assign, ast.AnnAssign, ast.Raise)
            if not any(isinstance(each, clashes) for each in ast.walk(node)):
                for at in range(node.test.lineno - 1, node.test.end_lineno or 0):
                    lines[at] = _unknown(lines[at])
        is_local = is_local or isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef)
        inner = ast.iter_child_nodes(node)
        waiting += [(each, is_local) for each in inner if not isinstance(each, ast.expr)]
    return "\n".join(lines)


def _unknown(line: str) -> str:
    for pattern, name in _UNKNOWN.items():
        line = re.sub(pattern, name, line)
    return line
