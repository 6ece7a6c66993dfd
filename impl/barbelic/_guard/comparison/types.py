"""The rules for a type, a default or the bound of a type variable."""

import ast
import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Literal, TypeAlias

from barbelic._checker.api import ANY, NEVER, NONE, OBJECT, UNANNOTATED, Type, TypeVariable, union
from barbelic._guard.comparison.programs import Access
from barbelic._guard.comparison.versions import VersionPair, erases
from barbelic._guard.findings import (
    Finding,
    Witness,
    breaking,
    compatible,
    unnoticed,
    unproven,
    weakened,
)

# Whether users' code gives values of the type, gets them, or does both.
Flow: TypeAlias = Literal["given", "got", "both"]
EVERY_CASE = "code that handles every case: it now misses one"
_LET_IN = "a wrong value that was refused here now type-checks"
_SELF, _TYPE = Type("variable", "Self"), Type("class", "builtins.type")
_TAKE_THE_SAME = ({ANY, OBJECT}, {_TYPE, Type("type", args=(ANY,))})


def type_findings(site: Access, old: Type, new: Type, flow: Flow) -> Iterator[Finding]:
    """Yields at least one finding."""
    versions = site.versions
    if versions.is_same(old, new):
        yield unnoticed("it is the same type")
        return
    before, after = versions.before(old), versions.after(new)
    change = described(site, old, new)
    if erases(before, after) or (flow != "given" and (before, after) == (OBJECT, ANY)):
        found = weakened(site.subject, change, _LET_IN, *site.loosened(before, after))
        # A function's own type variable may have taken anything already.
        if is_doubtful := flow == "given" and before.name.startswith("U"):
            yield compatible(site.subject, change, "its type variable took anything")
        yield replace(found, doubtful=is_doubtful)
        return
    is_wider, is_narrower = (
        versions.fits(_selfless(site, a), _selfless(site, b))
        for a, b in ((before, after), (after, before))
    )
    # A result that gains a case breaks its readers, whatever else the new case lets through.
    is_result = flow == "got" or site.subject.endswith("() result")
    is_result = is_result or (flow == "both" and before.kind == after.kind == "callable")
    gains_a_result = is_result and {t for t in before.walk() if not t.parts} <= set(after.walk())
    # A written `Any` lets a reader take the value for any type. An earlier lock does not say.
    gives = before.args[2] if before.name == "typing.Coroutine" else before
    is_open = ANY in gives.members or (gives.signature and ANY in gives.signature.types)
    if flow == "got" and is_open and erases(after, before):
        is_written = versions.old.is_complete and UNANNOTATED not in old.walk()
        is_wider, is_narrower = is_wider and not is_written, is_narrower and not is_written
    if is_wider and is_narrower:
        yield _equivalent(site, old, before, after, flow, change)
        return
    if is_wider and versions.is_guarding(before) and not gains_a_result:
        uses = *site.loosened(before, after), *site.broken(before, after)
        found = weakened(site.subject, change, _LET_IN, *uses)
    elif is_wider and flow == "given":
        found = compatible(site.subject, change, "it takes all that it took")
    elif is_narrower and flow == "got" and NEVER in set(after.walk()) - set(before.walk()):
        found = unproven(site.subject, change)  # it raises, or is always empty
    elif is_narrower and flow == "got" and _loses_a_case(versions, before, after):
        hurts = "code that handles the case that is gone"
        found = breaking(site.subject, change, hurts, *site.reassigned(before))
    elif is_narrower and flow == "got":
        found = compatible(site.subject, change, "it gives nothing that it could not give before")
    else:
        hurts = f"code that {'handles only' if is_wider else 'passes or expects'} the old type"
        found = breaking(site.subject, change, hurts, *site.broken(before, after))
    # Whether a type variable takes a type depends on the call, so there a program decides.
    parts = (*before.walk(), *after.walk())
    if any(each.kind == "variable" and each.name.startswith("U") for each in parts):
        yield compatible(site.subject, change, "mypy still accepts a generic use of the old type")
        found = replace(found, doubtful=True)
    yield found


def _equivalent(
    site: Access, old: Type, before: Type, after: Type, flow: Flow, change: str
) -> Finding:
    """Judges types that each fit the other: a respelling, or `Any` or `Self` that came or went."""
    uses = site.broken(before, after)
    if before == _SELF and after.kind == "class" and (get := site.get):
        if "final" in getattr(site.versions.new.symbols.get(after.name), "marks", ()):
            return unnoticed("the class has no subclasses")
        mine = replace(site, owner=Type("class", "Mine"))
        use = mine.before(lambda p: f"result: {p.define(p.type(after))} = {get(p)}")
        return breaking(site.subject, change, "subclasses, which no longer get their own type", use)
    if old == UNANNOTATED:
        return compatible(site.subject, change, "the annotation says what it always needed or gave")
    if flow == "given" and {before, after} in _TAKE_THE_SAME:
        return unnoticed("both take anything")
    if flow == "given" and before == OBJECT and after.name == "typing.Hashable":
        return unproven(site.subject, change)
    if erases(after, before) or after == _SELF:
        takes_all = after.kind == "variable" and flow == "given" and before == ANY
        if (flow == "got" and after != OBJECT) or takes_all:
            return compatible(site.subject, change, "it is more exact about the same values")
        return breaking(site.subject, change, "code that passes or expects another type", *uses)
    was, now = set(before.members), set(after.members)
    if not {ANY, _SELF, _TYPE} & {*before.walk(), *after.walk()}:
        why, is_plain = "each of the two types fits the other", not any(t.parts for t in was | now)
        return unnoticed(why) if is_plain else compatible(site.subject, change, why)
    if (flow == "given" and (was < now or ANY in now)) or (flow == "got" and now < was):
        return compatible(site.subject, change, "no case is lost to a caller, or new to a reader")
    return unproven(site.subject, change, *uses)


