"""The newest version of a record that the server has confirmed to this device."""

from datetime import datetime
from sqlite3 import Connection
from typing import Literal

from barbelic._save.client.snapshots import Snapshots
from barbelic._save.codec import to_instant
from barbelic._save.outbox import Row, newest_receipt
from barbelic_contracts import PlanCopy, SessionCopy, WritableSource

WritableCopy = SessionCopy[WritableSource] | PlanCopy[WritableSource]


def confirmed(
    db: Connection, snapshots: Snapshots, owner: str, record: str
) -> WritableCopy | Literal["deleted", "hidden", "unknown"]:
    """Returns the snapshot, or this device's receipt if the feed has not caught up with that."""
    snapshot, receipt = snapshots.get(owner, record), newest_receipt(db, owner, record)
    if receipt and (snapshot is None or receipt.revision > snapshot.revision):
        return "deleted" if receipt.sent().action == "delete" else receipt.copy() or "unknown"
    if snapshot is None:
        return "unknown"
    return snapshot.copy() or ("hidden" if snapshot.detail else "deleted")


def base_time(row: Row) -> datetime | None:
    """Returns the `updatedAt` of the version that a queued row is based on."""
    return to_instant(row.base_updated_at)
