"""Proves the guarantees: runs every fixture under each checker, and sums up by guarantee."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal, TypeAlias

from barbelic._gate.cases import Case
from barbelic._gate.findings import Finding
from barbelic._gate.judge import Failure, judge, judge_lines
from barbelic._gate.run_mypy import check_cases
from barbelic._gate.workspace import workspace

GuaranteeStatus: TypeAlias = Literal["holds", "gaps", "fails"]


@dataclass(frozen=True)
class Guarantee:
    name: str
    forbidden_lines: int
    verdicts: dict[str, GuaranteeStatus]  # by checker


@dataclass(frozen=True)
class Gap:
    """A line that some checkers are known to get wrong, and the test that covers it."""

    guarantee: str
    checkers: tuple[str, ...]
    code: str
    runtime_test: str | None


@dataclass(frozen=True)
class Proof:
    guarantees: list[Guarantee]
    gaps: list[Gap]
    findings: list[Finding]


def prove(cases: Sequence[Case], others: Sequence[str], advance: Callable[[int], None]) -> Proof:
    with workspace("fixtures") as folder:
        failures = {"mypy": judge(cases, check_cases(cases, folder))}
    advance(1)
    for name in others:
        from barbelic._gate.other_checkers import check_cases_with

        failures[name] = judge_lines(cases, check_cases_with(name, cases), name)
        advance(1)
    gaps = [
        Gap(case.guarantee, asked, case.code_on(line), case.runtime)
        for case in cases
        for line, checkers in case.gaps.items()
        if (asked := tuple(name for name in others if name in checkers))
    ]

    def verdict(guarantee: str, checker: str) -> GuaranteeStatus:
        if any(failure.case.guarantee == guarantee for failure in failures[checker]):
            return "fails"
        has_gap = any(gap.guarantee == guarantee and checker in gap.checkers for gap in gaps)
        return "gaps" if has_gap else "holds"

    guarantees = [
        Guarantee(
            name,
            sum(
                len({e.line for e in case.expectations}) for case in cases if case.guarantee == name
            ),
            {checker: verdict(name, checker) for checker in failures},
        )
        for name in dict.fromkeys(case.guarantee for case in cases)
    ]
    findings = [_finding(each, checker) for checker, found in failures.items() for each in found]
    return Proof(guarantees, gaps, findings)


def _finding(failure: Failure, checker: str) -> Finding:
    case = failure.case
    return Finding(
        case.file,
        case.offset + failure.line,
        "fixture",
        f"{case.guarantee}, under {checker}: {failure.text}\n"
        f"wanted {failure.wanted}, got {failure.got}",
        f"mend the contract or the case {case.name}, and rerun barbelic check"
        + ("" if checker == "mypy" else f" --checker {checker}"),
        (case.guarantee,),
    )
