"""What this store's newest receipt of a record says: a `receipt` copy, or that it is deleted."""

from contextlib import suppress
from sqlite3 import Connection
from typing import Literal, NamedTuple

import orjson

from barbelic._save.codec.copies import decode_receipt, receipt_copy
from barbelic._save.outbox.model import DELETES, Row, Unreadable
from barbelic_contracts import PlanCopy, SavePreparationFailure, SessionCopy

_SELECT = "SELECT number, record, revision, kind, receipt, body FROM receipts"


class Confirmed(NamedTuple):
    number: int
    record: str
    revision: int
    kind: str
    receipt: bytes
    body: bytes

    def copy(self) -> SessionCopy[Literal["receipt"]] | PlanCopy[Literal["receipt"]] | None:
        """`None` for a delete, and for imported content that today's codec refuses."""
        if self.kind not in DELETES:
            with suppress(Unreadable, SavePreparationFailure, ValueError):
                receipt = decode_receipt(orjson.loads(self.receipt)).unwrap()
                sent = Row("", self.record, self.record, self.kind, "", "", body=self.body)
                return receipt_copy(sent.content(), receipt)
        return None


def newest_receipt(db: Connection, owner: str, record: str) -> Confirmed | None:
    query = f"{_SELECT} WHERE record = ? AND owner = ? ORDER BY revision DESC LIMIT 1"
    found = db.execute(query, (record, owner)).fetchone()
    return Confirmed._make(found) if found else None


def receipts_after(db: Connection, owner: str, number: int, limit: int) -> list[Confirmed]:
    query = f"{_SELECT} WHERE number > ? AND owner = ? AND body IS NOT NULL ORDER BY number LIMIT ?"
    return list(map(Confirmed._make, db.execute(query, (number, owner, limit))))
