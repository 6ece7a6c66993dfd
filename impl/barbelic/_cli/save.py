"""`barbelic save`: prepares and queues. An outcome is printed only once it is on disk."""

import argparse
import sys
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from barbelic._cli.json_input import Item, read_items
from barbelic._cli.prepare import add_files, prepare_item, refusal_line, unreadable_item
from barbelic._cli.stores import add_store, open_outbox
from barbelic._cli.terminal import say, say_json, warn
from barbelic._save.codec import error_json, fields_json
from barbelic._save.outbox import imported_row
from barbelic_contracts import (
    Enqueued,
    Err,
    Ok,
    OutboxEnqueueError,
    Result,
    SavePreparationError,
)

_BATCH_ROWS = 100
_BATCH_BYTES = 2**20
_Outcome = Result[Enqueued, SavePreparationError | OutboxEnqueueError]


class _Line(NamedTuple):
    """What is kept of an item until its batch is on disk. Its parsed value can be far larger."""

    place: str
    size: int
    save: Result[Any, SavePreparationError]  # a `Queueable`, or a stored row's text
    unreadable: str | None = None  # why a stored row will be parked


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
    lines = (
        map(_checked, map(_stored_row, items)) if arguments.stored_rows else map(_command, items)
    )
    # A pipe may wait for our answer before it says more, so only files are batched.
    most = _BATCH_ROWS if all(Path(name).is_file() for name in arguments.files or ["-"]) else 1
    status = 0
    with open_outbox(arguments.store, create=True) as outbox:
        store = outbox.import_rows if arguments.stored_rows else outbox.enqueue_all
        while batch := _take(lines, most):
            queued = iter(store(line.save.value for line in batch if isinstance(line.save, Ok)))
            for line in batch:
                outcome = line.save if isinstance(line.save, Err) else next(queued)
                _show(line.place, outcome, readable)
                if line.unreadable and isinstance(outcome, Ok):
                    warn(f"{line.place}: kept, but parked as unreadable: {line.unreadable}")
                if line.unreadable or isinstance(outcome, Err):
                    status = 1
    return status


def _command(item: Item) -> _Line:
    return _Line(item.place, len(item.text or ""), prepare_item(item))


def _stored_row(item: Item) -> _Line:
    if item.problem:
        return _Line(item.place, 0, unreadable_item(item))
    text = item.json()
    return _Line(item.place, len(text), Ok(text))


def _checked(line: _Line) -> _Line:
    """Checks a stored row. This is a separate step, so that the first parse is already freed."""
    row = imported_row(line.save.value) if isinstance(line.save, Ok) else None
    return line._replace(unreadable=row.message) if row and row.parked else line


def _take(lines: Iterator[_Line], most: int) -> list[_Line]:
    batch, size = [], 0
    for line in islice(lines, most):
        batch.append(line)
        if (size := size + line.size) >= _BATCH_BYTES:
            break
    return batch


def _show(place: str, outcome: _Outcome, readable: bool) -> None:
    if isinstance(outcome, Ok) and readable:
        say(f"{place}: {outcome.value.outcome}  {outcome.value.record_id or ''}")
    elif isinstance(outcome, Ok):
        say_json({"ok": True, "value": fields_json(outcome.value)})
    elif readable:
        say(refusal_line(place, outcome.error), "bad")
    else:
        say_json({"ok": False, "error": error_json(outcome.error)})
        warn(refusal_line(place, outcome.error))
