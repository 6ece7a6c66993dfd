"""The rules for a class, a protocol, an enum or a TypedDict."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import TypeAlias

from barbelic._checker.api import ANY, NONE, Signature, Symbol, Type, fill, union
from barbelic._guard.comparison.calls import IMPLEMENTERS
from barbelic._guard.comparison.descriptions import Rule, judge, judged_with
from barbelic._guard.comparison.generics import parameter_findings
from barbelic._guard.comparison.members import MemberChange
from barbelic._guard.comparison.programs import Access, ProgramWriter, Write
from barbelic._guard.comparison.types import EVERY_CASE, default_findings, type_findings, unsaid
from barbelic._guard.comparison.versions import VersionPair
from barbelic._guard.findings import (
    Finding,
    Witness,
    breaking,
    compatible,
    unnoticed,
    unproven,
    weakened,
)

# For a mark or a trait: the verdict, the change, and who is hurt or why nobody is.
_Verdicts: TypeAlias = dict[str, tuple[Callable[[str, str, str], Finding], str, str]]
_GAINED: _Verdicts = {
    "frozen": (breaking, "is now frozen", "code that assigns to its fields"),
    "final": (breaking, "is now final", "code that subclasses it"),
    "eq=False": (breaking, "is now eq=False", "code that compares two: equal values now differ"),
    "unhashable": (breaking, "is no longer hashable", "code that uses it in a set or as a key"),
    "slots": (breaking, "now has __slots__", "code that sets other attributes, or needs a weakref"),
    "open": (weakened, "now has any attribute, as a checker sees it", "a typo now type-checks"),
    "runtime_checkable": (compatible, "is now runtime_checkable", "it only allows isinstance"),
    "dataclass": (compatible, "is now a dataclass", "it compares as before"),
}
_LOST: _Verdicts = {
    "frozen": (weakened, "is no longer frozen", "a value can change after it was checked"),
    "final": (weakened, "is no longer final", "a subclass can stand in for it, and evade a match"),
    "eq=False": (breaking, "is no longer eq=False", "code that compares by identity"),
    "unhashable": (compatible, "is now hashable", "no program could hash it"),
    "slots": (compatible, "no longer has __slots__", "it keeps its attributes"),
    "runtime_checkable": (breaking, "is no longer runtime_checkable", "code that uses isinstance"),
    "dataclass": (breaking, "is no longer a dataclass", "code that uses `replace` or `asdict`"),
    "NamedTuple": (breaking, "is no longer a NamedTuple", "code that unpacks or indexes it"),
}
# Python has a default for each of these, on which programs rely. Any other special method allows
# what raised before, or says how to make an equal copy.
_HAS_A_DEFAULT = re.compile(
    r"__(new|bool|len|eq|ne|format|dir|del|[gs]et|delete|set_name|(set|del)attr|getattribute|missing"
    r"|init_subclass|subclasshook|(instance|subclass)check"
    r"|i(add|sub|(mat)?mul|(true|floor)div|mod|pow|[lr]shift|and|x?or))__|_missing_"
)
_BY_INDEXING = ("__iter__", "__reversed__", "__contains__")  # `__getitem__` is their default
_NOT_IN_EARLIER_LOCKS = re.compile(
    r"__(repr|str|del|[gs]etstate|reduce(_ex)?|class_getitem)__|_missing_"
)
_MARKERS = ("abc.ABC", "typing.Generic")  # what these bases do shows in other aspects


class ClassChange:
    def __init__(self, versions: VersionPair, subject: str, old: Symbol, new: Symbol) -> None:
        self.versions, self.old, self.new = versions, old, _as_before(new, len(old.variables))
        args = tuple(Type("variable", each.name, written=each.written) for each in old.variables)
        self.instance = versions.renamed(Type("class", old.name, args))
        variables = tuple(each.map(versions.rename) for each in old.variables)
        self.site = Access(versions, subject, owner=self.instance, variables=variables)
        self.is_interface = old.kind == "protocol"
        self.is_model = "pydantic.main.BaseModel" in new.ancestors
        self.is_public = versions.is_nameable(old.name)
        # Then the fields say all that there is to say about the constructor.
        self.by_fields = all(
            "generated" in each.members.get("__init__", each).marks for each in (old, new)
        )

    def findings(self) -> Iterator[Finding]:
        rules: dict[str, Rule] = {
            **{flag: partial(self._flag, flag) for flag in (*_GAINED, *_LOST)},
            "variables": partial(parameter_findings, self.site, self.old, self.new),
            "bases": self._bases,
            "ancestors": self._bases,
            "abstract": self._abstract,
            "members": self._members,
            "__match_args__": self._match_arguments,
        }
        for was, now in self._public_bases():  # which has the finding for all its subclasses
            traits = (self.old.traits, self.new.traits), (was.traits, now.traits)
            own, theirs = ({k: (a.get(k), b.get(k)) for k in {*a, *b}} for a, b in traits)
            rules = {k: judged_with("a base") for k, _ in own.items() & theirs.items()} | rules
        return judge(self.site, self.old, self.new, rules)

    def _flag(self, flag: str) -> Iterator[Finding]:
        is_gained = flag in {*self.new.marks, *self.new.traits}
        if flag in ("final", "slots") and not self.is_public:
            yield unnoticed("no program can name the class")
        elif flag == "eq=False" and "dataclass" in self.old.marks ^ self.new.marks:
            yield from judged_with("dataclass")()
        elif flag == "dataclass" and is_gained and not self._keeps_equality():
            yield breaking(self.site.subject, "is now a dataclass", _LOST["eq=False"][2])
        elif flag in (table := _GAINED if is_gained else _LOST):
            verdict, change, reason = table[flag]
            found = verdict(self.site.subject, change, reason)
            write = self.site.after if found.verdict == "weakened" else self.site.before
            uses = self._relying_on(flag) if found.verdict != "compatible" else ()
            yield replace(found, candidates=tuple(map(write, uses)))

    def _keeps_equality(self) -> bool:
        """Tells whether a class that became a dataclass compares by value only if it did before."""
        own = self.old.members.get("__eq__")  # an inherited one is overridden
        by_value = (own and "inherited" not in own.marks) or "NamedTuple" in self.old.marks
        return by_value or "eq=False" in self.new.marks

    def _match_arguments(self) -> Iterator[Finding]:
        if not {*self.old.marks, *self.old.traits} & {"dataclass", "NamedTuple", "__match_args__"}:
            yield compatible(self.site.subject, "now has __match_args__", "no pattern had any")

    def _abstract(self) -> Iterator[Finding]:
        was, now = (
            {name for name, member in each.members.items() if "abstract" in member.marks}
            for each in (self.old, self.new)
        )
        if was != now or not self.is_public:
            yield from judged_with("each abstract member")()
        elif "abstract" in self.old.marks:
            yield compatible(self.site.subject, "is no longer abstract", "subclasses still work")

    def _relying_on(self, mark: str) -> list[Write]:
        kept = (each for name, each in self.old.members.items() if name in self.new.members)
        field = next((each.name for each in kept if each.kind in ("field", "attribute")), "")
        programs: dict[str, Write] = {
            "frozen": lambda p: f"{p.it()}.{field} = {p.it()}.{field}",
            "dataclass": lambda p: f"{p.name('dataclasses.asdict')}({p.it()})",
            "final": lambda p: p.define(p.type(self.instance)),
            "runtime_checkable": lambda p: f"isinstance(0, {p.name(self.new.name)})",
            "open": lambda p: f"{p.it()}.no_such_attribute",
            "unhashable": lambda p: f"result: {p.name('typing.Hashable')} = {p.it()}",
        }
        return [programs[mark]] if mark in programs and (field or mark != "frozen") else []

    def _bases(self) -> Iterator[Finding]:
        versions, subject = self.versions, self.site.subject
        was, now = _ancestry(versions, self.old, True), _ancestry(versions, self.new, False)
        for name, base in was.items():
            if name not in now or (base.args and not versions.fits(self.instance, base)):
                use = self.site.assigning(base, ProgramWriter.it)
                change = f"is no longer a kind of {versions.show(base)}"
                yield breaking(subject, change, "code that relies on the old bases", use)
                return
            if base.args and now[name].args:
                site = replace(self.site, subject=f"{subject} base")
                yield from type_findings(site, unsaid(base), now[name], "got")
        order = [versions.successors.get(name, name) for name in self.old.ancestors]
        kept = [name for name in self.new.ancestors if name in order and name not in _MARKERS]
        if kept != [name for name in order if name in kept]:
            yield unproven(subject, "has its bases in another order")
        if gained := [base for name, base in now.items() if name not in was]:
            change = f"is now a kind of {', '.join(map(versions.show, gained))}"
            had = Counter(versions.old.checker.names_in(self.old.name))  # once for each ancestor
            has = Counter(versions.new.checker.names_in(self.new.name))
            brought = (has - had).keys() - self.new.members.keys()
            if self.old.kind == "class" and not any(map(_HAS_A_DEFAULT.fullmatch, brought)):
                yield compatible(subject, change, "it is still all that it was")
            else:  # an enum then prints and compares in another way, and a protocol asks for more
                yield unproven(subject, change)
        yield unnoticed("what a private base gives is judged as the class's own")

    def _members(self) -> Iterator[Finding]:
        yield from judged_with("each member")()
        names, said = self.old.members.keys() | self.new.members.keys(), set()
        for name in sorted(names, key=lambda name: (name == "__init__", name)):
            was, now = self.old.members.get(name), self.new.members.get(name)
            if (was and was.map(self.versions.rename) == now) or self._is_judged_in_a_base(name):
                continue
            is_inherited = name == "__init__" and now and now.marks & {"inherited", "generated"}
            places = (now.place,) if now and now.place and not is_inherited else ()
            for found in self._member(name, was, now):
                if found.verdict == "compatible":
                    yield replace(found, places=places)
                elif (found.subject, found.change) not in said:  # as of the field of its name
                    if "dataclass" in self.new.marks:
                        said.add((f"{self.site.subject}({name})", found.change))
                    uses = *found.candidates, *self.implementation(name)
                    yield replace(found, places=places, candidates=uses)

    def _constructor(self, was: Symbol, now: Symbol) -> Iterator[Finding]:
        site = replace(self.site, get=lambda p: p.name(self.new.name))
        if not self.by_fields:
            if self.is_model:
                was, now = map(_without_private_fields, (was, now))
            rules = {"abstract": lambda: [self._abstract_member(site, was, now)]}
            yield from MemberChange(site, was, now).findings(rules)
            return
        before, after = (
            [p.name for p in each.signatures[0].parameters if p.passing != "keyword"]
            for each in (was, now)
        )
        change = f"positional fields were ({', '.join(before)}), are now ({', '.join(after)})"
        kept = [name for name in before if name in self.new.members]
        if "NamedTuple" in self.old.marks and len(after) > len(before):
            use = site.before(lambda p: f"[{', '.join(f'_{n}' for n in before)}] = {p.it()}")
            yield breaking(site.subject, change, "code that unpacks it", use)
        elif after[: len(kept)] != kept:
            signature = was.signatures[0].map(self.versions.rename)

            def in_order(program: ProgramWriter) -> str:
                given = {p.name: program.value(p.type, p.name) for p in signature.parameters}
                return program.call(program.name(self.new.name), signature, given, by_name=False)

            swaps = site.swapped(lambda p: p.name(self.new.name), signature, now.signatures[0])
            hurts = "code that relies on the old positional fields"
            yield breaking(site.subject, change, hurts, site.before(in_order), *swaps)
        elif set(after[len(kept) :]) & self.old.members.keys():
            yield compatible(site.subject, change, "the old ones keep their places")

    def _member(self, name: str, was: Symbol | None, now: Symbol | None) -> Iterator[Finding]:
        site, is_complete = self._site(name), self.versions.old.is_complete
        # Such a member is described only while users must implement it.
        is_private = re.fullmatch(r"_.*[^_]", name) and self.old.kind in ("class", "protocol")
        if name == "__init__" and was and now:
            # A library's overloads change only with the base, which has its own rule.
            is_said = not (was.place or now.place) and len((*was.signatures, *now.signatures)) > 2
            yield from self._constructor(was, now) if self.is_public and not is_said else ()
        elif name == "__hash__" and is_complete and not (was and now and was.signatures):
            yield from judged_with("hashing")()
        elif name in ("Config", "model_config") and is_complete and self.is_model:
            yield from judged_with("each setting")()
        elif not (is_complete or was) and (is_private or _NOT_IN_EARLIER_LOCKS.fullmatch(name)):
            yield unnoticed("the lock does not hold it")
        elif was and now:
            if (self.old.marks ^ self.new.marks) & {"frozen"}:  # which is reported once
                now = replace(now, marks=now.marks - {"read_only"} | was.marks & {"read_only"})
            is_interface = self.is_interface or (self.is_public and all(map(_is_open, (was, now))))
            change = MemberChange(site, was, now, is_interface)
            yield from change.findings(self._rules_for(change))
        elif now:
            yield self._added(site, now)
            yield from self._override(site, now)
        elif is_private:
            yield compatible(site.subject, "need not be implemented", "classes can still have it")
        elif get := site.get:  # what a library's base gives in its place does something else
            use = site.before(lambda p: get(p))
            yield breaking(site.subject, "was removed", "code that uses it", use)

    def _override(self, site: Access, now: Symbol) -> Iterator[Finding]:
        """Judges a new member that takes the place of a library's, which it must fit."""
        names_in, name = self.versions.old.checker.names_in, now.name
        owner = next((each for each in self._from_libraries() if name in names_in(each)), None)
        if owner and name not in vars(object):
            base = _ancestry(self.versions, self.old, True).get(owner, Type("class", owner))
            use = site.before(
                lambda p: f"result = {p.value(base)}.{name}\nresult = {p.it()}.{name}"
            )
            change = f"is new, and does not fit the one of {self.versions.show(base)}"
            yield replace(breaking(site.subject, change, "code that uses it", use), guessed=True)

    def _from_libraries(self) -> list[str]:
        symbols = self.versions.old.symbols
        return [name for name in self.old.ancestors if name not in symbols and name not in _MARKERS]

    def _rules_for(self, change: MemberChange) -> dict[str, Rule]:
        """Returns the rules for those aspects of a member that depend on its class."""
        site, was, now = change.site, change.old, change.new
        rules: dict[str, Rule] = {"abstract": lambda: [self._abstract_member(site, was, now)]}
        if "abstract" in was.marks | now.marks:
            rules["not implemented"] = judged_with("abstract")
        if was.kind == "key":
            rules["optional"] = lambda: [self._key(site, was)]
        if was.traits.get("option unseen default", "") == now.value:
            rules["option unseen default"] = lambda: [unnoticed("mypy now sees the same default")]
        if "field" in (was.kind, now.kind):
            field = partial(self._field, site, was, now)
            rules |= dict.fromkeys(("optional", "keyword_only", "value"), field)
            rules["kind"] = lambda: (*field(), *change.kind())
        if was.signatures and not was.type:
            rules["final"] = lambda: [self._final_method(site, was)]
        return rules

    def _abstract_member(self, site: Access, was: Symbol | None, now: Symbol) -> Finding:
        if "abstract" not in now.marks:
            return compatible(site.subject, "is no longer abstract", "it can still be overridden")
        if not self.is_public:
            return unnoticed("no program can subclass the class")
        change = "is now abstract" if was else "is new and abstract"
        return breaking(site.subject, change, "its subclasses", self._subclass())

    def _key(self, site: Access, was: Symbol) -> Finding:
        if "optional" in was.marks:
            use = site.before(lambda p: self._make(p, {}))
            return breaking(site.subject, "is now required", "code that leaves it out", use)
        use = site.after(lambda p: f"del {p.it()}[{was.name!r}]")
        mistake = "a value without it now type-checks, and reading it can fail"
        return weakened(site.subject, "is no longer required", mistake, use)

    def _field(self, site: Access, was: Symbol, now: Symbol) -> Iterator[Finding]:
        if not self.by_fields or (was.kind == now.kind and was.value == now.value):
            yield from judged_with("the constructor")()
        elif now.kind != "field":
            use = site.before(lambda p: self._make(p, {was.name: p.value(ANY)}))
            yield breaking(site.subject, "is no longer a field", "code that passes it", use)
        elif was.kind != "field":
            yield self._added(site, now)
        else:
            left_out = site.before(lambda p: self._make(p, {}, without=was.name))
            old = was.value or (now.value and was.traits.get("option unseen default"))
            yield from default_findings(site, was.type or ANY, old, now.value, left_out)

    def _final_method(self, site: Access, was: Symbol) -> Finding:
        if self.old.kind == "enum" or "final" in self.old.marks | self.new.marks:
            return unnoticed("the class has no subclasses")
        override = replace(was, marks=was.marks - {"final"})
        use = site.before(lambda p: p.define(p.type(self.instance), [override]))
        if "final" not in was.marks:
            return breaking(site.subject, "is now final", "subclasses that override it", use)
        use = replace(use, accepted="after")
        return weakened(site.subject, "is no longer final", "it can be overridden", use)

    def _added(self, site: Access, now: Symbol) -> Finding:
        if self.is_interface:
            return breaking(site.subject, "is new", IMPLEMENTERS)
        if "abstract" in now.marks and self.is_public:
            return self._abstract_member(site, None, now)
        if now.name == "__hash__" and now.type == NONE:
            uses = map(site.before, self._relying_on("unhashable"))
            found = breaking(self.site.subject, *_GAINED["unhashable"][1:], *uses)
            return replace(found, guessed=True)
        if now.kind == "member" and "enum.Flag" not in self.new.ancestors:
            names = (name for name, each in self.old.members.items() if each.kind == "member")
            cases = union(*(Type("literal", self.new.name, value=each) for each in names))
            return breaking(
                site.subject, "is new", EVERY_CASE, site.assigning(cases, ProgramWriter.it)
            )
        if now.kind == "key" or (now.kind == "field" and self.by_fields and self.is_public):
            if "optional" in now.marks:
                return compatible(
                    site.subject, f"is a new optional {now.kind}", "it can be left out"
                )
            change, hurts = (
                f"is a new required {now.kind}",
                f"code that makes a {self.site.subject}",
            )
            return breaking(site.subject, change, hurts, site.before(lambda p: self._make(p, {})))
        if (
            _HAS_A_DEFAULT.fullmatch(now.name)
            or (now.name in _BY_INDEXING and "__getitem__" in self.old.members)
            or (now.name == "__str__" and self._from_libraries())  # `object` gives only an address
        ):
            change = "is new, and Python calls it for what programs already do"
            return unproven(site.subject, change)
        return compatible(site.subject, "is new", "no program uses it yet")

    def _is_judged_in_a_base(self, name: str) -> bool:
        """Tells whether a public base has the same member, before and after."""

        def inherits(child: Symbol, parent: Symbol) -> bool:
            own, theirs = (each.members.get(name) for each in (child, parent))
            if own and theirs:
                return "inherited" in own.marks and own.place == theirs.place
            return own is theirs

        return any(inherits(self.old, a) and inherits(self.new, b) for a, b in self._public_bases())

    def _public_bases(self) -> Iterator[tuple[Symbol, Symbol]]:
        old, new = self.versions.old, self.versions.new
        for base in filter(old.public_names.__contains__, self.old.ancestors):
            if (now := self.versions.successors.get(base, "")) in self.new.ancestors:
                yield old.symbols[base], new.symbols[now]

    def _site(self, name: str) -> Access:
        kind = self.old.members[name].kind if name in self.old.members else None

        def get(program: ProgramWriter) -> str:
            if kind == "key":
                return f"{program.it()}[{name!r}]"
            return f"{program.name(self.new.name) if kind == 'member' else program.it()}.{name}"

        def put(program: ProgramWriter, of: Type) -> str:
            value = program.value(of)
            if kind == "field":
                return self._make(program, {name: value})
            return f"{get(program)} = {value}"

        return replace(self.site, subject=f"{self.site.subject}.{name}", get=get, put=put)

    def _make(
        self, program: ProgramWriter, given: dict[str, str], without: str = "", name: str = ""
    ) -> str:
        """Writes a call of the old constructor."""
        name = name or program.name(self.new.name)
        if self.old.kind == "TypedDict":
            required = (k for k, each in self.old.members.items() if "optional" not in each.marks)
            items = ", ".join(f"{key!r}: {program.value(ANY)}" for key in required)
            return f"result: {name} = {{{items}}}"
        made = self.old.members.get("__init__")
        signature = made.signatures[0] if made and made.signatures else Signature((), ANY)
        rest = tuple(
            replace(p, default="...") if p.name == without else p for p in signature.parameters
        )
        return program.call(name, replace(signature, parameters=rest), given)

    def implementation(self, name: str = "") -> Iterator[Witness]:
        """Yields a class that implements the old protocol, or the old abstract member `name`."""

        def write(program: ProgramWriter) -> str:
            mine = program.define(program.name("typing.Protocol"), self.old.members.values())
            return f"result: {program.type(self.instance)} = {program.parameter('mine', mine)}"

        if self.is_interface:
            yield self.site.before(write)
        elif (member := self.old.members.get(name)) and _is_open(member):
            yield self.site.before(lambda p: p.define(p.type(self.instance), [member]))

    def _subclass(self) -> Witness:
        abstract = [each for each in self.old.members.values() if "abstract" in each.marks]
        return self.site.before(
            lambda p: self._make(p, {}, name=p.define(p.type(self.instance), abstract))
        )


