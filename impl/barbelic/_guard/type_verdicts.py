"""Verdicts on a type, a default or a type variable that changed."""

import ast
from collections.abc import Iterator
from dataclasses import replace
from typing import Literal, TypeAlias

from barbelic._checker.api import ANY, OBJECT, UNANNOTATED, Type, TypeVariable, union
from barbelic._guard.findings import Finding, Witness, breaking, compatible, weakened
from barbelic._guard.programs import Site
from barbelic._guard.versions import erases

# Whether users' code gives values of the type, gets them, or does both.
Flow: TypeAlias = Literal["given", "got", "both"]
_LET_IN = "a wrong value that was refused here now type-checks"


def type_findings(site: Site, old: Type, new: Type, flow: Flow) -> Iterator[Finding]:
    versions = site.versions
    if versions.is_same(old, new):
        return
    before, after = versions.before(old), versions.after(new)
    change = described(site, old, new)
    if erases(before, after) or (flow != "given" and (before, after) == (OBJECT, ANY)):
        found = weakened(site.subject, change, _LET_IN, *site.loosened(before, after))
        # A function's own type variable may have taken anything already.
        yield replace(found, doubtful=flow == "given" and before.name.startswith("U"))
        return
    is_wider, is_narrower = (
        versions.fits(_selfless(site, a), _selfless(site, b))
        for a, b in ((before, after), (after, before))
    )
    if is_wider and is_narrower:
        yield from _equivalent(site, old, before, after, flow, change)
        return
    if is_wider and versions.is_guarding(before):
        found = weakened(
            site.subject,
            change,
            _LET_IN,
            *site.loosened(before, after),
            *site.broken(before, after),
        )
    elif (is_wider and flow == "given") or (is_narrower and flow == "got"):
        found = compatible(site.subject, change)
    else:
        hurts = (
            "code that handles only the old type"
            if is_wider
            else "code that passes or expects the old type"
        )
        found = breaking(site.subject, change, hurts, *site.broken(before, after))
    # Whether a type variable takes a type depends on the call, so there a program decides.
    is_generic = any(
        t.kind == "variable" and t.name.startswith("U") for t in (*before.walk(), *after.walk())
    )
    yield replace(found, doubtful=is_generic)


def _equivalent(
    site: Site, old: Type, before: Type, after: Type, flow: Flow, change: str
) -> Iterator[Finding]:
    """Each fits the other: it is a respelling, or else `Any` or `Self` came or went."""
    if (
        before == ANY
        and old != UNANNOTATED
        and flow == "given"
        and after != OBJECT
        and after.kind not in ("variable", "unknown")
    ):
        yield breaking(
            site.subject, change, "code that passes another type", *site.broken(before, after)
        )
    elif before == Type("variable", "Self") and after.kind == "class" and (get := site.get):
        owner = site.versions.new.symbols.get(after.name)
        if owner and "final" not in owner.marks:
            mine = replace(site, owner=Type("class", "Mine"))
            use = mine.before(lambda p: [f"result: {p.define(p.type(after))} = {get(p)}"])
            yield breaking(
                site.subject, change, "subclasses, which no longer get their own type", use
            )
    elif erases(after, before) or after == Type("variable", "Self"):
        yield compatible(site.subject, change)


def _selfless(site: Site, of: Type) -> Type:
    return of.map(
        lambda t: site.owner if site.owner and (t.kind, t.name) == ("variable", "Self") else t
    )


def described(site: Site, old: Type, new: Type) -> str:
    versions = site.versions
    before, after = set(versions.before(old).members), set(versions.after(new).members)
    if (before < after or after < before) and before and after:
        return f"{'gained' if before < after else 'lost'} {versions.show(union(*before ^ after))}"
    was, now = versions.show(versions.renamed(old)), versions.show(new)
    if was == now:
        was, now = versions.show(versions.before(old)), versions.show(versions.after(new))
    return f"was {was}, is now {now}" if was != now else f"is now another type named {now}"


def default_findings(
    site: Site, of: Type, old: str | None, new: str | None, left_out: Witness
) -> Iterator[Finding]:
    """`left_out` is a program that gives no value."""
    if old and not new:
        yield breaking(site.subject, "is now required", "code that leaves it out", left_out)
    elif new and not old and site.versions.is_guarding(site.versions.before(of)):
        forgotten = replace(left_out, accepted="after")
        yield weakened(
            site.subject, "is no longer required", "forgetting it now type-checks", forgotten
        )
    elif new and not old:
        yield compatible(site.subject, "is no longer required")
    elif differs(old, new):
        change = f"default was {old}, is now {new}"
        yield breaking(site.subject, change, "code that leaves it out: it now does something else")


def differs(old: str | None, new: str | None) -> bool:
    """Whether two values are known to differ. One that is not plain, "...", could be anything."""
    if old is None or new is None or "..." in (old, new):
        return False
    was, now = (ast.parse(each, mode="eval").body for each in (old, new))
    if isinstance(was, ast.Attribute) and isinstance(now, ast.Attribute):
        return was.attr != now.attr  # members of an enum, which may itself be renamed
    if isinstance(was, ast.Call) and isinstance(now, ast.Call):
        shapes = [(ast.dump(c.func), len(c.args), [k.arg for k in c.keywords]) for c in (was, now)]
        return shapes[0] == shapes[1] and old != new
    try:
        return bool(ast.literal_eval(was) != ast.literal_eval(now))
    except ValueError:
        return False


def bound_findings(site: Site, old: TypeVariable, new: TypeVariable) -> Iterator[Finding]:
    was, now = (union(*each.choices) if each.choices else each.bound for each in (old, new))
    if now == OBJECT != was:
        change = f"lost its bound, {site.versions.show(site.versions.renamed(was))}"
        yield weakened(site.subject, change, "any type is now accepted", *site.loosened(was, now))
    else:
        flow: Flow = "given" if old.name.startswith("U") else "both"
        yield from type_findings(replace(site, subject=f"{site.subject} bound"), was, now, flow)
