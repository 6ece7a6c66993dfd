"""Compares what a checker reported with what the fixtures expect."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import PurePath
from typing import Literal

from barbelic._checker.batch import Diagnostic
from barbelic._gate.cases import Expectation, FixtureCase


@dataclass(frozen=True)
class CaseFailure:
    """A line of a case on which a checker did not do what the case expects.

    `gap_closed` means that it now gets right a line that is listed as its gap. `differs` is for the
    output of an ordinary case.
    """

    case: FixtureCase
    line: int
    kind: Literal["accepted", "wrong_reason", "unexpected", "gap_closed", "differs"]
    wanted: str
    got: str

    @property
    def text(self) -> str:
        return self.case.code_on(self.line)


def judge_lines(
    cases: Iterable[FixtureCase], diagnostics: Iterable[Diagnostic], checker: str
) -> list[CaseFailure]:
    """Compares which statements another checker rejects, allowing for its known gaps."""
    by_module = _by_module(diagnostics)
    failures = []
    for case in cases:
        wrong = list(_by_statement(case, by_module[case.module]))
        gaps = {line for line, checkers in case.gaps.items() if checker in checkers}
        failures += [failure for failure in wrong if failure.line not in gaps]
        for line in sorted(gaps - {failure.line for failure in wrong}):
            got = f"the right answer; take {checker} out of this line's gap mark"
            failures.append(CaseFailure(case, line, "gap_closed", "a known gap", got))
    return failures


def _by_module(diagnostics: Iterable[Diagnostic]) -> dict[str, list[Diagnostic]]:
    by_module = defaultdict(list)
    for diagnostic in diagnostics:
        by_module[PurePath(diagnostic.path).stem].append(diagnostic)
    return by_module


def judge_cases(
    cases: Iterable[FixtureCase], errors: Mapping[str, Iterable[tuple[int, str, str]]]
) -> Iterator[CaseFailure]:
    """Judges by the line, code and message of the errors in each case's module."""
    for case in cases:
        yield from judge_case(case, [Diagnostic("", *each) for each in errors.get(case.module, ())])


def judge_case(case: FixtureCase, diagnostics: list[Diagnostic]) -> Iterator[CaseFailure]:
    """Compares mypy's errors for one case with the expected lines, codes and names."""
    left, unmet = list(diagnostics), []
    for expectation in case.expectations:
        if match := next((each for each in left if _meets(each, expectation)), None):
            left.remove(match)
        else:
            unmet.append(expectation)
    for expectation in unmet:
        if other := next((each for each in left if each.line == expectation.line), None):
            left.remove(other)
            yield CaseFailure(case, expectation.line, "wrong_reason", str(expectation), str(other))
        else:
            yield CaseFailure(case, expectation.line, "accepted", str(expectation), "no error")
    for each in left:
        yield CaseFailure(case, each.line, "unexpected", "no error", str(each))


def _meets(diagnostic: Diagnostic, expectation: Expectation) -> bool:
    if (diagnostic.line, diagnostic.code) != (expectation.line, expectation.code):
        return False
    words = iter(re.findall(r"\w+", diagnostic.message))
    return all(name in words for name in expectation.names)


def _by_statement(case: FixtureCase, diagnostics: list[Diagnostic]) -> Iterator[CaseFailure]:
    for expectation in case.expectations:
        if not any(each.line in expectation.span for each in diagnostics):
            yield CaseFailure(case, expectation.line, "accepted", "an error", "no error")
    for each in diagnostics:
        if not any(each.line in expectation.span for expectation in case.expectations):
            yield CaseFailure(case, each.line, "unexpected", "no error", str(each))
