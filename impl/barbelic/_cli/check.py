"""`barbelic check`: proves the guarantees and, given paths, gates an app's code."""

import argparse
import gc
import os
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

from barbelic._cli.terminal import CannotRun, progress, say, say_json
from barbelic._gate import GateError
from barbelic._gate.cases import OTHER_CHECKERS, load_cases
from barbelic._gate.findings import Finding
from barbelic._gate.prove import Proof, prove

if TYPE_CHECKING:
    from barbelic._gate.app.check import AppReport

_CELLS = {"holds": "ok", "gaps": "gaps", "fails": "FAIL"}


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "paths", nargs="*", type=Path, metavar="PATH", help="an app's Python files or folders"
    )
    parser.add_argument(
        "--checker",
        action="extend",
        nargs="?",
        type=_checker_names,
        const=OTHER_CHECKERS,
        default=[],
        metavar="NAMES",
        help=f"also run the fixtures under {', '.join(OTHER_CHECKERS)} (by commas; default: all)",
    )
    parser.add_argument(
        "--config-file",
        type=Path,
        metavar="FILE",
        help="the app's mypy configuration (default: the nearest one in or above each PATH)",
    )
    output = parser.add_mutually_exclusive_group()
    output.add_argument(
        "--format",
        choices=["text", "github"],
        default="text",
        help="github also annotates a pull request",
    )
    output.add_argument("--json", action="store_true", help="print the result as one JSON object")


def run(arguments: argparse.Namespace) -> int:
    if arguments.config_file and not arguments.paths:
        raise CannotRun("--config-file is for an app, so give a PATH too")
    others = list(dict.fromkeys(arguments.checker))
    app = None
    try:
        cases = load_cases()
        with progress("Checking", 1 + len(others) + bool(arguments.paths)) as advance:
            if arguments.paths:
                from barbelic._gate.app.check import check_app

                app = check_app(cases, arguments.paths, arguments.config_file)
                advance(1)
            proof = prove(cases, others, advance)
    except GateError as fault:
        raise CannotRun(str(fault)) from None
    gc.freeze()  # freeing mypy's trees at exit would take half as long as building them
    findings = proof.findings + (app.findings if app else [])
    if arguments.json:
        say_json(_as_json(proof, app, findings))
    else:
        _print_guarantees(proof, app)
        _print_findings(findings, annotate=arguments.format == "github")
        _print_summary(proof, app, len(findings))
    return 1 if findings else 0


def _checker_names(text: str) -> list[str]:
    names = list(OTHER_CHECKERS) if text == "all" else text.split(",")
    if unknown := set(names) - {"mypy", *OTHER_CHECKERS}:
        raise argparse.ArgumentTypeError(
            f"unknown checker {min(unknown)!r}; choose from all, {', '.join(OTHER_CHECKERS)}"
        )
    return [name for name in names if name != "mypy"]


def _switched_off(app: "AppReport | None") -> set[str]:
    return {name for finding in app.findings for name in finding.guarantees} if app else set()


def _print_guarantees(proof: Proof, app: "AppReport | None") -> None:
    off = _switched_off(app)
    rows = [
        ["Guarantee", "Forbidden", *proof.guarantees[0].verdicts, *(["your mypy"] if app else [])]
    ]
    for each in proof.guarantees:
        cells = [_CELLS[verdict] for verdict in each.verdicts.values()]
        cells += ["OFF" if each.name in off else "ok"] if app else []
        rows.append([each.name, str(each.forbidden_lines), *cells])
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        cells = [row[0].ljust(widths[0]), row[1].rjust(widths[1])]
        line = "  ".join(cells + list(map(str.ljust, row[2:], widths[2:]))).rstrip()
        say(line, "dim" if row is rows[0] else "bad" if {"FAIL", "OFF"} & set(row[2:]) else "good")
    if proof.gaps:
        say()
    for gap in proof.gaps:
        say(f"known gap in {', '.join(gap.checkers)} ({gap.guarantee}): {gap.code}", "note")
        say(f"    at run time: {gap.runtime_test}")


def _print_findings(findings: list[Finding], *, annotate: bool) -> None:
    for finding in findings:
        first, *rest = finding.message.split("\n")
        say()
        say(
            _not_a_command(f"{_shown(finding.path)}:{finding.line}: {finding.kind}: {first}"), "bad"
        )
        for line in (*rest, f"fix: {finding.fix}"):
            say(_not_a_command(f"    {line}"))
        if annotate:
            say(_annotation(finding))


def _print_summary(proof: Proof, app: "AppReport | None", findings: int) -> None:
    say()
    if app:
        for hint in app.hints:
            say(f"hint: {hint}", "note")
        configs = ", ".join(_shown(each) if each else "mypy's defaults" for each in app.configs)
        say(f"Checked {_count(app.files, 'file')} under {configs}.")
    if findings:
        say(f"Failed: {_count(findings, 'finding')}.", "bad")
    else:
        lines = sum(each.forbidden_lines for each in proof.guarantees)
        held = (
            f"{len(proof.guarantees)} guarantees hold, and mypy rejects all {lines} forbidden lines"
        )
        say(f"Passed: {held}.", "good")


def _as_json(proof: Proof, app: "AppReport | None", findings: list[Finding]) -> dict[str, object]:
    off = _switched_off(app)
    return {
        "ok": not findings,
        "guarantees": [
            {
                "name": each.name,
                "forbiddenLines": each.forbidden_lines,
                "checkers": each.verdicts,
                "switchedOff": each.name in off,
            }
            for each in proof.guarantees
        ],
        "gaps": [
            {
                "guarantee": gap.guarantee,
                "checkers": gap.checkers,
                "code": gap.code,
                "runtimeTest": gap.runtime_test,
            }
            for gap in proof.gaps
        ],
        "findings": [asdict(each) | {"path": _shown(each.path)} for each in findings],
        "hints": app.hints if app else [],
        "files": app.files if app else 0,
    }


def _annotation(finding: Finding) -> str:
    """GitHub counts a file from the top of the checkout, wherever the step runs."""
    file = _shown(finding.path, Path(os.environ.get("GITHUB_WORKSPACE") or "."))
    file = _escaped(file).replace(":", "%3A").replace(",", "%2C")
    text = _escaped(f"{finding.message}\nfix: {finding.fix}")
    return f"::error file={file},line={finding.line},title=barbelic {finding.kind}::{text}"


def _escaped(text: str) -> str:
    return text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A")


def _not_a_command(line: str) -> str:
    """A GitHub runner obeys a line that starts with `::` or holds `##[`."""
    return (f"./{line}" if line.lstrip().startswith("::") else line).replace("##[", "## [")


def _shown(path: Path, base: Path = Path()) -> str:
    base = base.absolute()
    text = (path.relative_to(base) if path.is_relative_to(base) else path).as_posix()
    return os.fsencode(text).decode(errors="backslashreplace")


def _count(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"
