"""The rules for modules and public names, for ids and for aliases."""

import builtins
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

from barbelic._checker.api import ANY, OBJECT, STUB_MODULE, Api, Place, Symbol, Type, union
from barbelic._guard.comparison.calls import call_findings
from barbelic._guard.comparison.classes import ClassChange
from barbelic._guard.comparison.descriptions import judge
from barbelic._guard.comparison.generics import parameter_findings
from barbelic._guard.comparison.members import MemberChange, described
from barbelic._guard.comparison.programs import Access, ProgramWriter
from barbelic._guard.comparison.types import EVERY_CASE, type_findings, unsaid
from barbelic._guard.comparison.versions import VALUES, VersionPair
from barbelic._guard.findings import (
    Finding,
    Witness,
    breaking,
    compatible,
    unnoticed,
    unproven,
    weakened,
)

_STANDS_IN = "another id or a bare value can stand in for it"


def name_findings(old: Api, new: Api, disjoint: Sequence[Sequence[str]] = ()) -> Iterator[Finding]:
    """Yields the findings for all names, before any program has been run."""
    # A definition that moved is still there for those who import it from its old module.
    moved = [n for n in old.exports.keys() - new.exports.keys() if _was_defined_as(n, old, new)]
    new = new.checker.including(moved) if moved else new
    versions = VersionPair(old, new)
    yield from _modules(old, new)
    yield from _exports(versions)
    yield from _library_ids(old, new)
    pairs: dict[tuple[str, str], str] = {}
    for name, public_names in old.public_names.items():
        for public in (each for each in public_names if each in new.exports):
            pairs.setdefault((name, new.exports[public]), public)
    for name in _reached(old) & versions.successors.keys() - old.public_names.keys():
        pairs[name, versions.successors[name]] = name
    # Equal descriptions could still differ, if a name in them now means another definition.
    is_swapped = any(a != b and a in new.symbols for a, b in versions.successors.items())
    groups = [[new.exports.get(name, name) for name in group] for group in disjoint]
    for (before, after), public in sorted(pairs.items(), key=lambda pair: pair[1].split(".")[::-1]):
        was, now = old.symbols[before], new.symbols[after]
        if before in old.unchanged or (was == now and not is_swapped):
            continue
        apart = [name for group in groups if after in group for name in group if name != after]
        for found in _NameChange(versions, public, was, now, apart).findings():
            yield replace(found, places=(*found.places, *filter(None, [now.place])))


def _was_defined_as(public: str, old: Api, new: Api) -> bool:
    """A lock does not say, so there it was unless its definition now has another old name."""
    defined = old.exports[public]
    if defined.rpartition(".")[0].endswith(STUB_MODULE) and (now := new.checker.find(public)):
        return now.name == public or now.name not in old.public_names[defined]
    return defined == public


def _modules(old: Api, new: Api) -> Iterator[Finding]:
    tops = {name.partition(".")[0] for name in old.modules.keys() & new.modules.keys()}
    for top in sorted((old.untyped ^ new.untyped) & tops):
        if top in new.untyped:
            yield weakened(top, "lost py.typed", "once it is installed, mypy ignores all its types")
        else:
            yield compatible(top, "gained py.typed", "checkers can now read its types")
    for module in sorted(old.modules.keys() & new.modules.keys()):
        places = (Place(new.modules[module], is_whole_file=True),)
        if module in new.open_modules - old.open_modules:
            use = Witness(f"from {module} import no_such_name", "after")
            found = weakened(module, "gained __getattr__", "a misspelt import now type-checks", use)
            yield replace(found, places=places, guessed=True)
            yield replace(compatible(module, found.change, "it only adds names"), places=places)
        elif module in old.open_modules - new.open_modules:
            yield replace(unproven(module, "lost __getattr__"), places=places)
    folders = {name.rsplit(".", n)[0] for name in new.modules for n in range(name.count(".") + 1)}
    gone = old.modules.keys() - folders
    for module in sorted(gone):
        if module.rpartition(".")[0] not in gone and module not in old.exported_modules:
            use = Witness(f"import {module}", "before")
            yield breaking(module, "was removed", "code that imports it", use)


