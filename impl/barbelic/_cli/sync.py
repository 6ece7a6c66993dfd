"""`barbelic sync`: one flush, now. Exit 0 means that the user has nothing left."""

import argparse

from barbelic._cli.stores import SERVER_HELP, add_store, open_dispatcher, open_outbox, user_id
from barbelic._cli.terminal import CannotRun, progress, say, say_json
from barbelic._porting.kit import outputs
from barbelic._save.codec import fields_json
from barbelic_contracts import Err


def configure(parser: argparse.ArgumentParser) -> None:
    add_store(parser)
    parser.add_argument("--server", required=True, metavar="URL_OR_DSN", help=SERVER_HELP)
    parser.add_argument("--user", required=True, type=user_id, metavar="UUID", help="whose saves")
    parser.add_argument(
        "--adopt-server",
        action="store_true",
        help="move the store to this server, and send it every record that the store has saved",
    )


def run(arguments: argparse.Namespace) -> int:
    store, user = arguments.store, arguments.user
    with (
        open_outbox(store, create=False) as outbox,
        open_dispatcher(outbox, store, arguments.server, user) as dispatcher,
    ):
        if arguments.adopt_server and isinstance(adopted := dispatcher.adopt_server(user), Err):
            raise CannotRun(f"the server was not adopted: {adopted.error.message}")
        with progress("Sending", outbox.count(user)) as advance:
            report = dispatcher.flush(user, on_row=lambda row: advance(1))
        left = outbox.count(user)
        only_others = left + report.delivered == 0 and next(outbox.rows(), None) is not None
    finished = left == 0 and report.stop == "drained"
    if arguments.json:
        say_json(fields_json(report) | outputs.as_json(outputs.Backlog(left)))
        return 0 if finished else 1
    say(
        f"{report.delivered:,} delivered, {report.parked:,} parked, {left:,} left",
        "good" if finished else "note",
    )
    if report.stop != "drained":
        code = f" [{report.code}]" if report.code else ""
        say(f"Stopped ({report.stop}): {report.message}{code}", "bad")
    elif report.message:
        say(report.message, "note")
    if only_others:
        say("This user had nothing to send. Other users do: see barbelic outbox.", "note")
    if left:
        say("Nothing is lost. barbelic outbox shows each row and its choices.")
    return 0 if finished else 1
