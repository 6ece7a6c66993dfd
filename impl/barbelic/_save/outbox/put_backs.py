"""Queues the versions that this device holds and a restored server has lost.

A *put-back* is a row that holds a version as an edit, or a delete, of itself. The server decides
what becomes of it, by the table in `versions`. So it is always safe to send, and to send again.
"""

from collections.abc import Iterable
from contextlib import suppress
from sqlite3 import Connection

import orjson

from barbelic._save.codec import Json, detail_json
from barbelic._save.database import Database
from barbelic._save.kinds import RecordType, kind_of
from barbelic._save.outbox import tables
from barbelic._save.outbox.model import Record, Row, UnreadableRow, put_back_row
from barbelic._save.outbox.receipts import StoredReceipt, applied_to, last_receipt
from barbelic._save.outbox.rules import own_successor
from barbelic._save.versions import compare


def put_back_receipt(database: Database, lost: StoredReceipt) -> None:
    """Queues the version of a receipt that the server lacks, and forgets its record's receipts."""
    owner, kind = lost.owner, kind_of(lost.kind)
    with database.transaction() as db:
        if lost != last_receipt(db, owner):
            return  # another process has been here, or the receipt is not noted yet
        record, version = tables.load(db, owner, lost.record), orjson.loads(lost.receipt)
        with suppress(UnreadableRow):  # its content is purged, so there is nothing to send
            if kind.action != "delete":
                copy, name = lost.copy(), kind.record_type.name
                version[name] = (detail_json(copy) if copy else lost.sent().payload())[name]
            submitted = record.applied[-1].submitted if record.applied else ""
            row = put_back_row(owner, kind.record_type, version)
            _queue(db, record, row._replace(submitted=submitted))
        db.execute("DELETE FROM receipts WHERE record = ? AND owner = ?", (lost.record, owner))
        if last_receipt(db, owner) == lost:  # a damaged index has hidden it from the delete
            db.execute("REINDEX receipts")


def put_back_listed(
    database: Database, owner: str, versions: Iterable[tuple[RecordType, Json]]
) -> None:
    """Queues versions that the server's feed had listed, each as its JSON from there."""
    with database.transaction() as db:
        for record_type, version in versions:
            with suppress(UnreadableRow):
                row = put_back_row(owner, record_type, version)
                record = tables.load(db, owner, row.record)
                writes = record._replace(applied=applied_to(db, owner, row.record, row.base))
                # If our own write replaced it, that one is put back. An editor must not open this.
                if not own_successor(writes, row.base or 0, row.base_updated_at):
                    _queue(db, record, row)


def _queue(db: Connection, record: Record, new: Row) -> None:
    """Queues the put-back ahead of its record's other rows, and unparks those."""
    relations = {row: compare(new.version(), row.version()) for row in record.rows if row.put_back}
    if {"same", "behind"}.isdisjoint(relations.values()):
        others = (_unparked(row) for row in record.rows if relations.get(row) != "ahead")
        rows = tuple(row._replace(sequence=None) for row in (new, *others))
        tables.store(db, record, record._replace(rows=rows))


def _unparked(row: Row) -> Row:
    return row if row.parked == "unreadable" else row._replace(parked=None, message="", theirs=None)
