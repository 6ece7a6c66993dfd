"""`barbelic prepare`: one result for each command, in order."""

import argparse
import sys
from dataclasses import replace

from barbelic._cli.json_input import Item, read_items
from barbelic._cli.terminal import say, say_json, warn
from barbelic._save.codec import result_json
from barbelic._save.prepare import prepare_command
from barbelic_contracts import (
    Err,
    InvalidInput,
    OutboxEnqueueError,
    PreparedMutation,
    Queueable,
    Result,
    SavePreparationError,
    printable,
)


def add_files(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "files",
        nargs="*",
        metavar="FILE",
        help="JSON Lines, or a .json file of one command or an array (default: standard input)",
    )


def configure(parser: argparse.ArgumentParser) -> None:
    add_files(parser)
    parser.add_argument(
        "--json", action="store_true", help="write JSON Lines in a terminal too, as in a pipe"
    )


def run(arguments: argparse.Namespace) -> int:
    readable = sys.stdout.isatty() and not arguments.json
    total = refused = 0
    items = read_items(arguments.files, "Preparing")
    for place, result in map(_prepared, items):
        total += 1
        refused += isinstance(result, Err)
        if not readable:
            say_json(result_json(result))
        if isinstance(result, Err):
            line = refusal_line(place, result.error)
            say(line, "bad") if readable else warn(line)
        elif readable:
            save = result.value
            request = save.request if isinstance(save, PreparedMutation) else save
            key, digest = request.client_mutation_id, request.request_hash
            say(f"{place}: {request.kind}  key {key}  hash {digest[:12]}")
    if readable:
        say(f"{total - refused:,} prepared, {refused:,} refused; --json shows the whole requests")
    return 1 if refused else 0


def _prepared(item: Item) -> tuple[str, Result[Queueable, SavePreparationError]]:
    """Prepares an item and drops it, so that two long lines are never in memory at once."""
    return item.place, prepare_item(item)


def prepare_item(item: Item) -> Result[Queueable, SavePreparationError]:
    """Prepares one command. An error with no field's path names the line instead."""
    if item.problem is not None:
        return unreadable_item(item)
    result = prepare_command(item.value)
    error = result.error if isinstance(result, Err) else None
    if isinstance(error, InvalidInput) and error.path in (None, "command"):
        return Err(replace(error, message=f"{printable(item.place)}: {error.message}"))
    return result


def unreadable_item(item: Item) -> Err[InvalidInput]:
    message = f"{printable(item.place)}: {item.problem}"
    return Err(InvalidInput(code="LG_WORKOUT_CONTRACT", message=message))


def refusal_line(place: str, error: SavePreparationError | OutboxEnqueueError) -> str:
    code = error.code if isinstance(error, InvalidInput) else error.kind
    message = error.message.removeprefix(f"{printable(place)}: ")
    return f"{place}: {message} [{code}]"
