"""What a package offers, as plain values. Names are dotted, and say where a thing is defined."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal, TypeAlias

TypeKind: TypeAlias = Literal[
    "any",  # `value` is "unannotated" where nothing was written
    "unknown",  # from an import that mypy cannot follow
    "none",
    "never",
    "class",  # also a NewType, a TypedDict or an enum; `tuple[X, ...]` is builtins.tuple of X
    "alias",  # a public or a recursive one; `Api.expand` looks through it
    "literal",  # `name` is the value's class, and `value` its repr or an enum member's name
    "union",
    "tuple",  # of fixed length
    "type",
    "callable",
    "parameters",  # the argument of a ParamSpec
    "unpack",
    "variable",  # `name` is Self, T1 for a class's first, or U1 for a function's first
]
SymbolKind: TypeAlias = Literal[
    "NewType",
    "alias",
    "class",
    "protocol",
    "TypedDict",
    "enum",
    "function",
    "constant",
    # The rest are members of a class.
    "field",  # an attribute that the generated constructor takes
    "attribute",
    "property",  # read only: one with a setter is an attribute
    "key",
    "member",  # of an enum
    "method",
    "classmethod",
    "staticmethod",
]
Mark: TypeAlias = Literal[
    "final",
    "frozen",
    "dataclass",  # or attrs, pydantic and their like
    "NamedTuple",
    "eq=False",
    "runtime_checkable",
    "abstract",
    "open",  # a class whose instances have any attribute, through `__getattr__` or a base
    "optional",  # a field with a default, or a key that is not required
    "keyword_only",
    "read_only",
    "ClassVar",
    "inherited",
    "generated",  # an `__init__` that takes exactly the fields
]
Passing: TypeAlias = Literal["position", "either", "*", "keyword", "**"]


@dataclass(frozen=True)
class Type:
    """Two spellings of one type are equal, once their aliases are expanded."""

    kind: TypeKind
    name: str = ""
    args: tuple[Type, ...] = ()
    value: str = ""
    signature: Signature | None = None
    written: str = field(default="", compare=False)  # the name of a variable or an unknown type

    @property
    def members(self) -> tuple[Type, ...]:
        """Of a union. Any other type is its own one member."""
        return self.args if self.kind in ("union", "never") else (self,)

    @property
    def is_guard(self) -> bool:
        return self.name in ("typing_extensions.TypeGuard", "typing_extensions.TypeIs")

    def walk(self) -> Iterator[Type]:
        """This type, and each type inside it."""
        yield self
        for each in (*self.args, *(self.signature.types if self.signature else ())):
            yield from each.walk()

    def map(self, change: Callable[[Type], Type]) -> Type:
        """Applies `change` from the inside out."""
        if not (self.args or self.signature):
            return change(self)
        args = tuple(each.map(change) for each in self.args)
        if self.kind == "union":
            return change(union(*args))
        return change(
            replace(self, args=args, signature=self.signature and self.signature.map(change))
        )


ANY, NONE, NEVER = Type("any"), Type("none"), Type("never")
UNANNOTATED, OBJECT = Type("any", value="unannotated"), Type("class", "builtins.object")


def union(*types: Type) -> Type:
    members = {member for each in types for member in each.members}
    ordered = sorted(members, key=_order)
    return Type("union", args=tuple(ordered)) if len(ordered) > 1 else (*ordered, NEVER)[0]


def _order(of: Type) -> list[tuple[bool, str, str, str]]:
    return [(t == NONE, t.value, t.name.rpartition(".")[2], t.kind) for t in of.walk()]


@dataclass(frozen=True)
class Parameter:
    name: str
    type: Type
    passing: Passing
    default: str | None = None  # as source text, or "..." unless it is made of plain values


@dataclass(frozen=True)
class TypeVariable:
    name: str
    written: str = field(compare=False)
    kind: Literal["TypeVar", "ParamSpec", "TypeVarTuple"] = "TypeVar"
    bound: Type = OBJECT
    choices: tuple[Type, ...] = ()
    default: Type | None = None
    variance: Literal["invariant", "covariant", "contravariant"] = "invariant"

    def map(self, change: Callable[[Type], Type]) -> TypeVariable:
        choices = tuple(each.map(change) for each in self.choices)
        default = self.default and self.default.map(change)
        return replace(self, bound=self.bound.map(change), choices=choices, default=default)


@dataclass(frozen=True)
class Signature:
    """Without `self` or `cls`. An `async def` returns a `typing.Coroutine`."""

    parameters: tuple[Parameter, ...]
    result: Type
    variables: tuple[TypeVariable, ...] = ()

    @property
    def types(self) -> tuple[Type, ...]:
        return (*(each.type for each in self.parameters), self.result)

    def map(self, change: Callable[[Type], Type]) -> Signature:
        return Signature(
            tuple(replace(each, type=each.type.map(change)) for each in self.parameters),
            self.result.map(change),
            tuple(each.map(change) for each in self.variables),
        )


@dataclass(frozen=True)
class Place:
    file: Path
    line: int


@dataclass(frozen=True, kw_only=True)
class Symbol:
    """A definition in a module, by its dotted name, or a member of a class, by its bare name."""

    name: str
    kind: SymbolKind
    place: Place | None = field(default=None, compare=False)
    marks: frozenset[Mark] = frozenset()
    type: Type | None = None  # a NewType's base, an alias's target, or the type of a value
    setter: Type | None = None  # what a property takes, where that is not what it gives
    value: str | None = None  # of a constant, an enum member or a default, as in `Parameter`
    signatures: tuple[Signature, ...] = ()  # one for each overload; a callable value has them too
    variables: tuple[TypeVariable, ...] = ()
    bases: tuple[Type, ...] = ()  # as written, without `object`
    ancestors: tuple[str, ...] = ()
    # With `__init__`, and what it inherits within the package. Fields are in their order.
    members: Mapping[str, Symbol] = field(default_factory=dict, hash=False)

    @property
    def short_name(self) -> str:
        return self.name.rpartition(".")[2]

    @property
    def types(self) -> Iterator[Type]:
        """Each type that it mentions, apart from its bases."""
        yield from filter(None, (self.type, self.setter))
        for signature in self.signatures:
            yield from signature.types
        for each in (*self.variables, *(v for s in self.signatures for v in s.variables)):
            yield from (each.bound, *each.choices, *filter(None, [each.default]))
        for member in self.members.values():
            yield from member.types

    def map(self, change: Callable[[Type], Type]) -> Symbol:
        return replace(
            self,
            type=self.type and self.type.map(change),
            setter=self.setter and self.setter.map(change),
            signatures=tuple(each.map(change) for each in self.signatures),
            variables=tuple(each.map(change) for each in self.variables),
            bases=tuple(each.map(change) for each in self.bases),
            members={name: each.map(change) for name, each in self.members.items()},
        )


@dataclass(frozen=True)
class Api:
    modules: Mapping[str, Path]  # the public ones
    exports: Mapping[str, str]  # each public name, and the name of its definition
    symbols: Mapping[str, Symbol]  # those definitions, and the private ones that they lead to
    # For each definition, its public names. The first is the one to import it by.
    public_names: Mapping[str, tuple[str, ...]]
    open_modules: frozenset[str]  # those with a `__getattr__`, from which any name can be imported
    untyped: frozenset[str]  # the outermost packages that have no `py.typed`
    defines: Callable[[str], bool] = field(compare=False, repr=False)  # also a private name
    # The same, and also those of these names that a module without `__all__` merely imports.
    including: Callable[[Collection[str]], Api] = field(compare=False, repr=False)
    # Whether mypy takes the first type for a subtype of the second, in this version of the package.
    is_subtype: Callable[[Type, Type], bool] = field(compare=False, repr=False)

    @property
    def public(self) -> list[Symbol]:
        return [symbol for name, symbol in self.symbols.items() if name in self.public_names]

    def expand(self, of: Type, within: tuple[str, ...] = ()) -> Type:
        """With each alias replaced by what it stands for. A recursive one is unrolled once."""

        def unalias(each: Type) -> Type:
            alias = self.symbols.get(each.name) if each.kind == "alias" else None
            if alias is None or alias.type is None or alias.name in within:
                return each
            target = self.expand(alias.type, (*within, alias.name))
            return fill(
                target, {v.name: a for v, a in zip(alias.variables, each.args, strict=False)}
            )

        return of.map(unalias)


def fill(of: Type, arguments: Mapping[str, Type]) -> Type:
    """With the named type variables replaced."""
    return of.map(lambda t: arguments.get(t.name, t) if t.kind == "variable" and not t.value else t)
