"""Proposes twins for a promise: an accepted line, and one that only the promise forbids.

Which wrong type is refused depends on variance, bounds and overloads. So there are several
proposals, the most telling first, and mypy picks among them.
"""

import ast
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from barbelic._guard.init.spelling import Spelling, Swap, quoted
from barbelic._guard.promises import (
    DATACLASS,
    LITERAL,
    Definition,
    Function,
    Place,
    Promise,
    Promises,
    Type,
    is_class,
)

_NEVER = ("typing.NoReturn", "typing.Never")
_NARROWING = ("typing.TypeGuard", "typing.TypeIs")
_MANAGERS = {
    "contextmanager": "contextlib.AbstractContextManager",
    "asynccontextmanager": "contextlib.AbstractAsyncContextManager",
}
_ON_THE_CLASS = {"classmethod", "staticmethod"}
_MOST_USERS = 3


class Twins(NamedTuple):
    """Each is a statement, whose last line is the one that counts."""

    accepted: str
    forbidden: str


class Proposer:
    def __init__(self, promises: Promises) -> None:
        self.promises, self.surface = promises, promises.surface
        self.spell = Spelling(self.surface)
        ids = ((each, self.surface.id_base(each)) for each in self.surface.definitions)
        self._id_bases = {each: base.head for each, base in ids if base}

    def propose(self, promise: Promise) -> Iterator[Twins]:
        spell, subject, place, part = self.spell, promise.subject, promise.place, promise.part
        if place and part:
            swaps = list(self._swaps(part, is_passed=place.role in ("parameter", "bound")))
            yield from (self._bounded if place.role == "bound" else self._at)(place, swaps)
        elif promise.kind == "disjoint":
            yield self._apart(promise)
        elif promise.kind == "frozen":
            yield from self._frozen(subject)
        elif promise.kind == "final":
            yield Twins(*map(_subclass, ("object", spell.applied(subject, {}))))
        elif promise.kind == "union":
            yield from self._no_other_member(subject)
        elif base := self.surface.id_base(subject):
            name = spell.name(subject)
            yield Twins(*(_expect(name, spell.value(t)) for t in (name, spell.type(base, {}))))
        else:
            yield self._closed(subject)

    def _closed(self, enum: Definition) -> Twins:
        members = [self.spell.name(each) for each in self.surface.enum_members(enum)]
        value = self.spell.value(self.spell.name(enum))
        if len(members) == 1:  # mypy does not take such an enum for its one `Literal`
            rest = f"None if {value} is {members[0]} else {value}"
            return Twins(_expect("None", rest), _expect("None", value))
        return Twins(*(_expect(self._literal(each), value) for each in (members, members[:-1])))

    def _no_other_member(self, union: Definition) -> Iterator[Twins]:
        members = [self.spell.type(each, {}) for each in self.promises.members(union)]
        value = self.spell.value(self.spell.applied(union, {}))
        for fewer in (members[:-1], members[1:]):  # one member may be another's subclass
            yield Twins(*(_expect(" | ".join(each), value) for each in (members, fewer)))

    def _swaps(self, part: Type, *, is_passed: bool) -> Iterator[Swap]:
        """Wrong types to put in the part's place."""
        spell, guarded = self.spell, self.promises.guarded_member
        member = next((each for each in part.members if guarded(each)), part)
        core = guarded(member) or member
        if core.head == LITERAL:
            values = list(map(spell.literal_value, core.arguments))
            sets = [[quoted(self.promises.one_more(core.values))], values[:-1]]
            for each in filter(None, sets if is_passed else reversed(sets)):
                yield {member: self._literal(each)}
            if part.head == LITERAL and is_passed:  # no other type would notice one more value
                return
        if base := self.surface.id_base(core.head):
            yield {member: spell.type(base, {})}
        if neighbour := self._neighbour(core.head, member.head):
            yield {member: spell.applied(neighbour, {})}
        for name in ("builtins.bytes", "builtins.object", "typing.NoReturn"):
            yield {member: spell.imported(name)}

    def _neighbour(self, *heads: Definition | str) -> Definition | None:
        """What a program might mix it up with: the next id of that base, or the other union."""
        for group in self.surface.disjoint:
            for union in group:
                if {union, *(each.head for each in self.promises.members(union))} & set(heads):
                    return next((other for other in group if other is not union), None)
        bases, own = self._id_bases, heads[0]
        if not isinstance(own, Definition) or own not in bases:
            return None
        alike = [each for each in bases if bases[each] == bases[own]]
        return alike[(alike.index(own) + 1) % len(alike)] if len(alike) > 1 else None

    def _at(self, place: Place, swaps: list[Swap]) -> Iterator[Twins]:
        for holder in self._holders(place.subject):
            accepted = self._line(place, holder, {})
            yield from (Twins(accepted, self._line(place, holder, swap)) for swap in swaps)
            if place.parameter and len(self.surface.signatures(place.subject)) > 1:
                yield from self._overloaded(place, holder, swaps)
        if place.role == "field" and len(place.type.arguments) == 1:
            # A descriptor, such as SQLAlchemy's `Mapped[X]`, gives its argument.
            yield from self._at(replace(place, type=place.type.arguments[0]), swaps)

    def _overloaded(
        self, place: Place, holder: Definition | None, swaps: list[Swap]
    ) -> Iterator[Twins]:
        """Another overload may take the wrong argument, but it gives another result."""
        if place.function and place.function.returns:
            returns = self.surface.read(place.function.returns, place.subject)
            result, right = self.spell.type(returns, {}), self._call(place, holder, {})
            for swap in swaps:
                wrong = self._call(place, holder, swap)
                yield Twins(_expect(result, right), _expect(result, wrong))
                yield Twins(_expect(result, wrong), _expect(self.spell.type(returns, swap), wrong))

    def _bounded(self, place: Place, swaps: list[Swap]) -> Iterator[Twins]:
        """A bound shows where its variable is a type's argument, or a function's."""
        spell, surface, variable = self.spell, self.surface, place.subject
        wrong = [spell.type(place.type, swap) for swap in swaps]
        generics, parameters = surface.users(variable)
        for generic in sorted(generics, key=lambda each: each not in surface.homes)[:_MOST_USERS]:
            accepted = _expect(spell.applied(generic, {}), spell.anything())
            for each in wrong:
                forbidden = _expect(spell.applied(generic, {variable: each}), spell.anything())
                yield Twins(accepted, forbidden)
        for parameter in parameters[:_MOST_USERS]:
            yield from self._at(parameter, [{variable: each} for each in wrong])

    def _apart(self, promise: Promise) -> Twins:
        spell, own = self.spell, self.spell.applied(promise.subject, {})
        others = [spell.applied(each, {}) for each in promise.others]
        if promise.part:
            member = spell.value(spell.type(promise.part, {}))
            return Twins(_expect(own, member), _expect(" | ".join(others), member))
        # A type that joins both unions later has no line of its own, but it fails this one.
        members = " | ".join(spell.type(m, {}) for m in self.promises.members(promise.subject))
        return Twins(_expect(members, spell.value(own)), _expect(others[0], spell.value(own)))

    def _frozen(self, cls: Definition) -> Iterator[Twins]:
        mutable = self.spell.value(self.spell.imported("types.SimpleNamespace"), "mutable")
        for holder in self._heirs(cls):
            instance = self.spell.value(self.spell.applied(holder, {}))
            for name in self.surface.fields(cls)[:_MOST_USERS]:
                yield Twins(*(f"{to}.{name} = {instance}.{name}" for to in (mutable, instance)))
        if not self.surface.fields(cls):
            base, decorator = self.spell.applied(cls, {}), self.spell.imported(DATACLASS)
            yield Twins(*(_subclass(base, f"{decorator}(frozen={to})") for to in (True, False)))

    def _holders(self, subject: Definition) -> list[Definition | None]:
        if subject.owner is None:
            return [None]
        heirs = self._heirs(subject.owner)
        return [h for h in heirs if h is subject.owner or subject.name not in h.members]

    def _heirs(self, cls: Definition) -> list[Definition]:
        """A private class is best reached through a public one that inherits from it."""
        surface = self.surface
        if cls in surface.homes:
            return [cls]
        heirs = [each for each in surface.homes if is_class(each) and cls in surface.ancestry(each)]
        return [*heirs[:1], cls]

    def _line(self, place: Place, holder: Definition | None, swap: Swap) -> str:
        spell, subject, function = self.spell, place.subject, place.function
        type_ = spell.type(place.type, swap)
        if place.role == "alias":
            return _expect(type_, spell.value(spell.applied(subject, {})))
        if place.role == "init-only" and holder:
            given = f"{subject.name}={spell.value(type_)}, **{spell.anything()}"
            return f"{spell.name(holder)}({given})"
        if place.role == "key" and holder:
            instance = spell.value(spell.applied(holder, {}))
            return _expect(type_, f"{instance}[{quoted(subject.name)}]")
        decorators = self.surface.decorators(subject, function) if function else set()
        if "setter" in decorators:
            return f"{self._reached(subject, holder)} = {spell.value(type_)}"
        if function is None or any(each.endswith("property") for each in decorators):
            return _expect(type_, _awaited(self._reached(subject, holder), function))
        if place.parameter:
            call = self._call(place, holder, swap)
            ends = function.returns and self.surface.name_of(function.returns, subject) in _NEVER
            return f"lambda: {call}" if ends else call  # mypy would not read on after it
        if place.type.head in _NARROWING and place.type.arguments:
            tested = self.surface.arguments(subject, function)[0]
            value, narrowed = self._argument(place, tested, {}), place.type.arguments[0]
            return (
                f"{self._call(place, holder, {})} and {_expect(spell.type(narrowed, swap), value)}"
            )
        for manager in decorators & _MANAGERS.keys():
            entered = "".join(spell.type(each, swap) for each in place.type.arguments[:1])
            type_ = f"{spell.imported(_MANAGERS[manager])}[{entered}]"
        return _expect(type_, self._call(place, holder, {}))

    def _reached(self, subject: Definition, holder: Definition | None) -> str:
        if holder is None:
            return self.spell.name(subject)
        return f"{self.spell.value(self.spell.applied(holder, {}))}.{subject.name}"

    def _call(self, place: Place, holder: Definition | None, swap: Swap) -> str:
        """Passes the required arguments, and the one at the place."""
        spell, subject, function = self.spell, place.subject, place.function
        assert function
        given, arguments = function.args, self.surface.arguments(subject, function)
        positional = [*given.posonlyargs, *given.args]
        required = positional[: len(positional) - len(given.defaults)]
        required += [a for a, d in zip(given.kwonlyargs, given.kw_defaults, strict=True) if not d]
        wanted = [each for each in arguments if each in required or each is place.parameter]
        in_order = [each for each in arguments if each in positional or each is given.vararg]
        unnamed = [*given.posonlyargs, given.vararg]
        reach = [n + 1 for n, each in enumerate(in_order) if each in wanted and each in unnamed]
        leading = in_order[: max([*reach, sum(each in required for each in in_order)])]
        values = [self._argument(place, each, swap) for each in leading]
        values += [f"{e.arg}={self._argument(place, e, swap)}" for e in wanted if e not in leading]
        rest = given.kwarg and given.kwarg.annotation
        if rest and self.surface.name_of(rest, subject) == "typing.Unpack":  # keys may be required
            values.append(f"**{spell.anything()}")
        if holder and subject.name in ("__init__", "__new__"):
            callee = spell.name(holder)
            if self.surface.bases(holder):  # it may be abstract, and then only a subclass is built
                callee = spell.value(f"type[{spell.applied(holder, {})}]")
        elif holder and self.surface.decorators(subject, function) & _ON_THE_CLASS:
            callee = f"{spell.name(holder)}.{subject.name}"
        else:
            callee = self._reached(subject, holder)
        return _awaited(f"{callee}({', '.join(values)})", function)

    def _argument(self, place: Place, argument: ast.arg, swap: Swap) -> str:
        """Where its type does not bear on the promise, a change to it should not fail the case."""
        if argument is place.parameter:
            return self.spell.value(self.spell.type(place.type, swap))
        if argument.annotation is None:
            return self.spell.anything()
        type_ = self.surface.read(argument.annotation, place.subject)
        picks = len(self.surface.signatures(place.subject)) > 1 or place.type.head in _NARROWING
        matters = picks or any(
            self.surface.variable_kind(each.head) or self.promises.guarded_member(each)
            for each in type_.walk()
        )
        return self.spell.value(self.spell.type(type_, {})) if matters else self.spell.anything()

    def _literal(self, values: list[str]) -> str:
        return f"{self.spell.imported(LITERAL)}[{', '.join(values)}]"


def _expect(type_: str, value: str) -> str:
    return f"Expect[{type_}]({value})"


def _subclass(base: str, *decorators: str) -> str:
    """In a scope of its own, so that both twins can give it the same name."""
    lines = [*(f"@{each}" for each in decorators), f"class Heir({base}): ..."]
    return "\n    ".join(["def _() -> None:", *lines])


def _awaited(expression: str, function: Function | None) -> str:
    is_coroutine = isinstance(function, ast.AsyncFunctionDef) and not _yields(function)
    return f"await {expression}" if is_coroutine else expression


def _yields(node: ast.AST) -> bool:
    inner = (each for each in ast.iter_child_nodes(node) if not isinstance(each, Function))
    return isinstance(node, ast.Yield) or any(map(_yields, inner))
