"""What only a module's syntax tells: the values of defaults, constants and enum members."""

from collections.abc import Iterator, Sequence

from mypy import nodes
from mypy.constant_fold import constant_fold_expr


def statements(block: Sequence[nodes.Statement]) -> Iterator[nodes.Statement]:
    """With those under an `if` or a `try` that can run."""
    for each in block:
        yield each
        inner: list[nodes.Block | None] = []
        if isinstance(each, nodes.IfStmt):
            inner = [*each.body, each.else_body]
        elif isinstance(each, nodes.TryStmt):
            inner = [each.body, *each.handlers, each.else_body]
        for body in inner:
            if body and not body.is_unreachable:
                yield from statements(body.body)


def assigned(block: Sequence[nodes.Statement], name: str) -> nodes.Expression | None:
    for each in statements(block):
        match each:
            case nodes.AssignmentStmt(lvalues=[nodes.NameExpr(name=target)]) if target == name:
                return None if isinstance(each.rvalue, nodes.TempNode) else each.rvalue
            case _:
                pass
    return None


def value_text(
    value: nodes.Expression | None, modules: dict[str, nodes.MypyFile], depth: int = 5
) -> str:
    """A plain value as source text, also through a constant or `field(default=…)`, or "..."."""
    match value:
        case nodes.NameExpr(name="None" | "True" | "False"):
            return value.name
        case nodes.TupleExpr() | nodes.ListExpr():
            items = [value_text(each, modules, depth) for each in value.items]
            inside = ", ".join(items)
            if isinstance(value, nodes.TupleExpr):
                return "..." if "..." in items else f"({inside}{',' * (len(items) == 1)})"
            return "..." if "..." in items else f"[{inside}]"
        case nodes.BytesExpr():
            return "b'" + value.value.replace("\\'", "'").replace("'", "\\'") + "'"
        case nodes.CallExpr() if "default" in value.arg_names:
            return value_text(value.args[value.arg_names.index("default")], modules, depth)
        case nodes.CallExpr(callee=nodes.RefExpr() as maker, args=[_, *_]) if _class_name(maker):
            items = [value_text(each, modules, depth) for each in value.args]
            if "..." in items or any(kind.is_star() for kind in value.arg_kinds):
                return "..."
            words = (f"{n}={i}" if n else i for n, i in zip(value.arg_names, items, strict=True))
            return f"{_class_name(maker)}({', '.join(words)})"
        case nodes.MemberExpr(expr=nodes.RefExpr() as owner) if _class_name(owner):
            is_member = not isinstance(owner.node, nodes.TypeInfo) or owner.node.is_enum
            return f"{_class_name(owner)}.{value.name}" if is_member else "..."
        case nodes.RefExpr(node=nodes.Var(fullname=fullname)) if depth:
            module, _, name = fullname.rpartition(".")
            source = assigned(modules[module].defs, name) if module in modules else None
            return value_text(source, modules, depth - 1)
        case nodes.Expression() if (folded := constant_fold_expr(value, "")) is not None:
            return ascii(folded)
        case _:
            return "..."


def _class_name(of: nodes.RefExpr) -> str:
    """A lock's stubs name a class in a value without importing it."""
    if isinstance(of, nodes.NameExpr) and of.node is None:
        return of.name
    return of.node.name if isinstance(of.node, nodes.TypeInfo) else ""


def member_value(enum: nodes.TypeInfo, name: str, modules: dict[str, nodes.MypyFile]) -> str:
    """As `value_text`, and also what `auto()` gives where each member has it."""
    values = {each: assigned(enum.defn.defs.body, each) for each in enum.enum_members}
    is_automatic = all(
        isinstance(each, nodes.CallExpr) and getattr(each.callee, "fullname", "") == "enum.auto"
        for each in values.values()
    )
    counter = enum.get_containing_type_info("_generate_next_value_")
    if not (is_automatic and counter and counter.module_name == "enum"):
        return value_text(values[name], modules)
    if enum.has_base("enum.StrEnum"):
        return ascii(name.lower())
    at = list(values).index(name)
    return str(2**at if enum.has_base("enum.Flag") else at + 1)


def missing_base(definition: nodes.ClassDef) -> str | None:
    """The name of a base from an import that mypy cannot follow."""
    for base in definition.base_type_exprs:
        named = root = base.base if isinstance(base, nodes.IndexExpr) else base
        while isinstance(root, nodes.MemberExpr) and root.node is None:
            root = root.expr
        if getattr(getattr(root, "node", None), "is_suppressed_import", False):
            return str(getattr(named, "name", ""))
    return None


def option(definition: nodes.ClassDef, name: str) -> str | None:
    """The value of a keyword, such as `eq`, in a class's decorators."""
    for each in definition.decorators:
        if isinstance(each, nodes.CallExpr) and name in each.arg_names:
            return value_text(each.args[each.arg_names.index(name)], {})
    return None
