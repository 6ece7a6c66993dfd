"""A finding says what changed, who is hurt and what to do."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

Verdict: TypeAlias = Literal["identity changed", "weakened", "breaking", "compatible"]
ERROR_UNIONS = ("SavePreparationError", "OutboxEnqueueError")


@dataclass(frozen=True)
class Finding:
    verdict: Verdict
    subject: str
    change: str
    hurts: str
    remedy: str = ""  # `verdicts.compare` fills these two in, since it knows the versions
    allowed: bool = False


def compatible(subject: str, change: str) -> Finding:
    return Finding("compatible", subject, change, "nobody")


def breaking(subject: str, change: str, hurts: str) -> Finding:
    return Finding("breaking", subject, change, hurts)


def weakened(subject: str, change: str, mistake: str) -> Finding:
    return Finding("weakened", subject, change, f"apps that rely on the contract: {mistake}")


def identity_changed(subject: str, change: str) -> Finding:
    hurts = "users with a save in flight, and every port: the same save could be applied twice"
    return Finding("identity changed", subject, change, hurts)
