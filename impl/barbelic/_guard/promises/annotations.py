"""Annotations as trees of resolved names. Quoting, `Optional` and qualifiers make no difference."""

import ast
from collections.abc import Iterator
from dataclasses import dataclass

from barbelic._guard.promises.modules import Definition, Modules

UNION, LIST, LITERAL, CONSTANT = "|", "[]", "typing.Literal", "constant"
INIT_ONLY = "dataclasses.InitVar"
_WRAPPERS = ("Annotated", "ClassVar", "Final", "NotRequired", "ReadOnly", "Required")
_QUALIFIERS = {INIT_ONLY, *(f"typing.{name}" for name in _WRAPPERS)}
_TYPE_VARIABLES = ("TypeVar", "ParamSpec", "TypeVarTuple")


@dataclass(frozen=True, eq=False)
class Type:
    """`head` is a definition of the contract, another library's dotted name, or a form above."""

    node: ast.expr
    head: Definition | str
    arguments: tuple["Type", ...] = ()

    @property
    def members(self) -> tuple["Type", ...]:
        return self.arguments if self.head == UNION else (self,)

    @property
    def values(self) -> list[object]:
        """Those of a `Literal` that are constants."""
        nodes = [each.node for each in self.arguments] if self.head == LITERAL else []
        return [node.value for node in nodes if isinstance(node, ast.Constant)]

    def walk(self) -> Iterator["Type"]:
        yield self
        for argument in self.arguments:
            yield from argument.walk()


