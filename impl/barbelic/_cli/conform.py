"""`barbelic conform`: tests a port of `prepare`, of delivery or of the types, or a server."""

import argparse
import re
import shlex
import signal
from collections.abc import Callable, Sequence
from contextlib import ExitStack, closing
from dataclasses import replace
from fnmatch import fnmatchcase
from pathlib import Path

from barbelic._cli.server_users import server_and_users
from barbelic._cli.terminal import CannotRun, progress, say, say_json
from barbelic._porting.conform import (
    CannotStart,
    CaseResult,
    ConformanceSuite,
    Port,
    PrepareSuite,
    SuiteReport,
    counts,
    cut,
)
from barbelic._porting.delivery_suite import DeliverySuite
from barbelic._porting.server_suite import ServerSuite
from barbelic._porting.types_suite import TypesSuite

_MOST_SHOWN, _LONGEST_INPUT_SHOWN = 10, 1_000
_DEFAULT_TIMEOUT, _LONGEST_TIMEOUT = 10, 86_400
_PORT_SUITES: dict[str, Callable[[Port, int, int], ConformanceSuite]] = {
    "prepare": PrepareSuite,
    "delivery": DeliverySuite,
}


def configure(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s [options] (-- COMMAND... | --suite server --server URL_OR_DSN)"
    add = parser.add_argument
    add(
        "command",
        nargs="*",
        metavar="COMMAND",
        help="starts the port, such as: node port.js; or compiles a case, such as: javac {file}",
    )
    suites = [*_PORT_SUITES, "server", "types"]
    add("--suite", choices=suites, default="prepare", help="what to test (default: prepare)")
    add(
        "--server",
        metavar="URL_OR_DSN",
        help="a PostgreSQL DSN, 'embedded', or a PostgREST URL, for which BARBELIC_TOKEN and"
        " BARBELIC_OTHER_TOKEN hold two test users' tokens",
    )
    add("--cases", type=Path, metavar="DIR", help="for --suite types: a source file for each case")
    for option, verb in (("--only", "run only"), ("--skip", "leave out")):
        summary = f"{verb} the cases whose names match, such as 'text/*'; may be repeated"
        add(option, action="append", default=[], metavar="PATTERN", help=summary)
    add(
        "--timeout",
        type=float,
        default=_DEFAULT_TIMEOUT,
        metavar="SECONDS",
        help="how long the port or server may go without giving an answer (default: 10)",
    )
    add("--fuzz", type=int, default=0, metavar="N", help="also compare N generated cases")
    add("--seed", type=int, default=0, metavar="S", help="picks those cases (default: 0)")
    add("--json", action="store_true", help="print the report as one JSON object")
    add("--junit", type=Path, metavar="FILE", help="also write the report as JUnit XML")


def run(arguments: argparse.Namespace) -> int:
    try:
        return _run(arguments)
    except CannotStart as problem:
        raise CannotRun(str(problem)) from problem


def _run(arguments: argparse.Namespace) -> int:
    if not 0 < arguments.timeout <= _LONGEST_TIMEOUT:
        raise CannotRun(f"--timeout: expected over 0 and at most {_LONGEST_TIMEOUT:,} seconds")
    if arguments.fuzz < 0 or not 0 <= arguments.seed < 2**53:
        raise CannotRun("--fuzz and --seed: expected whole numbers from 0, and a seed under 2^53")
    with ExitStack() as stack:
        suite = _suite(arguments, stack)
        chosen = _matching(suite, arguments.only or ["*"])
        skipped = set(_matching(suite, arguments.skip))
        names = [name for name in chosen if name not in skipped]
        if not names and not arguments.fuzz:
            raise CannotRun(f"no {suite.noun} is left to run")
        # Only our clean-up ends a port, which has its own process group, or deletes test records.
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        # Opened first: a bad path then costs no run, and no old report outlives a failed start.
        junit = arguments.junit and stack.enter_context(arguments.junit.open("wb"))
        with progress("Testing", len(names) + arguments.fuzz) as advance:
            report = suite.run(names, advance)
        left = [
            CaseResult(each, "skipped", ["left out by --skip"])
            for each in chosen
            if each in skipped
        ]
        report = replace(report, vectors=[*report.vectors, *left])
        if junit:
            junit.write(report.junit())
    say_json(report.json()) if arguments.json else _show(report, suite.noun, arguments)
    return 0 if report.ok else 1


def _suite(arguments: argparse.Namespace, stack: ExitStack) -> ConformanceSuite:
    if (arguments.suite == "types") != bool(arguments.cases):
        raise CannotRun("--suite types and --cases DIR go together")
    if arguments.cases:
        if arguments.server or arguments.fuzz:
            raise CannotRun("--suite types takes no --server or --fuzz")
        return TypesSuite(arguments.cases, arguments.command, arguments.timeout)
    if arguments.suite != "server":
        if arguments.server or not arguments.command:
            raise CannotRun("required: COMMAND, after --. For a server, give --suite server")
        port = Port(arguments.command, arguments.timeout)
        return _PORT_SUITES[arguments.suite](port, arguments.fuzz, arguments.seed)
    if not arguments.server or arguments.command or arguments.fuzz:
        raise CannotRun("--suite server takes --server URL_OR_DSN, and no COMMAND or --fuzz")
    server, users = server_and_users(arguments.server)
    return ServerSuite(stack.enter_context(closing(server)), users, arguments.timeout)


def _matching(suite: ConformanceSuite, patterns: Sequence[str]) -> list[str]:
    names = suite.names()
    for pattern in patterns:
        if not any(fnmatchcase(name, pattern) for name in names):
            groups = ", ".join(sorted({re.sub("(/|_(?!.*/)).*", r"\1*", name) for name in names}))
            raise CannotRun(f"no {suite.noun} is named {pattern}; the groups are {groups}")
    return [name for name in names if any(fnmatchcase(name, each) for each in patterns)]


def _show(report: SuiteReport, noun: str, arguments: argparse.Namespace) -> None:
    causes = report.causes()
    for result, *alike in causes[:_MOST_SHOWN]:
        say(f"{result.verdict.replace('_', ' ')}: {result.name}", "bad")
        for line in result.why:
            say(f"  {line}")
        if result.line is not None:
            say(f"  input: {cut(result.line, _LONGEST_INPUT_SHOWN)}", "dim")
        say(f"  rerun: {_rerun(result, arguments)}", "dim")
        if alike:
            others = ", ".join(each.name for each in alike[:3]) + ", ..." * (len(alike) > 3)
            say(f"  {len(alike):,} more failed in the same way: {others}", "dim")
    if rest := sum(map(len, causes[_MOST_SHOWN:])):
        say(f"and {rest:,} more, which --json lists")
    for result in report.vectors:
        if result.waiver:
            say(f"waived: {result.name}: {result.waiver}", "note")
    for line in report.problem:
        say(line, "bad")
    for label, results in (
        (f"{noun}s", report.vectors),
        (f"fuzz (seed {report.seed})", report.fuzz),
    ):
        if results:
            parts = (f"{n:,} {verdict}" for verdict, n in counts(results).items() if n)
            say(f"{label}: {', '.join(parts).replace('_', ' ')}")
    say("PASS", "good") if report.ok else say("FAIL", "bad")


def _rerun(result: CaseResult, arguments: argparse.Namespace) -> str:
    group, _, name = result.name.partition("/")
    words = [
        "barbelic",
        "conform",
        *(["--suite", arguments.suite] * (arguments.suite != "prepare")),
    ]
    if arguments.cases:
        words += ["--cases", str(arguments.cases)]
    if arguments.timeout != _DEFAULT_TIMEOUT:
        words += ["--timeout", f"{arguments.timeout:g}"]
    if result.rerun:
        words += result.rerun
    elif group == "fuzz":
        words += ["--skip", "*", "--fuzz", str(int(name) + 1), "--seed", str(arguments.seed)]
    else:
        words += ["--only", result.name]
    # An address may hold a password.
    target = ["--server", "URL_OR_DSN"] if arguments.server else ["--", *arguments.command]
    return shlex.join([*words, *target])
