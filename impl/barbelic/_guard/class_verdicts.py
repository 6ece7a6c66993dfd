"""Verdicts on a class, a protocol, an enum or a TypedDict that both versions have."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from barbelic._checker.api import ANY, NONE, Api, Mark, Signature, Symbol, Type, fill, union
from barbelic._guard.call_verdicts import IMPLEMENTERS, call_findings
from barbelic._guard.findings import Finding, Witness, breaking, compatible, weakened
from barbelic._guard.generic_verdicts import parameter_findings
from barbelic._guard.member_verdicts import member_findings
from barbelic._guard.programs import Program, Site
from barbelic._guard.type_verdicts import default_findings
from barbelic._guard.versions import Versions

_MARKS_DROPPED: dict[Mark, str] = {
    "frozen": "a value can be changed after it was checked or hashed",
    "final": "a subclass can stand in for it, and a match on it is no longer exhaustive",
}
_MARKS_ADDED: dict[Mark, str] = {
    "frozen": "code that assigns to its fields",
    "final": "code that subclasses it",
    "eq=False": "code that compares two of them: equal values now differ",
}
_MARKS_NEEDED: dict[Mark, str] = {
    "eq=False": "code that compares by identity",
    "runtime_checkable": "code that passes it to isinstance",
    "dataclass": "code that passes it to `replace` or `asdict`",
}


class ClassChange:
    def __init__(self, versions: Versions, subject: str, old: Symbol, new: Symbol) -> None:
        self.versions, self.old, self.new = versions, old, _as_before(new, len(old.variables))
        args = tuple(Type("variable", each.name, written=each.written) for each in old.variables)
        self.instance = versions.renamed(Type("class", old.name, args))
        variables = tuple(each.map(versions.rename) for each in old.variables)
        self.site = Site(versions, subject, owner=self.instance, variables=variables)
        self.is_port = old.kind == "protocol"
        self.is_public = old.name in versions.old.public_names or _is_nested(versions.old, old)
        # Then the fields say all that there is to say about the constructor.
        self.by_fields = all(
            "generated" in each.members.get("__init__", each).marks for each in (old, new)
        )

    def findings(self) -> Iterator[Finding]:
        yield from self._marks()
        yield from parameter_findings(self.site, self.old, self.new)
        yield from self._bases()
        yield from self._constructor()
        for name in sorted((self.old.members.keys() | self.new.members.keys()) - {"__init__"}):
            was, now = self.old.members.get(name), self.new.members.get(name)
            if not self._is_judged_in_a_base(name):
                places = (now.place,) if now and now.place else ()
                for found in self._member(self._site(name), was, now):
                    yield replace(
                        found,
                        places=places,
                        candidates=(*found.candidates, *self.implementation()),
                    )

    def _marks(self) -> Iterator[Finding]:
        subject, old, new = self.site.subject, self.old.marks, self.new.marks
        for mark in sorted(old - new):
            if mark in _MARKS_DROPPED:
                uses = (replace(each, accepted="after") for each in self._relying_on(mark))
                yield weakened(subject, f"is no longer {mark}", _MARKS_DROPPED[mark], *uses)
            elif mark in _MARKS_NEEDED:
                yield breaking(
                    subject,
                    f"is no longer {'a ' * (mark == 'dataclass')}{mark}",
                    _MARKS_NEEDED[mark],
                    *self._relying_on(mark),
                )
        for mark in sorted(new - old):
            if mark in _MARKS_ADDED and (self.is_public or mark != "final"):
                yield breaking(
                    subject, f"is now {mark}", _MARKS_ADDED[mark], *self._relying_on(mark)
                )
            elif mark == "runtime_checkable":
                yield compatible(subject, f"is now {mark}")
            elif mark == "open" and not any(each.kind == "unknown" for each in self.old.bases):
                use = self.site.after(lambda p: [f"{p.it()}.no_such_attribute"])
                change = "now has any attribute, as a checker sees it"
                yield weakened(subject, change, "a misspelt attribute now type-checks", use)

    def _relying_on(self, mark: Mark) -> Iterator[Witness]:
        values = [
            name
            for name, each in self.old.members.items()
            if each.kind in ("field", "attribute") and name in self.new.members
        ]
        if mark == "frozen" and values:
            yield self.site.before(lambda p: [f"{p.it()}.{values[0]} = {p.it()}.{values[0]}"])
        elif mark == "dataclass":
            yield self.site.before(lambda p: [f"{p.name('dataclasses.asdict')}({p.it()})"])
        elif mark == "final":
            yield self.site.before(lambda p: [p.define(p.type(self.instance))])
        elif mark == "runtime_checkable":
            yield self.site.before(lambda p: [f"isinstance(0, {p.name(self.new.name)})"])

    def _bases(self) -> Iterator[Finding]:
        versions = self.versions
        written = {base.name: base for base in map(versions.renamed, self.old.bases)}
        kept = set()
        for name in self.old.ancestors:
            variables = versions.old.symbols[name].variables if name in versions.old.symbols else ()
            base = versions.renamed(Type("class", name, (ANY,) * len(variables)))
            base = written.get(base.name, base)
            kept.add(base.name)
            is_gone = name in versions.old.symbols and name not in versions.successors
            if (
                _is_nameable(versions.old, name)
                and not is_gone
                and not versions.fits(self.instance, base)
            ):
                yield self._lost_base(base)
                return
        if gained := [
            Type("class", n)
            for n in self.new.ancestors
            if n not in kept and _is_nameable(versions.new, n)
        ]:
            yield compatible(
                self.site.subject, f"is now a kind of {', '.join(map(versions.show, gained))}"
            )

    def _lost_base(self, base: Type) -> Finding:
        use = self.site.before(lambda p: [f"result: {p.type(base)} = {p.it()}"])
        change = f"is no longer a kind of {self.versions.show(base)}"
        return breaking(self.site.subject, change, "code that relies on the old bases", use)

    def _constructor(self) -> Iterator[Finding]:
        was, now = self.old.members.get("__init__"), self.new.members.get("__init__")
        if not (
            was and now and self.is_public and (was.place or now.place)
        ) or self._is_judged_in_a_base("__init__"):
            return
        site = replace(self.site, get=lambda p: p.name(self.new.name))
        if not self.by_fields:
            places = (now.place,) if now.place and "inherited" not in now.marks else ()
            yield from (
                replace(each, places=places)
                for each in call_findings(site, was.signatures, now.signatures, port=False)
            )
            return
        before, after = (
            [p.name for p in each.signatures[0].parameters if p.passing != "keyword"]
            for each in (was, now)
        )
        change = f"positional fields were ({', '.join(before)}), are now ({', '.join(after)})"
        kept = [name for name in before if name in self.new.members]
        if "NamedTuple" in self.old.marks and len(after) > len(before):
            use = site.before(lambda p: [f"[{', '.join(f'_{n}' for n in before)}] = {p.it()}"])
            yield breaking(site.subject, change, "code that unpacks it", use)
        elif after[: len(kept)] != kept:
            signature = was.signatures[0].map(self.versions.rename)
            use = site.before(
                lambda p: [
                    p.call(
                        p.name(self.new.name),
                        signature,
                        {each.name: p.value(each.type, each.name) for each in signature.parameters},
                        by_name=False,
                    )
                ]
            )
            swaps = site.swapped(lambda p: p.name(self.new.name), signature, now.signatures[0])
            yield breaking(
                site.subject, change, "code that relies on the old positional fields", use, *swaps
            )
        elif set(after[len(kept) :]) & self.old.members.keys():
            yield compatible(site.subject, change)

    def _member(self, site: Site, was: Symbol | None, now: Symbol | None) -> Iterator[Finding]:
        if (
            now
            and "abstract" in now.marks
            and not (was and "abstract" in was.marks)
            and self.is_public
            and not self.is_port
        ):
            yield breaking(
                site.subject,
                "is now abstract" if was else "is new and abstract",
                "its subclasses",
                self._subclass(),
            )
        elif was and now:
            if (self.old.marks ^ self.new.marks) & {"frozen"}:  # which is reported once
                now = replace(now, marks=now.marks - {"read_only"} | was.marks & {"read_only"})
            yield from member_findings(site, was, now, self.is_port)
            yield from self._presence(site, was, now)
        elif now:
            yield self._added(site, now)
        elif get := site.get:
            # A base from another package may still give it. One that is `Any` proves nothing.
            bases = {each.kind for each in self.new.bases}
            yield replace(
                breaking(
                    site.subject,
                    "was removed",
                    "code that uses it",
                    site.before(lambda p: [get(p)]),
                ),
                doubtful=(bases == {"class"} and "open" not in self.new.marks)
                or (bool(was) and hasattr(object, site.subject.rpartition(".")[2])),
            )

    def _presence(self, site: Site, was: Symbol, now: Symbol) -> Iterator[Finding]:
        if was.kind == "key" and "optional" in now.marks - was.marks:
            use = site.after(lambda p: [f"del {p.it()}[{was.name!r}]"])
            yield weakened(
                site.subject,
                "is no longer required",
                "a value without it now type-checks, and reading it can fail",
                use,
            )
        elif was.kind == "key" and "optional" in was.marks - now.marks:
            yield breaking(
                site.subject,
                "is now required",
                "code that leaves it out",
                site.before(lambda p: [self._make(p, {})]),
            )
        elif self.by_fields and was.kind == "field" != now.kind:
            use = site.before(lambda p: [self._make(p, {was.name: p.value(ANY)})])
            yield breaking(site.subject, "is no longer a field", "code that passes it", use)
        elif self.by_fields and now.kind == "field" != was.kind:
            yield self._added(site, now)
        elif self.by_fields and was.kind == "field" and was.value != now.value:
            left_out = site.before(lambda p: [self._make(p, {}, without=was.name)])
            yield from default_findings(site, was.type or ANY, was.value, now.value, left_out)
        if "abstract" in was.marks - now.marks:
            yield compatible(site.subject, "is no longer abstract")
        has_subclasses = self.old.kind != "enum" and "final" not in self.old.marks | self.new.marks
        if was.signatures and has_subclasses and "final" in now.marks ^ was.marks:
            override = replace(was, marks=was.marks - {"final"})
            use = site.before(lambda p: [p.define(p.type(self.instance), [override])])
            if "final" in now.marks:
                yield breaking(site.subject, "is now final", "subclasses that override it", use)
            else:
                use = replace(use, accepted="after")
                yield weakened(site.subject, "is no longer final", "it can be overridden", use)

    def _added(self, site: Site, now: Symbol) -> Finding:
        if self.is_port:
            return breaking(site.subject, "is new", IMPLEMENTERS)
        if now.name == "__hash__" and now.type == NONE:
            use = site.before(lambda p: [f"result: {p.name('typing.Hashable')} = {p.it()}"])
            found = breaking(site.subject, "is now None", "code that hashes it", use)
            return replace(found, guessed=True)
        if now.kind == "member" and "enum.Flag" not in self.new.ancestors:
            cases = union(
                *(
                    Type("literal", self.new.name, value=n)
                    for n, each in self.old.members.items()
                    if each.kind == "member"
                )
            )
            use = site.before(lambda p: [f"result: {p.type(cases)} = {p.it()}"])
            return breaking(
                site.subject, "is new", "code that handles every case: it now misses one", use
            )
        if now.kind == "key" or (now.kind == "field" and self.by_fields and self.is_public):
            if "optional" in now.marks:
                return compatible(site.subject, f"is a new optional {now.kind}")
            use = site.before(lambda p: [self._make(p, {})])
            return breaking(
                site.subject,
                f"is a new required {now.kind}",
                f"code that makes a {self.site.subject}",
                use,
            )
        return compatible(site.subject, "is new")

    def _is_judged_in_a_base(self, name: str) -> bool:
        """Whether a public base has the same member, before and after."""
        versions = self.versions

        def inherits(child: Symbol, parent: Symbol) -> bool:
            member = child.members.get(name)
            return (
                "inherited" in member.marks and name in parent.members
                if member
                else name not in parent.members
            )

        return any(
            inherits(self.old, versions.old.symbols[base])
            and inherits(self.new, versions.new.symbols[versions.successors[base]])
            for base in self.old.ancestors
            if base in versions.old.public_names
            and versions.successors.get(base) in self.new.ancestors
        )

    def _site(self, name: str) -> Site:
        kind = self.old.members[name].kind if name in self.old.members else None

        def get(program: Program) -> str:
            if kind == "key":
                return f"{program.it()}[{name!r}]"
            return f"{program.name(self.new.name) if kind == 'member' else program.it()}.{name}"

        def put(program: Program, of: Type) -> str:
            value = program.value(of)
            return (
                self._make(program, {name: value})
                if kind == "field"
                else f"{get(program)} = {value}"
            )

        return replace(self.site, subject=f"{self.site.subject}.{name}", get=get, put=put)

    def _make(
        self, program: Program, given: dict[str, str], without: str = "", name: str = ""
    ) -> str:
        """A call of the old constructor."""
        name = name or program.name(self.new.name)
        if self.old.kind == "TypedDict":
            required = [
                key for key, each in self.old.members.items() if "optional" not in each.marks
            ]
            items = ", ".join(f"{key!r}: {program.value(ANY)}" for key in required)
            return f"result: {name} = {{{items}}}"
        made = self.old.members.get("__init__")
        signature = made.signatures[0] if made and made.signatures else Signature((), ANY)
        rest = tuple(
            replace(p, default="...") if p.name == without else p for p in signature.parameters
        )
        return program.call(name, replace(signature, parameters=rest), given)

    def implementation(self) -> Iterator[Witness]:
        """For a port: a class with the old members, which may no longer fit."""

        def write(program: Program) -> list[str]:
            mine = program.define(program.name("typing.Protocol"), self.old.members.values())
            return [f"result: {program.type(self.instance)} = {program.parameter('mine', mine)}"]

        if self.is_port:
            yield self.site.before(write)

    def _subclass(self) -> Witness:
        abstract = [each for each in self.old.members.values() if "abstract" in each.marks]
        return self.site.before(
            lambda p: [self._make(p, {}, name=p.define(p.type(self.instance), abstract))]
        )


def _as_before(new: Symbol, known: int) -> Symbol:
    """A class with more type parameters, as an old program sees it.

    An annotation leaves them at their defaults, while a call of the constructor infers them.
    """
    added = new.variables[known:]
    left_out = {each.name: each.default or ANY for each in added}
    inferred = {each.name: union(*each.choices) if each.choices else each.bound for each in added}
    members = {
        name: each.map(partial(fill, arguments=inferred if name == "__init__" else left_out))
        for name, each in new.members.items()
    }
    return replace(new, members=members) if added else new


def _is_nested(api: Api, inner: Symbol) -> bool:
    """Whether a public class has it as an attribute, through which it can be called."""
    return any(
        each.type and each.type.kind == "type" and each.type.args[0].name == inner.name
        for outer in api.public
        for each in outer.members.values()
        if each.name == inner.short_name.partition("__")[0]
    )


def _is_nameable(api: Api, name: str) -> bool:
    if name in api.symbols:
        return name in api.public_names
    return not name.rpartition(".")[2].startswith("_") and name not in ("abc.ABC", "typing.Generic")
