"""Queues again what this device holds and a restored server has lost."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from sqlite3 import Connection
from typing import Any, NamedTuple

import orjson

from barbelic._save.codec import instant_text, to_instant
from barbelic._save.database import Database
from barbelic._save.outbox import dropped, outcomes, tables
from barbelic._save.outbox.model import (
    CREATE,
    DELETES,
    PLANS,
    Loss,
    LostVersion,
    Record,
    Row,
    Unreadable,
    on_revision,
    row_of_json,
    versions_of,
)
from barbelic._save.outbox.receipts import Confirmed, confirmed, last_receipt, newest_receipt


class Held(NamedTuple):
    """A version that was read from the server, and that the server no longer has."""

    record: str
    revision: int
    detail: Any  # its JSON; for a delete, that of the record which the server lists again
    deleted: bool = False
    earlier: Sequence[tuple[int, str]] = ()  # the revision and updatedAt of versions before it


def restores(db: Connection, owner: str) -> int:
    """A number that rises whenever the server is found to have lost one of this store's saves."""
    query = "SELECT CAST(total(restores) AS INTEGER) FROM owners WHERE owner = ?"
    return int(db.execute(query, (owner,)).fetchone()[0])


def forget(database: Database, lost: Confirmed) -> None:
    """The server lacks this receipt. The record's receipts go, and its last save is queued."""
    owner, receipt = lost.owner, orjson.loads(lost.receipt)
    with database.transaction() as db:
        if lost not in (last_receipt(db, owner), newest_receipt(db, owner, lost.record)):
            return  # another process has been here
        record = tables.with_origin(db, owner, lost.record, receipt["sourceRef"])
        with suppress(Unreadable):  # its content is purged, so there is nothing to send
            if not _is_queued(record, row := _as_row(lost, receipt, record)):
                _queue(db, record, row)
        _forget_receipts(db, owner, lost.record)
        if last_receipt(db, owner) == lost:  # a damaged index has hidden it from the delete
            db.execute("REINDEX receipts")
        db.execute(
            "INSERT INTO owners (owner, restores) VALUES (?, 1) "
            "ON CONFLICT DO UPDATE SET restores = restores + 1",
            (owner,),
        )


def send_again(database: Database, owner: str, held: Iterable[Held]) -> None:
    """It passes over what is queued again already, and what a receipt of ours comes after."""
    with database.transaction() as db:
        for each in held:
            with suppress(Unreadable):
                row = _held_as_row(owner, each)
                record = tables.with_origin(db, owner, each.record, row.source_ref)
                known = [(lost.revision, lost.updated_at) for lost in record.lost]
                known += [(done.revision, done.updated_at) for done in record.applied]
                written = row.base_updated_at or ""
                passed = any(r >= each.revision and time >= written for r, time in known)
                # A delete that found the record gone follows whatever had been read of it.
                passed |= any(x.kind in DELETES and x.base is None for x in record.applied)
                if not (passed or _is_queued(record, row)):
                    _queue(db, record, row)


def waiting_losses(db: Connection, owner: str) -> list[LostVersion]:
    rows = tables.select_rows(db, "lost IS NOT NULL AND +owner = ?", owner)
    return [outcomes.lost_version(row) for row in rows]


def unkept_deletes(db: Connection, owner: str) -> dict[str, Confirmed | None]:
    """By sourceRef, the deletes for which the server had no record. A dropped create has `None`."""
    made_here = confirmed(db, f"owner = ? AND generation = 0 AND kind IN {DELETES}", owner)
    receipts = {orjson.loads(each.receipt)["sourceRef"]: each for each in made_here}
    return dict.fromkeys(dropped.not_found(db, owner)) | receipts


def delete_again(database: Database, owner: str, back: Held, delete: Confirmed | None) -> bool:
    """The delete goes to the id that the record is back under, unless a save of that one waits."""
    with database.transaction() as db, suppress(Unreadable):
        row = _held_as_row(owner, back)
        if delete is None:
            is_due = dropped.forget(db, row)
        else:
            is_due = back.record != delete.record and (row.kind in PLANS) == (delete.kind in PLANS)
            is_due = is_due and _forget_receipts(db, owner, delete.record)
        record = tables.with_origin(db, owner, back.record, row.source_ref)
        if is_due and all(each.lost for each in record.rows) and not _is_queued(record, row):
            tables.store(db, record, outcomes.with_lost(record, row))  # no version is noted as lost
        return is_due
    return False


def _forget_receipts(db: Connection, owner: str, record: str) -> bool:
    query = "DELETE FROM receipts WHERE record = ? AND owner = ?"
    return db.execute(query, (record, owner)).rowcount > 0


def _is_queued(record: Record, lost: Row) -> bool:
    """Itself, or as part of a version that follows it."""
    version = outcomes.lost_version(lost)
    queued = (row for row in record.rows if row.lost)
    return any(outcomes.lost_version(x) == version or outcomes.follows(x, version) for x in queued)


def _queue(db: Connection, record: Record, row: Row) -> None:
    tables.store(db, record, outcomes.with_lost(record, row))
    tables.store_lost(db, row.owner, outcomes.lost_version(row))


def _as_row(lost: Confirmed, receipt: Any, record: Record) -> Row:
    submitted = record.applied[-1].submitted if record.applied else ""
    sent = lost.sent()._replace(source_ref=receipt["sourceRef"], submitted=submitted)
    plan_id = sent.payload().get("plannedSessionId") if lost.kind == CREATE else None
    row = on_revision(sent, lost.record, lost.revision, _time(receipt))
    return row._replace(lost=Loss(versions_of(record.applied), plan_id).text())


def _held_as_row(owner: str, held: Held) -> Row:
    name = "plan" if "plan" in held.detail else "session"
    edit = "save_plan" if name == "plan" else "update_completed_session"
    delete = "delete_planned_session" if name == "plan" else "delete_completed_session"
    kind, content = delete if held.deleted else edit, {name: held.detail[name]}
    read = row_of_json(kind, owner, held.detail["sourceRef"], content, None, None)
    row = on_revision(read, held.record, held.revision, _time(held.detail))
    # Nobody handed it in here, so no save of this device may advance over it.
    return row._replace(submitted="", lost=Loss(tuple(held.earlier), None).text())


def _time(version: Any) -> str:
    if (instant := to_instant(version["updatedAt"])) is None:
        raise Unreadable("it has no updatedAt")
    return instant_text(instant)
