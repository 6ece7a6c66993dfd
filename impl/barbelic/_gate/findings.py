"""What the gate reports."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal, TypeAlias

Kind: TypeAlias = Literal[
    "fixture", "switched-off", "violation", "hidden", "cast", "rewrapped", "any", "hand-made"
]


@dataclass(frozen=True, order=True)
class Finding:
    path: Path
    line: int
    kind: Kind
    message: str
    fix: str
    guarantees: tuple[str, ...] = ()  # those that it shows not to hold
