"""What the subcommands that use a store or a server share."""

import argparse
import os
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from barbelic._cli.terminal import CannotRun
from barbelic._save.client import use_embedded_server, use_real_server
from barbelic._save.dispatch import Dispatcher, FixedAuth
from barbelic._save.outbox import Outbox, is_store
from barbelic._save.transport import connect
from barbelic_contracts import Err, OutboxFailure, Transport, UserId, parse_user_id

SERVER_HELP = (
    "a PostgREST URL (set BARBELIC_TOKEN, and BARBELIC_API_KEY if it needs one), a PostgreSQL "
    "DSN, or 'embedded' for a trial server inside the store"
)


def add_store(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--store", required=True, type=Path, metavar="DIR", help="the store's folder"
    )
    parser.add_argument("--json", action="store_true", help="write JSON Lines")


def user_id(text: str) -> UserId:
    parsed = parse_user_id(text, "the user")
    if isinstance(parsed, Err):
        raise argparse.ArgumentTypeError(parsed.error.message)
    return parsed.value


@contextmanager
def open_outbox(store: Path, *, create: bool) -> Iterator[Outbox]:
    empty = store.is_dir() and not any(store.iterdir())
    if not (create or empty or is_store(store)):  # a typo is not an empty queue
        raise CannotRun(f"there is no store at {store}; barbelic save makes one")
    try:
        with Outbox(store) as outbox:
            yield outbox
    except OutboxFailure as failure:
        raise CannotRun(str(failure)) from failure


@contextmanager
def open_dispatcher(outbox: Outbox, store: Path, server: str, user: UserId) -> Iterator[Dispatcher]:
    token = os.environ.get("BARBELIC_TOKEN", "").strip() or None
    if token is None and server.lower().startswith(("http://", "https://")):
        raise CannotRun("set BARBELIC_TOKEN to the user's access token")
    with closing(open_transport(store, server)) as transport:
        yield Dispatcher(outbox, transport, FixedAuth(user, token))


def open_transport(store: Path, server: str) -> Transport:
    try:
        if server == "embedded":
            return use_embedded_server(store)
        transport = connect(server, api_key=os.environ.get("BARBELIC_API_KEY", "").strip() or None)
        use_real_server(store)
        return transport
    except ValueError as fault:
        raise CannotRun(str(fault)) from fault
