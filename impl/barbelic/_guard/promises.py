"""Lists a contract's promises: its ids, closed sets, bounds, frozen classes and disjoint unions.

A mutant breaks one promise, and `barbelic init` writes a pair of lines to hold each.
"""

import ast
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal, TypeAlias

from barbelic._checker import Contract, closed_members, listed_names
from barbelic._checker.api import Annotation, Api, ShortSpeller, Symbol, Type, TypeVariable, union

# "typed": a part of an annotation is an id, a closed set or a member of a disjoint union.
Kind: TypeAlias = Literal[
    "id", "enum", "union", "final", "bound", "frozen", "disjoint", "literal", "typed"
]
PROMISE_MARK = "# promise: "


@dataclass(frozen=True)
class Slot:
    """An annotation, and the definition or the member that carries it."""

    title: str
    owner: Symbol | None  # the class, for a member
    symbol: Symbol
    annotation: Annotation


@dataclass(frozen=True, eq=False)
class Promise:
    kind: Kind
    title: str  # unique; a case names the promises that it holds by their titles
    subject: Symbol  # a definition, never a member
    slot: Slot | None = None
    part: Type | None = None  # of the slot's type, or the member of a disjoint union
    path: tuple[int, ...] = ()  # to that part, by its place among the `parts` of each type
    others: tuple[Symbol, ...] = ()  # the unions that must not hold that member

    def swapped(self, within: Type, other: Type) -> Type:
        """Returns a type with another in the part's place. A decorator may have moved the part."""
        if self.slot and within == self.slot.annotation.type:
            return _replaced(within, self.path, other)
        return within.map(lambda each: other if each == self.part else each)


