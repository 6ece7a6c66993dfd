"""The durable queue of saves, in SQLite.

A save becomes a `Row`, and a `Record` holds the rows and receipts of one workout or plan. `rules`,
`outcomes` and `choices` are pure: they turn a record into a new one. `tables` loads a record and
writes what has changed. `outbox` and `sending` put a transaction around each such step.
"""

from . import choices, damage, editors, rules, sending, tables
from .damage import audit
from .editors import Edit
from .formats import FILE_NAME
from .imports import imported_row
from .model import (
    IDENTITY,
    NO_VERSION,
    PENDING,
    Origin,
    Record,
    Row,
    UnreadableRow,
    as_create,
    key_after,
    on_revision,
    row_of,
)
from .outbox import Outbox, enqueue_row, queueable_row, shown, still_parked
from .outcomes import Delivery, Park, Wait, with_row
from .purge import purge
from .put_backs import put_back_listed, put_back_receipt
from .receipts import (
    StoredReceipt,
    applied_to,
    confirmed,
    first_receipt,
    last_receipt,
    newest_receipt,
    note_receipt,
)
from .sending import SendQueue, shown_to
from .store import Store, is_store

__all__ = [
    "FILE_NAME",
    "IDENTITY",
    "NO_VERSION",
    "PENDING",
    "Delivery",
    "Edit",
    "Origin",
    "Outbox",
    "Park",
    "Record",
    "Row",
    "SendQueue",
    "Store",
    "StoredReceipt",
    "UnreadableRow",
    "Wait",
    "applied_to",
    "as_create",
    "audit",
    "choices",
    "confirmed",
    "damage",
    "editors",
    "enqueue_row",
    "first_receipt",
    "imported_row",
    "is_store",
    "key_after",
    "last_receipt",
    "newest_receipt",
    "note_receipt",
    "on_revision",
    "purge",
    "put_back_listed",
    "put_back_receipt",
    "queueable_row",
    "row_of",
    "rules",
    "sending",
    "shown",
    "shown_to",
    "still_parked",
    "tables",
    "with_row",
]
