"""What the gate found in one project's code."""

from dataclasses import dataclass, field
from pathlib import Path

from barbelic._gate.findings import Finding


@dataclass
class AppReport:
    findings: list[Finding] = field(default_factory=list)
    hints: list[str] = field(default_factory=list)
    configs: list[Path | None] = field(default_factory=list)
    switched_off: set[tuple[Path, str]] = field(default_factory=set)  # contract file, guarantee
    used: set[Path] = field(default_factory=set)  # the files of the contracts that the code uses
    files: int = 0
    left_out: dict[Path, str] = field(default_factory=dict)  # each with the reason
    targets: set[str] = field(default_factory=set)  # the other platforms and versions checked for
    allowed: int = 0  # findings that an allowance or an exception accepts
    checked: list[Path] = field(default_factory=list)  # files that the cache did not answer for
