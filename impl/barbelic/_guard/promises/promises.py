"""Lists a contract's promises: its ids, closed sets, bounds, frozen classes and disjoint unions."""

import ast
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal, TypeAlias

from barbelic._guard.promises.annotations import LITERAL, Type
from barbelic._guard.promises.modules import Definition
from barbelic._guard.promises.surface import FINAL, Place, Surface, is_class

# "typed": a part of an annotation is an id, a closed set or a member of a disjoint union.
Kind: TypeAlias = Literal[
    "id", "enum", "union", "final", "bound", "frozen", "disjoint", "literal", "typed"
]
PROMISE_MARK = "# promise: "


@dataclass(frozen=True, eq=False)
class Promise:
    kind: Kind
    title: str  # unique; a case names the promises that it holds by their titles
    subject: Definition
    place: Place | None = None
    part: Type | None = None  # of the place's type, or the member of a disjoint union
    others: tuple[Definition, ...] = ()  # the unions that must not hold that member


class Promises:
    def __init__(self, surface: Surface) -> None:
        self.surface = surface
        aliases = filter(None, map(surface.aliased, surface.definitions))
        self._closed_sets = [alias.values for alias in aliases if alias.values]
        unions = [union for group in surface.disjoint for union in group]
        members = [each.head for union in unions for each in self.members(union)]
        self.disjoint = {*unions, *(each for each in members if isinstance(each, Definition))}
        self.all: list[Promise] = []
        seen = Counter[str]()
        for promise in (each for d in surface.definitions for each in self._made_by(d)):
            plain = re.sub(r"[^\w .,|()\[\]'-]", "?", promise.title).strip()  # it goes in a comment
            self.all.append(replace(promise, title=numbered(plain, seen)))

    def members(self, union: Definition) -> list[Type]:
        """A class is a union of one, and each value of a `Literal` is a member."""
        whole = self.surface.flattened(Type(ast.Name(union.name), union))
        return [member for each in whole for member in _singly(each)]

    def guarded_member(self, type_: Type, seen: frozenset[object] = frozenset()) -> Type | None:
        """The id, closed set or disjoint type for which a type, or a member of it, stands."""
        surface = self.surface
        for member in type_.members:
            head, values = member.head, set(member.values)
            if values and any(values <= set(each) for each in self._closed_sets):
                return member
            if surface.id_base(head) or surface.enum_members(head):
                return member
            inner = None if head in seen else surface.aliased(head) or surface.bound(head)
            if inner and (found := self.guarded_member(inner, seen | {head})):
                return found
            if head in self.disjoint:
                return member
        return None

    def one_more(self, values: list[object]) -> object:
        """The likeliest mistake is a value that a wider `Literal` of the contract has."""
        for wider in self._closed_sets:
            if values and set(values) < set(wider):
                return [value for value in wider if value not in values][-1]
        numbers = [value for value in values if type(value) is int]
        if numbers:
            return max(numbers) + 1
        return next(word for n in range(1, len(values) + 2) if (word := _another(n)) not in values)

    def _made_by(self, definition: Definition) -> Iterator[Promise]:
        surface, title = self.surface, definition.title
        if surface.id_base(definition):
            yield Promise("id", f"{title} is an id", definition)
        if surface.enum_members(definition):
            yield Promise("enum", f"{title} is closed", definition)
        if surface.is_frozen(definition):
            yield Promise("frozen", f"{title} is frozen", definition)
        if surface.class_decorator(definition, FINAL) and not surface.enum_members(definition):
            yield Promise("final", f"{title} is final", definition)
        groups = [group for group in surface.disjoint if definition in group]
        if others := tuple({o: 0 for group in groups for o in group if o is not definition}):
            if surface.aliased(definition):
                yield Promise("disjoint", f"{title} has no other member", definition, others=others)
            for member in self.members(definition):
                name = f"{ast.unparse(member.node)} is only in {title}"
                name = f"{title} stands apart" if member.head is definition else name
                yield Promise("disjoint", name, definition, part=member, others=others)
        elif self._is_choice_of_classes(definition):
            yield Promise("union", f"{title} has no other member", definition)
        for place in surface.places[definition]:
            if place.role != "bound" or any(surface.users(definition)):
                yield from self._made_at(place)

    def _is_choice_of_classes(self, alias: Definition) -> bool:
        """Such as a call's outcomes, which programs match one by one."""
        value = self.surface.aliased(alias)
        heads = [each.head for each in self.members(alias)]
        is_own = all(isinstance(each, Definition) and is_class(each) for each in heads)
        return bool(value and len(value.members) > 1 and is_own)

    def _made_at(self, place: Place) -> Iterator[Promise]:
        parts: dict[Type, Kind] = {place.type: "bound"} if place.role == "bound" else {}
        if not parts:
            parts.update(dict.fromkeys(self._guarded(place.type), "typed"))
        for each in place.type.walk():
            if each.head == LITERAL:
                parts.setdefault(each, "literal")
        for part, kind in parts.items():
            title = place.title + ("" if part is place.type else f" in {_short(part)}")
            yield Promise(kind, title, place.subject, place, part)

    def _guarded(self, type_: Type) -> Iterator[Type]:
        """A union goes as a whole: one `Any` in it already lets everything in."""
        if self.guarded_member(type_):
            yield type_
        elif type_.head != LITERAL:
            for argument in type_.arguments:
                yield from self._guarded(argument)


def titles_in(case: str) -> list[str]:
    """The promises that a case says it holds."""
    return re.findall(rf"^ *{PROMISE_MARK}(.*)", case, re.MULTILINE)


def titles_held(case: str) -> list[str]:
    """Those of them that still have a forbidden line."""
    sections = re.split(rf"^ *{PROMISE_MARK}", case, flags=re.MULTILINE)[1:]
    return [section.partition("\n")[0] for section in sections if "# ER: " in section]


def numbered(name: str, seen: Counter[str]) -> str:
    seen[name] += 1
    return name if seen[name] == 1 else f"{name} ({seen[name]})"


def _singly(type_: Type) -> list[Type]:
    if type_.head != LITERAL:
        return [type_]
    return [Type(value.node, LITERAL, (value,)) for value in type_.arguments]


def _short(part: Type) -> str:
    return "Literal" if part.head == LITERAL else ast.unparse(part.node)


def _another(number: int) -> str:
    return "another" if number == 1 else f"another{number}"
