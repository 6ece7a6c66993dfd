"""The durable queue. `rules` and `choices` decide, without I/O; the rest reads and writes."""

from . import choices, damage, dropped, editors, recovery, rules, sending, tables
from .damage import audit
from .editors import Edit
from .formats import FILE_NAME
from .imports import imported_row
from .model import (
    CARRIERS,
    CREATE,
    DELETES,
    IDENTITY,
    NO_VERSION,
    PENDING,
    PLANS,
    Loss,
    Origin,
    Record,
    Row,
    Unreadable,
    as_create,
    delete_of,
    key_after,
    on_revision,
    row_of,
    versions_of,
)
from .outbox import Outbox, enqueue_row, queueable_row, shown, still_parked
from .outcomes import Delivered, Park, Wait, with_row
from .purge import purge
from .receipts import Confirmed, applied_to, last_receipt, newest_receipt, note_receipt
from .recovery import Held, restores, send_again
from .sending import Sending, shown_to
from .store import Store, is_store

__all__ = [
    "CARRIERS",
    "CREATE",
    "DELETES",
    "FILE_NAME",
    "IDENTITY",
    "NO_VERSION",
    "PENDING",
    "PLANS",
    "Confirmed",
    "Delivered",
    "Edit",
    "Held",
    "Loss",
    "Origin",
    "Outbox",
    "Park",
    "Record",
    "Row",
    "Sending",
    "Store",
    "Unreadable",
    "Wait",
    "applied_to",
    "as_create",
    "audit",
    "choices",
    "damage",
    "delete_of",
    "dropped",
    "editors",
    "enqueue_row",
    "imported_row",
    "is_store",
    "key_after",
    "last_receipt",
    "newest_receipt",
    "note_receipt",
    "on_revision",
    "purge",
    "queueable_row",
    "recovery",
    "restores",
    "row_of",
    "rules",
    "send_again",
    "sending",
    "shown",
    "shown_to",
    "still_parked",
    "tables",
    "versions_of",
    "with_row",
]
