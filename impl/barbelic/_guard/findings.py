"""A finding says what changed, who is hurt and what to do, and shows a program that proves it."""

from dataclasses import dataclass, field
from typing import Literal, TypeAlias

from barbelic._checker.api import Place

Verdict: TypeAlias = Literal["identity changed", "weakened", "breaking", "compatible"]
ACCEPT = "run `barbelic guard --accept` and commit the lock"


@dataclass(frozen=True)
class Witness:
    """A program that mypy should accept on one side of a change, and reject on the other."""

    code: str
    accepted: Literal["before", "after"]
    setting: int = 0  # its first lines, which only set the scene: an error there proves nothing
    error: str = ""  # mypy's, once the program has been run


@dataclass(frozen=True)
class Finding:
    verdict: Verdict
    subject: str
    change: str
    hurts: str
    remedy: str = ""  # unless it is given, `series.decide` fills in this and `allowed`
    allowed: bool = False
    places: tuple[Place, ...] = field(default=(), compare=False)  # its own, then its class's
    candidates: tuple[Witness, ...] = field(default=(), compare=False)
    # Only mypy can tell whether it is real: it is dropped if both sides accept its candidates.
    doubtful: bool = field(default=False, compare=False)
    guessed: bool = field(default=False, compare=False)  # it is dropped unless it gets a witness
    witness: Witness | None = None
    allowance: str = ""  # the reason in the comment that allows it


def compatible(subject: str, change: str, why: str = "") -> Finding:
    return Finding("compatible", subject, change, f"nobody, since {why}" if why else "nobody")


def unnoticed(why: str) -> Finding:
    """Returns the verdict on a difference that no program can notice, which is never reported."""
    return compatible("", "", why)


def unproven(subject: str, change: str, *candidates: Witness) -> Finding:
    """Returns the verdict on a difference that no rule knows."""
    hurts = "any code that depends on it: the change could not be shown to be safe"
    return breaking(subject, change, hurts, *candidates)


def breaking(subject: str, change: str, hurts: str, *candidates: Witness) -> Finding:
    return Finding("breaking", subject, change, hurts, candidates=candidates)


def weakened(subject: str, change: str, mistake: str, *candidates: Witness) -> Finding:
    hurts = f"apps that rely on the contract: {mistake}"
    return Finding("weakened", subject, change, hurts, candidates=candidates)
