"""Proves the guarantees: runs every fixture under each checker, and sums up by guarantee."""

from collections.abc import Callable, Generator, Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, TypeAlias

from barbelic._checker import CannotCheck, Contract, builtin_contract
from barbelic._checker.batch import MAIN, Diagnostic, Setup, diagnose, outputs_in_order
from barbelic._checker.project import Environment, mypy_setting
from barbelic._files import shipped
from barbelic._gate.cases import FixtureCase, fixture_folder
from barbelic._gate.findings import Finding
from barbelic._gate.judge import CaseFailure, judge_case, judge_lines

GuaranteeStatus: TypeAlias = Literal["holds", "gaps", "fails"]


@dataclass(frozen=True)
class GuaranteeResult:
    name: str
    forbidden_lines: int
    verdicts: dict[str, GuaranteeStatus]  # by checker
    needs: tuple[str, ...] = ()  # the opt-in mypy settings that its cases rely on


@dataclass(frozen=True)
class KnownGap:
    """A line that some checkers are known to get wrong, and the test that covers it."""

    guarantee: str
    checkers: tuple[str, ...]
    code: str
    runtime_test: str | None


@dataclass(frozen=True)
class Proof:
    guarantees: list[GuaranteeResult]
    gaps: list[KnownGap]
    findings: list[Finding]


@dataclass(frozen=True)
class Trial:
    """The result of one case under mypy."""

    case: FixtureCase
    failures: list[CaseFailure]
    elsewhere: list[Diagnostic]  # the errors of the modules that it imports


def fixture_setup(contract: Contract, environment: Environment | None = None) -> Setup:
    """Sets up strict mypy on the contract's source, or the mypy.ini beside the fixtures."""
    own_config = fixture_folder(contract) / "mypy.ini"
    # The fixtures' own settings win over the project's.
    is_set = own_config.is_file() and mypy_setting(own_config, "python_version")
    return Setup(
        python=Path(environment.python) if environment else None,
        arguments=environment.mypy_arguments if environment and not is_set else (),
        skips_imported_bodies=True,
        config=own_config if own_config.is_file() else shipped("mypy.ini"),
        search_first=() if contract == builtin_contract() else tuple(contract.source_roots),
        remember=True,
    )


def try_cases(cases: Sequence[FixtureCase], setup: Setup) -> Generator[Trial, None, None]:
    """Yields each case's result, in order. Closing the generator stops the work."""
    sources = [case.source for case in cases if not case.ordinary]
    programs = [case.ordinary.program(setup) for case in cases if case.ordinary]
    with (
        closing(diagnose(sources, setup)) as errors,
        closing(outputs_in_order(programs, remember=setup.remember)) as outputs,
    ):
        for case in cases:
            if not case.ordinary:
                found = next(errors)
                failures = judge_case(case, [each for each in found if each.path == MAIN])
                yield Trial(case, list(failures), [each for each in found if each.path != MAIN])
            elif mismatch := case.ordinary.mismatch(next(outputs)):
                line, account = mismatch
                yield Trial(case, [CaseFailure(case, line, "differs", "its output", account)], [])
            else:
                yield Trial(case, [], [])


def prove(
    cases: Sequence[FixtureCase],
    others: Sequence[str],
    advance: Callable[[int], None],
    setup: Setup | None = None,
) -> Proof:
    """Runs the cases under mypy and the other checkers. The default setup is the built-in one."""
    setup = setup or fixture_setup(builtin_contract())
    failures: dict[str, list[CaseFailure]] = {"mypy": []}
    with closing(try_cases(cases, setup)) as trials:
        for trial in trials:
            if blocker := next((x for x in trial.elsewhere if x.code == "syntax"), None):
                place = f"{blocker.path}:{max(blocker.line, 1)}"
                raise CannotCheck(f"mypy could not check the code:\n{place}: {blocker.message}")
            failures["mypy"] += trial.failures
    advance(1)
    fixtures = [case for case in cases if not case.ordinary]  # the rest expect mypy's own words
    for name in others:
        from barbelic._gate.other_checkers import check_cases_with

        failures[name] = judge_lines(fixtures, check_cases_with(name, fixtures, setup), name)
        advance(1)
    gaps = [
        KnownGap(case.guarantee, asked, case.code_on(line), case.runtime)
        for case in cases
        for line, checkers in case.gaps.items()
        if (asked := tuple(name for name in others if name in checkers))
    ]

    def verdict(guarantee: str, checker: str) -> GuaranteeStatus:
        if checker != "mypy" and all(case.guarantee != guarantee for case in fixtures):
            return "gaps"  # it did not look
        if any(failure.case.guarantee == guarantee for failure in failures[checker]):
            return "fails"
        has_gap = any(gap.guarantee == guarantee and checker in gap.checkers for gap in gaps)
        return "gaps" if has_gap else "holds"

    guarantees = [
        GuaranteeResult(
            name,
            sum(case.forbidden_lines for case in cases if case.guarantee == name),
            {checker: verdict(name, checker) for checker in failures},
            tuple(dict.fromkeys(x.needs for x in cases if x.needs and x.guarantee == name)),
        )
        for name in dict.fromkeys(case.guarantee for case in cases)
    ]
    findings = [_finding(each, checker) for checker, found in failures.items() for each in found]
    return Proof(guarantees, gaps, findings)


def _finding(failure: CaseFailure, checker: str) -> Finding:
    case = failure.case
    account = failure.got if case.ordinary else f"wanted {failure.wanted}, got {failure.got}"
    return Finding(
        case.file,
        case.offset + failure.line,
        "fixture",
        f"{case.guarantee}, under {checker}: {failure.text}\n{account}",
        f"mend the contract or the case {case.name}, and rerun barbelic check"
        + ("" if checker == "mypy" else f" --checker {checker}"),
        (case.guarantee,),
    )
