"""What only a module's syntax tells: the values of defaults, and which imports are exports."""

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
        case nodes.TupleExpr(items=[]):
            return "()"
        case nodes.BytesExpr():
            return "b'" + value.value.replace("\\'", "'").replace("'", "\\'") + "'"
        case nodes.CallExpr() if "default" in value.arg_names:
            return value_text(value.args[value.arg_names.index("default")], modules, depth)
        case nodes.RefExpr(node=nodes.Var(fullname=fullname)) if depth:
            module, _, name = fullname.rpartition(".")
            source = assigned(modules[module].defs, name) if module in modules else None
            return value_text(source, modules, depth - 1)
        case nodes.Expression() if (folded := constant_fold_expr(value, "")) is not None:
            return ascii(folded)
        case _:
            return "..."


def option(definition: nodes.ClassDef, name: str) -> str | None:
    """The value of a keyword, such as `eq`, in a class's decorators."""
    for each in definition.decorators:
        if isinstance(each, nodes.CallExpr) and name in each.arg_names:
            return value_text(each.args[each.arg_names.index(name)], {})
    return None
