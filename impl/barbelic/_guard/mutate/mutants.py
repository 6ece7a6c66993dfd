"""Derives a mutant for each way to break a promise: a small edit of the contract's source."""

import difflib
import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache
from typing import NamedTuple

from barbelic._checker.api import ANY, OBJECT, Api, Span, Speller, Symbol, Type, root_of, union
from barbelic._guard.promises import (
    Promise,
    Promises,
    Slot,
    is_literal,
    literal_part,
    named,
    numbered,
    without,
)

_PLAIN = ("builtins.str", "builtins.int", "builtins.bytes")


@dataclass(frozen=True)
class ModuleText:
    name: str
    path: str  # from the folder that holds its top-level package
    text: str = field(repr=False, compare=False)


class SpanEdit(NamedTuple):
    """A change to a span. `write` makes the new text from a speller and the old text."""

    span: Span
    write: Callable[[Speller, str], str]
    is_statement: bool = False


@dataclass(frozen=True)
class Mutant:
    name: str
    promise: Promise
    changes: Mapping[ModuleText, list[tuple[Span, str]]] = field(repr=False)
    imports: Mapping[ModuleText, list[str]] = field(repr=False)  # those that the new text needs

    @property
    def files(self) -> Mapping[ModuleText, str]:
        """The new text of each module that changes. No line moves, since imports go at the end."""
        return {
            module: "\n".join([_edited(module.text, changes), *self.imports[module], ""])
            if self.imports[module]
            else _edited(module.text, changes)
            for module, changes in self.changes.items()
        }

    @property
    def diff(self) -> str:
        lines: list[str] = []
        for module, text in self.files.items():
            old, new = module.text.split("\n"), text.split("\n")
            lines += difflib.unified_diff(old, new, module.path, module.path, n=1, lineterm="")
        return "\n".join(lines)

    def touches(self, module: ModuleText, line: int) -> bool:
        is_added = line > module.text.count("\n") + 1
        return is_added or any(s.start[0] <= line <= s.end[0] for s, _ in self.changes[module])


def derive_mutants(promises: Promises) -> list[Mutant]:
    api, seen = promises.api, Counter[str]()

    @cache
    def module_named(name: str) -> tuple[ModuleText, list[str]]:
        file, text = api.checker.file_of(name)
        path = file.absolute().relative_to(root_of(name, file)).as_posix()
        return ModuleText(name, path, text), text.split("\n")

    def mutant(name: str, promise: Promise, edits: list[SpanEdit]) -> Mutant:
        changes: dict[ModuleText, list[tuple[Span, str]]] = {}
        spellers: dict[ModuleText, Speller] = {}
        for span, write, is_statement in edits:
            module, lines = module_named(span.module)
            text = write(spellers.setdefault(module, _InModule(api, module.name)), _at(lines, span))
            if lost := span.end[0] - span.start[0] - text.count("\n"):
                text = text + "\n" * lost if is_statement else "(" + text + "\n" * lost + ")"
            changes.setdefault(module, []).append((span, text))
        imports = {module: each.imports() for module, each in spellers.items()}
        return Mutant(numbered(name, seen), promise, changes, imports)

    weakener = _Weakener(promises)
    return [
        mutant(name, promise, edits)
        for promise in promises.all
        for name, edits in weakener.edits(promise)
        if edits
    ]


class _InModule(Speller):
    """Writes a type as one of the contract's modules would, by the names that it has already."""

    def __init__(self, api: Api, module: str) -> None:
        super().__init__(api)
        self._module = module

    def imported(self, dotted: str) -> str:
        name, find = dotted.rpartition(".")[2], self.api.checker.find
        there = find(f"{self._module}.{name}")
        if there and there == find(dotted):
            return name
        self._taken.update([name] if there else [])
        return super().imported(dotted)

    def type(self, of: Type) -> str:
        if of.kind == "variable" and of.name == "Self" and of.written != "Self":
            return of.written
        return super().type(ANY if of.kind == "unknown" else of)

    def _literals(self, values: list[str]) -> list[str]:
        return super()._literals([re.sub(r"^'(\w*)'$", r'"\1"', each) for each in values])


