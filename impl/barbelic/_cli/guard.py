"""`barbelic guard`: compares a contract with its lock or a git ref, or tries mutants."""

import argparse
from collections.abc import Iterator
from pathlib import Path

from barbelic._checker import CannotCheck
from barbelic._cli.guard_report import FORMATS, JudgementReport, say_reports
from barbelic._cli.terminal import CannotRun, warn
from barbelic._guard import (
    Extras,
    Judgement,
    NotAtRef,
    find_projects,
    judge_project,
    require_still_described,
)


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--against",
        metavar="REF",
        help="judge by the contract at this git ref, so that a change cannot approve itself",
    )
    parser.add_argument(
        "--users",
        action="extend",
        nargs="+",
        type=Path,
        default=[],
        metavar="PATH",
        help="with --against, list the lines of this code that each change breaks",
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
    parser.add_argument(
        "--python",
        metavar="PATH",
        help="the interpreter or virtual environment that has the contract's dependencies",
    )
    output = parser.add_mutually_exclusive_group()
    output.add_argument(
        "--format",
        choices=FORMATS,
        default="text",
        help="github also annotates a pull request, and markdown is a summary for one",
    )
    output.add_argument("--json", action="store_true", help="write one JSON object")


def run(arguments: argparse.Namespace) -> int:
    if arguments.mutate is not None:
        return _mutate(arguments)
    if arguments.users and arguments.against is None:
        raise CannotRun("--users needs --against REF, which names the version that they use now")
    try:
        reports = list(_reports(arguments))
        if arguments.users and not any(
            r.judgement.impact and r.judgement.impact.files for r in reports
        ):
            raise CannotCheck("--users: no file there imports the contract")
    except CannotCheck as problem:
        raise CannotRun(str(problem)) from problem
    say_reports(reports, "json" if arguments.json else arguments.format)
    return 0 if all(report.judgement.passed for report in reports) else 1


def _reports(arguments: argparse.Namespace) -> Iterator[JudgementReport]:
    """Judges each contract of the workspace."""
    projects, against = find_projects(arguments.python), arguments.against
    if against is not None and not projects[0].is_installed:
        require_still_described(projects, against)
    for project in projects:
        if project.is_builtin and not (
            project.is_installed or Path.cwd().is_relative_to(project.root.resolve())
        ):
            warn(f"barbelic guard: no contract is described here, so this judges {project.root}")
        extras = _save_promises() if project.is_builtin else None
        try:
            judgement = judge_project(project, against, arguments.accept, extras, arguments.users)
        except NotAtRef as absence:
            if len(projects) == 1:
                raise
            judgement = Judgement(notes=[str(absence)])  # a new member breaks nobody
        yield JudgementReport(judgement, project, against, arguments.accept)


def _save_promises() -> Extras:
    from barbelic._cli.promises import SAVE_PROMISES  # loads the save path

    return SAVE_PROMISES


def _mutate(arguments: argparse.Namespace) -> int:
    from barbelic._cli.mutate import run_mutants

    if arguments.accept or arguments.users or arguments.against is not None:
        raise CannotRun(
            "--mutate does not read the lock; leave out --accept, --against and --users"
        )
    if arguments.python or arguments.format != "text":
        raise CannotRun("--mutate takes neither --python nor --format")
    return run_mutants(arguments.mutate, arguments.json)