def _library_ids(old: Api, new: Api) -> Iterator[Finding]:
    """Judges the ids of a library, which a lock holds as they were before an upgrade."""
    for name in sorted(old.ids.keys() - old.symbols.keys() - new.symbols.keys()):
        now = new.checker.find(name)
        if now and now.id_base != old.ids[name]:
            change = f"is now an id of {now.id_base}" if now.id_base else "is no longer an id"
            yield weakened(name, change, _STANDS_IN)


def _exports(versions: VersionPair) -> Iterator[Finding]:
    old, new = versions.old, versions.new
    was, now = ({*api.exports, *api.exported_modules} for api in (old, new))
    only_checked = was & (new.for_checkers - old.for_checkers) if old.is_complete else set()
    for public in sorted(was ^ now | only_checked):
        module, _, name = public.rpartition(".")
        if module not in new.modules:
            continue  # the module's own finding says it
        place, subject = Place(new.modules[module], is_whole_file=True), versions.subject(public)
        if public in only_checked:
            change = f"now exists only under TYPE_CHECKING in {module}"
            found = breaking(subject, change, "code that imports it: Python raises ImportError")
        elif public in now:
            if not (old.is_complete or _is_held_by_any_lock(public, new)):
                continue
            symbol = new.symbols.get(new.exports.get(public, ""))
            place = (symbol and symbol.place) or place
            found = compatible(name, f"is new in {module}", "no program uses it yet")
        else:
            uses = [Witness(f"from {module} import {name}", "before")]
            uses += [Witness(f"from {module} import *\n{name}", "before")] * (name[0] != "_")
            is_there = new.defines(public) and new.defines(old.exports.get(public, public))
            change = "is no longer public in" if is_there else "was removed from"
            found = breaking(subject, f"{change} {module}", "code that imports it", *uses)
            # `__getattr__` may take over `__version__`, and a builtin takes over its backport.
            found = replace(found, doubtful=name in ("__version__", *dir(builtins)))
        yield replace(found, places=(place,))
    for public in sorted(old.exports.keys() & new.exported_modules):
        yield unproven(public, "is now a module")
    for public in sorted(old.exported_modules & new.exports.keys()):
        yield unproven(public, "is no longer a module")


def _is_held_by_any_lock(public: str, api: Api) -> bool:
    """Tells whether a lock of an earlier format would have held this name.

    Those lack exported modules, modules named `test_…`, and a computed `__all__`.
    """
    module, _, name = public.rpartition(".")
    file = api.modules[module]
    is_own_file = module.rpartition(".")[2] in (file.stem, file.parent.name)
    is_plain = public in api.exports and is_own_file and ".test_" not in module
    return is_plain and name.encode() in file.read_bytes()


def _reached(api: Api) -> set[str]:
    """Returns the definitions of which a program can hold a value. A private base is not one."""
    found, waiting = set(), list(api.public_names)
    while waiting:
        if (name := waiting.pop()) in api.symbols and name not in found:
            found.add(name)
            waiting += {each.name for of in api.symbols[name].types for each in of.walk()}
    return found