class Types:
    """Reads annotations, and tells what kind of type a definition makes."""

    def __init__(self, modules: Modules) -> None:
        self.modules = modules

    def read(self, node: ast.expr, within: Definition) -> Type:
        match node:
            case ast.Constant(str()) if inner := _unquoted(node, within.module.text):
                return self.read(inner, within)
            case ast.Constant() | ast.UnaryOp():
                return Type(node, CONSTANT)
            case ast.BinOp(left, ast.BitOr(), right):
                return self._union(node, [left, right], within)
            case ast.List(items) | ast.Tuple(items):
                return Type(node, LIST, tuple(self.read(each, within) for each in items))
            case ast.Subscript(value, index):
                head = self.modules.resolve(value, within)
                items = index.elts if isinstance(index, ast.Tuple) and index.elts else [index]
                if head in _QUALIFIERS:
                    return self.read(items[0], within)
                if head == "typing.Optional":
                    return self._union(node, [*items, ast.Constant(None)], within)
                if head == "typing.Union":
                    return self._union(node, items, within)
                read = self._value if head == LITERAL else self.read
                return Type(node, head, tuple(read(each, within) for each in items))
            case _:
                return Type(node, self.modules.resolve(node, within))

    def _value(self, node: ast.expr, within: Definition) -> Type:
        return Type(node, CONSTANT) if isinstance(node, ast.Constant) else self.read(node, within)

    def _union(self, node: ast.expr, items: list[ast.expr], within: Definition) -> Type:
        return Type(node, UNION, tuple(m for i in items for m in self.read(i, within).members))

    def name_of(self, node: ast.expr, within: Definition) -> str:
        """The dotted name, outside the contract, that is written, called or subscripted."""
        if isinstance(node, ast.Call | ast.Subscript):
            node = node.func if isinstance(node, ast.Call) else node.value
        found = self.modules.resolve(node, within)
        return found if isinstance(found, str) else ""

    def call(self, definition: Definition, *names: str) -> ast.Call | None:
        """The call in `X = NewType(...)` and the like."""
        node = definition.node
        if isinstance(node, ast.Assign) and isinstance(node.value, ast.Call):
            called = self.name_of(node.value, definition)
            return node.value if called in [f"typing.{name}" for name in names] else None
        return None

    def id_base(self, head: Definition | str) -> Type | None:
        """What a `NewType` is made from."""
        if isinstance(head, str) or not (call := self.call(head, "NewType")):
            return None
        return self.read(call.args[1], head) if len(call.args) == 2 else None

    def aliased(self, head: Definition | str) -> Type | None:
        if isinstance(head, str) or head.owner:
            return None
        match head.node:
            case ast.AnnAssign(_, annotation, ast.expr() as value):
                is_alias = self.name_of(annotation, head) == "typing.TypeAlias"
                return self.read(value, head) if is_alias else None
            case ast.Assign(_, ast.Subscript() | ast.BinOp(op=ast.BitOr()) | ast.Name() as value):
                return self.read(value, head)
            case node if type(node).__name__ == "TypeAlias":  # a `type` statement
                return self.read(vars(node)["value"], head)
            case _:
                return None

    def flattened(self, type_: Type, seen: frozenset[object] = frozenset()) -> Iterator[Type]:
        """A union's members, through aliases."""
        for member in type_.members:
            value = None if member.arguments else self.aliased(member.head)
            if value is None:
                yield member
            elif member.head not in seen:
                yield from self.flattened(value, seen | {member.head})

    def variable_kind(self, head: Definition | str) -> str:
        """Which kind of type variable it is, in either syntax, if any."""
        if isinstance(head, str):
            return ""
        written = type(head.node).__name__
        return next((k for k in _TYPE_VARIABLES if k == written or self.call(head, k)), "")

    def bound(self, head: Definition | str) -> Type | None:
        if isinstance(head, str) or self.variable_kind(head) != "TypeVar":
            return None
        call = self.call(head, "TypeVar")
        node = keyword(call, "bound") if call else getattr(head.node, "bound", None)
        return None if node is None or isinstance(node, ast.Tuple) else self.read(node, head)

    def constraints(self, variable: Definition) -> list[Type]:
        call = self.call(variable, "TypeVar")
        written = getattr(variable.node, "bound", None)
        nodes = call.args[1:] if call else written.elts if isinstance(written, ast.Tuple) else []
        return [self.read(node, variable) for node in nodes]

    def parameters(self, generic: Definition) -> list[Definition]:
        """The type variables of a class or an alias, in the order that its arguments take."""
        if declared := getattr(generic.node, "type_params", ()):
            return [generic.members[each.name] for each in declared]
        sources = [value] if (value := self.aliased(generic)) else self.bases(generic)
        listed = [b for b in sources if b.head in ("typing.Generic", "typing.Protocol")]
        sources = [base for base in listed if base.arguments] or sources
        heads = dict.fromkeys(each.head for source in sources for each in source.walk())
        return [each for each in heads if isinstance(each, Definition) and self.variable_kind(each)]

    def bases(self, cls: Definition) -> list[Type]:
        return [self.read(base, cls) for base in getattr(cls.node, "bases", ())]

    def ancestry(self, cls: Definition) -> list[Definition | str]:
        """The class, and then all that it inherits from."""
        found: list[Definition | str] = [cls]
        for each in found:
            heads = [base.head for base in self.bases(each)] if isinstance(each, Definition) else []
            found += [head for head in heads if head not in found]
        return found

    def enum_members(self, head: Definition | str) -> list[Definition]:
        if isinstance(head, str) or not _CLOSED_ENUMS & set(self.ancestry(head)):
            return []
        return [
            member
            for name, member in head.members.items()
            if isinstance(member.node, ast.Assign)
            and not name.startswith("_")
            and not isinstance(member.node.value, ast.Lambda)
            and self.name_of(member.node.value, head) != "enum.nonmember"
        ]


_CLOSED_ENUMS = {"enum.Enum", "enum.IntEnum", "enum.StrEnum"}  # flags combine into new values


def keyword(call: ast.AST, name: str) -> ast.expr | None:
    return next((each.value for each in getattr(call, "keywords", ()) if each.arg == name), None)


def _unquoted(node: ast.Constant, source: str) -> ast.expr | None:
    """The expression in a quoted annotation, with the positions that it has in the file."""
    text = str(node.value)
    lines = "\n".join(source.split("\n")[node.lineno - 1 : node.end_lineno]).encode()
    start = lines.find(text.encode(errors="replace"), node.col_offset)
    try:
        padding = "\n" * (node.lineno - 1) + "(" + " " * (start - 1)
        return ast.parse(f"{padding}{text})", mode="eval").body if start > 0 else None
    except (SyntaxError, ValueError):
        return None
