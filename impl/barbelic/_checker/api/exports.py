"""Which of a module's names are public: those in `__all__`, or else by Python's usual rules."""

import ast
from collections.abc import Callable, Iterator
from pathlib import Path

from mypy import nodes, types

from barbelic._checker.api.written import assigned, statements


def public_names(module: nodes.MypyFile, owns: Callable[[str], bool]) -> Iterator[str]:
    """`owns` tells whether the package defines a dotted name."""
    passing = {"TYPE_CHECKING", *_passing_names(module)}
    for name, entry in module.names.items():
        node = entry.node
        if node is None or isinstance(node, nodes.MypyFile) or not name.isidentifier():
            continue
        is_ours = owns(node.fullname) and not getattr(node, "is_suppressed_import", False)
        if name == "__version__":
            is_public = True
        elif has_all(module):
            is_public = entry.module_public
        elif name.startswith("_") or name in passing or isinstance(node, nodes.TypeVarLikeExpr):
            is_public = False
        elif is_ours and node.fullname == f"{module.fullname}.{name}":
            is_public = not _is_never_imported(module, node)
        else:
            is_public = _reexports(module, name, is_ours) or bool(assigned(module.defs, name))
        if is_public:
            yield name


def has_all(module: nodes.MypyFile) -> bool:
    """An `__all__` that is computed hides nothing from mypy, not even itself, and lists nothing."""
    return "__all__" in module.names and not module.names["__all__"].module_public


def served_names(module: nodes.MypyFile) -> Iterator[nodes.Var]:
    """What a module's `__getattr__` gives after a test such as `name == "Old"`."""
    getter = getattr(module.names.get("__getattr__"), "node", None)
    if not isinstance(getter, nodes.FuncDef) or getter.fullname != f"{module.fullname}.__getattr__":
        return
    result = getter.type.ret_type if isinstance(getter.type, types.CallableType) else None
    for name in _compared_texts(Path(module.path), getter.line, getter.end_line or getter.line):
        is_public = name == "__version__" or not (name.startswith("_") or has_all(module))
        if is_public and name.isidentifier():
            served = nodes.Var(name, result)
            served._fullname, served.line = f"{module.fullname}.{name}", getter.line
            yield served


def _compared_texts(file: Path, first: int, last: int) -> Iterator[str]:
    """mypy keeps no function's body here, so Python reads these lines."""
    try:
        tree = ast.parse(file.read_bytes())
    except SyntaxError:  # it is written for a later Python
        return
    for test in ast.walk(tree):
        if isinstance(test, ast.Compare) and first <= test.lineno <= last:
            constants = (each for each in ast.walk(test) if isinstance(each, ast.Constant))
            yield from (each.value for each in constants if isinstance(each.value, str))


def _passing_names(module: nodes.MypyFile) -> Iterator[str]:
    """The variables of loops and `with`, and those that the module deletes."""
    for each in statements(module.defs):
        targets: list[nodes.Expression | None] = []
        if isinstance(each, nodes.ForStmt):
            targets = [each.index]
        elif isinstance(each, nodes.WithStmt):
            targets = each.target
        elif isinstance(each, nodes.DelStmt):
            targets = [each.expr]
        for target in targets:
            parts = getattr(target, "items", [target])
            yield from (part.name for part in parts if isinstance(part, nodes.NameExpr))


def _is_never_imported(module: nodes.MypyFile, node: nodes.SymbolNode) -> bool:
    """Whether it is defined under `if TYPE_CHECKING:` alone, or only when run as a script."""
    line = node.defn.line if isinstance(node, nodes.TypeInfo) else node.line
    return any(
        _is_false_on_import(each.expr[0])
        and not (each.else_body and each.else_body.body)
        and each.line <= line <= (each.end_line or 0)
        for each in module.defs
        if isinstance(each, nodes.IfStmt)
    )


def _is_false_on_import(test: nodes.Expression) -> bool:
    match test:
        case nodes.ComparisonExpr(operators=["=="], operands=[_, nodes.StrExpr(value="__main__")]):
            return True
        case _:
            return getattr(test, "name", "") == "TYPE_CHECKING"


def _reexports(module: nodes.MypyFile, name: str, is_ours: bool) -> bool:
    imports = [each for each in module.imports if each.is_top_level]
    named = [
        (original == alias, each.is_mypy_only)
        for each in imports
        if isinstance(each, nodes.ImportFrom)
        for original, alias in each.names
        if (alias or original) == name
    ]
    if not named:
        return is_ours and any(isinstance(each, nodes.ImportAll) for each in imports)
    in_package = is_ours and module.is_package_init_file()
    return any(as_itself or (in_package and not for_checkers) for as_itself, for_checkers in named)
