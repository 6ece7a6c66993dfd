"""Stores the server's receipts. A record's newest one is kept whole, with its request."""

from collections.abc import Iterator
from contextlib import suppress
from sqlite3 import Connection
from typing import Literal, NamedTuple

import orjson

from barbelic._save.codec import decode_receipt, receipt_copy
from barbelic._save.kinds import REQUEST_KINDS, RequestKind, kind_of
from barbelic._save.outbox.checksums import checksum
from barbelic._save.outbox.model import PENDING, ConfirmedWrite, Row, UnreadableRow
from barbelic_contracts import PlanCopy, Receipt, SavePreparationFailure, SessionCopy

_APPLIED = ", ".join(ConfirmedWrite._fields)
_SELECT = "SELECT owner, record, revision, kind, receipt, body, content_checksum FROM receipts"
# Only the new receipt, or the one that was the newest until now, can have content to lose.
_NTH_NEWEST = (
    "(SELECT revision FROM receipts WHERE record = ?1 AND owner = ?2"
    " ORDER BY revision DESC LIMIT 1 OFFSET {})"
).format
_KEEP_NEWEST_WHOLE = (
    "UPDATE receipts SET receipt = NULL, body = NULL, day = NULL, generation = NULL WHERE record ="
    f" ?1 AND owner = ?2 AND revision IN (?3, {_NTH_NEWEST(1)}) AND +revision < {_NTH_NEWEST(0)}"
)


class StoredReceipt(NamedTuple):
    """A record's newest receipt as the server wrote it, and the request that it answers."""

    owner: str
    record: str
    revision: int
    kind: RequestKind
    receipt: bytes
    body: bytes | None  # None once it is purged

    def sent(self) -> Row:
        return Row(self.owner, self.record, self.record, self.kind, "", "", body=self.body)

    def copy(self) -> SessionCopy[Literal["receipt"]] | PlanCopy[Literal["receipt"]] | None:
        """Returns the saved content, or `None` if it is deleted, purged or unreadable."""
        if kind_of(self.kind).action != "delete":
            with suppress(UnreadableRow, SavePreparationFailure, ValueError):
                receipt = decode_receipt(orjson.loads(self.receipt)).unwrap()
                return receipt_copy(self.sent().content(), receipt)
        return None

    def checksum(self) -> int:
        return checksum(self[:3], self.receipt, self.body)


def applied_to(
    db: Connection, owner: str, record: str, since: int | None = 0
) -> tuple[ConfirmedWrite, ...]:
    """Returns the record's writes from that revision on, oldest first, and always the newest."""
    if record.startswith(PENDING):
        return ()
    query = f"SELECT {_APPLIED}, checksum FROM receipts WHERE record = ? AND owner = ?"
    found: list[ConfirmedWrite] = []
    for *fields, expected in db.execute(f"{query} ORDER BY revision DESC", (record, owner)):
        if checksum((owner, record, *fields)) == expected:
            done = ConfirmedWrite._make(fields)
            if found and (since is None or done.revision < since):
                break
            found.append(done)
    return tuple(reversed(found))


def note_receipt(
    db: Connection, sent: Row, done: ConfirmedWrite, receipt: Receipt, reply: bytes
) -> None:
    owner, record = sent.owner, receipt.session_id
    kept = StoredReceipt(owner, record, done.revision, done.kind, reply, sent.body)
    checksums = (checksum((owner, record, *done)), kept.checksum())
    db.execute(
        "INSERT OR IGNORE INTO receipts (owner, record, receipt, body, day, generation, checksum,"
        f" content_checksum, {_APPLIED}) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        (owner, record, reply, sent.body, sent.day, receipt.stats_generation, *checksums, *done),
    )
    db.execute(_KEEP_NEWEST_WHOLE, (record, owner, done.revision))


def newest_receipt(db: Connection, owner: str, record: str) -> StoredReceipt | None:
    clause = "record = ? AND owner = ? ORDER BY revision DESC LIMIT 1"
    return next(confirmed(db, clause, record, owner), None)


def last_receipt(db: Connection, owner: str) -> StoredReceipt | None:
    """Returns the owner's last write in the server's order. A server with it has them all."""
    clause = "owner = ? AND generation > 0 ORDER BY generation DESC"
    return next(confirmed(db, clause, owner), None)


def first_receipt(db: Connection, owner: str) -> StoredReceipt | None:
    return next(confirmed(db, "owner = ? AND generation > 0 ORDER BY generation", owner), None)


def confirmed(db: Connection, clause: str, *values: object) -> Iterator[StoredReceipt]:
    """Yields the undamaged receipts that match the clause."""
    for *fields, expected in db.execute(f"{_SELECT} WHERE {clause}", values):
        found = StoredReceipt._make(fields)
        if found.checksum() == expected and found.receipt and found.kind in REQUEST_KINDS:
            yield found
