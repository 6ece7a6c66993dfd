"""The two ways in which a script fails: an unmet expectation, or an error of the port."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import zip_longest
from typing import TypeAlias

from barbelic._porting.conform import PortFault
from barbelic._save.codec import Json

_SAMPLE = re.compile(r"[uvwp]\d*|[A-Z]|\d+|[0-9a-f:-]{36,}|save|edit|delete|on|at")


@dataclass(frozen=True)
class Mismatch:
    """`steps` end with the one that went wrong, and `subject` is the expectation that failed."""

    steps: Sequence[Json]
    subject: str
    wanted: object
    got: object
    calls: Sequence[str]  # the port's, in that step

    def first_difference(self) -> tuple[object, object]:
        if isinstance(self.wanted, list) and isinstance(self.got, list):
            return next(pair for pair in zip_longest(self.wanted, self.got) if pair[0] != pair[1])
        return self.wanted, self.got


@dataclass(frozen=True)
class PortError:
    steps: Sequence[Json]
    fault: PortFault


ScriptFailure: TypeAlias = Mismatch | PortError


def symptom(found: ScriptFailure) -> object:
    """Summarises a failure without its script's names and numbers, to group similar ones."""
    if isinstance(found, PortError):
        return re.sub(r'".*"', "", found.fault.reason)
    if found.subject in ("retryIn", "requests"):
        return found.subject, found.wanted is None, found.got is None
    wanted, got = (
        frozenset(word for word in words(line) if not _SAMPLE.fullmatch(word)) | {bool(line)}
        for line in found.first_difference()
    )
    return found.subject, wanted - got, got - wanted


def words(line: object) -> list[str]:
    return re.findall(r"[\w:+'-]+", re.sub(r"~\w+", "", line)) if isinstance(line, str) else []
