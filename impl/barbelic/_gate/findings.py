"""What the gate reports."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True, order=True)
class Finding:
    path: Path
    line: int
    kind: str
    message: str
    fix: str
    guarantees: tuple[str, ...] = ()  # those that it shows not to hold
    rule: str = ""  # finer than the kind, where several rules share one

    def __post_init__(self) -> None:
        if not self.rule:
            object.__setattr__(self, "rule", self.kind)
