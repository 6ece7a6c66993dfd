"""Compares two versions on each target: a platform and Python version that they test for."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from barbelic._checker.api import Api, read_api
from barbelic._checker.project import Environment
from barbelic._guard.comparison.names import name_findings
from barbelic._guard.comparison.witnesses import with_witnesses
from barbelic._guard.findings import Finding

_FULL_NAMES = {"win": "win32", "linux2": "linux"}  # as in `sys.platform.startswith("win")`


@dataclass(frozen=True)
class ContractVersion:
    """One version of a contract, which can be read for any target."""

    read: Callable[[Environment], Api]
    switches: Collection[str]  # as `ApiReader.switches` gives them

    @staticmethod
    def of_source(
        packages: Sequence[str],
        roots: Sequence[Path],
        target: Environment,
        beside: "ContractVersion | None" = None,
    ) -> "ContractVersion":
        """Reads the source for the `target` now, and for any other when that is asked for."""

        @cache
        def read(on: Environment) -> Api:
            return read_api(packages, roots, on, beside.read(on) if beside else None)

        return ContractVersion(read, read(target).checker.switches())


def _compare(
    old: Api, new: Api, disjoint: Sequence[Sequence[str]] = (), known: Collection[Finding] = ()
) -> list[Finding]:
    """Returns the findings for one target, but for those that are `known` from another.

    `disjoint` has groups of public names whose types must not overlap.
    """
    seen = {_identity(each) for each in known}
    found = [f for f in name_findings(old, new, disjoint) if f.subject and _identity(f) not in seen]
    # Several rules may see one change. The gravest finding stays, with a witness if there is one.
    gravest: dict[object, Finding] = {}
    for each in with_witnesses(found, old, new):
        both = gravest.setdefault(_identity(each), each), each
        gravest[_identity(each)] = max(
            both, key=lambda f: (f.verdict != "compatible", bool(f.witness))
        )
    return list(gravest.values())


def compare(
    old: ContractVersion,
    new: ContractVersion,
    environment: Environment,
    disjoint: Sequence[Sequence[str]] = (),
) -> list[Finding]:
    """Returns the findings for every target. Those that the first one lacks name their target."""
    if not old.switches and not (api := old.read(environment)).is_complete:
        return _compare(api, new.read(environment), disjoint)  # an earlier lock holds one target
    first, others = other_targets({*old.switches, *new.switches}, environment)
    findings = _compare(old.read(first), new.read(first), disjoint)
    known = list(findings)
    for name, target in others.items():
        found = _compare(old.read(target), new.read(target), disjoint, known)
        where = f"Python {name}" if name[0].isdigit() else name
        findings += (replace(each, change=f"{each.change} (on {where})") for each in found)
        known += found
    return findings


def other_targets(
    switches: Collection[str], environment: Environment
) -> tuple[Environment, dict[str, Environment]]:
    """Returns the first target, and by name those that differ from it in platform or version.

    The first is Linux with the newest version that is tested for, wherever the guard runs, so that
    every machine writes the same lock. A range of versions is named by its last one.
    """
    platforms = {_FULL_NAMES.get(each, each) for each in switches if not each[0].isdigit()}
    minors = {int(each[2:]) for each in switches if each[0].isdigit()}
    limits = sorted(each for each in minors if each > environment.oldest[1])
    own = environment.version[1]
    first = replace(
        environment,
        platform="linux" if platforms else environment.platform,
        version=(3, max([own, *limits])),
    )
    platforms = (platforms - {"linux"}) or ({"win32"} if platforms else set())
    others = {each: replace(first, platform=each) for each in sorted(platforms)}
    for start, limit in zip([0, *limits], limits, strict=False):
        minor = own if start <= own < limit else limit - 1
        others[f"3.{limit - 1}"] = replace(first, version=(3, minor))
    return first, others


def _identity(finding: Finding) -> object:
    return finding.subject, finding.change, [*(p.file for p in finding.places), None][0]