def _is_open(member: Symbol) -> bool:
    """Tells whether subclasses are meant to implement it."""
    return "abstract" in member.marks or "not implemented" in member.traits


def _without_private_fields(made: Symbol) -> Symbol:
    """pydantic takes no `_name`, although mypy lists it among a constructor's parameters."""
    taken = ((s, tuple(p for p in s.parameters if p.name[:1] != "_")) for s in made.signatures)
    return replace(made, signatures=tuple(replace(s, parameters=kept) for s, kept in taken))


def _as_before(new: Symbol, known: int) -> Symbol:
    """Returns a class that gained type parameters as an old program sees it.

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


def _ancestry(versions: VersionPair, of: Symbol, is_old: bool) -> dict[str, Type]:
    """Returns the ancestors that a program can name, by their new names, in order."""
    api = versions.old if is_old else versions.new
    translate = versions.renamed if is_old else lambda each: each
    written = {each.name: each for each in map(translate, of.bases)}
    found = {each.value: each for each in of.bases if each.kind == "unknown"}
    for name in of.ancestors:
        if name in api.symbols:
            was = name if is_old else versions.predecessors.get(name)
            is_named = was in versions.successors and was is not None and versions.is_nameable(was)
            is_named = is_named or (not is_old and name in api.public_names)
        else:
            is_named = not name.rpartition(".")[2].startswith("_") and name not in _MARKERS
        if is_named:
            base = Type("class", translate(Type("class", name)).name)
            found[base.name] = written.get(base.name, base)
    return found
