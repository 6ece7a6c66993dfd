"""Compares two locks, and decides which findings the versions allow."""

from ast import literal_eval
from collections.abc import Iterator
from dataclasses import replace
from typing import get_args

from barbelic._guard.findings import Finding, Verdict, breaking, compatible, identity_changed
from barbelic._guard.kit_verdicts import schema_findings, vector_findings
from barbelic._guard.lockfile import Facts, Lock, section
from barbelic._guard.name_verdicts import name_findings

_IDENTITY_VERSIONS = ("MUTATION_IDENTITY_VERSION", "REQUEST_HASH_CONTRACT_VERSION")
ACCEPT = "run `barbelic guard --accept` and commit the lock"


def compare(old: Lock, new: Lock) -> list[Finding]:
    """The gravest first."""
    was, now = (tuple(map(int, lock["lock"]["series"].split("."))) for lock in (old, new))
    both_rose = all(
        int(new["versions"].get(name, 0)) > int(old["versions"][name])
        for name in _IDENTITY_VERSIONS
    )
    limits = list(_limits(old.get("limits", {}), new.get("limits", {})))
    eased = any(each.verdict == "compatible" for each in limits)
    findings = [
        *_series(old["lock"]["series"], new["lock"]["series"], now > was),
        *_versions(old["versions"], new["versions"], both_rose),
        *limits,
        *_identities(old.get("identities", {}), new.get("identities", {})),
        *name_findings(section(old, "name"), section(new, "name")),
        *schema_findings(section(old, "schema"), section(new, "schema")),
        *vector_findings(section(old, "vectors"), section(new, "vectors"), eased or both_rose),
    ]
    next_version = f"0.{was[1] + 1}.0" if was[0] == 0 else f"{was[0] + 1}.0.0"
    release = f"undo it, or raise the version in pyproject.toml to {next_version}, then {ACCEPT}"
    identity = f"undo it, or raise both {' and '.join(_IDENTITY_VERSIONS)}, then {ACCEPT}"
    ways: dict[Verdict, tuple[bool, str]] = {
        "identity changed": (both_rose, identity),
        "weakened": (now > was, release),
        "breaking": (now > was, release),
        "compatible": (True, ACCEPT),
    }
    decided = []
    for finding in dict.fromkeys(findings):
        allowed, remedy = ways[finding.verdict]
        decided.append(replace(finding, allowed=allowed, remedy=ACCEPT if allowed else remedy))
    return sorted(decided, key=lambda each: get_args(Verdict).index(each.verdict))


def _series(old: str, new: str, rose: bool) -> Iterator[Finding]:
    """Locked, so that one rise cannot excuse the changes of later releases too."""
    if rose:
        yield compatible("package version", f"rose from {old}.x to {new}.x")
    elif old != new:
        yield breaking("package version", f"fell from {old}.x to {new}.x", "everyone who upgrades")


def _versions(old: Facts, new: Facts, both_rose: bool) -> Iterator[Finding]:
    for name in sorted(old.keys() | new.keys()):
        change = f"was {old.get(name, 'absent')}, is now {new.get(name, 'absent')}"
        if old.get(name) == new.get(name):
            continue
        if name in _IDENTITY_VERSIONS:
            alone = "" if both_rose else "; the two identity versions only ever rise together"
            yield identity_changed(name, change + alone)
        elif int(new.get(name, -1)) > int(old.get(name, -1)):
            yield compatible(name, change)
        else:
            yield breaking(name, change, "whoever holds data of the later version")


def _limits(old: Facts, new: Facts) -> Iterator[Finding]:
    refused = "users whose saves were within the old limit: those are now refused"
    for name in sorted(old.keys() | new.keys()):
        if name not in old:
            yield breaking(name, f"is a new limit, {new[name]}", "users whose saves go past it")
        elif name not in new:
            yield breaking(name, "was removed", "servers and ports that were sized for it")
        elif (was := literal_eval(old[name])) != (now := literal_eval(new[name])):
            change = f"was {'raised' if now > was else 'lowered'} from {was} to {now}"
            eased = name.startswith("MAX_" if now > was else "MIN_")
            yield compatible(name, change) if eased else breaking(name, change, refused)


def _identities(old: Facts, new: Facts) -> Iterator[Finding]:
    if added := sorted(new.keys() - old.keys()):
        yield compatible("fixed requests", f"gained {', '.join(added)}")
    groups: dict[Finding, list[str]] = {}
    for name, was in old.items():
        if (now := new.get(name)) != was:
            groups.setdefault(_identity(was, now), []).append(name)
    for finding, names in groups.items():
        listed = "all" if len(names) == len(old) else ", ".join(names)
        yield replace(finding, change=f"{finding.change}: {listed}")


def _identity(old: str, new: str | None) -> Finding:
    subject = "fixed requests"
    if new is None:
        return identity_changed(subject, "were removed, so their hashes go unchecked")
    if new.startswith("refused"):
        return breaking(subject, f"are now {new}", "users who save such a request")
    if old.startswith("refused"):
        return compatible(subject, "are accepted again")
    same_hash = old.split("\n")[0] == new.split("\n")[0]
    return identity_changed(subject, "get another key" if same_hash else "hash differently")
