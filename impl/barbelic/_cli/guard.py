"""`barbelic guard`: compares a contract with its lock or a git ref, or tries mutants."""

import argparse
from pathlib import Path

from barbelic._checker import CannotCheck
from barbelic._cli.guard_report import FORMATS, Report
from barbelic._cli.terminal import CannotRun, warn
from barbelic._guard import Extras, find_project, judge_project


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--against",
        metavar="REF",
        help="judge by the contract at this git ref, so that a change cannot approve itself",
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
    try:
        project = find_project(arguments.python)
        if not (project.is_installed or Path.cwd().is_relative_to(project.root.resolve())):
            warn(f"barbelic guard: no contract is described here, so this judges {project.root}")
        extras = _save_promises() if project.is_builtin else None
        judgement = judge_project(project, arguments.against, arguments.accept, extras)
    except CannotCheck as problem:
        raise CannotRun(str(problem)) from problem
    report = Report(judgement, project, arguments.against, arguments.accept)
    report.say("json" if arguments.json else arguments.format)
    return 0 if judgement.passed else 1


def _save_promises() -> Extras:
    from barbelic._cli.promises import SAVE_PROMISES  # loads the save path

    return SAVE_PROMISES


def _mutate(arguments: argparse.Namespace) -> int:
    from barbelic._cli.mutate import run_mutants

    if arguments.accept or arguments.against is not None:
        raise CannotRun("--mutate does not read the lock; leave out --accept and --against")
    if arguments.python or arguments.format != "text":
        raise CannotRun("--mutate takes neither --python nor --format")
    return run_mutants(arguments.mutate, arguments.json)
