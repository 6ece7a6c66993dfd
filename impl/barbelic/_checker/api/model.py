"""What a package offers, as plain values. Names are dotted, and say where a thing is defined."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from hashlib import blake2b
from pathlib import Path
from typing import TYPE_CHECKING, Literal, TypeAlias

if TYPE_CHECKING:
    from barbelic._checker.api.reader import ApiReader

STUB_MODULE = "._locked"  # the end of the name of the one module that holds a lock's definitions
STUB_IMPLEMENTATION = "_def_"  # the start of the name under which a lock holds an implementation
DOCUMENT = "_text("  # starts the value that stands for a string of many lines, such as a template

TypeKind: TypeAlias = Literal[
    "any",  # `value` is "unannotated" where nothing was written
    "unknown",  # from an import that mypy cannot follow; `value` is its name
    "none",
    "never",
    "class",  # also a NewType, a TypedDict or an enum; `tuple[X, ...]` is builtins.tuple of X
    "alias",  # a public, a recursive or a large one; `Api.expand` looks through it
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
    "recursive",  # an alias that leads back to itself
    "generated",  # an `__init__` that takes exactly the fields
]
Passing: TypeAlias = Literal["position", "either", "*", "keyword", "**"]


@dataclass(frozen=True, eq=False)
class Type:
    """Two spellings of one type are equal, once their aliases are expanded.

    An expanded alias is shared by its uses, and each method visits a shared part once. Otherwise
    aliases that each name the next one twice would double the work at each level.
    """

    kind: TypeKind
    name: str = ""
    args: tuple[Type, ...] = ()
    value: str = ""
    signature: Signature | None = None
    written: str = ""  # the name of a variable or an unknown type, which `==` leaves out

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Type) and self._digest == other._digest

    def __hash__(self) -> int:
        return hash(self._digest)

    @cached_property
    def _digest(self) -> bytes:
        taken = self.signature.parameters if self.signature else ()
        own = self.kind, self.name, self.value, [(p.name, p.passing, p.default) for p in taken]
        inner = b"".join(each._digest for each in self.parts)
        return blake2b(ascii(own).encode() + inner, digest_size=16).digest()

    @cached_property
    def _order(self) -> tuple[object, ...]:
        own = self.kind == "none", self.value, self.name.rpartition(".")[2], self.kind
        return *own, tuple(each._order for each in self.parts), self.name

    @property
    def parts(self) -> tuple[Type, ...]:
        """The types that it is written with."""
        return (*self.args, *self.signature.types) if self.signature else self.args

    @property
    def members(self) -> tuple[Type, ...]:
        """The members of a union. Any other type is its own one member."""
        return self.args if self.kind in ("union", "never") else (self,)

    @property
    def is_guard(self) -> bool:
        return self.name in ("typing_extensions.TypeGuard", "typing_extensions.TypeIs")

    def walk(self) -> Iterator[Type]:
        """Yields this type, and each type inside it."""
        waiting, seen = [self], set()
        while waiting:
            each = waiting.pop()
            if not each.parts or id(each) not in seen:
                seen.add(id(each))
                yield each
                waiting += reversed(each.parts)

    def map(self, change: Callable[[Type], Type]) -> Type:
        """Applies `change` from the inside out."""
        done: dict[int, Type] = {}

        def changed(each: Type) -> Type:
            if id(each) not in done:
                done[id(each)] = change(each.with_parts([*map(changed, each.parts)]))
            return done[id(each)]

        return changed(self) if self.parts else change(self)

    def with_parts(self, parts: list[Type]) -> Type:
        if all(new is old for new, old in zip(parts, self.parts, strict=True)):
            return self
        if self.kind == "union":
            return union(*parts)
        if self.signature is None:
            return replace(self, args=tuple(parts))
        taken = zip(self.signature.parameters, parts, strict=False)
        parameters = tuple(replace(each, type=of) for each, of in taken)
        return replace(self, signature=Signature(parameters, parts[-1]))


ANY, NONE, NEVER = Type("any"), Type("none"), Type("never")
UNANNOTATED, OBJECT = Type("any", value="unannotated"), Type("class", "builtins.object")


def unknown(name: str) -> Type:
    """Returns a type that mypy cannot find. A lock may have added underscores to its name."""
    return Type("unknown", value=name.rstrip("_"), written=name)


def union(*types: Type) -> Type:
    members = {member for each in types for member in each.members}
    ordered = sorted(members, key=lambda each: each._order)
    return Type("union", args=tuple(ordered)) if len(ordered) > 1 else (*ordered, NEVER)[0]


@dataclass(frozen=True)
class Parameter:
    name: str
    type: Type
    passing: Passing
    default: str | None = None  # as an expression, or "..." where the source does not say


@dataclass(frozen=True)
class TypeVariable:
    name: str
    written: str = field(compare=False)
    kind: Literal["TypeVar", "ParamSpec", "TypeVarTuple"] = "TypeVar"
    bound: Type = OBJECT
    choices: tuple[Type, ...] = ()
    default: Type | None = None
    variance: Literal["invariant", "covariant", "contravariant"] = "invariant"
    origin: str = field(default="", compare=False)  # the dotted name of its `TypeVar(...)`

    def map(self, change: Callable[[Type], Type]) -> TypeVariable:
        choices = tuple(each.map(change) for each in self.choices)
        default = self.default and self.default.map(change)
        return replace(self, bound=self.bound.map(change), choices=choices, default=default)


@dataclass(frozen=True)
class Signature:
    """A signature without `self` or `cls`. An `async def` returns a `typing.Coroutine`."""

    parameters: tuple[Parameter, ...]
    result: Type
    variables: tuple[TypeVariable, ...] = ()

    @property
    def types(self) -> tuple[Type, ...]:
        return (*(each.type for each in self.parameters), self.result)

    @property
    def takes_anything(self) -> bool:
        return [each.passing for each in self.parameters] == ["*", "**"] and all(
            each.type.kind != "variable" for each in self.parameters
        )

    def map(self, change: Callable[[Type], Type]) -> Signature:
        return Signature(
            tuple(
                Parameter(p.name, p.type.map(change), p.passing, p.default) for p in self.parameters
            ),
            self.result.map(change),
            tuple(each.map(change) for each in self.variables),
        )


@dataclass(frozen=True)
class Place:
    file: Path
    line: int = 1
    is_whole_file: bool = False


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
    # The `def` that Python runs, where overloads or a decorator show a checker something else.
    implementation: Signature | None = None
    variables: tuple[TypeVariable, ...] = ()
    bases: tuple[Type, ...] = ()  # as written, without `object`
    ancestors: tuple[str, ...] = ()
    # With `__init__`, and what it inherits within the package. Fields are in their order.
    members: Mapping[str, Symbol] = field(default_factory=dict, hash=False)
    # What a program can depend on and a stub cannot say, such as "unhashable": "yes".
    traits: Mapping[str, str] = field(default_factory=dict, hash=False)

    @property
    def is_frozen(self) -> bool:
        """Whether it is frozen by any means. The mark is for what mypy sees without a plugin."""
        return "frozen" in self.marks or "frozen" in self.traits

    @property
    def short_name(self) -> str:
        return self.name.rpartition(".")[2]

    @property
    def types(self) -> Iterator[Type]:
        """Each type that it mentions, apart from its bases."""
        yield from filter(None, (self.type, self.setter))
        for signature in filter(None, (*self.signatures, self.implementation)):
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
            implementation=self.implementation and self.implementation.map(change),
            variables=tuple(each.map(change) for each in self.variables),
            bases=tuple(each.map(change) for each in self.bases),
            members={name: each.map(change) for name, each in self.members.items()},
        )


@dataclass(frozen=True)
class Definition:
    """What any dotted name leads to, a library's or a private one too."""

    name: str  # mypy's own name for it
    module: str  # which is `name`, for a module
    id_base: str | None = None  # the direct base, if it is an id
    stands_for: tuple[str, ...] = ()  # for an alias, the classes and aliases that it may be


