"""Reads a type back from a lock, and tells whether one type fits into another."""

import ast
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Literal, TypeAlias

from barbelic._guard.lockfile import Lock

Relation: TypeAlias = Literal["same", "wider", "narrower", "other"]
Type: TypeAlias = frozenset["Atom"]

_STANDARD_BASES = {
    "bool": ["int"],
    "int": ["float"],
    "datetime.datetime": ["datetime.date"],
    "pathlib.Path": ["os.PathLike"],
    "list": ["Sequence"],
    "tuple": ["Sequence"],
    "dict": ["Mapping"],
    "set": ["Collection"],
    "frozenset": ["Collection"],
    "Sequence": ["Collection"],
    "Collection": ["Iterable"],
    "Iterator": ["Iterable"],
}
_INVARIANT = ("list", "dict", "set")


@dataclass(frozen=True)
class Atom:
    """One member of a union. A literal has the name of its value's class in `literal_of`."""

    name: str
    arguments: tuple[Type, ...] = ()
    literal_of: str | None = None

    def __str__(self) -> str:
        inside = ", ".join(shown(each) for each in self.arguments)
        return f"{self.name}[{inside}]" if inside else self.name


def shown(members: Type) -> str:
    return " | ".join(sorted(map(str, members)))


def atoms(members: Type) -> Iterator[Atom]:
    for atom in members:
        yield atom
        for argument in atom.arguments:
            yield from atoms(argument)


class Types:
    """The types of one lock's `name` sections."""

    def __init__(self, names: Lock) -> None:
        self.names = names

    def read(self, text: str, given: Mapping[str, Type] | None = None) -> Type:
        """With each alias expanded, and each default type argument filled in."""
        return self._read(ast.parse(f"({text})", mode="eval").body, given or {})

    def _read(self, node: ast.expr, given: Mapping[str, Type]) -> Type:
        match node:
            case ast.BinOp(left, ast.BitOr(), right):
                return self._read(left, given) | self._read(right, given)
            case ast.Constant(str() | bytes() | int() as value):
                return frozenset([Atom(ascii(value), literal_of=type(value).__name__)])
            case ast.List(items):
                return frozenset([Atom("", tuple(self._read(each, given) for each in items))])
            case ast.Subscript(origin, inside):
                items = inside.elts if isinstance(inside, ast.Tuple) else [inside]
                name, arguments = ast.unparse(origin), [self._read(each, given) for each in items]
            case _:
                name, arguments = ast.unparse(node), []
        if name in given:
            return given[name]
        facts = self.names.get(name, {})
        while default := facts.get(f"default T{len(arguments) + 1}"):
            arguments.append(self.read(default))
        while f"bound T{len(arguments) + 1}" in facts:
            arguments.append(frozenset([Atom("Any")]))  # what a checker reads into a bare name
        if facts.get("is") == "alias":
            return self.read(facts["of"], {f"T{n}": each for n, each in enumerate(arguments, 1)})
        return frozenset([] if name == "Never" else [Atom(name, tuple(arguments))])

    def relation(self, old: Type, new: Type) -> Relation:
        if old == new:
            return "same"
        if self._fits(old, new):
            return "wider"
        return "narrower" if self._fits(new, old) else "other"

    def is_guarding(self, members: Type) -> bool:
        """Whether the type keeps mistakes out: it has a literal, or a name of the contract."""
        return any(
            atom.literal_of or self.names.get(atom.name, {}).get("from", "barbelic") != "barbelic"
            for atom in atoms(members)
        )

    def _fits(self, small: Type, large: Type) -> bool:
        return all(any(self._atom_fits(each, other) for other in large) for each in small)

    def _atom_fits(self, small: Atom, large: Atom) -> bool:
        if small == large or large.name in ("Any", "object"):
            return True
        if small.name == large.name and len(small.arguments) == len(large.arguments):
            pairs = enumerate(zip(small.arguments, large.arguments, strict=True), 1)
            return all(self._argument_fits(small.name, n, *pair) for n, pair in pairs)
        return any(self._atom_fits(base, large) for base in self._bases(small))

    def _argument_fits(self, owner: str, number: int, small: Type, large: Type) -> bool:
        variance = self.names.get(owner, {}).get(f"variance T{number}")
        if owner in _INVARIANT or variance == "invariant":
            return small == large or Atom("Any") in large
        if variance == "contravariant" or (owner, number) == ("Callable", 1):
            return self._fits(large, small)
        return self._fits(small, large)

    def _bases(self, atom: Atom) -> list[Atom]:
        facts = self.names.get(atom.name, {})
        if atom.literal_of:
            return [Atom(atom.literal_of)]
        if facts.get("is") == "NewType":
            return list(self.read(facts["of"]))
        if "bases" in facts:
            return [Atom(name) for name in facts["bases"].split(", ")]
        arguments = atom.arguments
        if atom.name == "tuple":
            arguments = (frozenset[Atom]().union(*arguments) - {Atom("...")},)
        return [Atom(name, arguments) for name in _STANDARD_BASES.get(atom.name, [])]
