"""Picks the subcommand. Exit 0 is a pass, 1 a finding, and 2 means that it could not run.

A subcommand's module has `configure(parser)` and `run(arguments) -> int`.
"""

import argparse
import importlib
import io
import os
import re
import sys
from collections.abc import Container, Sequence
from itertools import takewhile
from typing import NoReturn

from barbelic._cli.terminal import CannotRun, defused, hide_secrets_of, warn

_SUBCOMMANDS = {
    "check": "prove that forbidden programs fail to type-check, and gate an app's code",
    "explain": "say what a rule of the gate finds, why, and how to fix it",
    "init": "write the fixtures and the lock for a project's own contract",
    "guard": "compare the contract with its lock, or test the fixtures with mutants",
    "prepare": "turn JSON commands into requests",
    "conform": "test a port, or a server, against the contract",
    "delivery-port": "speak the delivery protocol, over the real outbox and dispatcher",
    "kit": "write the schemas, vectors and scenarios to a folder",
    "save": "prepare JSON commands and queue them in a store",
    "sync": "send a user's queued saves now",
    "outbox": "show what is waiting or parked, and resolve it",
    "server": "install the server's functions in PostgreSQL",
    "demo": "watch a save survive the subway",
}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        super().error(defused(message))


def command_parser(loaded: Container[str] = _SUBCOMMANDS) -> argparse.ArgumentParser:
    """Only the subcommands in `loaded` are imported, and have their arguments."""
    parser = _Parser(
        prog="barbelic", description="A typed save contract, and the save path under it."
    )
    parser.add_argument("--version", action="store_true", help="print the version and exit")
    subparsers = parser.add_subparsers(metavar="COMMAND")
    for name, summary in _SUBCOMMANDS.items():
        subparser = subparsers.add_parser(name, help=summary, description=summary)
        if name in loaded:
            module = importlib.import_module(f"{__package__}.{name.replace('-', '_')}")
            module.configure(subparser)
            subparser.set_defaults(run=module.run)
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if argv is None else argv)
    if sys.stdout is None:
        warn("barbelic: standard output is closed")
        return 2
    if problem := _installation_problem():
        warn(f"barbelic: {problem}")
        return 2
    hide_secrets_of(words)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # A pipe or a file would get the locale's encoding, which on Windows is a code page.
            encoding = stream.encoding if stream.isatty() else "utf-8"
            stream.reconfigure(encoding=encoding, errors="backslashreplace")
    parser = command_parser(words[:1])
    for number, word in enumerate(takewhile(lambda word: word != "--", words), 1):
        if re.fullmatch("(--[a-z-]+=)?", word):  # it would mean this folder, or a default
            parser.error(f"argument {number} is empty; is a shell variable unset?")
    arguments = parser.parse_args(words)
    if arguments.version:
        from importlib.metadata import version

        print(f"barbelic {version('barbelic')}")
        return 0
    if "run" not in arguments:
        parser.print_help(sys.stderr)
        return 2
    try:
        status: int = arguments.run(arguments)
        sys.stdout.flush()
    except BrokenPipeError:  # the reader, such as `head`, has had enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 2
    except (CannotRun, OSError) as fault:
        for line in f"barbelic {words[0]}: {fault}".split("\n"):
            warn(line)
        return 2
    except KeyboardInterrupt:
        return 130
    except Exception as fault:  # exit 1 would read as a finding
        if os.environ.get("BARBELIC_TRACEBACK"):
            raise
        warn(f"barbelic {words[0]}: internal error: {fault!r}")
        warn("This is a fault of Barbelic's. BARBELIC_TRACEBACK=1 shows where it arose.")
        return 2
    return status


def _installation_problem() -> str | None:
    try:
        from barbelic._installation import mixed_installation
    except ImportError:
        return (
            "uninstalling barbelic-runtime removed files that this command shares with it."
            " Run `pip uninstall barbelic`, then install it again."
        )
    return mixed_installation()
