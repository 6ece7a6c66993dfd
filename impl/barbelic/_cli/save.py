"""`barbelic save`: prepares and queues. An outcome is printed only once it is on disk."""

import argparse
import sys
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from barbelic._cli.json_input import Item, read_items
from barbelic._cli.prepare import add_files, prepare_item, refusal_line, unreadable_item
from barbelic._cli.stores import add_store, open_outbox
from barbelic._cli.terminal import say, say_json, warn
from barbelic._save.codec import error_json, fields_json
from barbelic._save.outbox import Outbox, imported_row
from barbelic_contracts import (
    Enqueued,
    Err,
    Ok,
    OutboxEnqueueError,
    Result,
    SavePreparationError,
)

_BATCH = 100
_Outcome = Result[Enqueued, SavePreparationError | OutboxEnqueueError]


def configure(parser: argparse.ArgumentParser) -> None:
    add_files(parser)
    add_store(parser)
    parser.add_argument(
        "--stored-rows",
        action="store_true",
        help="the input is an app's stored rows, old ones included, to take over as they are",
    )


def run(arguments: argparse.Namespace) -> int:
    readable = sys.stdout.isatty() and not arguments.json
    items = read_items(arguments.files, "Saving")
    # A pipe may wait for our answer before it says more, so only files are batched.
    size = _BATCH if all(Path(name).is_file() for name in arguments.files or ["-"]) else 1
    store = _import if arguments.stored_rows else _enqueue
    status = 0
    with open_outbox(arguments.store, create=True) as outbox:
        while batch := list(islice(items, size)):
            for item, outcome in zip(batch, store(outbox, batch), strict=True):
                _show(item, outcome, readable)
                if isinstance(outcome, Err) or (arguments.stored_rows and _was_parked(item)):
                    status = 1
    return status


def _enqueue(outbox: Outbox, batch: list[Item]) -> Iterator[_Outcome]:
    prepared = [prepare_item(item) for item in batch]
    queued = iter(outbox.enqueue_all(each.value for each in prepared if isinstance(each, Ok)))
    return (each if isinstance(each, Err) else next(queued) for each in prepared)


def _import(outbox: Outbox, batch: list[Item]) -> Iterator[_Outcome]:
    queued = iter(outbox.import_rows(i.json() for i in batch if i.problem is None))
    return (unreadable_item(item) if item.problem else next(queued) for item in batch)


def _was_parked(item: Item) -> bool:
    row = imported_row(item.json())
    if row.parked:
        warn(f"{item.place}: kept, but parked as unreadable: {row.message}")
    return row.parked is not None


def _show(item: Item, outcome: _Outcome, readable: bool) -> None:
    if isinstance(outcome, Ok) and readable:
        say(f"{item.place}: {outcome.value.outcome}  {outcome.value.record_id or ''}")
    elif isinstance(outcome, Ok):
        say_json({"ok": True, "value": fields_json(outcome.value)})
    elif readable:
        say(refusal_line(item, outcome.error), "bad")
    else:
        say_json({"ok": False, "error": error_json(outcome.error)})
        warn(refusal_line(item, outcome.error))
