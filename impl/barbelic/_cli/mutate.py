"""`barbelic guard --mutate`: tests the fixtures with mutants."""

import shlex

from barbelic._checker import CannotCheck
from barbelic._cli.formats import shown
from barbelic._cli.terminal import CannotRun, progress, say, say_json
from barbelic._guard import find_project
from barbelic._guard.mutate import MutationReport, try_mutants
from barbelic._porting.kit import outputs


def run_mutants(named: str, as_json: bool) -> int:
    try:
        report = try_mutants(find_project(), named, progress)
    except CannotCheck as problem:
        raise CannotRun(str(problem)) from problem
    if as_json:
        mutants = [
            outputs.MutantEntry(each.mutant.name, each.status, each.detail, each.mutant.diff)
            for each in report.outcomes
        ]
        say_json(
            outputs.as_json(outputs.MutateReport(report.passed, mutants, report.stale_excuses))
        )
    else:
        _tell(report)
    return 0 if report.passed else 1


def _tell(report: MutationReport) -> None:
    killed, survived = report.having("killed"), report.having("survived")
    for outcome in (*report.having("invalid"), *report.having("excused")):
        say(f"{outcome.status}, not counted: {outcome.mutant.name}: {outcome.detail}", "note")
    for outcome in survived:
        say(f"survived: {outcome.mutant.name}", "bad")
        for line in outcome.mutant.diff.split("\n"):
            say(f"  {line}")
    if survived:
        say("Run `barbelic init`, or write a case that each survivor would turn red.")
        say(f"Try one again with: barbelic guard --mutate {shlex.quote(survived[0].mutant.name)}")
    for name, cause in report.stale_excuses.items():
        file = shown(report.excuses_file)
        say(f"stale excuse: {name}: {cause}; take it out of {file}", "bad")
    score = f"the fixtures killed {len(killed)} of {len(killed) + len(survived)} mutants"
    say(score, "good" if report.passed else "bad")