def _loses_a_case(versions: VersionPair, before: Type, after: Type) -> bool:
    """Callers had to write code for each member of a union. mypy lets only a test for None stay."""
    left = {each for each in after.walk() if each.kind not in ("union", "any")}
    cases = {each for part in before.walk() if part.kind == "union" for each in part.members}
    # No program can test for a TypedDict or a type variable.
    keyed = {name for name, each in versions.new.symbols.items() if each.kind == "TypedDict"}
    cases = {each for each in cases if each.kind != "variable" and each.name not in keyed}
    return not all(any(versions.fits(t, case) for t in left) for case in cases - left - {NONE})


def unsaid(of: Type) -> Type:
    """Marks each `Any` as one that no annotation promised."""
    return of.map(lambda each: UNANNOTATED if each == ANY else each)


def _selfless(site: Access, of: Type) -> Type:
    return of.map(lambda t: site.owner if site.owner and t == _SELF else t)


def described(site: Access, old: Type, new: Type) -> str:
    versions = site.versions
    before, after = set(versions.before(old).members), set(versions.after(new).members)
    if (before < after or after < before) and before and after:
        return f"{'gained' if before < after else 'lost'} {versions.show(union(*before ^ after))}"
    was, now = versions.show(versions.renamed(old)), versions.show(new)
    if was == now:
        was, now = versions.show(versions.before(old)), versions.show(versions.after(new))
    return f"was {was}, is now {now}" if was != now else f"is now another type named {now}"


def default_findings(
    site: Access, of: Type, old: str | None, new: str | None, left_out: Witness
) -> Iterator[Finding]:
    """Judges a default that changed. `left_out` is a program that gives no value."""
    if old and not new:
        yield breaking(site.subject, "is now required", "code that leaves it out", left_out)
    elif new and not old and site.versions.is_guarding(site.versions.before(of)):
        forgotten = replace(left_out, accepted="after")
        yield weakened(
            site.subject, "is no longer required", "forgetting it now type-checks", forgotten
        )
    elif new and not old:
        yield compatible(site.subject, "is no longer required", "it can still be passed")
    elif old and new and differs(site.versions, old, new):
        change = f"default was {old}, is now {new}"
        yield breaking(site.subject, change, "code that leaves it out: it now does something else")
    else:
        yield unnoticed("the defaults are equal, or one side does not say")


def differs(versions: VersionPair, old: str, new: str) -> bool:
    """Tells whether two values may differ. A stub's "..." says nothing about the value."""
    if new in (old, "...") or old == "...":
        return False
    was, now = (ast.parse(each, mode="eval").body for each in (old, new))
    try:
        truths = {len(re.findall("True|False", each)) for each in (old, new)}  # since True == 1
        return bool(ast.literal_eval(was) != ast.literal_eval(now)) or len(truths) > 1
    except (ValueError, TypeError):
        if versions.old.is_complete:
            if "_from(" not in old or "_from(" not in new:  # only one side has a namesake
                old, new = (re.sub(r"_from\([^)]*\)\.", "", each) for each in (old, new))
            return re.sub(r"\w+", lambda name: versions.short_name(name[0]), old) != new
    # A lock of an earlier format spells names in another way.
    if isinstance(was, ast.Attribute) and isinstance(now, ast.Attribute):
        return was.attr != now.attr
    if isinstance(was, ast.Call) and isinstance(now, ast.Call):
        shapes = [(len(c.args), [k.arg for k in c.keywords]) for c in (was, now)]
        literals = [
            [n.value for n in ast.walk(c) if isinstance(n, ast.Constant)] for c in (was, now)
        ]
        is_alike = shapes[0] == shapes[1] and len(literals[0]) == len(literals[1])
        return is_alike and literals[0] != literals[1]
    return False


def bound_findings(
    site: Access, old: TypeVariable, new: TypeVariable, is_shared: bool = True
) -> Iterator[Finding]:
    """Constraints say more than a bound only where several parameters share the variable."""
    was, now = (union(*each.choices) if each.choices else each.bound for each in (old, new))
    if now == OBJECT != was:
        change = f"lost its bound, {site.versions.show(site.versions.renamed(was))}"
        yield weakened(site.subject, change, "any type is now accepted", *site.loosened(was, now))
        return
    flow: Flow = "given" if old.name.startswith("U") else "both"
    yield from type_findings(replace(site, subject=f"{site.subject} bound"), was, now, flow)
    if bool(old.choices) != bool(new.choices) and (new.choices or is_shared):
        yield unproven(site.subject, f"{'gained' if new.choices else 'lost'} its constraints")
