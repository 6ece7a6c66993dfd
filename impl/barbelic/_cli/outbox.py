"""`barbelic outbox`: what is waiting or parked and why, and the user's choices."""

import argparse
import json
import zlib
from collections.abc import Iterator
from typing import get_args

from barbelic._cli.content_diff import diff_lines
from barbelic._cli.stores import SERVER_HELP, add_store, open_dispatcher, open_outbox, user_id
from barbelic._cli.terminal import CannotRun, say, say_json, warn
from barbelic._porting.kit import outputs
from barbelic._save.codec import Json, detail_json, fields_json
from barbelic._save.outbox import Outbox
from barbelic_contracts import (
    Choice,
    Err,
    Parked,
    PlanCopy,
    RecordId,
    Result,
    StorageFailure,
    Unavailable,
    Waiting,
)

_CHOICE_HELP: dict[Choice, str] = {
    "retry": "send a blocked or rejected row again; 'all' retries every such row",
    "discard": "stop sending the row's record; this undoes nothing on the server",
    "keep_mine": "put the record's newest save over the server's version that was shown",
    "save_as_new": "save a record that is gone as a new one; a plan needs --server",
}


def configure(parser: argparse.ArgumentParser) -> None:
    add_store(parser)
    parser.add_argument("--user", type=user_id, metavar="UUID", help="only this user's rows")
    parser.epilog = (
        "ROW is as the listing prints it, such as 3@5f0c2a91, which holds only while the row is as"
        " it was shown. A bare number holds only while no newer save has joined the parked row."
    )
    group = parser.add_mutually_exclusive_group()
    for choice, text in _CHOICE_HELP.items():
        group.add_argument(_flag(choice), metavar="ROW", help=text)
    parser.add_argument("--server", metavar="URL_OR_DSN", help=SERVER_HELP)


def run(arguments: argparse.Namespace) -> int:
    with open_outbox(arguments.store, create=False) as outbox:
        for choice in get_args(Choice):
            if (wanted := getattr(arguments, choice)) is not None:
                rows = _chosen(outbox.rows(arguments.user), choice, wanted)
                return max((_resolve(outbox, row, choice, arguments) for row in rows), default=0)
        waiting = parked = 0
        for row in outbox.rows(arguments.user):
            waiting += isinstance(row, Waiting)
            parked += isinstance(row, Parked)
            say_json(_row_json(row)) if arguments.json else _show(row)
    if not arguments.json:
        say(f"{waiting:,} waiting, {parked:,} parked")
    return 0


def _chosen(rows: Iterator[Waiting | Parked], choice: Choice, wanted: str) -> list[Parked]:
    parked = (row for row in rows if isinstance(row, Parked))
    if choice == "retry" and wanted == "all":
        return [row for row in parked if choice in row.choices]
    for row in parked:
        if str(row.sequence) == wanted.partition("@")[0]:
            return [row]
    raise CannotRun(f"no parked row is numbered {wanted}; run it without a choice to list them")


def _resolve(outbox: Outbox, row: Parked, choice: Choice, arguments: argparse.Namespace) -> int:
    result: Result[RecordId | None, Unavailable | StorageFailure]
    if "@" in (wanted := getattr(arguments, choice)) and wanted != _name(row):
        message = f"Row {row.sequence} has changed since it was listed; list it again."
        result = Err(Unavailable(reason="rejected", message=message))
    elif "@" not in wanted and choice == "discard" and outbox._was_joined(row):
        message = (
            f"A newer save has joined row {row.sequence} since it was parked; list it again, and"
            " name it as the listing does."
        )
        result = Err(Unavailable(reason="rejected", message=message))
    elif arguments.server and row.user_id:
        with open_dispatcher(outbox, arguments.store, arguments.server, row.user_id) as dispatcher:
            result = dispatcher.resolve(row, choice)
    else:
        result = outbox.resolve(row, choice)
    if isinstance(result, Err):
        if arguments.json:
            say_json({"ok": False, "error": fields_json(result.error)})
        warn(f"barbelic outbox: {result.error.message}")
        return 1
    if arguments.json:
        say_json({"ok": True, "value": outputs.as_json(outputs.ChoiceResult(result.value))})
    else:
        say(
            f"row {row.sequence}: {choice.replace('_', ' ')}  {result.value or ''}".rstrip(), "good"
        )
    return 0


def _row_json(row: Waiting | Parked) -> Json:
    fields = fields_json(row)
    if isinstance(row, Parked) and row.theirs:
        fields["theirs"] = detail_json(row.theirs)
    return fields


def _show(row: Waiting | Parked) -> None:
    state = f"parked: {row.reason}" if isinstance(row, Parked) else "waiting"
    about = f"{row.mine.date} {row.mine.title or ''}".rstrip() if row.mine else ""
    heading = f"row {row.sequence}  {state}  {row.request_kind or ''}  {about}"
    say(heading.rstrip(), "note" if isinstance(row, Parked) else None)
    say(f"    {row.record_id or 'an unknown record'} of {row.user_id or 'an unknown user'}", "dim")
    why = f"{row.message} [{row.code}]" if row.code else row.message
    if not isinstance(row, Parked):
        say(f"    {why}" + (f" (failures: {row.failures:,})" if row.failures else ""))
        return
    say(f"    {why}")
    if row.theirs:
        theirs = row.theirs.plan if isinstance(row.theirs, PlanCopy) else row.theirs.session
        say("    - the other version, + yours")
        for line in diff_lines(theirs, row.mine):
            say(f"    {line}")
    elif row.reason == "unreadable" and row.original:
        say(f"    {row.original[:200]}")
    name = _name(row)
    say("    choose " + " or ".join(f"{_flag(choice)} {name}" for choice in row.choices))


def _name(row: Parked) -> str:
    """Names a row by its number, and a token that changes when the row's listing does."""
    return f"{row.sequence}@{zlib.crc32(json.dumps(_row_json(row)).encode()):08x}"


def _flag(choice: Choice) -> str:
    return f"--{choice.replace('_', '-')}"
