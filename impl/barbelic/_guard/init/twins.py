"""Proposes twins for a promise: an accepted line, and one that only the promise forbids.

Which wrong type is refused depends on variance, bounds and overloads. So there are several
proposals, the most telling first, and mypy picks among them.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import NamedTuple, TypeAlias

from barbelic._checker import closed_members
from barbelic._checker.api import (
    ANY,
    NEVER,
    OBJECT,
    Parameter,
    Signature,
    Symbol,
    Type,
    TypeVariable,
    fill,
    union,
)
from barbelic._guard.init.spelling import Spelling, quoted, widest
from barbelic._guard.promises import (
    Promise,
    Promises,
    Slot,
    is_literal,
    literal_part,
    named,
    variables_at,
    without,
)

_Swap: TypeAlias = Callable[[Type], Type]  # makes a wrong type of the right one
_MOST_USERS = 3


class TwinLines(NamedTuple):
    """Two statements. The last line of each is the one that counts."""

    accepted: str
    forbidden: str


class Proposer:
    def __init__(self, promises: Promises) -> None:
        self.promises, self.api = promises, promises.api
        self.spell = Spelling(self.api)
        ids = [each.name for each in promises.definitions if each.name in self.api.ids]
        alike: dict[str, list[str]] = {}
        for name in ids:
            alike.setdefault(self.api.ids[name], []).append(name)
        # What a program might mix a type up with: the next id of its base, or the other union.
        self._neighbours = {
            name: other
            for names in alike.values()
            for name, other in zip(names, [*names[1:], names[0]], strict=True)
            if name != other
        }
        for group in promises.groups:
            for own, other in zip(group, [*group[1:], *group[:1]], strict=True):
                for each in (named(own), *promises.members(own)):
                    self._neighbours[each.name] = other.name
        self._public_subclasses: dict[str, Symbol] = {}
        for subclass in reversed(self.api.public):
            self._public_subclasses |= dict.fromkeys(subclass.ancestors, subclass)
        self._bounded: dict[object, list[Slot]] = {}
        for slot in (each for slots in promises.slots.values() for each in slots):
            if slot.annotation.role == "bound":
                self._bounded.setdefault(slot.annotation.span, []).append(slot)

    def propose(self, promise: Promise) -> Iterator[TwinLines]:
        subject, slot, part = promise.subject, promise.slot, promise.part
        own = self._applied(subject)
        if slot and part:
            wrong = list(self._wrong_types(promise, slot, part))
            if slot.annotation.role == "bound":
                yield from self._bound(
                    slot, [promise.swapped(slot.annotation.type, t) for t in wrong]
                )
            else:
                yield from self._at(slot, [partial(promise.swapped, other=each) for each in wrong])
        elif promise.kind == "disjoint":
            yield self._apart(promise)
        elif promise.kind == "frozen":
            yield from self._frozen(subject)
        elif promise.kind == "final":
            yield TwinLines(_subclass("object"), _subclass(self.spell.type(own)))
        elif base := self.promises.id_base(own):
            yield TwinLines(self._expect(own, own), self._expect(own, base))
        else:
            yield from self._closed(own, closed_members(self.api, subject))

    def _applied(self, generic: Symbol) -> Type:
        return widest(named(generic), generic.variables)

    def _expect(self, wanted: Type, given: Type | str) -> str:
        value = given if isinstance(given, str) else self.spell.value(given)
        return f"Expect[{self.spell.type(wanted)}]({value})"

    def _closed(self, own: Type, cases: tuple[Type, ...]) -> Iterator[TwinLines]:
        if len(cases) == 1:  # mypy does not take such an enum for its one `Literal`
            value, member = self.spell.value(own), f"{self.spell.name(own.name)}.{cases[0].value}"
            rest = f"None if {value} is {member} else {value}"
            yield TwinLines(f"Expect[None]({rest})", f"Expect[None]({value})")
            return
        members = [widest(each, ()) for each in cases]
        # One class may be another's subclass.
        for fewer in (members[:-1], members[1:])[: 1 if cases[0].kind == "literal" else 2]:
            yield TwinLines(self._expect(union(*members), own), self._expect(union(*fewer), own))

    def _wrong_types(self, promise: Promise, slot: Slot, part: Type) -> Iterator[Type]:
        """Yields the types to put in the part's place."""
        promises, variables = self.promises, variables_at(slot)
        is_passed = slot.annotation.role in ("parameter", "setter", "bound")
        member = literal_part(part)
        if promise.kind != "literal" and not is_literal(part):
            guarded = (t for t in part.members if promises.guarded_member(t, variables))
            member = next((each for each in guarded if each.kind != "literal"), member)
        member = member if member.members else part
        core, rest = promises.guarded_member(member, variables) or member, without(part, member)
        choices: list[Type] = []
        if is_literal(core):
            sets = [promises.one_more(core), *([union(*core.members[:-1])] if core.args else [])]
            choices += sets if is_passed else reversed(sets)
        if not (is_literal(member) and is_passed):  # no other type would notice one more value
            neighbour = self._neighbours.get(core.name) or self._neighbours.get(member.name)
            choices += filter(None, [promises.id_base(core)])
            choices += [self._applied(self.api.symbols[neighbour])] if neighbour else []
            choices += (Type("class", "builtins.bytes"), OBJECT, NEVER)
        return (union(*rest, each) for each in choices)

    def _at(self, slot: Slot, swaps: list[_Swap]) -> Iterator[TwinLines]:
        for holder in self._subclasses(slot.owner) if slot.owner else [None]:
            symbol = holder.members.get(slot.symbol.name, slot.symbol) if holder else slot.symbol
            if holder is not slot.owner and "inherited" not in symbol.marks:
                continue
            seen = replace(slot, owner=holder, symbol=symbol)
            lines = _Lines(self, seen)
            if accepted := lines.line(lambda of: of):
                yield from (TwinLines(accepted, lines.line(swap) or accepted) for swap in swaps)
                yield from lines.overloaded(swaps)

    def _bound(self, slot: Slot, wrong: list[Type]) -> Iterator[TwinLines]:
        """Yields twins for a bound, where its variable is a type's or a function's argument."""
        name = slot.annotation.name.rpartition(".")[2]
        users = self._bounded[slot.annotation.span]
        users = sorted(
            users,
            key=lambda s: (not s.symbol.variables, s.symbol.name not in self.api.public_names),
        )
        for user in users[: 2 * _MOST_USERS]:
            generic, anything = user.symbol, self.spell.anything()
            own = [v for v in variables_at(user) if v.written.rpartition(".")[2] == name][-1:]
            swaps: list[_Swap] = [partial(fill, arguments={v.name: t}) for v in own for t in wrong]
            if generic.variables:
                right = self._expect(self._applied(generic), anything)
                given = (widest(swap(named(generic)), generic.variables) for swap in swaps)
                yield from (TwinLines(right, self._expect(each, anything)) for each in given)
                continue
            for each in self.promises.slots[(user.owner or user.symbol).name]:
                is_same = each.symbol is user.symbol and each.annotation.role == "parameter"
                if is_same and each.annotation.overload == user.annotation.overload:
                    yield from self._at(each, swaps)

    def _apart(self, promise: Promise) -> TwinLines:
        own, others = self._applied(promise.subject), [*map(self._applied, promise.others)]
        if promise.part:
            member = widest(promise.part, promise.subject.variables)
            return TwinLines(self._expect(own, member), self._expect(union(*others), member))
        # A type that joins both unions later has no line of its own, but it fails this one.
        members = widest(union(*self.promises.members(promise.subject)), promise.subject.variables)
        return TwinLines(self._expect(members, own), self._expect(others[0], own))

    def _frozen(self, cls: Symbol) -> Iterator[TwinLines]:
        mutable = self.spell.value(self.spell.imported("types.SimpleNamespace"), "mutable")
        fields = self.promises.fields(cls)[:_MOST_USERS]
        for holder in self._subclasses(cls):
            instance = self.spell.value(self._applied(holder))
            for name in fields:
                yield TwinLines(*(f"{to}.{name} = {instance}.{name}" for to in (mutable, instance)))
        if not fields:
            base, made = (
                self.spell.type(self._applied(cls)),
                self.spell.imported("dataclasses.dataclass"),
            )
            yield TwinLines(*(_subclass(base, f"{made}(frozen={to})") for to in (True, False)))

    def _subclasses(self, cls: Symbol) -> list[Symbol]:
        """Returns the classes through which to reach one. A public subclass comes first."""
        subclass = (
            None if cls.name in self.api.public_names else self._public_subclasses.get(cls.name)
        )
        return [subclass, cls] if subclass else [cls]


