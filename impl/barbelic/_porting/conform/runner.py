"""Sends cases to a port in batches. After a crash, it reruns parts to find the cause."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Literal, TypeAlias

from barbelic._porting.conform.cases import PrepareCase
from barbelic._porting.conform.compare import compare, outcome
from barbelic._porting.conform.port import Port, PortFault
from barbelic._save.codec import Json

CaseStatus: TypeAlias = Literal["passed", "wrong", "crashed", "timed_out", "skipped"]
MAX_FAULTS, MAX_TIMEOUTS = 40, 3


@dataclass(frozen=True)
class CaseResult:
    name: str
    verdict: CaseStatus
    why: Sequence[str] = ()
    line: str | None = None  # the input, kept where it failed
    outcome: str | None = None  # the port's, where it gave a wrong answer
    cause: str | None = None  # the name of the failed case under which this one is shown
    rerun: Sequence[str] = ()  # the options that run it again, where its name is not enough
    waiver: str = ""  # the port's reason for skipping it

    @property
    def failed(self) -> bool:
        return self.verdict not in ("passed", "skipped")


@dataclass
class BatchRunner:
    port: Port
    advance: Callable[[int], None] = lambda amount: None
    faults: list[PortFault] = field(default_factory=list)
    gave_up: bool = False
    _unreached: int = 0
    _has_answered: bool = False
    _found_cause: bool = False

    def run(self, cases: Sequence[PrepareCase]) -> list[CaseResult]:
        """Returns a result for each case, in order."""
        results: list[CaseResult] = []
        batches = [cases]
        while batches and not self.gave_up:
            if batch := batches.pop():
                settled, rest = self._try(batch)
                results += settled
                self.advance(len(settled))
                # A port that answers as it goes stopped at the bad case. Otherwise, bisect.
                cut = 1 if settled or not self._has_answered else len(rest) // 2
                batches += [rest[cut:], rest[:cut]]
        return results + self.skip([case.name for case in cases[len(results) :]])

    def skip(self, names: Sequence[str]) -> list[CaseResult]:
        self._unreached += len(names)
        why = ["not reached, because the port kept failing"]
        return [CaseResult(name, "skipped", why) for name in names]

    def problem(self) -> list[str]:
        """Describes the faults that belong to no single case. Any of them fails the run."""
        lines = []
        if self.faults and not self._found_cause:
            lines += [*self.faults[0].lines(), "no single command was found to cause that"]
        if self._unreached:
            lines.append(f"the port kept failing, so {self._unreached:,} commands were not reached")
        return lines

    def _try(self, batch: Sequence[PrepareCase]) -> tuple[list[CaseResult], Sequence[PrepareCase]]:
        settled: list[CaseResult] = []

        def take(answer: Json) -> None:
            case = batch[len(settled)]
            if why := compare(case.answer, answer):
                settled.append(CaseResult(case.name, "wrong", why, case.line, outcome(answer)))
            else:
                settled.append(CaseResult(case.name, "passed"))

        fault = self.port.run([case.line for case in batch], take)
        self._has_answered |= bool(settled)
        if fault is None:
            return settled, ()
        self.faults.append(fault)
        timeouts = sum(each.verdict == "timed_out" for each in self.faults)
        dead = len(batch) == 1 and not self._has_answered
        self.gave_up = dead or len(self.faults) >= MAX_FAULTS or timeouts >= MAX_TIMEOUTS
        # An answer that was left out moves each later one up, which makes them look wrong.
        if fault.shifted or (fault.verdict == "crashed" and any(each.failed for each in settled)):
            settled.clear()
        if len(batch) == 1 and not settled:
            self._found_cause = True
            return [CaseResult(batch[0].name, fault.verdict, fault.lines(), batch[0].line)], ()
        return settled, batch[len(settled) :]
