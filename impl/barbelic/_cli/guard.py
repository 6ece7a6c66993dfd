"""`barbelic guard`: compares the contract with its lock, or tests the fixtures with mutants."""

import argparse
import shlex
from collections import Counter
from dataclasses import asdict

from barbelic._cli.terminal import CannotRun, progress, say, say_json
from barbelic._guard.checkout import LOCK_PATH, Project, find_project
from barbelic._guard.judgement import Judgement, judge_project
from barbelic._guard.lockfile import CannotJudge


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--against",
        metavar="REF",
        help="judge by the lock at this git ref, so that a change cannot approve itself",
    )
    parser.add_argument(
        "--accept", action="store_true", help="rewrite the lock, if every change is allowed"
    )
    parser.add_argument(
        "--mutate",
        nargs="?",
        const="",
        metavar="TEXT",
        help="weaken the contract in many small ways, and require a fixture to notice each "
        "(with TEXT, only the mutants whose name holds it)",
    )
    parser.add_argument("--json", action="store_true", help="write one JSON object")


def run(arguments: argparse.Namespace) -> int:
    is_mutating = arguments.mutate is not None
    if is_mutating and (arguments.accept or arguments.against is not None):
        raise CannotRun("--mutate does not read the lock; leave out --accept and --against")
    try:
        return (_mutate if is_mutating else _compare)(find_project(), arguments)
    except CannotJudge as problem:
        raise CannotRun(str(problem)) from problem


def _compare(project: Project, arguments: argparse.Namespace) -> int:
    judgement = judge_project(project, arguments.against, arguments.accept)
    if arguments.json:
        say_json(
            {
                "ok": judgement.passed,
                "lockIsCurrent": judgement.lock_is_current,
                "lockWritten": judgement.lock_written,
                "findings": [asdict(finding) for finding in judgement.findings],
            }
        )
        return 0 if judgement.passed else 1
    for finding in judgement.findings:
        headline = f"{finding.verdict}: {finding.subject} {finding.change}"
        say(headline, "note" if finding.allowed else "bad")
        if finding.verdict != "compatible":
            say(f"  hurts: {finding.hurts}")
        if not finding.allowed:
            say(f"  to do: {finding.remedy}")
    say(_summary(judgement, project, arguments), "good" if judgement.passed else "bad")
    return 0 if judgement.passed else 1


def _summary(judgement: Judgement, project: Project, arguments: argparse.Namespace) -> str:
    counts = Counter(finding.verdict for finding in judgement.findings)
    tally = ", ".join(f"{count} {verdict}" for verdict, count in counts.items())
    since = f" since {arguments.against}" if arguments.against else ""
    opening = f"{tally or 'no change'}{since}: " if tally or since else ""
    if judgement.refused:
        return f"{opening}refused" + (", and the lock is unchanged" if arguments.accept else "")
    if not judgement.lock_is_current:
        against = f" --against {arguments.against}" if arguments.against else ""
        return f"{opening}run `barbelic guard --accept{against}` and commit the lock"
    if judgement.lock_written:
        return f"{opening}wrote {LOCK_PATH}"
    if not project.is_checkout:
        return "the installed contract matches the lock that came with it"
    return f"{opening}the contract matches {LOCK_PATH}"


def _mutate(project: Project, arguments: argparse.Namespace) -> int:
    from barbelic._guard.mutation import EXCUSES_PATH, try_mutants  # loads mypy

    report = try_mutants(project, arguments.mutate, progress)
    killed, survived = report.having("killed"), report.having("survived")
    if arguments.json:
        mutants = [
            {"name": o.mutant.name, "status": o.status, "detail": o.detail, "diff": o.mutant.diff}
            for o in report.outcomes
        ]
        say_json({"ok": report.passed, "mutants": mutants, "staleExcuses": report.stale_excuses})
        return 0 if report.passed else 1
    for outcome in (*report.having("invalid"), *report.having("excused")):
        say(f"{outcome.status}, not counted: {outcome.mutant.name}: {outcome.detail}", "note")
    for outcome in survived:
        say(f"survived: {outcome.mutant.name}", "bad")
        for line in outcome.mutant.diff.split("\n"):
            say(f"  {line}")
    if survived:
        say("Add a case to typecheck_fixtures/signatures/ that each survivor would turn red.")
        say(f"Try one again with: barbelic guard --mutate {shlex.quote(survived[0].mutant.name)}")
    for name, cause in report.stale_excuses.items():
        say(f"stale excuse: {name}: {cause}; take it out of {EXCUSES_PATH}", "bad")
    score = f"the fixtures killed {len(killed)} of {len(killed) + len(survived)} mutants"
    say(score, "good" if report.passed else "bad")
    return 0 if report.passed else 1
