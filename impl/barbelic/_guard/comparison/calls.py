"""The rules for the signatures of a function, a method or a constructor."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from barbelic._checker.api import (
    ANY,
    NEVER,
    NONE,
    OBJECT,
    UNANNOTATED,
    Parameter,
    ShortSpeller,
    Signature,
    Type,
    union,
)
from barbelic._guard.comparison.programs import Access, ProgramWriter, is_required
from barbelic._guard.comparison.types import (
    bound_findings,
    default_findings,
    described,
    type_findings,
)
from barbelic._guard.findings import Finding, Witness, breaking, compatible, unproven, weakened

IMPLEMENTERS = "classes that implement it"
_UNCHECKED = "a call with wrong arguments now type-checks"
_RETYPED = "callers, who now get another type"
_AWAITED = ("typing.Coroutine", "typing.Awaitable")
_STARS, _NAMED, _IN_ORDER = ("*", "**"), ("either", "keyword"), ("position", "either")
_FOR_PICKLE = (".__getnewargs__", ".__getnewargs_ex__", ".__reduce__", ".__reduce_ex__")


def call_findings(
    site: Access, old: Sequence[Signature], new: Sequence[Signature], interface: bool
) -> Iterator[Finding]:
    """Judges each old overload against the closest new one. `site.get` gives the function."""
    if len(new) == 1 and new[0].takes_anything and not any(each.takes_anything for each in old):
        yield lost_signature(site, old[0], "now takes any arguments, as a checker sees it")
        return
    is_overloaded = len(old) > 1 or len(new) > 1
    unmatched = list(new)
    passed: list[Signature] = []
    unchanged = [each.map(site.versions.rename) for each in old]
    for before, same in zip(old, unchanged, strict=True):
        judged = {
            after: list(_Call(site, before, after, interface, is_overloaded).findings())
            for after in ([same] if same in new else new)
        }
        closest = min(judged, key=lambda each: _distance(judged[each]))
        unmatched = [each for each in unmatched if each != closest]
        shadowed = _Call(site, before, closest, interface, typed=True).shadowed
        if set(new[: new.index(closest)]) - set(passed):
            yield shadowed()
        elif any(each not in unchanged for each in passed):  # a changed one may take its calls
            yield replace(shadowed(), guessed=True)
        passed.append(closest)
        for found in judged[closest]:
            # Once overloads are split or joined, a program decides. It cannot see a swap.
            is_swap = found.change.startswith("moved") and all(
                found.subject in {f.subject for f in each} for each in judged.values()
            )
            if is_overloaded and found.candidates and not (interface or is_swap):
                uses = *found.candidates, *shadowed().candidates
                found = replace(found, doubtful=len(old) != len(new), candidates=uses)
            yield found
    inputs = [site.versions.before(p.type) for each in old for p in each.parameters]
    for added in unmatched:
        change = f"gained the overload {ShortSpeller(site.versions.new).signature(added)}"
        if any(map(site.versions.is_guarding, inputs)):
            use = replace(_Call(site, added, added, interface, True).use(added), accepted="after")
            found = weakened(site.subject, change, "a call that was refused now type-checks", use)
            yield replace(found, doubtful=True)
        else:
            yield addition(site.subject, change, interface, "the old overloads take the old calls")
        for before in (each for each in old if not each.variables):
            yield _Call(site, before, added, interface, typed=True).intercepted()


def _distance(findings: Sequence[Finding]) -> tuple[int, int]:
    return sum(f.verdict != "compatible" for f in findings), sum(bool(f.subject) for f in findings)


def lost_signature(site: Access, old: Signature, change: str) -> Finding:
    get = site.get
    assert get is not None
    typed = [each for each in old.parameters if each.type.kind != "any" and each.type != OBJECT]

    def mistyped(name: str) -> Witness:
        return site.after(lambda p: p.call(get(p), old, {name: "object()"}, by_name=False))

    misnamed = site.after(lambda p: f"{get(p)}(no_such_parameter=0)")
    # mypy has a rule of its own for calls through `singledispatch`, but not for passing it on.
    passed_on = site.after(
        lambda p: f"result: {p.name('typing.Callable')}[[{p.name('Wrong')}], object] = {get(p)}"
    )
    uses = (*(mistyped(each.name) for each in typed[:3]), misnamed, passed_on)
    return weakened(site.subject, change, _UNCHECKED, *uses)


def addition(subject: str, change: str, interface: bool, why: str) -> Finding:
    """Returns the verdict on something new, which hurts only those who must implement it."""
    if interface:
        return breaking(subject, change, IMPLEMENTERS)
    return compatible(subject, change, why)


@dataclass(frozen=True)
class _Call:
    """Two signatures. An `interface` is a method that users both call and implement."""

    function: Access
    old: Signature
    new: Signature
    interface: bool
    typed: bool  # whether the other arguments need their true types, to pick an overload

    @property
    def _kept(self) -> str:
        """What a call's statement starts with. mypy rejects a coroutine that is dropped."""
        return "_ = " if self.old.result.name == "typing.Coroutine" else ""

    def findings(self) -> Iterator[Finding]:
        left = list(self.new.parameters)
        moved = []
        for was in self.old.parameters:
            now = self._successor(was)
            left = [each for each in left if each is not now]
            yield from self._parameter(was, now)
            at, now_at = _position(self.old, was), now and _position(self.new, now)
            if None not in (at, now_at) and at != now_at:
                moved.append(was)
        if moved:
            yield self._moved(moved)
        for now in left:
            yield self._added(now)
        yield from self._result()
        yield from self._bounds()

    def _added(self, now: Parameter) -> Finding:
        subject, versions = self._site(now).subject, self.function.versions
        if is_required(now):
            return breaking(subject, "is new and required", "every caller", self.use(self.old))
        for was in self.old.parameters:
            if was.passing == "*" and now.passing in _IN_ORDER and self._successor(was):
                hurts = f"code that passes *{was.name}, whose first value it takes"
                return breaking(subject, "is new and optional", hurts, self.use(self.old, was))
            is_named = was.passing == "**" and now.passing in _NAMED
            if is_named and not versions.fits(versions.before(was.type), versions.after(now.type)):
                return unproven(subject, f"is new, and went to **{was.name} before")
        return addition(subject, "is new and optional", self.interface, "old calls leave it out")

    def intercepted(self) -> Finding:
        """Returns a guess that the new overload takes calls of the old one, with another result."""
        site, versions = self._site(None), self.function.versions
        site = replace(site, get=lambda p: self._call(p, self.new, {}))
        uses = site.broken(versions.before(self.old.result), ANY)
        change = f"gained the overload {ShortSpeller(versions.new).signature(self.new)}"
        return replace(breaking(self.function.subject, change, _RETYPED, *uses), guessed=True)

    def shadowed(self) -> Finding:
        """Returns the finding that another overload now comes first, and may take its calls."""
        site, versions = self._site(None), self.function.versions
        uses = replace(site, put=None).broken(versions.before(self.old.result), ANY)
        shown = ShortSpeller(versions.new).signature(self.old.map(versions.rename))
        change = f"now has another overload before {shown}"
        return replace(breaking(self.function.subject, change, _RETYPED, *uses), doubtful=True)

    def _moved(self, moved: Sequence[Parameter]) -> Finding:
        """Returns one finding for all the parameters that moved."""
        assert self.function.get is not None
        others = ", ".join(each.name for each in moved[1:])
        old = self.old.map(self.function.versions.rename)
        return breaking(
            self._site(moved[0]).subject,
            f"moved, and so did {others}" if others else "moved",
            "code that passes it in the old place",
            *(self.use(self.old, each, by_name=False) for each in moved[:8]),
            *self._site(None).swapped(self.function.get, old, self.new),
        )

    def use(
        self, signature: Signature, given: Parameter | None = None, by_name: bool = True
    ) -> Witness:
        def write(program: ProgramWriter) -> str:
            if given is None:
                return self._kept + self._call(program, signature, {})
            value = program.value(self.function.versions.renamed(given.type))
            if given.passing == "*":
                value = ", ".join([value] * (len(self.new.parameters) + 1))
            return self._kept + self._call(program, signature, {given.name: value}, by_name)

        return self._site(None).before(write)

    def _call(
        self,
        program: ProgramWriter,
        signature: Signature,
        given: dict[str, str],
        by_name: bool = False,
    ) -> str:
        assert self.function.get is not None
        if signature is self.old:
            signature = signature.map(self.function.versions.rename)
        typed = self.typed or bool(signature.variables)
        return program.call(self.function.get(program), signature, given, typed, by_name)

    def _site(self, parameter: Parameter | None) -> Access:
        site = self.function
        own = tuple(each.map(site.versions.rename) for each in self.old.variables)
        site = replace(site, variables=(*site.variables, *self.new.variables, *own))
        if parameter is None:
            subject = f"{site.subject}() result"
            return replace(site, subject=subject, get=lambda p: self._call(p, self.old, {}))
        name = parameter.passing if parameter.passing in _STARS else parameter.name
        return replace(
            site,
            subject=f"{site.subject}({name})",
            get=None,
            put=lambda p, of: self._kept + self._call(p, self.old, {parameter.name: p.value(of)}),
        )

    def _successor(self, was: Parameter) -> Parameter | None:
        """Returns the parameter of its name, else a new one in its place, else a starred one."""
        taken = {each.name for each in self.old.parameters if was.passing != "position"}
        at = _position(self.old, was)
        starred = {"position": "*", "either": "**", "keyword": "**"}.get(was.passing, was.passing)
        tests: list[Callable[[Parameter], bool]] = [
            lambda p: was.passing in _NAMED and p.passing not in _STARS and p.name == was.name,
            lambda p: at is not None and _position(self.new, p) == at and p.name not in taken,
            lambda p: p.passing == starred,
        ]
        return next((each for test in tests for each in self.new.parameters if test(each)), None)

    def _parameter(self, was: Parameter, now: Parameter | None) -> Iterator[Finding]:
        if replace(was, type=self.function.versions.renamed(was.type)) == now:
            return
        site = self._site(was)
        by_name, in_order = self.use(self.old, was), self.use(self.old, was, by_name=False)
        if now is None:
            yield breaking(site.subject, "was removed", "code that passes it", by_name)
            return
        if now.passing in _STARS and was.passing not in _STARS:
            change = f"was removed, and now goes to {now.passing}{now.name}"
            yield unproven(site.subject, change, in_order)
        elif was.passing == now.passing == "either" and was.name != now.name:
            change = f"was renamed to {now.name}"
            yield breaking(site.subject, change, "code that passes it by name", by_name)
        elif was.passing in _NAMED and now.passing == "position":
            yield breaking(site.subject, "is now positional-only", "code that names it", by_name)
        elif was.passing in _IN_ORDER and now.passing not in _IN_ORDER:
            hurts = "code that does not name it"
            yield breaking(site.subject, "is now keyword-only", hurts, in_order)
        elif was.passing != now.passing:
            change = "can be passed in a new way"
            yield addition(site.subject, change, self.interface, "the old way stays")
        versions, taken = site.versions, was.type
        is_implicit = was.default == "None" and not versions.fits(NONE, versions.before(taken))
        if is_implicit and NONE in versions.after(now.type).members and not self.interface:
            yield compatible(site.subject, "is now declared to take None", "that was its default")
            taken = union(taken, NONE)
        yield from type_findings(site, taken, now.type, "both" if self.interface else "given")
        if now.passing not in _STARS and was.default != now.default:
            rest = tuple(replace(p, default="...") if p is was else p for p in self.old.parameters)
            left_out = self.use(replace(self.old, parameters=rest).map(site.versions.rename))
            yield from default_findings(site, was.type, was.default, now.default, left_out)
            if self.interface and not was.default:
                yield breaking(site.subject, "is no longer required", IMPLEMENTERS)

    def _result(self) -> Iterator[Finding]:
        site, was, now = self._site(None), self.old.result, self.new.result
        is_awaited = was.name == now.name == "typing.Coroutine"
        given, gives = (was.args[2], now.args[2]) if is_awaited else (was, now)
        could_be_awaited = any(each.name in _AWAITED for each in site.versions.before(was).members)
        if now.name == "typing.Coroutine" and not could_be_awaited:
            use = site.before(lambda p: self._call(p, self.old, {}))
            hurts = "callers that do not await it"
            yield breaking(self.function.subject, "is now async", hurts, use)
        elif self.function.subject.endswith("exit__") and not site.versions.is_same(was, now):
            yield unproven(site.subject, described(site, was, now))  # a true one swallows errors
        elif self.function.subject.endswith(_FOR_PICKLE) and not site.versions.is_same(was, now):
            yield compatible(site.subject, described(site, was, now), "only pickle and copy use it")
        elif given == NONE != gives and not (self.interface or gives.kind in ("any", "never")):
            change = f"was None, is now {site.versions.show(gives)}"
            yield compatible(site.subject, change, "callers had no result to use")
        elif was.is_guard and self.old.parameters:
            yield from self._narrowing(site, was, now)
        elif now == NONE != was and (
            was in (ANY, OBJECT) or NONE in site.versions.before(was).members[1:]
        ):
            use = site.before(lambda p: f"print({self._call(p, self.old, {})})")
            yield breaking(
                site.subject, described(site, was, now), "code that uses the result", use
            )
        elif gives.kind == "never" and given not in (NEVER, UNANNOTATED):
            yield unproven(self.function.subject, "now never returns")
        else:
            yield from type_findings(site, was, now, "both" if self.interface else "got")

    def _narrowing(self, site: Access, was: Type, now: Type) -> Iterator[Finding]:
        """Judges a TypeGuard, which is a `bool` to mypy, but narrows the first argument."""
        versions, first = site.versions, self.old.parameters[0]
        before = versions.before(was.args[0])

        def write(program: ProgramWriter) -> str:
            value = program.value(
                OBJECT if first.type.kind == "any" else versions.renamed(first.type)
            )
            call = self._call(program, self.old, {first.name: value})
            return f"if {call}:\n    result: {program.type(before)} = {value}"

        def otherwise(program: ProgramWriter) -> str:
            value = program.value(union(before, Type("class", "Own")))
            call = self._call(program, self.old, {first.name: value})
            return f"if not {call}:\n    result: {program.name('Own')} = {value}"

        change, was_exact = described(site, was, now), was.name.endswith("TypeIs")
        if versions.is_same(was, now):
            yield from type_findings(site, was, now, "got")
        elif now.is_guard and not was_exact and versions.fits(versions.after(now.args[0]), before):
            yield addition(site.subject, change, self.interface, "it narrows at least as far")
        else:
            uses = map(site.before, (write, otherwise))
            yield breaking(site.subject, change, "code that relies on it to narrow a type", *uses)

    def _bounds(self) -> Iterator[Finding]:
        before, after = (_variables(each.types[:-1]) for each in (self.old, self.new))
        if (before - after) & _variables([self.new.result]):
            yield unproven(self.function.subject, "no longer infers its result from its arguments")
        for was, now in zip(self.old.variables, self.new.variables, strict=False):
            if was.kind != now.kind:
                continue  # they are numbered in another order, which the types show
            takers = [p for p in self.old.parameters if p.type == Type("variable", was.name)]
            site = self._site(takers[0]) if takers else replace(self.function, get=None)
            site = replace(site, subject=f"{self.function.subject}[{was.name}]")
            uses = sum(t.name == was.name for p in self.old.parameters for t in p.type.walk())
            yield from bound_findings(site, was, now, is_shared=uses > 1 or len(takers) != 1)
            if was.default and not site.versions.is_same(was.default, now.default or ANY):
                yield unproven(site.subject, "has another default")


def _variables(types: Sequence[Type]) -> set[str]:
    """Returns a function's own type variables among these."""
    found = (each for of in types for each in of.walk() if each.kind == "variable")
    return {each.name for each in found if each.name.startswith("U")}


def _position(signature: Signature, parameter: Parameter) -> int | None:
    return signature.parameters.index(parameter) if parameter.passing in _IN_ORDER else None