class _Weakener:
    def __init__(self, promises: Promises) -> None:
        self._promises, self._api = promises, promises.api
        self._written = promises.api.checker.written
        self._unfrozen: set[str] = set()
        self._subclasses: dict[str, list[Symbol]] = {}
        for each in promises.definitions:
            for name in (each.name, *each.ancestors):
                self._subclasses.setdefault(name, []).append(each)

    def edits(self, promise: Promise) -> Iterator[tuple[str, list[SpanEdit]]]:
        """Yields each mutant's name, and its edits."""
        subject, part, title = promise.subject, promise.part, self._promises.title(promise.subject)
        if promise.slot and part:
            yield from self._at_slot(promise, promise.slot, part)
        elif promise.kind == "id":
            yield f"erase {title}", self._erased(subject)
        elif promise.kind == "enum":
            yield f"widen {title}", self._one_more_member(subject)
        elif promise.kind == "union":
            yield f"widen {title}", self._joined(subject, Type("class", "builtins.bytes"))
        elif promise.kind == "final" and (span := self._written(subject.name).final):
            yield f"unseal {title}", [SpanEdit(span, lambda spell, old: "", is_statement=True)]
        elif promise.kind == "frozen":
            yield from self._unfreeze(subject)
        elif promise.kind == "disjoint" and part:
            for other in promise.others:
                name = f"cross {self._promises.show(part)} into {self._promises.title(other)}"
                yield name, self._crossed(part, other)

    def _at_slot(
        self, promise: Promise, slot: Slot, part: Type
    ) -> Iterator[tuple[str, list[SpanEdit]]]:
        def swap(other: Type) -> list[SpanEdit]:
            return [_declared(slot, promise.swapped(slot.annotation.type, other))]

        if slot.annotation.role == "attribute":
            yield f"any {promise.title}", [_declared(slot, ANY)]
            return
        values = literal_part(part if promise.kind == "literal" or is_literal(part) else ANY)
        if promise.kind == "bound":
            yield f"unbind {slot.title}", swap(OBJECT)
        if values.members:
            yield f"widen {slot.title}", swap(union(part, self._promises.one_more(values)))
        if promise.kind == "typed":
            where = f" in {self._promises.show(part)}" if promise.path else ""
            yield f"any {slot.title}{where}", swap(ANY)
        kinds = {each.name for each in values.members}
        if len(kinds) == 1 and kinds <= set(_PLAIN):
            if not self._is_bounded(slot.annotation.type, part):
                looser = union(*without(part, values), Type("class", kinds.pop()))
                yield f"loosen {promise.title}", swap(looser)
        elif promise.kind == "typed" and slot.owner and slot.annotation.role == "value":
            looser = union(*(self._promises.id_base(each) or each for each in part.members))
            yield f"loosen {promise.title}", swap(looser) if looser != part else []

    def _is_bounded(self, whole: Type, part: Type) -> bool:
        """Tells whether the part is a type argument whose bound would refuse a looser one."""
        generics = (self._api.symbols.get(each.name) for each in whole.walk() if part in each.args)
        return any(v.bound != OBJECT for each in generics if each for v in each.variables)

    def _erased(self, id_type: Symbol) -> list[SpanEdit]:
        """Makes a `NewType` or a subclass another name for its base."""
        written, base = self._written(id_type.name), self._promises.id_base(named(id_type)) or ANY
        if written.value:
            return [SpanEdit(written.value, lambda spell, old: spell.type(base))]
        name = id_type.short_name
        spans = filter(None, [written.statement])
        return [SpanEdit(s, lambda spell, old: f"{name} = {spell.type(base)}", True) for s in spans]

    def _one_more_member(self, enum: Symbol) -> list[SpanEdit]:
        last = [each for each in enum.members.values() if each.kind == "member"][-1]
        name = "ANOTHER"
        while name in enum.members:
            name += "_ONE"
        value = "-1" if (last.value or "").isdecimal() else '"another"'
        spans = filter(None, [self._written(enum.name, last.name).statement])
        return [
            SpanEdit(each, lambda spell, old: f"{old}; {name} = {value}", True) for each in spans
        ]

    def _joined(self, alias: Symbol, member: Type) -> list[SpanEdit]:
        slots = (s for s in self._promises.slots[alias.name] if s.annotation.role == "value")
        return [_declared(each, union(each.annotation.type, member)) for each in slots]

    def _crossed(self, member: Type, other: Symbol) -> list[SpanEdit]:
        """Adds the member to an alias, or makes it a subclass of a class."""
        if other.kind == "alias":
            return self._joined(other, member.map(lambda t: ANY if t.kind == "variable" else t))
        bases = self._written(member.name).bases[:1] if member.kind == "class" else ()
        return [SpanEdit(each, lambda spell, old: spell.name(other.name)) for each in bases]

    def _unfreeze(self, cls: Symbol) -> Iterator[tuple[str, list[SpanEdit]]]:
        """Unfreezes a class with its subclasses, since Python refuses a mixture."""
        line = (name for name in reversed([cls.name, *cls.ancestors]) if name in self._subclasses)
        ours = (self._api.symbols[name] for name in line if name in self._promises.slots)
        root = next((each for each in ours if self._written(each.name).unfreezings), cls)
        if root.name not in self._unfrozen:
            self._unfrozen.add(root.name)
            unfreezings = {
                t: None
                for each in self._subclasses[root.name]
                for t in self._written(each.name).unfreezings
            }
            yield (
                f"unfreeze {self._promises.title(root)}",
                [_unfreezing(*each) for each in unfreezings],
            )


def _declared(slot: Slot, of: Type) -> SpanEdit:
    annotation = slot.annotation
    return SpanEdit(annotation.span, lambda spell, old: annotation.template.format(spell.type(of)))


def _unfreezing(span: Span, text: str) -> SpanEdit:
    """Returns the edit that writes `text`, which is a constant or a dotted name."""
    return SpanEdit(span, lambda spell, old: spell.imported(text) if "." in text else text)


def _at(lines: list[str], span: Span) -> str:
    within = lines[span.start[0] - 1 : span.end[0]]
    within[-1] = within[-1][: span.end[1]]
    return "\n".join(within)[span.start[1] :]


def _edited(text: str, changes: list[tuple[Span, str]]) -> str:
    lines = text.split("\n")
    for span, new in sorted(changes, key=lambda each: each[0].start, reverse=True):
        (first, start), (last, end) = span.start, span.end
        lines[first - 1 : last] = (lines[first - 1][:start] + new + lines[last - 1][end:]).split(
            "\n"
        )
    return "\n".join(lines)
