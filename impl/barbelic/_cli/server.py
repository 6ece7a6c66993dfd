"""`barbelic server`: puts the server's functions in a database, or in a Supabase project."""

import argparse
import os

from barbelic._cli.terminal import CannotRun, say, say_json
from barbelic._porting.kit import outputs
from barbelic._save.server import export, migrations
from barbelic._save.transport import load
from barbelic_contracts import printable


def configure(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(metavar="ACTION", dest="action", required=True)
    summary = "apply the migrations that a database lacks"
    installing = actions.add_parser("install", help=summary, description=summary)
    installing.add_argument("dsn", metavar="DSN", help="a postgresql:// URL or a key=value DSN")
    summary = "write the migrations that a Supabase project lacks"
    exporting = actions.add_parser("export", help=summary, description=summary)
    exporting.add_argument("folder", metavar="DIR", help="such as supabase/migrations")
    for action in (installing, exporting):
        action.add_argument("--json", action="store_true", help="print one JSON object")


def run(arguments: argparse.Namespace) -> int:
    if arguments.action == "install":
        verb, names = "applied", _install(arguments.dsn)
    else:
        verb, names = "wrote", [printable(os.fspath(path)) for path in export(arguments.folder)]
    version = migrations()[-1].version
    if arguments.json:
        say_json(outputs.as_json(outputs.ServerReport(**{verb: names}, version=version)))
        return 0
    for name in names:
        say(f"{verb} {name}")
    say(f"up to date at migration {version}", "good")
    return 0


def _install(dsn: str) -> list[str]:
    try:
        installer = load("barbelic._save.server.install", "postgres")
    except ValueError as missing:
        raise CannotRun(str(missing)) from None
    try:
        applied: list[str] = installer.install(dsn)
    except installer.InstallError as problem:
        raise CannotRun(str(problem)) from None
    return applied
