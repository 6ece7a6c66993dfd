"""Gives each case a verdict. After a bad run it restarts the port, to find the command at fault."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Literal, TypeAlias

from barbelic._porting.conform.cases import Case
from barbelic._porting.conform.judge import judge, outcome
from barbelic._porting.conform.port import Fault, Port
from barbelic._save.codec import Json

CaseStatus: TypeAlias = Literal["passed", "wrong", "crashed", "timed_out", "skipped"]
MAX_FAULTS, MAX_TIMEOUTS = 40, 3


@dataclass(frozen=True)
class Ruling:
    name: str
    verdict: CaseStatus
    why: Sequence[str] = ()
    line: str | None = None  # the input, kept where it failed
    outcome: str | None = None  # the port's, where it gave a wrong answer
    cause: str | None = None  # failures that share it are shown as one, under the one that it names
    rerun: Sequence[str] = ()  # the options that run it again, where its name is not enough
    waiver: str = ""  # the port's reason for skipping it

    @property
    def failed(self) -> bool:
        return self.verdict not in ("passed", "skipped")


@dataclass
class Runner:
    port: Port
    advance: Callable[[int], None] = lambda amount: None
    faults: list[Fault] = field(default_factory=list)
    gave_up: bool = False
    _unreached: int = 0
    _has_answered: bool = False
    _blamed: bool = False

    def run(self, cases: Sequence[Case]) -> list[Ruling]:
        """A ruling for each case, in order."""
        rulings: list[Ruling] = []
        batches = [cases]
        while batches and not self.gave_up:
            if batch := batches.pop():
                settled, rest = self._try(batch)
                rulings += settled
                self.advance(len(settled))
                # A port that answers as it goes stopped at the culprit. Otherwise, bisect.
                cut = 1 if settled or not self._has_answered else len(rest) // 2
                batches += [rest[cut:], rest[:cut]]
        return rulings + self.skip([case.name for case in cases[len(rulings) :]])

    def skip(self, names: Sequence[str]) -> list[Ruling]:
        self._unreached += len(names)
        why = ["not reached, because the port kept failing"]
        return [Ruling(name, "skipped", why) for name in names]

    def problem(self) -> list[str]:
        """Trouble that no ruling accounts for. A run with any is not a pass."""
        lines = []
        if self.faults and not self._blamed:
            lines += [*self.faults[0].lines(), "no single command was found to cause that"]
        if self._unreached:
            lines.append(f"the port kept failing, so {self._unreached:,} commands were not reached")
        return lines

    def _try(self, batch: Sequence[Case]) -> tuple[list[Ruling], Sequence[Case]]:
        settled: list[Ruling] = []

        def take(answer: Json) -> None:
            case = batch[len(settled)]
            if why := judge(case.answer, answer):
                settled.append(Ruling(case.name, "wrong", why, case.line, outcome(answer)))
            else:
                settled.append(Ruling(case.name, "passed"))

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
            self._blamed = True
            return [Ruling(batch[0].name, fault.verdict, fault.lines(), batch[0].line)], ()
        return settled, batch[len(settled) :]
