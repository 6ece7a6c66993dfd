"""Judges changes to the description itself, and lists other ways in which the gate was loosened."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import fields, replace
from itertools import combinations

from barbelic._checker import Contract
from barbelic._checker.api import Api, Place
from barbelic._checker.project import Project
from barbelic._gate.app import Baseline
from barbelic._guard.findings import Finding, weakened
from barbelic._guard.lockfile import Facts

_KEYS = [each.name for each in fields(Contract) if each.name not in ("file", "packages")]
# An entry under one of these lets something through. Under any other key, it forbids something.
_PERMISSIONS = ("replaceable", "validated", "conversions")
# These do both. A fresh start may take any content, for example, but must not be retried.
_BOTH = ("successes", "display_literals", "fresh_starts")


def description_facts(contract: Contract) -> Facts:
    """Writes the description as a lock holds it."""
    entries = {key: sorted(_entries(contract, key)) for key in _KEYS}
    return {"packages": ", ".join(contract.packages)} | {
        _spelt(key): ", ".join(names) for key, names in entries.items() if names
    }


def description_findings(old: Facts, old_api: Api, new: Contract, api: Api) -> Iterator[Finding]:
    """Reports each weakened key. A name that is gone, or new, has a finding of its own already."""
    for key in _KEYS if old else ():
        before = set(filter(None, old.get(_spelt(key), "").split(", ")))
        after = _entries(new, key)
        for entry in _beyond(before, after, key, api) if key not in _PERMISSIONS else ():
            yield _weakened(entry, f"was dropped from {_spelt(key)}", new)
        for entry in _beyond(after, before, key, api) if key in (*_PERMISSIONS, *_BOTH) else ():
            if "._" in entry or _meaning(entry, key, old_api):  # a lock has no private path
                yield _weakened(entry, f"was added to {_spelt(key)}", new)


def disjoint_pairs(description: Facts) -> list[tuple[str, ...]]:
    return [
        tuple(each.split(" and ")) for each in description.get("disjoint", "").split(", ") if each
    ]


def dropped_package(package: str, new: Contract) -> Finding:
    return _weakened(package, "was dropped from packages", new)


def loosenings(old: Project, new: Project) -> Iterator[str]:
    """Lists what the project's settings now let through the gate. These are only notes."""
    if new.select or new.ignore:
        from barbelic._gate.rules import RULES

        off = [rule for rule in RULES if old.selects(rule) and not new.selects(rule)]
        yield from (f"the rule {rule} is newly switched off" for rule in off)
    before, after = (
        {(r, m) for e in p.exceptions for r in e.rules for m in e.modules} for p in (old, new)
    )
    yield from (f"the rule {r} is newly switched off in {m}" for r, m in sorted(after - before))
    for module in sorted(set(new.makers) - set(old.makers)):
        yield f"{module} is new in writable-source-modules"
    if old.strict_tests and not new.strict_tests:
        yield "strict-tests is newly switched off"
    for path in (each.relative_to(old.root) for each in old.paths if each.is_relative_to(old.root)):
        if (now := new.root / path).exists() and not any(map(now.is_relative_to, new.paths)):
            yield f"{path.as_posix()} is no longer in the gate's paths"
    was, now_held = (
        Counter(entry.rule for entry in Baseline(p.baseline, ()).read()) for p in (old, new)
    )
    if grown := now_held - was:
        counts = ", ".join(f"{count} {rule}" for rule, count in sorted(grown.items()))
        yield f"{new.baseline.name} grew by {counts}"


def _entries(contract: Contract, key: str) -> set[str]:
    """Returns the names under a key or, for `disjoint`, each pair of names."""
    if key == "disjoint":
        return {
            " and ".join(p) for group in contract.disjoint for p in combinations(sorted(group), 2)
        }
    return set(getattr(contract, key))


def _beyond(some: set[str], others: set[str], key: str, api: Api) -> list[str]:
    """Returns the entries that stand for more than the others do."""
    if some <= others:
        return []
    covered = {each for entry in others for each in _meaning(entry, key, api)}
    return [entry for entry in sorted(some - others) if not _meaning(entry, key, api) <= covered]


def _meaning(entry: str, key: str, api: Api) -> set[object]:
    """Resolves an entry to today's definitions. The result is empty if they are gone."""
    if key.endswith("_literals"):
        return {entry}
    sides = [_definitions(name, api) for name in entry.split(" and ")]
    if len(sides) == 1:
        return {*sides[0]}
    return {frozenset(sides)} if all(sides) else set()


def _definitions(name: str, api: Api) -> frozenset[str]:
    """Resolves a name. A definition that has moved is found by its public name."""
    moved = (each for each in api.exports if each.rpartition(".")[2] == name.rpartition(".")[2])
    for each in (name, *moved):
        api.checker.load([each])
        if found := api.checker.find(each):
            return frozenset(found.stands_for or [found.name])
    return frozenset()


def _weakened(subject: str, change: str, contract: Contract) -> Finding:
    finding = weakened(subject, change, "the gate now passes some code that it refused")
    return replace(finding, places=(Place(contract.file, is_whole_file=True),))


def _spelt(key: str) -> str:
    return key.replace("_", "-")
