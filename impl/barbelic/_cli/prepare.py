"""`barbelic prepare`: one result for each command, in order."""

import argparse
import sys
from dataclasses import replace

from barbelic._prepare.command import prepare_command
from barbelic._prepare.wire import result_json
from barbelic_contracts import (
    Err,
    InvalidInput,
    PreparedMutation,
    Queueable,
    Result,
    SavePreparationError,
    SavePreparationFailure,
)
from barbelic_contracts._describe import printable

from .json_input import Item, read_items
from .terminal import say, say_json, warn


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "files",
        nargs="*",
        metavar="FILE",
        help="JSON Lines, or a .json file of one command or an array (default: standard input)",
    )
    parser.add_argument(
        "--json", action="store_true", help="write JSON Lines in a terminal too, as in a pipe"
    )


def run(arguments: argparse.Namespace) -> int:
    readable = sys.stdout.isatty() and not arguments.json
    total = refused = 0
    for item in read_items(arguments.files, "Preparing"):
        result = prepare_item(item)
        total += 1
        refused += isinstance(result, Err)
        if not readable:
            say_json(result_json(result))
        if isinstance(result, Err):
            line = refusal_line(item, result.error)
            say(line, "bad") if readable else warn(line)
        elif readable:
            save = result.value
            request = save.request if isinstance(save, PreparedMutation) else save
            key, digest = request.client_mutation_id, request.request_hash
            say(f"{item.place}: {request.kind}  key {key}  hash {digest[:12]}")
    if readable:
        say(f"{total - refused:,} prepared, {refused:,} refused; --json shows the whole requests")
    return 1 if refused else 0


def prepare_item(item: Item) -> Result[Queueable, SavePreparationError]:
    """A refusal that no field's path can locate names its line."""
    place = printable(item.place)
    if item.problem is not None:
        return Err(InvalidInput(code="LG_WORKOUT_CONTRACT", message=f"{place}: {item.problem}"))
    result = prepare_command(item.value)
    match result:
        case Err(InvalidInput(path=None | "command") as error):
            return Err(replace(error, message=f"{place}: {error.message}"))
    return result


def refusal_line(item: Item, error: SavePreparationError) -> str:
    message = error.message.removeprefix(f"{printable(item.place)}: ")
    return f"{item.place}: {message} [{SavePreparationFailure(error).code}]"