class Promises:
    def __init__(self, api: Api, contract: Contract) -> None:
        listed = {each.name for each in listed_names(api, contract)["disjoint"]}
        if unreached := listed - api.symbols.keys():
            api = api.checker.including(unreached)
        self.api, self._show = api, ShortSpeller(api).type
        tops = {module.partition(".")[0] for module in api.modules}
        ours = (s for s in api.symbols.values() if s.place and s.name.partition(".")[0] in tops)
        self.definitions = sorted(ours, key=_position)
        aliases = (api.expand(s.type) for s in self.definitions if s.kind == "alias" and s.type)
        self._closed_sets = [set(each.members) for each in aliases if is_literal(each)]
        found = ([api.checker.find(name) for name in group] for group in contract.disjoint)
        self.groups = [
            [api.symbols[each.name] for each in group if each and each.name in api.symbols]
            for group in found
        ]
        unions = [each for group in self.groups for each in group]
        members = (member for each in unions for member in self.members(each))
        self.disjoint = {t.name for t in (*map(named, unions), *members) if t.name in api.symbols}
        self.slots = {each.name: list(self._slots(each)) for each in self.definitions}
        self.all: list[Promise] = []
        seen, spans = Counter[str](), set()
        for promise in (each for d in self.definitions for each in self._made_by(d)):
            if promise.slot and promise.slot.annotation.role == "bound":  # its users share it
                if (key := (promise.slot.annotation.span, promise.path)) in spans:
                    continue
                spans.add(key)
            plain = re.sub(r"[^\w .,|()\[\]'-]", "?", promise.title).strip()  # it goes in a comment
            self.all.append(replace(promise, title=numbered(plain, seen)))

    def title(self, definition: Symbol) -> str:
        """Returns a definition's name without its module."""
        found = self.api.checker.find(definition.name)
        return definition.name.removeprefix(f"{found.module if found else ''}.")

    def show(self, of: Type) -> str:
        return (
            f"Literal[{self._show(of)}]"
            if is_literal(of) and of.kind == "union"
            else self._show(of)
        )

    def members(self, choice: Symbol) -> tuple[Type, ...]:
        """Returns a union's members. A class is a union of one, and a `Literal` of its values."""
        is_alias = choice.kind == "alias" and choice.type
        return (
            self.api.expand(choice.type).members if choice.type and is_alias else (named(choice),)
        )

    def guarded_member(self, of: Type, variables: tuple[TypeVariable, ...] = ()) -> Type | None:
        """Returns the id, closed set or disjoint type that a type, or a member of it, is."""
        whole = self.api.expand(of)
        values = {each for each in whole.members if each.kind == "literal"}
        if values and any(values <= each for each in self._closed_sets):
            return union(*values)
        for member in whole.members:
            symbol = self.api.symbols.get(member.name) if member.kind == "class" else None
            if member.kind == "class" and member.name in self.api.ids:
                return member
            if symbol and symbol.kind == "enum" and "enum.Flag" not in symbol.ancestors:
                return member
            bounds = (
                v.bound for v in variables if (member.kind, member.name) == ("variable", v.name)
            )
            if found := next(filter(None, map(self.guarded_member, bounds)), None):
                return found
        both = (*whole.members, *of.members)
        return next((t for t in both if t.name in self.disjoint and t.kind != "literal"), None)

    def one_more(self, values: Type) -> Type:
        """Returns another value, preferably one that a wider `Literal` of the contract has."""
        have = set(values.members)
        for wider in self._closed_sets:
            if have < wider:
                return union(*wider - have).members[-1]
        if numbers := [ast.literal_eval(t.value) for t in have if t.name == "builtins.int"]:
            return Type("literal", "builtins.int", value=str(max(numbers) + 1))
        words = (f"'another{number or ''}'" for number in range(len(have) + 1))
        choices = (Type("literal", "builtins.str", value=word) for word in words)
        return next(each for each in choices if each not in have)

    def id_base(self, of: Type) -> Type | None:
        symbol = self.api.symbols.get(of.name)
        if of.kind != "class" or of.name not in self.api.ids:
            return None
        is_new_type = symbol and symbol.kind == "NewType"
        return symbol.type if symbol and is_new_type else Type("class", self.api.ids[of.name])

    def _slots(self, definition: Symbol) -> Iterator[Slot]:
        title, written = self.title(definition), self.api.checker.written
        for each in written(definition.name).annotations:
            yield Slot(_slot_title(title, each), None, definition, each)
        members = {n: m for n, m in definition.members.items() if "inherited" not in m.marks}
        made = members.get("__init__", definition).signatures[:1]
        for taken in (p for each in made for p in each.parameters):  # as an `InitVar` is
            if taken.name not in definition.members and not taken.name.startswith("_"):
                members[taken.name] = Symbol(name=taken.name, kind="field", place=definition.place)
        for name, member in sorted(members.items(), key=lambda each: _position(each[1])):
            found = () if member.kind == "member" else written(definition.name, name).annotations
            if name == "__init__" and not found:
                found = written(definition.name, name := "__new__").annotations
            for each in found:
                yield Slot(_slot_title(f"{title}.{name}", each), definition, member, each)

    def _made_by(self, definition: Symbol) -> Iterator[Promise]:
        title, cases = self.title(definition), closed_members(self.api, definition)
        if definition.name in self.api.ids:
            yield Promise("id", f"{title} is an id", definition)
        if definition.kind == "enum" and cases:
            yield Promise("enum", f"{title} is closed", definition)
        if self.is_frozen(definition):
            yield Promise("frozen", f"{title} is frozen", definition)
        if "final" in definition.marks and self.api.checker.written(definition.name).final:
            yield Promise("final", f"{title} is final", definition)
        groups = [g for g in self.groups if any(each is definition for each in g)]
        others = tuple({o.name: o for g in groups for o in g if o is not definition}.values())
        if others and definition.kind == "alias":
            yield Promise("disjoint", f"{title} has no other member", definition, others=others)
        for member in self.members(definition) if others else ():
            is_itself = member.name == definition.name
            name = (
                f"{title} stands apart" if is_itself else f"{self._show(member)} is only in {title}"
            )
            yield Promise("disjoint", name, definition, part=member, others=others)
        if not others and cases and all(each.kind == "class" for each in cases):
            yield Promise("union", f"{title} has no other member", definition)
        for slot in self.slots[definition.name]:
            yield from self._made_at(definition, slot)

    def is_frozen(self, cls: Symbol) -> bool:
        """Tells whether a program can notice that it is frozen, by a field or by a subclass."""
        is_base = "dataclass" in cls.marks and "frozen" in cls.marks and "final" not in cls.marks
        return cls.is_frozen and bool(is_base or self.fields(cls))

    def fields(self, cls: Symbol) -> list[str]:
        """Returns its public fields, its own first, or else the private ones that it takes."""
        fields = [
            each
            for each in sorted(cls.members.values(), key=lambda each: "inherited" in each.marks)
            if each.kind in ("field", "attribute") and "ClassVar" not in each.marks
            if "read_only" in each.marks or "frozen" not in cls.marks
        ]
        made = cls.members.get("__init__", cls).signatures[:1] if "dataclass" in cls.marks else ()
        private = [p.name for each in made for p in each.parameters if p.name.startswith("_")]
        return [each.name for each in fields] or private

    def _made_at(self, definition: Symbol, slot: Slot) -> Iterator[Promise]:
        whole, is_bound = slot.annotation.type, slot.annotation.role == "bound"
        found: list[tuple[Kind, tuple[int, ...], Type]] = [("bound", (), whole)] * is_bound
        if not is_bound:
            found += (("typed", *each) for each in self._guarded(whole, (), variables_at(slot)))
        covered = {path for _, path, part in found if is_literal(part)}
        found += (("literal", *each) for each in _literals(whole, ()) if each[0] not in covered)
        for kind, path, part in found:
            is_whole = not path and (kind != "literal" or is_literal(part))
            where = "Literal" if kind == "literal" or is_literal(part) else self._show(part)
            title = slot.title + ("" if is_whole else f" in {where}")
            yield Promise(kind, title, definition, slot, part, path)

    def _guarded(
        self, of: Type, path: tuple[int, ...], variables: tuple[TypeVariable, ...]
    ) -> Iterator[tuple[tuple[int, ...], Type]]:
        """Yields the guarded parts. A union counts as one, since one `Any` opens all of it."""
        if self.guarded_member(of, variables):
            yield path, of
            return
        for at, part in enumerate(of.parts):
            if part.kind != "literal" or of.kind != "union":
                yield from self._guarded(part, (*path, at), variables)


