"""Verdicts on a function, a constant or a member of a class that both versions have."""

from collections.abc import Iterator
from dataclasses import replace

from barbelic._checker.api import ANY, Symbol, Type
from barbelic._guard.call_verdicts import addition, call_findings, lost_signature
from barbelic._guard.findings import Finding, breaking, compatible, weakened
from barbelic._guard.programs import Site
from barbelic._guard.type_verdicts import Flow, differs, type_findings

_ON_THE_CLASS = ("classmethod", "staticmethod")


def member_findings(site: Site, old: Symbol, new: Symbol, port: bool = False) -> Iterator[Finding]:
    """`site.get` reads it, and `site.put` gives it a value."""
    get = site.get
    assert get is not None
    change = f"was {described(old)}, is now {described(new)}"
    if (old.kind == "member") != (new.kind == "member"):
        yield breaking(site.subject, change, "code that uses it as what it was")
    elif _is_hidden(old) and new.signatures and (_is_hidden(new) or not new.type):
        yield from call_findings(site, old.signatures, new.signatures, port)
    elif old.type and new.type:
        yield from _value(site, old, new, port)
    elif old.signatures and new.signatures and not _is_hidden(new):
        yield from _callable(site, old, new, port)
    elif old.signatures and new.type and new.type.kind in ("any", "unknown"):
        yield lost_signature(site, old.signatures[0], "lost its signature: a checker now sees Any")
    elif old.type and old.type.kind in ("any", "unknown") and old.kind != "property":
        yield addition(site.subject, "now has a signature", port)
    elif old.signatures:
        use = site.before(lambda p: [p.call(get(p), old.signatures[0], {})])
        yield breaking(site.subject, change, "code that calls it", use)
    elif old.type:
        uses = replace(site, put=None).broken(site.versions.before(old.type), ANY)
        yield breaking(site.subject, change, "code that uses it as what it was", *uses)
    is_fixed = old.kind == "member" or ("final" in old.marks and old.kind != "field")
    # A version is meant to change.
    if (
        is_fixed
        and differs(old.value, new.value)
        and (old.kind == "member" or "version" not in old.short_name.lower())
    ):
        yield breaking(
            site.subject,
            f"was {old.value}, is now {new.value}",
            "code and data that hold the old value",
        )


def _is_hidden(function: Symbol) -> bool:
    """Whether it is behind a decorator that mypy cannot find."""
    return bool(function.signatures and function.type and function.type.kind == "unknown")


def _callable(site: Site, old: Symbol, new: Symbol, port: bool) -> Iterator[Finding]:
    """Both can be called, and at least one is a plain function or method."""
    versions, was = site.versions, old.signatures[0]
    wrapper = Type("class", old.type.name) if old.type and old.type.kind == "class" else None
    if old.kind in _ON_THE_CLASS and new.kind == "method":
        use = site.before(lambda p: [p.call(f"type({p.it()}).{old.name}", was, {})])
        change = f"was {described(old)}, is now a method"
        yield breaking(site.subject, change, "code that calls it on the class", use)
    elif wrapper and versions.old.symbols.get(wrapper.name, old).kind != "protocol":
        change = f"was a {versions.show(wrapper)}, is now a plain {new.kind}"
        uses = replace(site, put=None).broken(versions.renamed(wrapper), ANY)
        found = breaking(site.subject, change, "code that uses it as more than a function", *uses)
        yield replace(found, doubtful=True)
    elif new.type and new.signatures[0].takes_anything and not was.takes_anything:
        seen = versions.show(replace(new.type, args=()))
        yield lost_signature(site, was, f"lost its parameters: a checker now sees {seen}")
    else:
        yield from call_findings(site, old.signatures, new.signatures, port)


def _value(site: Site, old: Symbol, new: Symbol, port: bool) -> Iterator[Finding]:
    assert old.type and new.type and site.get
    get = site.get
    is_given = port or old.kind == "field" or is_writable(old)
    if (old.setter or new.setter) and is_writable(old) and is_writable(new):
        setter = replace(site, subject=f"{site.subject} setter", get=None)
        takes = old.setter or old.type, new.setter or new.type
        yield from type_findings(setter, *takes, "both" if port else "given")
        is_given = port
    flow: Flow = "both" if is_given else "got"
    yield from type_findings(
        site if is_given else replace(site, put=None), old.type, new.type, flow
    )
    assignment = site.before(
        lambda p: [*[f"global {get(p)}"] * (old.kind == "constant"), f"{get(p)} = {p.value(ANY)}"]
    )
    if is_writable(old) and not is_writable(new):
        yield breaking(site.subject, "is now read-only", "code that assigns to it", assignment)
    elif is_writable(old) and "ClassVar" in new.marks - old.marks:
        hurts = "code that assigns to it on an instance"
        yield breaking(site.subject, "is now a ClassVar", hurts, assignment)
    elif ("final" in old.marks - new.marks and old.kind != "property") or (
        old.kind == "key" and is_writable(new) > is_writable(old)
    ):
        mistake = "it can be given another value"
        yield weakened(
            site.subject, "is no longer read-only", mistake, replace(assignment, accepted="after")
        )
    elif port and is_writable(new) > is_writable(old):
        yield addition(site.subject, "must now be writable", port)
    elif is_writable(new) > is_writable(old):
        yield compatible(site.subject, "can now be assigned to")


def is_writable(symbol: Symbol) -> bool:
    return symbol.kind in ("field", "attribute", "key") and "read_only" not in symbol.marks


def described(symbol: Symbol) -> str:
    kind = "enum member" if symbol.kind == "member" else symbol.kind
    return f"{'an' if kind[0] in 'ae' else 'a'} {kind}"
