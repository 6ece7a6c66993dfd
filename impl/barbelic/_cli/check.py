"""`barbelic check`: proves the guarantees and, given paths, gates an app's code."""

import argparse
import gc
from pathlib import Path

from barbelic._checker import CannotCheck
from barbelic._cli.check_report import as_json, as_records, say_report
from barbelic._cli.terminal import CannotRun, progress, say_json, warn
from barbelic._gate import GateReport, Request, check

_TOOL = "barbelic check"


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "paths",
        nargs="*",
        type=Path,
        metavar="PATH",
        help="an app's Python files or folders (default: the paths in [tool.barbelic], if any)",
    )
    parser.add_argument(
        "--app", action="store_true", help="gate this folder if no path is given or configured"
    )
    parser.add_argument(
        "--python",
        metavar="PATH",
        help="the app's interpreter or virtual environment (default: the active one, or .venv)",
    )
    parser.add_argument(
        "--config-file",
        type=Path,
        metavar="FILE",
        help="the app's mypy configuration (default: the nearest one in or above each PATH)",
    )
    parser.add_argument(
        "--baseline",
        type=Path,
        metavar="FILE",
        help="the findings that do not fail (default: barbelic-baseline.json in the project)",
    )
    parser.add_argument(
        "--write-baseline",
        action="store_true",
        help="record today's findings in the baseline, so that only new ones fail",
    )
    for option, effect in (
        ("--select", "apply only these rules"),
        ("--ignore", "leave these rules out"),
    ):
        parser.add_argument(
            option,
            action="extend",
            type=_words,
            default=[],
            metavar="RULES",
            help=f"{effect} (a list with commas)",
        )
    parser.add_argument(
        "--checker",
        action="extend",
        nargs="?",
        type=_checker_names,
        const="all",
        default=[],
        metavar="NAMES",
        help="also run the fixtures under basedpyright, ty, pyrefly, zuban (default: all)",
    )
    output = parser.add_mutually_exclusive_group()
    output.add_argument(
        "--format",
        choices=["text", "github", "sarif", "junit"],
        default="text",
        help="github is the text with annotations for a pull request",
    )
    output.add_argument("--json", action="store_true", help="print the result as one JSON object")


def run(arguments: argparse.Namespace) -> int:
    request = Request(
        paths=arguments.paths,
        wants_app=any(
            (arguments.app, arguments.python, arguments.baseline, arguments.write_baseline)
        )
        or bool(arguments.select or arguments.ignore),
        config=arguments.config_file,
        python=arguments.python,
        baseline=arguments.baseline,
        write_baseline=arguments.write_baseline,
        select=arguments.select,
        ignore=arguments.ignore,
        other_checkers=list(dict.fromkeys(arguments.checker)),
    )
    # Nearly all that mypy makes stays in use, so collecting costs a tenth of the run for nothing.
    # On Python 3.11, a collection also lets another thread break into `ast.parse`, which crashes.
    thresholds = gc.get_threshold()
    gc.set_threshold(0)
    try:
        with progress("Checking", None) as advance:
            report = check(request, advance)
    except CannotCheck as fault:
        raise CannotRun(str(fault)) from None
    finally:
        gc.freeze()  # freeing mypy's trees at exit would take half as long as building them
        gc.set_threshold(*thresholds)
    _say(report, "json" if arguments.json else arguments.format)
    return 1 if report.findings else 0


def _say(report: GateReport, form: str) -> None:
    for hint in report.hints if form in ("sarif", "junit") else ():  # which have no place for one
        warn(f"hint: {hint}")
    if form == "json":
        say_json(as_json(report))
    elif form == "sarif":
        from barbelic._cli.formats import say_sarif
        from barbelic._gate.rules import RULES

        say_sarif(_TOOL, as_records(report), {name: rule.summary for name, rule in RULES.items()})
    elif form == "junit":
        from barbelic._cli.formats import say_junit

        say_junit(_TOOL, as_records(report))
    else:
        say_report(report, annotate=form == "github")


def _words(text: str) -> list[str]:
    if words := text.replace(",", " ").split():
        return words
    raise argparse.ArgumentTypeError("name a rule")


def _checker_names(text: str) -> list[str]:
    from barbelic._gate import OTHER_CHECKERS

    names = list(OTHER_CHECKERS) if text == "all" else text.split(",")
    if unknown := set(names) - {"mypy", *OTHER_CHECKERS}:
        raise argparse.ArgumentTypeError(
            f"unknown checker {min(unknown)!r}; choose from all, {', '.join(OTHER_CHECKERS)}"
        )
    return [name for name in names if name != "mypy"]
