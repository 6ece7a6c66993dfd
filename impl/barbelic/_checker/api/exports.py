"""Which of a module's names are public: those in `__all__`, or else by Python's usual rules."""

from collections.abc import Callable, Iterator

from mypy import nodes

from barbelic._checker.api.written import assigned


def public_names(module: nodes.MypyFile, owns: Callable[[str], bool]) -> Iterator[str]:
    """`owns` tells whether the package defines a dotted name."""
    for name, entry in module.names.items():
        node = entry.node
        if node is None or isinstance(node, nodes.MypyFile) or not name.isidentifier():
            continue
        is_ours = owns(node.fullname) and not getattr(node, "is_suppressed_import", False)
        if name == "__version__":
            is_public = True
        elif has_all(module):
            is_public = entry.module_public
        elif name.startswith("_") or isinstance(node, nodes.TypeVarLikeExpr):
            is_public = False
        elif is_ours and node.fullname == f"{module.fullname}.{name}":
            is_public = not _is_for_checkers(module, node)
        else:
            is_public = _reexports(module, name, is_ours) or bool(assigned(module.defs, name))
        if is_public:
            yield name


def has_all(module: nodes.MypyFile) -> bool:
    """An `__all__` that is computed hides nothing from mypy, not even itself, and lists nothing."""
    return "__all__" in module.names and not module.names["__all__"].module_public


def _is_for_checkers(module: nodes.MypyFile, node: nodes.SymbolNode) -> bool:
    """Whether it is defined under `if TYPE_CHECKING:` alone, and so cannot be imported."""
    line = node.defn.line if isinstance(node, nodes.TypeInfo) else node.line
    return any(
        getattr(each.expr[0], "name", "") == "TYPE_CHECKING"
        and not (each.else_body and each.else_body.body)
        and each.line <= line <= (each.end_line or 0)
        for each in module.defs
        if isinstance(each, nodes.IfStmt)
    )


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
