"""Proves the guarantees: runs every fixture under each checker, and sums up by guarantee."""

import re
from collections.abc import Callable, Generator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace

from barbelic._checker import CannotCheck
from barbelic._checker.batch import (
    MAIN,
    Diagnostic,
    Setup,
    diagnose,
    outputs_in_order,
    require_checked,
)
from barbelic._checker.project import Project, holds_module, mypy_setting
from barbelic._files import shipped
from barbelic._gate.cases import FixtureCase
from barbelic._gate.findings import Finding
from barbelic._gate.generated import is_generated
from barbelic._gate.judge import CaseFailure, judge_case, judge_lines
from barbelic._gate.suites import GuaranteeStatus, KnownGap, Proof


@dataclass(frozen=True)
class Trial:
    """The result of one case under mypy."""

    case: FixtureCase
    failures: list[CaseFailure]
    elsewhere: list[Diagnostic]  # the errors of the modules that it imports


def fixture_setup(project: Project | None = None) -> Setup:
    """Sets up strict mypy on the project's contract, or the mypy.ini beside its fixtures."""
    setup = Setup(config=shipped("mypy.ini"), skips_imported_bodies=True, remember=True)
    if project is None:
        return setup
    own_config = project.fixtures / "mypy.ini"
    setup = replace(setup, search_first=tuple(project.roots))
    setup = replace(setup, config=own_config) if own_config.is_file() else setup
    if project.is_builtin:
        return setup
    is_set = mypy_setting(setup.config, "python_version")  # which wins over the project's
    arguments = () if is_set else project.environment.mypy_arguments
    return replace(setup, python=project.python, arguments=arguments)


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
                _require_libraries(case, found, setup)
                failures = judge_case(case, [each for each in found if each.path == MAIN])
                yield Trial(case, list(failures), [each for each in found if each.path != MAIN])
            elif mismatch := case.ordinary.mismatch(next(outputs)):
                line, account = mismatch
                yield Trial(case, [CaseFailure(case, line, "differs", "its output", account)], [])
            else:
                yield Trial(case, [], [])


def _require_libraries(case: FixtureCase, errors: list[Diagnostic], setup: Setup) -> None:
    """Without a library that it imports, a case says nothing about the contract."""
    for each in errors if setup.python else ():  # the save contract's cases need none
        is_missing = each.path == MAIN and each.code == "import-not-found"
        if is_missing and (match := re.match(r"(?:from|import) (\w+)", case.code_on(each.line))):
            is_expected = any(x.line == each.line for x in case.expectations)
            if not is_expected and not holds_module(setup.search_first, match[1]):
                raise CannotCheck(
                    f"{case.file}:{case.offset + each.line}: the fixtures need {match[1]}, which "
                    f"{setup.python} lacks\n"
                    "Install it there, or name the project's environment with --python"
                )


def prove(
    cases: Sequence[FixtureCase],
    others: Sequence[str],
    advance: Callable[[int], None],
    setup: Setup,
    *,
    has_passed: bool = False,
) -> Proof:
    """Runs the cases under mypy, unless each but the ordinary `has_passed`, and the others."""
    failures: dict[str, list[CaseFailure]] = {"mypy": []}
    with closing(try_cases([x for x in cases if x.ordinary or not has_passed], setup)) as trials:
        for trial in trials:
            require_checked(trial.elsewhere)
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

    rows = [
        (
            name,
            sum(case.forbidden_lines for case in cases if case.guarantee == name),
            {checker: verdict(name, checker) for checker in failures},
        )
        for name in dict.fromkeys(case.guarantee for case in cases)
    ]
    findings = [_finding(each, checker) for checker, found in failures.items() for each in found]
    return Proof(rows, gaps, findings)


def _finding(failure: CaseFailure, checker: str) -> Finding:
    case = failure.case
    account = failure.got if case.ordinary else f"wanted {failure.wanted}, got {failure.got}"
    fix = f"mend the contract or the case {case.name}, and rerun barbelic check"
    if checker != "mypy":
        fix += f" --checker {checker}"
    elif is_generated(case.file):
        fix = "mend the contract; if you meant the change, delete this file and run barbelic init"
    return Finding(
        case.file,
        case.offset + failure.line,
        "fixture",
        f"{case.guarantee}, under {checker}: {failure.text}\n{account}",
        fix,
        (case.guarantee,),
    )