def variables_at(slot: Slot) -> tuple[TypeVariable, ...]:
    """Returns the type variables that an annotation can name."""
    signatures = slot.symbol.signatures[slot.annotation.overload :][:1]
    return (*(slot.owner or slot.symbol).variables, *(v for s in signatures for v in s.variables))


def named(definition: Symbol) -> Type:
    """Returns a class or an alias, with its own type variables as arguments."""
    args = tuple(Type("variable", each.name, written=each.written) for each in definition.variables)
    return Type("alias" if definition.kind == "alias" else "class", definition.name, args)


def is_literal(of: Type) -> bool:
    return bool(of.members) and all(each.kind == "literal" for each in of.members)


def literal_part(of: Type) -> Type:
    return union(*(each for each in of.members if each.kind == "literal"))


def without(whole: Type, part: Type) -> tuple[Type, ...]:
    """Returns the members of a union that another does not have."""
    gone = set(part.members)
    return tuple(each for each in whole.members if each not in gone)


def titles_in(case: str) -> list[str]:
    """Returns the promises that a case says it holds."""
    return re.findall(rf"^ *{PROMISE_MARK}(.*)", case, re.MULTILINE)


def titles_held(case: str) -> list[str]:
    """Returns the promises of a case that still have a forbidden line."""
    sections = re.split(rf"^ *{PROMISE_MARK}", case, flags=re.MULTILINE)[1:]
    return [section.partition("\n")[0] for section in sections if "# ER: " in section]


def numbered(name: str, seen: Counter[str]) -> str:
    seen[name] += 1
    return name if seen[name] == 1 else f"{name} ({seen[name]})"


def _position(symbol: Symbol) -> tuple[str, int]:
    return (symbol.place.file.as_posix(), symbol.place.line) if symbol.place else ("", 0)


def _slot_title(title: str, annotation: Annotation) -> str:
    if annotation.role == "bound":
        _, is_shared, name = annotation.name.rpartition(".")
        return name if is_shared else f"{title}.{name}"
    if annotation.role in ("parameter", "setter"):
        return f"{title}({annotation.name})"
    return f"{title}() result" if annotation.role == "result" else title


def _literals(of: Type, path: tuple[int, ...]) -> Iterator[tuple[tuple[int, ...], Type]]:
    """Yields each literal or union that has literal members."""
    if literal_part(of).members:
        yield path, of
    for at, part in enumerate(of.parts):
        if part.kind != "literal" or of.kind != "union":
            yield from _literals(part, (*path, at))


def _replaced(of: Type, path: tuple[int, ...], other: Type) -> Type:
    if not path:
        return other
    parts = list(of.parts)
    parts[path[0]] = _replaced(parts[path[0]], path[1:], other)
    return of.with_parts(parts)