class _NameChange:
    def __init__(
        self, versions: VersionPair, public: str, old: Symbol, new: Symbol, apart: Sequence[str]
    ) -> None:
        self.versions, self.public, self.apart = versions, public, apart
        self.old, self.new = old, new
        subject = versions.subject(public) if public in versions.old.exports else new.short_name
        variables = tuple(each.map(versions.rename) for each in old.variables)
        self.site = Access(versions, subject, self._get, self._put, variables=variables)

    def findings(self) -> Iterator[Finding]:
        old, new, site, versions = self.old, self.new, self.site, self.versions
        kinds = {old.kind, new.kind}
        value = replace(site, get=lambda p: p.imported(self.public), put=None)
        if kinds <= set(VALUES):
            yield from MemberChange(value, old, new).findings()
        elif old.kind == "function" and (made := new.members.get("__init__")):
            signatures = tuple(replace(each, result=_meaning(new)) for each in made.signatures)
            yield compatible(site.subject, "was a function, is now a class", "it can be called")
            before = [replace(each, result=unsaid(each.result)) for each in old.signatures]
            yield from call_findings(value, before, signatures, interface=False)
        elif old.kind == "constant" and old.type and old.type.kind == "type":
            yield from type_findings(value, old.type, Type("type", args=(_meaning(new),)), "got")
        elif kinds & set(VALUES):
            yield from self._became_another_kind()
        elif old.kind == "alias" or versions.successors.get(old.name) != new.name:
            rules = {"type": self._alias, "type statement": self._type_statement}
            rules["variables"] = partial(parameter_findings, site, old, new)
            yield from judge(site, self._as_alias(old), self._as_alias(new), rules)
        elif versions.predecessors[new.name] != old.name:
            other = Type("class", new.name)
            change = f"is now the same type as {versions.show(other)}"
            use = site.after(lambda p: self._put(p, other))
            yield weakened(site.subject, change, "one can stand in for the other", use)
        elif kinds == {"NewType"}:
            yield from judge(site, old, new, {"type": self._new_type})
        elif len(kinds) == 1 and "alias" not in kinds:
            yield from ClassChange(versions, site.subject, old, new).findings()
        else:
            yield from self._became_another_kind()

    def _became_another_kind(self) -> Iterator[Finding]:
        old, new, site = self.old, self.new, self.site
        change = f"was {self._described(old)}, is now {self._described(new)}"
        target = self.versions.after(new.type or ANY)
        takes_anything = target.kind in ("any", "unknown") or target == OBJECT
        if old.kind == "NewType" or (takes_anything and new.type not in (None, old.type)):
            uses = [*replace(site, get=None).loosened(OBJECT, target)]
            yield weakened(site.subject, change, _STANDS_IN, *uses)
        elif old.kind == "TypedDict" and target.name in ("builtins.dict", "typing.Mapping"):
            use = site.after(lambda p: f"{self._get(p)}['no_such_key']")
            yield weakened(site.subject, change, "a misspelt key now type-checks", use)
        elif old.type and old.type.kind in ("any", "unknown") and new.kind not in VALUES:
            yield compatible(site.subject, change, "a checker saw nothing of it before")
        else:
            made = old.members.get("__init__", old).signatures[:1]
            calls = (
                site.before(lambda p: p.call(p.imported(self.public), made[0], {})) for _ in made
            )
            annotation = site.before(lambda p: f"result: {p.imported(self.public)}")
            uses = [*calls, annotation, *self._member_uses()]
            found = breaking(site.subject, change, "code that uses it as what it was", *uses)
            yield replace(found, doubtful=target.name == f"builtins.{old.short_name}")

    def _member_uses(self) -> Iterator[Witness]:
        def read(member: Symbol, program: ProgramWriter) -> str:
            owner = program.imported(self.public) if member.kind == "member" else self._get(program)
            return f"{owner}[{member.name!r}]" if member.kind == "key" else f"{owner}.{member.name}"

        for member in list(self.old.members.values())[:3]:
            yield self.site.before(partial(read, member))
        if self.new.kind == "class":
            yield from ClassChange(self.versions, "", self.old, self.new).implementation()

    def _new_type(self) -> Iterator[Finding]:
        was, now, versions = self.old.type or ANY, self.new.type or ANY, self.versions
        parent = versions.new.symbols.get(now.name)
        if parent and parent.kind == "NewType" and not versions.is_same(was, now):
            name = versions.show(now)
            use = self.site.after(lambda p: f"result: {p.type(now)} = {self._get(p)}")
            mistake = f"it can stand in for a {name}"
            yield weakened(self.site.subject, f"is now a kind of {name}", mistake, use)
        else:
            made = replace(self.site, put=lambda p, of: f"{p.imported(self.public)}({p.value(of)})")
            yield from type_findings(made, was, now, "both")

    def _as_alias(self, symbol: Symbol) -> Symbol:
        """Returns a name that now leads to another definition as an alias of that."""
        if self.old.kind == self.new.kind == "alias":
            return symbol
        return Symbol(
            name=symbol.name,
            kind="alias",
            type=_meaning(symbol),
            traits=symbol.traits if symbol.kind == "alias" else {},
        )

    def _type_statement(self) -> Iterator[Finding]:
        site = self.site
        if "type statement" in self.old.traits:
            return
        tested = site.before(lambda p: f"isinstance(0, {p.imported(self.public)})")
        called = site.before(lambda p: f"{p.imported(self.public)}()")
        hurts = "code that calls it, or passes it to isinstance or get_args"
        yield breaking(site.subject, "is now a type statement", hurts, tested, called)

    def _alias(self) -> Iterator[Finding]:
        versions, site = self.versions, self.site
        was, now = _meaning(self.old), _meaning(self.new)
        if self.new.kind == "NewType" and not versions.is_same(was, now):
            use = site.before(lambda p: self._put(p, versions.before(was)))
            change = f"was {self._described(self.old)}, is now a NewType"
            yield breaking(site.subject, change, "code that passes a bare value", use)
            return
        before, after = versions.before(was), versions.after(now)
        added = union(*set(after.members) - set(before.members))
        is_new_case = all(
            t.name in versions.new.symbols and t.name not in versions.predecessors
            for t in added.members
        )
        is_error = self.apart or self.public.endswith(("Error", "ErrorCode"))
        is_open = any(
            t.kind == "any" or (t.name in ("builtins.object", "builtins.str") and t.kind == "class")
            for t in added.members
        )
        if versions.is_same(was, now):
            yield unnoticed("it is the same type")
        elif overlap := self._overlap(before, added):
            yield overlap
        elif (
            set(before.members) < set(after.members)
            and not is_open
            and (is_error or is_new_case)
            and not versions.fits(after, before)
        ):
            change = f"gained {versions.show(added)}"
            yield breaking(site.subject, change, EVERY_CASE, *site.broken(before, after))
        elif set(after.members) < set(before.members) and versions.fits(before, after):
            change = f"lost {versions.show(union(*set(before.members) - set(after.members)))}"
            yield breaking(site.subject, change, "code that passes it to isinstance or get_args")
        else:
            yield from type_findings(site, was, now, "both")

    def _overlap(self, before: Type, added: Type) -> Finding | None:
        versions = self.versions
        for name in filter(versions.new.symbols.__contains__, self.apart):
            other = versions.after(_meaning(versions.new.symbols[name]))
            pairs = ((t, o) for t in added.members for o in other.members)
            shared = union(*(t for t, o in pairs if versions.fits(t, o) or versions.fits(o, t)))
            if shared.members:
                theirs = versions.show(Type("class", name))
                change = f"now overlaps {theirs} in {versions.show(shared)}"
                uses = *self.site.loosened(before, shared), *self.site.broken(before, added)
                mistake = "one side's error can be passed off as the other's"
                return weakened(self.site.subject, change, mistake, *uses)
        return None

    def _described(self, symbol: Symbol) -> str:
        has_target = symbol.type and symbol.kind in ("alias", "NewType")
        return described(symbol) + (
            f" of {self.versions.show(symbol.type or ANY)}" if has_target else ""
        )

    def _annotation(self, program: ProgramWriter) -> str:
        args = ", ".join(program.type(Type("variable", each.name)) for each in self.old.variables)
        return program.imported(self.public) + (f"[{args}]" if args else "")

    def _get(self, program: ProgramWriter) -> str:
        return program.parameter("it", self._annotation(program))

    def _put(self, program: ProgramWriter, of: Type) -> str:
        return f"result: {self._annotation(program)} = {program.value(of)}"


def _meaning(symbol: Symbol) -> Type:
    """Returns the type that a name stands for in an annotation."""
    if symbol.kind == "alias" and symbol.type:
        return symbol.type
    return Type("class", symbol.name, tuple(each.default or ANY for each in symbol.variables))
