"""The rules for the type parameters of a class or an alias."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import zip_longest

from barbelic._checker.api import ANY, NEVER, OBJECT, Symbol, Type, TypeVariable
from barbelic._guard.comparison.programs import Access, ProgramWriter
from barbelic._guard.comparison.types import bound_findings, type_findings
from barbelic._guard.findings import Finding, breaking, compatible, unproven, weakened


def parameter_findings(site: Access, old: Symbol, new: Symbol) -> Iterator[Finding]:
    for was, now in zip_longest(old.variables, new.variables):
        here = replace(site, subject=f"{site.subject}[{(was or now).name}]")
        if was and now:
            yield from _changed(here, old, new.name, was, now)
        elif now and now.default:
            change = "is a new type parameter with a default"
            yield compatible(here.subject, change, "annotations can leave it out")
        elif not old.variables:
            use = here.before(lambda p: f"result: {p.name(new.name)}")
            strict = f"# mypy: disallow-any-generics\n{use.code}"
            use = replace(use, code=strict, setting=use.setting + 1)
            hurts = "annotations without a type argument, which now stands for Any"
            yield breaking(here.subject, "is a new type parameter", hurts, use)
        else:
            use = here.before(
                lambda p: p.value(Type("class", new.name, (ANY,) * len(old.variables)))
            )
            change = "was added" if now else "was removed"
            yield breaking(
                here.subject, change, "annotations that give the old type arguments", use
            )


def _changed(
    site: Access, old: Symbol, name: str, was: TypeVariable, now: TypeVariable
) -> Iterator[Finding]:
    def given(argument: Type) -> Type:
        return Type("class", name, tuple(argument if v is was else ANY for v in old.variables))

    def annotate(program: ProgramWriter, of: Type) -> str:
        return f"result: {program.type(given(of))}"

    if was.kind != now.kind:
        yield unproven(site.subject, f"was a {was.kind}, is now a {now.kind}")
    yield from bound_findings(replace(site, put=annotate), was, now)
    bound = site.versions.renamed(was.bound)
    if was.default and now.default:
        bare = replace(
            site, subject=f"{site.subject} default", get=lambda p: p.value(Type("class", name))
        )
        before, after = given(site.versions.renamed(was.default)), given(now.default)
        for found in type_findings(replace(bare, get=None), was.default, now.default, "both"):
            uses = bare.loosened if found.verdict == "weakened" else bare.broken
            is_harmful = found.verdict != "compatible"
            yield replace(found, candidates=tuple(uses(before, after))) if is_harmful else found
    elif now.default:
        change = f"now defaults to {site.versions.show(now.default)}"
        yield compatible(site.subject, change, "annotations that give an argument are as before")
    elif was.default:
        other = Type("class", "Wrong") if bound == OBJECT else bound
        use = site.after(lambda p: f"result: {p.name(name)} = {p.value(given(other))}")
        change = f"lost its default, {site.versions.show(site.versions.renamed(was.default))}"
        yield weakened(site.subject, change, "the bare name accepts anything", use)
    if was.variance != now.variance and old.kind != "alias":
        variance = now.variance if was.variance == "invariant" else was.variance
        small, large = (NEVER, bound) if variance == "covariant" else (bound, NEVER)
        use = site.before(lambda p: f"result: {p.type(given(large))} = {p.value(given(small))}")
        if was.variance == "invariant":
            mistake = "one type argument can stand in for another"
            yield weakened(
                site.subject, f"is now {now.variance}", mistake, replace(use, accepted="after")
            )
        else:
            change = f"was {was.variance}, is now {now.variance}"
            yield breaking(site.subject, change, "code that relies on subtyping", use)