@dataclass(frozen=True)
class Span:
    """A piece of a module's text, from a line and a column to a line and a column."""

    module: str
    start: tuple[int, int]
    end: tuple[int, int]


@dataclass(frozen=True)
class Annotation:
    """A type as it is declared, before any decorator or descriptor changes it."""

    role: Literal["value", "attribute", "setter", "parameter", "result", "bound"]
    type: Type
    span: Span
    template: str = "{}"  # what goes in the span to declare another type, such as `Final[{}]`
    name: str = ""  # of the parameter or the type variable
    overload: int = 0


@dataclass(frozen=True)
class Positions:
    """Where the source says each thing about a definition or a member."""

    annotations: tuple[Annotation, ...] = ()
    statement: Span | None = None  # with its decorators
    value: Span | None = None  # what is assigned
    bases: tuple[Span, ...] = ()
    final: Span | None = None  # the decorator
    unfreezings: tuple[tuple[Span, str], ...] = ()  # what freezes it, and the text that would not


@dataclass(frozen=True, kw_only=True)
class Api:
    modules: Mapping[str, Path]  # the public ones
    exports: Mapping[str, str]  # each public name, and the name of its definition
    exported_modules: frozenset[str]  # the public names that stand for a module
    for_checkers: frozenset[str]  # the public names that exist only under `TYPE_CHECKING`
    symbols: Mapping[str, Symbol]  # those definitions, and the project's others that they lead to
    # For each definition, its public names. The first is the one to import it by.
    public_names: Mapping[str, tuple[str, ...]]
    ids: Mapping[str, str]  # each id that they define or mention, a library's too, and its base
    open_modules: frozenset[str]  # those with a `__getattr__`, from which any name can be imported
    untyped: frozenset[str]  # the outermost packages that have no `py.typed`
    checker: ApiReader = field(compare=False, repr=False)  # for further questions to mypy
    # False for a lock of an earlier format, which holds no traits and fewer values.
    is_complete: bool = True
    unchanged: frozenset[str] = frozenset()  # a lock's definitions that today's would repeat

    @property
    def public(self) -> list[Symbol]:
        return [symbol for name, symbol in self.symbols.items() if name in self.public_names]

    @property
    def unseen(self) -> list[str]:
        """The names that its types take from libraries which mypy cannot find."""
        types = (
            each for symbol in self.symbols.values() for each in (*symbol.types, *symbol.bases)
        )
        names = {each.written for of in types for each in of.walk() if each.kind == "unknown"}
        libraries = self.checker.missing()  # the standard one lacks names of other platforms
        return sorted(name for name in names if libraries.get(name) not in sys.stdlib_module_names)

    def defines(self, dotted_name: str) -> bool:
        return self.checker.find(dotted_name) is not None

    def expand(self, of: Type, within: tuple[str, ...] = ()) -> Type:
        """Replaces each alias by what it stands for. A recursive one is unrolled once."""

        def unalias(each: Type) -> Type:
            alias = self.symbols.get(each.name) if each.kind == "alias" else None
            if alias is None or alias.type is None or alias.name in within:
                return each
            key = alias.name, frozenset(within) & self._recursive if self._recursive else None
            if key not in self._expanded:
                self._expanded[key] = self.expand(alias.type, (*within, alias.name))
            arguments = {v.name: a for v, a in zip(alias.variables, each.args, strict=False)}
            return fill(self._expanded[key], arguments) if arguments else self._expanded[key]

        return of.map(unalias)

    @cached_property
    def _expanded(self) -> dict[object, Type]:
        return {}

    @cached_property
    def _recursive(self) -> frozenset[str]:
        return frozenset(name for name, each in self.symbols.items() if "recursive" in each.marks)


def fill(of: Type, arguments: Mapping[str, Type]) -> Type:
    """Replaces the named type variables."""
    return of.map(lambda t: arguments.get(t.name, t) if t.kind == "variable" and not t.value else t)
