"""What the gate found in one project's code."""

from dataclasses import dataclass, field
from pathlib import Path

from barbelic._checker import Contract
from barbelic._gate.findings import Finding


@dataclass
class AppReport:
    findings: list[Finding] = field(default_factory=list)
    hints: list[str] = field(default_factory=list)
    configs: list[Path | None] = field(default_factory=list)  # empty if no app was gated
    switched_off: set[tuple[Path, str]] = field(default_factory=set)  # contract file, guarantee
    contracts: list[Contract] = field(default_factory=list)  # those that the code uses
    files: int = 0
    tests: int = 0  # those of the files in which only mix-ups count
    left_out: dict[Path, str] = field(default_factory=dict)  # each with the reason
    targets: set[str] = field(default_factory=set)  # the other platforms and versions checked for
    allowed: int = 0  # findings that an allowance or an exception accepts
    checked: list[Path] = field(default_factory=list)  # files that the cache did not answer for

    def add(self, other: "AppReport") -> None:
        """Takes in all but the findings, which a baseline may yet accept."""
        self.contracts += [each for each in other.contracts if each not in self.contracts]
        self.configs += [each for each in other.configs if each not in self.configs]
        self.hints += other.hints
        self.switched_off |= other.switched_off
        self.left_out |= other.left_out
        self.targets |= other.targets
        self.checked += other.checked
        self.files += other.files
        self.tests += other.tests
        self.allowed += other.allowed
