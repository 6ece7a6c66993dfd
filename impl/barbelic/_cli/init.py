"""`barbelic init`: writes a contract's description, its fixtures and its lock."""

import argparse
import json
from typing import Literal

from barbelic._checker import CannotCheck
from barbelic._cli.formats import shown
from barbelic._cli.terminal import CannotRun, progress, say
from barbelic._guard.init import InitReport, initialize

_MOST_NAMES = 3
_MOST_LINES = 5


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "packages",
        nargs="*",
        metavar="PACKAGE",
        help="the contract's modules, such as shop.types (default: the project's package)",
    )
    parser.add_argument(
        "--python",
        metavar="PATH",
        help="the project's interpreter or virtual environment (default: the active one, or .venv)",
    )
    parser.epilog = (
        "Run it in your project. Run again, it adds what is missing, and leaves alone each file "
        "that you wrote or changed."
    )


def run(arguments: argparse.Namespace) -> int:
    try:
        with progress("Writing fixtures", None):
            report = initialize(arguments.packages, arguments.python)
    except CannotCheck as problem:
        raise CannotRun(str(problem)) from problem
    if contract := report.described:
        say(f"described {', '.join(contract.packages)} in {shown(contract.file)}")
        if contract.must_use:
            say(f"listed {', '.join(contract.must_use)} under must-use")
    if report.builds_without_fixtures:
        say("told setuptools what to build, so that it leaves the fixtures out")
    for verb, files in (("wrote", report.written), ("removed", report.removed)):
        _say_some([f"{verb} {shown(file)}" for file in files], f"{verb} {{}} files, among them:")
    unheld = [f"no case for {title}: {refusal}" for title, refusal in report.unheld.items()]
    _say_some(unheld, "{} promises have no case, and excuses.toml says why. Among them:", "note")
    if report.unlisted:
        say("the contract returns failures that a caller may drop. To have the gate find that, add")
        say(f"  must-use = {json.dumps(report.unlisted, ensure_ascii=False)}", "note")
    if unsure := report.unsure:
        say(
            f"the contract returns {'; '.join(unsure[:_MOST_NAMES])}"
            f"{'; ...' * (len(unsure) > _MOST_NAMES)}. If one of those classes is a failure, "
            "list it under must-use, and the gate finds each caller that drops it",
            "note",
        )
    for file, titles in report.broken.items():
        say(f"{shown(file)} fails, and is left as it is. The contract lost:", "bad")
        for title in titles:
            say(f"  {title}")
        say("If that is meant, delete the file and run `barbelic init` again.")
    if report.is_lock_refused:
        say(
            "the lock is left as it is, since `barbelic guard` refuses a change",
            "note",
        )
    if not report.broken:
        say(_summary(report), "good" if report.promises else "note")
    return 1 if report.broken else 0


def _say_some(lines: list[str], rest: str, tone: Literal["note"] | None = None) -> None:
    """Prints a short list whole, and of a long one a count and the last lines."""
    if len(lines) > 3 * _MOST_LINES:
        lines = [rest.format(len(lines)), *lines[-_MOST_LINES:]]
    for line in lines:
        say(line, tone)


def _summary(report: InitReport) -> str:
    if not report.promises:
        return "no fixture is needed: the contract has no id, closed set, bound or frozen class"
    held = report.promises - len(report.unheld)
    return f"the fixtures hold {held} of the contract's {report.promises} promises"
