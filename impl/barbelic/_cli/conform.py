"""`barbelic conform`: tests any program that speaks the JSON Lines of `barbelic prepare`."""

import argparse
import shlex
import signal
from collections.abc import Sequence
from contextlib import nullcontext
from fnmatch import fnmatchcase
from pathlib import Path

from barbelic._cli.terminal import CannotRun, progress, say, say_json
from barbelic._porting.conform.cases import Case, load_vectors
from barbelic._porting.conform.fuzz import fuzz
from barbelic._porting.conform.port import CannotStart, Port
from barbelic._porting.conform.report import Report, counts, cut
from barbelic._porting.conform.runner import Ruling, Runner

_MOST_SHOWN, _LONGEST_INPUT_SHOWN = 10, 1_000
_LONGEST_TIMEOUT = 86_400


def configure(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s [options] -- COMMAND..."
    add = parser.add_argument
    add("command", nargs="+", metavar="COMMAND", help="starts the port, such as: node port.js")
    for option, verb in (("--only", "run only"), ("--skip", "leave out")):
        summary = f"{verb} the vectors whose names match, such as 'text/*'; may be repeated"
        add(option, action="append", default=[], metavar="PATTERN", help=summary)
    add(
        "--timeout",
        type=float,
        default=10,
        metavar="SECONDS",
        help="how long the port may go without giving an answer (default: 10)",
    )
    add("--fuzz", type=int, default=0, metavar="N", help="also compare N generated commands")
    add("--seed", type=int, default=0, metavar="S", help="picks those commands (default: 0)")
    add("--json", action="store_true", help="print the report as one JSON object")
    add("--junit", type=Path, metavar="FILE", help="also write the report as JUnit XML")


def run(arguments: argparse.Namespace) -> int:
    if not 0 < arguments.timeout <= _LONGEST_TIMEOUT:
        raise CannotRun(f"--timeout: expected over 0 and at most {_LONGEST_TIMEOUT:,} seconds")
    if arguments.fuzz < 0 or not 0 <= arguments.seed < 2**53:
        raise CannotRun("--fuzz and --seed: expected whole numbers from 0, and a seed under 2^53")
    vectors = load_vectors()
    chosen = _matching(vectors, arguments.only) if arguments.only else vectors
    skipped = {case.name for case in _matching(vectors, arguments.skip)}
    cases = [case for case in chosen if case.name not in skipped]
    if not cases and not arguments.fuzz:
        raise CannotRun("no vector is left to run")
    # The port has its own process group, so only our clean-up would end it.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    # Opened first, so that a bad path costs no run and an old report cannot outlive a failed start.
    with arguments.junit.open("wb") if arguments.junit else nullcontext() as junit:
        with progress("Testing the port", len(cases) + arguments.fuzz) as advance:
            runner = Runner(Port(arguments.command, arguments.timeout), advance)
            try:
                rulings = runner.run(cases)
                generated = fuzz(runner, arguments.fuzz, arguments.seed)
            except CannotStart as problem:
                raise CannotRun(str(problem)) from problem
        why = ["left out by --skip"]
        rulings += [Ruling(case.name, "skipped", why) for case in chosen if case.name in skipped]
        report = Report(rulings, generated, arguments.seed, runner.problem())
        if junit:
            junit.write(report.junit())
    say_json(report.json()) if arguments.json else _show(report, arguments.command)
    return 0 if report.ok else 1


def _matching(vectors: Sequence[Case], patterns: Sequence[str]) -> list[Case]:
    for pattern in patterns:
        if not any(fnmatchcase(case.name, pattern) for case in vectors):
            groups = ", ".join(sorted({f"{case.name.split('/')[0]}/*" for case in vectors}))
            raise CannotRun(f"no vector is named {pattern}; the groups are {groups}")
    return [case for case in vectors if any(fnmatchcase(case.name, each) for each in patterns)]


def _show(report: Report, command: Sequence[str]) -> None:
    for rulings in (report.vectors, report.fuzz):
        failures = [ruling for ruling in rulings if ruling.failed]
        for ruling in failures[:_MOST_SHOWN]:
            say(f"{ruling.verdict.replace('_', ' ')}: {ruling.name}", "bad")
            for line in ruling.why:
                say(f"  {line}")
            say(f"  input: {cut(ruling.line or '', _LONGEST_INPUT_SHOWN)}", "dim")
            words = ["barbelic", "conform", *_rerun(ruling, report.seed), "--", *command]
            say(f"  rerun: {shlex.join(words)}", "dim")
        if len(failures) > _MOST_SHOWN:
            say(f"and {len(failures) - _MOST_SHOWN:,} more, which --json lists")
    for line in report.problem:
        say(line, "bad")
    for label, rulings in (
        ("vectors", report.vectors),
        (f"fuzz (seed {report.seed})", report.fuzz),
    ):
        if rulings:
            parts = (f"{n:,} {verdict}" for verdict, n in counts(rulings).items() if n)
            say(f"{label}: {', '.join(parts).replace('_', ' ')}")
    say("PASS", "good") if report.ok else say("FAIL", "bad")


def _rerun(ruling: Ruling, seed: int) -> list[str]:
    group, name = ruling.name.split("/", 1)
    if group == "fuzz":
        return ["--skip", "*", "--fuzz", str(int(name) + 1), "--seed", str(seed)]
    return ["--only", ruling.name]
