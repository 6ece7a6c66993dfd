"""Opens a record for editing: from what is queued, else from a detail or a receipt."""

import threading
from collections import OrderedDict
from typing import Any

from barbelic._save.client.snapshots import Version
from barbelic._save.client.syncer import Syncer
from barbelic._save.codec.instants import to_instant
from barbelic._save.database import Database
from barbelic._save.dispatch.caller import Detail
from barbelic._save.dispatch.new_plans import unavailable
from barbelic._save.dispatch.replies import Park, Stop
from barbelic._save.outbox import rules, tables
from barbelic._save.outbox.model import CARRIERS, CREATE, PENDING, Record, Row
from barbelic._save.outbox.receipts import newest_receipt
from barbelic_contracts import (
    Plan,
    PlanCopy,
    PlanEditIntent,
    PlanWithIds,
    SessionCopy,
    SessionWithIds,
    Unavailable,
    WritableSource,
    WriteBase,
    base_of,
    intent_of,
)

_DETAILS_KEPT = 200

Writable = SessionCopy[WritableSource] | PlanCopy[WritableSource]
Start = tuple[SessionWithIds | PlanWithIds, Any]  # content, and the base that goes with it


class Opener:
    def __init__(self, database: Database, syncer: Syncer) -> None:
        self._database = database
        self._syncer = syncer
        self._lock = threading.Lock()
        self._details: OrderedDict[tuple[str, str], Writable] = OrderedDict()

    def open(self, owner: str, name: str, *, plan: bool) -> Start | Unavailable:
        with self._database.transaction(write=False) as db:
            record = tables.load(db, owner, name)
        start = _from_queue(record) or self._from_copy(owner, record.id, plan)
        if isinstance(start, tuple) and isinstance(start[0], Plan) != plan:
            return _not_found(name)
        return start

    def read_detail(self, owner: str, record: str, *, plan: bool) -> Detail | Park | Stop:
        detail = self._syncer.caller.detail(owner, record, plan=plan)
        if isinstance(detail, Stop):
            self._syncer.set_back(owner, detail)
        elif isinstance(detail, Detail):
            with self._syncer.unless_logged_out(owner) as wanted, self._lock:
                if wanted:
                    copy = detail.copy
                    self._syncer.snapshots.put(owner, Version(record, copy.revision, copy))
                    self._details.pop((owner, record), None)
                    self._details[owner, record] = copy
                if len(self._details) > _DETAILS_KEPT:
                    self._details.popitem(last=False)
        return detail

    def forget(self) -> None:
        with self._lock:
            self._details.clear()

    def _from_copy(self, owner: str, name: str, plan: bool) -> Start | Unavailable:
        if self._syncer.is_live(owner):
            detail = self.read_detail(owner, name, plan=plan)
            if isinstance(detail, Park) or (
                isinstance(detail, Stop) and detail.stop == "signed_out"
            ):
                return unavailable(detail)
        with self._database.transaction(write=False) as db:
            receipt = newest_receipt(db, owner, name)
            known = [self._details.get((owner, name)), receipt.copy() if receipt else None]
            copy = max(filter(None, known), key=lambda each: each.revision, default=None)
            # A save may have been queued while we waited, or under the record's pending id.
            record = tables.load_workout(db, owner, name, copy.source_ref if copy else "")
        if queued := _from_queue(record):
            return queued
        listed_revision, deleted = self._syncer.snapshots.newest(owner, name)
        if deleted:
            return _not_found(name)
        if copy is None or copy.revision < listed_revision:
            message = f"this device has no editable copy of {name}; opening it needs a connection"
            return Unavailable(reason="offline", message=message)
        if isinstance(copy, PlanCopy):
            return copy.plan, intent_of(copy)
        return copy.session, base_of(copy)


def _from_queue(record: Record) -> Start | Unavailable | None:
    """The last row's content with that row's base: never a newer revision under older content."""
    rows = rules.readable(record.rows)
    if rules.is_deleted(record) or (not rows and record.id.startswith(PENDING)):
        return _not_found(record.id)
    if not rows:
        return None
    last = rows[-1]
    content = last.readable_content()
    if content is None or last.body is None:
        message = f"an imported save of {record.id} must be sent or discarded first"
        return Unavailable(reason="rejected", message=message)
    return content, _base(record, last, isinstance(content, Plan))


def _base(record: Record, row: Row, plan: bool) -> object:
    if row.kind in (CREATE, *CARRIERS):
        return record.id
    base: dict[str, Any] = {
        "session_id": row.target,
        "source_ref": row.source_ref,
        "expected_revision": row.base,
    }
    if plan:
        updated_at = to_instant(row.payload().get("expectedUpdatedAt"))
        return PlanEditIntent(expected_updated_at=updated_at, **base)
    return WriteBase(write_source="detail", **base)  # the row was prepared from a writable base


def _not_found(name: str) -> Unavailable:
    return Unavailable(reason="not_found", message=f"{name} was deleted, or is not such a record")
