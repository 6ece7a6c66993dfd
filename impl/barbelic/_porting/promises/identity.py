"""The versions, the limits and the hashes of fixed requests: their sections and their verdicts."""

import re
from ast import literal_eval
from collections.abc import Iterator
from dataclasses import replace

import barbelic_contracts
from barbelic._guard import ACCEPT, Facts, Finding, Lock, breaking, compatible

_IDENTITY_VERSIONS = ("MUTATION_IDENTITY_VERSION", "REQUEST_HASH_CONTRACT_VERSION")

_LIMIT_OR_VERSION = re.compile(r"M(AX|IN)_\w+|\w+_VERSION")


def constants() -> Lock:
    constants = sorted(vars(barbelic_contracts).items())
    found = {name: repr(value) for name, value in constants if _LIMIT_OR_VERSION.fullmatch(name)}
    return {
        "versions": {k: v for k, v in found.items() if k.endswith("_VERSION")},
        "limits": {k: v for k, v in found.items() if not k.endswith("_VERSION")},
    }


def fixed_requests() -> Lock:
    from barbelic._porting.promises.fixed_requests import identities  # loads the save path

    return {"identities": identities()}


def constant_findings(old: Lock, new: Lock) -> Iterator[Finding]:
    yield from _versions(old["versions"], new["versions"], _both_rose(old, new))
    yield from _limits(old["limits"], new["limits"])


def request_findings(old: Lock, new: Lock) -> Iterator[Finding]:
    return _identities(old["identities"], new["identities"])


def rules_moved(old: Lock, new: Lock) -> bool:
    """Says whether a limit eased or the identity versions rose. Either one moves edge cases."""
    eased = any(each.verdict == "compatible" for each in _limits(old["limits"], new["limits"]))
    return eased or _both_rose(old, new)


def identity_changed(subject: str, change: str) -> Finding:
    hurts = "users with a save in flight, and every port: the same save could be applied twice"
    return Finding("identity changed", subject, change, hurts)


def decided(finding: Finding, old: Lock, new: Lock) -> Finding:
    """Allows a change of identity only if both identity versions rose, in any release series."""
    if finding.verdict != "identity changed":
        return finding
    remedy = f"undo it, or raise both {' and '.join(_IDENTITY_VERSIONS)}, then {ACCEPT}"
    return replace(finding, allowed=_both_rose(old, new), remedy=remedy)


def _both_rose(old: Lock, new: Lock) -> bool:
    return all(
        int(new["versions"].get(name, 0)) > int(old["versions"][name])
        for name in _IDENTITY_VERSIONS
    )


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
