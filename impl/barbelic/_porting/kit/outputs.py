"""What the commands print with `--json`. Each class gives both the JSON and its schema.

A field's name becomes camelCase. A field with a default is left out while it is `None`.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import MISSING, Field, dataclass, field, fields, is_dataclass
from typing import Literal


@dataclass
class GuaranteeEntry:
    name: str
    contract: str
    forbidden_lines: int
    checkers: Mapping[str, str]
    switched_off: bool


@dataclass
class GapEntry:
    guarantee: str
    checkers: Sequence[str]
    code: str
    runtime_test: str | None


@dataclass
class PlaceEntry:
    path: str
    line: int
    note: str


@dataclass
class GateFinding:
    path: str
    line: int
    kind: str
    message: str
    fix: str
    guarantees: Sequence[str]
    rule: str
    steps: Sequence[PlaceEntry]
    others: Sequence[PlaceEntry]


@dataclass
class BaselineEntry:
    path: str
    scope: str
    rule: str
    code: str


@dataclass
class BaselineSummary:
    accepted: int
    needless: Sequence[BaselineEntry]


@dataclass
class LeftOutEntry:
    path: str
    reason: str


@dataclass
class CheckReport:
    """The output of barbelic check --json"""

    ok: bool
    guarantees: Sequence[GuaranteeEntry]
    gaps: Sequence[GapEntry]
    findings: Sequence[GateFinding]
    hints: Sequence[str]
    files: int
    contracts: Sequence[str]
    left_out: Sequence[LeftOutEntry]
    allowed: int
    baseline: BaselineSummary


@dataclass
class WitnessEntry:
    code: str
    accepted: Literal["before", "after"]
    error: str


@dataclass
class BrokenLineEntry:
    file: str
    line: int
    message: str


@dataclass
class GuardFinding:
    verdict: Literal["identity changed", "weakened", "breaking", "compatible"]
    subject: str
    change: str
    hurts: str
    remedy: str
    allowed: bool
    allowance: str | None
    file: str | None
    line: int | None
    witness: WitnessEntry | None
    breaks: Sequence[BrokenLineEntry] | None = None


@dataclass
class AllowanceFault:
    file: str
    line: int
    message: str


@dataclass
class GuardReport:
    """The output of barbelic guard --json"""

    ok: bool
    lock_is_current: bool
    lock_written: bool
    findings: Sequence[GuardFinding]
    allowance_faults: Sequence[AllowanceFault] | None = None
    unseen: Sequence[str] | None = None
    notes: Sequence[str] | None = None


@dataclass
class MutantEntry:
    name: str
    status: Literal["killed", "survived", "invalid", "excused"]
    detail: str
    diff: str


@dataclass
class MutateReport:
    """The output of barbelic guard --mutate --json"""

    ok: bool
    mutants: Sequence[MutantEntry]
    stale_excuses: Mapping[str, str]


@dataclass
class FailureEntry:
    name: str
    verdict: Literal["passed", "wrong", "crashed", "timed_out", "skipped"]
    why: str
    input: str


@dataclass
class Counts:
    passed: int
    wrong: int
    crashed: int
    timed_out: int = field(metadata={"name": "timed_out"})
    skipped: int


@dataclass
class FuzzCounts(Counts):
    seed: int


@dataclass
class Waiver:
    name: str
    reason: str


@dataclass
class ConformReport:
    """The output of barbelic conform --json"""

    ok: bool
    vectors: Counts
    fuzz: FuzzCounts | None
    problem: str | None
    failures: Sequence[FailureEntry]
    skipped: Sequence[str]
    waived: Sequence[Waiver]


@dataclass
class KitReport:
    """The output of barbelic kit --json"""

    ok: bool
    files: Sequence[str]
    stale: Sequence[str] | None = None
    written: Sequence[str] | None = None


@dataclass(kw_only=True)
class ServerReport:
    """The output of barbelic server install --json, and of export --json"""

    applied: Sequence[str] | None = None
    wrote: Sequence[str] | None = None
    version: int


@dataclass
class DemoLine:
    """A line of barbelic demo --json"""

    step: str
    seen: str


@dataclass
class Backlog:
    """What `sync` adds to the flush's own report."""

    left: int


@dataclass
class ChoiceResult:
    """What a choice in `outbox` gives."""

    record_id: str | None


DOCUMENTS = {
    "check-report": CheckReport,
    "guard-report": GuardReport,
    "mutate-report": MutateReport,
    "conform-report": ConformReport,
    "kit-report": KitReport,
    "server-report": ServerReport,
    "demo-line": DemoLine,
}


def as_json(output: object) -> dict[str, object]:
    assert is_dataclass(output)
    return {
        json_name(each): _plain(value)
        for each in fields(output)
        if (value := getattr(output, each.name)) is not None or each.default is MISSING
    }


def json_name(of: Field[object]) -> str:
    camel_case = re.sub("_(.)", lambda found: found[1].upper(), of.name)
    return str(of.metadata.get("name", camel_case))


def _plain(value: object) -> object:
    if isinstance(value, list | tuple):
        return list(map(_plain, value))
    return as_json(value) if is_dataclass(value) else value
