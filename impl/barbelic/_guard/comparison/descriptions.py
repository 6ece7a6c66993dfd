"""Finds where two descriptions of a name differ, and refuses what no rule judges."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import fields, replace
from typing import TypeAlias

from barbelic._checker.api import Symbol
from barbelic._guard.comparison.programs import Access
from barbelic._guard.findings import Finding, compatible, unnoticed, unproven

Rule: TypeAlias = Callable[[], Iterable[Finding]]
# A field that is added to `Symbol` is compared without further ado.
_FIELDS = {each.name for each in fields(Symbol) if each.compare} - {"name", "marks", "traits"}
_HOW_IT_IS_WRITTEN = {"inherited", "generated", "recursive"}
# The aspects that need no rule of their own to come or to go, each with the reason.
_SAFE_TO_GAIN = {
    "ABCMeta": "mypy already required its abstract methods",
    "deprecated": "it can be used as before",
    "decorator functools.total_ordering": "it only adds comparisons",
    "default body": "classes that implement it still can",
    "deleter": "no program could delete it",
    "setting weakref_slot": "it only allows more",
    "weak references": "it only allows more",
}
_SAFE_TO_LOSE = {
    "abstract setter": "subclasses can still define it",
    "deprecated": "it can be used as before",
    "empty __init__": "its constructor is judged on its own",
    "may be absent": "it is now always there",
    "at run time": "Python now runs what a checker saw",
    "not implemented": "subclasses can still define it",
    "quoted": "it is the same type",
    "type statement": "it is the same type",
    "unsolved variable": "more calls type-check",
    "call that makes it": "its members are judged one by one",
}


def judge(site: Access, old: Symbol, new: Symbol, rules: Mapping[str, Rule]) -> Iterator[Finding]:
    """Yields at least one finding for each aspect that differs. `rules` are keyed by aspect."""
    if not site.versions.old.is_complete:
        old = replace(old, traits={})
        new = replace(new, traits={k: v for k, v in new.traits.items() if k in old.marks})
    was, now = description(old.map(site.versions.rename)), description(new)
    for aspect in sorted(was.keys() | now.keys()):
        before, after = was.get(aspect), now.get(aspect)
        if before != after:
            change = _change(aspect, before, after)
            found = list(rules[aspect]()) if aspect in rules else []
            safe = {} if before and after else _SAFE_TO_GAIN if after else _SAFE_TO_LOSE
            if aspect in safe and not found:
                found = [compatible(site.subject, change, safe[aspect])]
            yield from found or [unproven(site.subject, change)]


def description(symbol: Symbol) -> dict[str, object]:
    """Returns all that a program can depend on, by aspect: each field, mark and trait."""
    marks = dict.fromkeys(map(str, symbol.marks - _HOW_IT_IS_WRITTEN), "yes")
    return {**{name: getattr(symbol, name) for name in _FIELDS}, **marks, **symbol.traits}


def judged_with(other: str) -> Rule:
    """Returns the rule for an aspect that only changes when the `other` one does."""
    return lambda: [unnoticed(f"the rule for {other} judges it")]


def _change(aspect: str, before: object, after: object) -> str:
    if not isinstance(before or after, str):
        return f"changed its {aspect}"
    if "yes" in (before, after):
        return f"{'gained' if after else 'lost'} `{aspect}`"
    return f"{aspect} was {before or 'not set'}, is now {after or 'not set'}"