class _Lines:
    """Writes the line that uses an annotation, by the type that a program sees there."""

    def __init__(self, proposer: Proposer, slot: Slot) -> None:
        self._promises, self._spell, self._slot = proposer.promises, proposer.spell, slot
        self._symbol, self._owner, self._role = slot.symbol, slot.owner, slot.annotation.role
        self._variables: tuple[TypeVariable, ...] = variables_at(slot)
        self._self = widest(named(slot.owner), slot.owner.variables) if slot.owner else ANY
        self._signature = next(iter(slot.symbol.signatures[slot.annotation.overload :]), None)
        taken = self._signature.parameters if self._signature and self._role == "parameter" else ()
        self._parameter = next((p for p in taken if p.name == slot.annotation.name), None)

    def line(self, swap: _Swap) -> str | None:
        """Writes the line, or returns None where a decorator hides the annotation."""
        spell, symbol, signature = self._spell, self._symbol, self._signature
        if symbol.type and symbol.type.kind == "unknown":
            return None
        if self._role == "parameter":
            if not (signature and self._parameter):
                return None
            call = self._call(signature, swap)
            if _result(signature) != NEVER:
                return call
            # mypy would not read on after it.
            return f"{'async ' * call.startswith('await ')}def _() -> None:\n    {call}"
        if self._role == "result" and signature and symbol.kind not in ("property", "attribute"):
            return self._result_line(signature, swap)
        if symbol.kind == "alias":
            return self._expect(
                swap(symbol.type or ANY), spell.value(self._concrete(named(symbol)))
            )
        if symbol.type is None:  # an `InitVar`
            given = f"{symbol.name}={self._value(swap(self._slot.annotation.type))}"
            return f"{spell.name(self._self.name)}({given}, **{spell.anything()})"
        if self._role == "setter":
            return f"{self._reached()} = {self._value(swap(symbol.setter or symbol.type))}"
        return self._expect(swap(symbol.type), self._reached())

    def overloaded(self, swaps: list[_Swap]) -> Iterator[TwinLines]:
        """Yields twins that tell overloads apart by their results."""
        signature = self._signature
        if signature and self._parameter and len(self._symbol.signatures) > 1:
            result, right = _result(signature), self._call(signature, lambda of: of)
            for swap in swaps:
                wrong = self._call(signature, swap)
                yield TwinLines(self._expect(result, right), self._expect(result, wrong))
                yield TwinLines(self._expect(result, wrong), self._expect(swap(result), wrong))

    def _result_line(self, signature: Signature, swap: _Swap) -> str:
        result, call = _result(signature), self._call(signature, lambda of: of)
        if result.is_guard and signature.parameters:
            tested = self._argument(signature, signature.parameters[0], swap)
            return f"{call} and {self._expect(swap(result).args[0], tested)}"
        return self._expect(swap(result), call)

    def _concrete(self, of: Type) -> Type:
        return widest(of, self._variables, self._self)

    def _value(self, of: Type) -> str:
        return self._spell.value(self._concrete(of))

    def _expect(self, wanted: Type, value: str) -> str:
        return f"Expect[{self._spell.type(self._concrete(wanted))}]({value})"

    def _reached(self) -> str:
        spell, symbol = self._spell, self._symbol
        if self._owner is None:
            return spell.name(symbol.name)
        if symbol.name == "__init__":  # an abstract class is built only as a subclass
            is_abstract = "abstract" in self._owner.marks or self._owner.kind == "protocol"
            return (
                spell.value(Type("type", args=(self._self,)))
                if is_abstract
                else spell.name(self._owner.name)
            )
        if symbol.kind in ("classmethod", "staticmethod"):
            return f"{spell.name(self._owner.name)}.{symbol.name}"
        instance = spell.value(self._self)
        is_key = symbol.kind == "key"
        return (
            f"{instance}[{quoted(ascii(symbol.name))}]" if is_key else f"{instance}.{symbol.name}"
        )

    def _call(self, signature: Signature, swap: _Swap) -> str:
        """Passes the required arguments, and the one that the annotation is of."""
        taken = signature.parameters
        required = [p for p in taken if p.default is None and p.passing not in ("*", "**")]
        wanted = [each for each in taken if each in required or each is self._parameter]
        last = max(
            (
                at
                for at, p in enumerate(taken)
                if p in wanted
                and (p.passing in ("position", "*") or (p.passing == "either" and p in required))
            ),
            default=-1,
        )
        values = [self._argument(signature, each, swap) for each in taken[: last + 1]]
        values += (
            f"{each.name}={self._argument(signature, each, swap)}"
            for each in taken[last + 1 :]
            if each in wanted
        )
        if any(each.passing == "**" and each.type.kind == "unpack" for each in taken):
            values.append(f"**{self._spell.anything()}")  # keys may be required
        call = f"{self._reached()}({', '.join(values)})"
        return f"await {call}" if signature.result.name == "typing.Coroutine" else call

    def _argument(self, signature: Signature, parameter: Parameter, swap: _Swap) -> str:
        """Writes an argument. It is `Any` where its type does not bear on the promise."""
        if parameter is self._parameter:
            return self._value(swap(parameter.type))
        matters = len(self._symbol.signatures) > 1 or signature.result.is_guard
        matters = matters or any(
            each.kind == "variable" or self._promises.guarded_member(each)
            for each in parameter.type.walk()
        )
        return self._value(parameter.type) if matters else self._spell.anything()


def _result(signature: Signature) -> Type:
    """Returns what a call gives, once it is awaited."""
    result = signature.result
    return result.args[2] if result.name == "typing.Coroutine" else result


def _subclass(base: str, *decorators: str) -> str:
    """Writes a subclass in a scope of its own, so that both twins can use one name."""
    lines = [*(f"@{each}" for each in decorators), f"class Heir({base}): ..."]
    return "\n    ".join(["def _() -> None:", *lines])
