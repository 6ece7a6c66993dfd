"""What the gate reports."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path


@dataclass(frozen=True, order=True)
class Place:
    path: Path
    line: int
    note: str


@dataclass(frozen=True, order=True)
class Finding:
    path: Path
    line: int
    rule: str
    message: str
    fix: str
    guarantees: tuple[str, ...] = ()  # those that it shows not to hold
    steps: tuple[Place, ...] = ()  # how the value got here
    cause: str = ""  # the same for the findings that one change would mend
    others: tuple[Place, ...] = ()  # the other places with that cause


def one_for_each_cause(findings: Iterable[Finding]) -> list[Finding]:
    """Keeps the first finding of each cause, and lists the rest as its other places."""
    groups: dict[object, list[Finding]] = {}
    for each in findings:
        groups.setdefault((each.rule, each.cause) if each.cause else each, []).append(each)
    return [
        replace(first, others=tuple(Place(each.path, each.line, each.message) for each in rest))
        for first, *rest in groups.values()
    ]
