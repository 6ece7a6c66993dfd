"""Opens a record for editing: from what is queued, else from the newest confirmed version."""

from typing import Any

from barbelic._save.client.confirmed import Writable, base_stamp, confirmed
from barbelic._save.client.syncer import Syncer
from barbelic._save.codec import to_instant
from barbelic._save.database import Database
from barbelic._save.dispatch import Detail, Park, Restored, Stop, check_once, unavailable
from barbelic._save.kinds import PLANS, WORKOUTS
from barbelic._save.outbox import PENDING, Record, Row, rules, tables
from barbelic_contracts import (
    Plan,
    PlanCopy,
    PlanEditIntent,
    PlanWithIds,
    SessionWithIds,
    Unavailable,
    WriteBase,
    base_of,
    intent_of,
)

Start = tuple[SessionWithIds | PlanWithIds, Any]  # content, and the base that goes with it
NOT_FOUND = Unavailable(reason="not_found", message="This record was deleted, or does not exist.")


class Opener:
    def __init__(self, database: Database, syncer: Syncer) -> None:
        self._database = database
        self._syncer = syncer
        # Details that are ahead of the snapshots. Each counts until the changes are next read.
        self._ahead: dict[tuple[str, str], tuple[int, Writable]] = {}

    def open(self, owner: str, name: str, *, plan: bool) -> Start | Unavailable:
        with self._database.transaction(write=False) as db:
            record = tables.load(db, owner, name)
        start = _from_queue(record) or self._from_copy(owner, record.id, plan)
        if isinstance(start, tuple) and isinstance(start[0], Plan) != plan:
            return NOT_FOUND
        return start

    def is_deleted(self, owner: str, name: str) -> bool:
        """Whether the record was deleted on this device."""
        with self._database.transaction(write=False) as db:
            record = tables.load(db, owner, name)
        is_dropped = record.origin and not (record.rows or record.origin.session_id)
        return rules.is_deleted(record) or bool(is_dropped)

    def read_detail(self, owner: str, record: str, *, plan: bool) -> Detail | Park | Stop | None:
        syncer = self._syncer
        if not syncer.may_read():
            return None
        detail: Detail | Park | Stop | Restored | None
        if not isinstance(detail := check_once(self._database, syncer.caller, owner), Stop):
            detail = syncer.caller.detail(owner, record, PLANS if plan else WORKOUTS)
        if isinstance(detail, Stop):
            syncer.set_back(syncer.reading, owner, detail)
        elif isinstance(detail, Detail):
            with syncer.may_keep(owner) as wanted:
                if wanted:
                    self._ahead = {k: v for k, v in self._ahead.items() if v[0] == syncer.readings}
                    self._ahead[owner, record] = syncer.readings, detail.copy
        return detail

    def forget(self) -> None:
        self._ahead = {}

    def _from_copy(self, owner: str, name: str, plan: bool) -> Start | Unavailable:
        detail = self.read_detail(owner, name, plan=plan)
        if isinstance(detail, Park) and detail.reason == "gone":
            self._syncer.wake()  # the journal is behind, or the server has lost the record
            return unavailable(detail)
        if isinstance(detail, Stop) and detail.stop == "signed_out":
            return unavailable(detail)
        readings, read = self._ahead.get((owner, name), (None, None))
        if readings != self._syncer.readings:
            read = detail.copy if isinstance(detail, Detail) else None
        with self._database.transaction(write=False) as db:
            copy = confirmed(db, self._syncer.snapshots, owner, name)
            if read and _supersedes(read, copy, fresh=isinstance(detail, Detail)):
                copy = read
            # A save may have been queued while we waited, or under the pending id of the record.
            source_ref = "" if isinstance(copy, str) else copy.source_ref
            record = tables.load_listed(db, owner, name, source_ref, PLANS if plan else WORKOUTS)
        if queued := _from_queue(record):
            return queued
        if isinstance(copy, PlanCopy):
            return copy.plan, intent_of(copy)
        if not isinstance(copy, str):
            return copy.session, base_of(copy)
        return unavailable(detail) if isinstance(detail, Park) else _missing(copy)


def _supersedes(read: Writable, known: Writable | str, *, fresh: bool) -> bool:
    if isinstance(known, str):
        return fresh or known == "unknown"
    return read.revision >= known.revision


def _missing(why: str) -> Unavailable:
    if why == "deleted":
        return NOT_FOUND
    if why == "hidden":
        return Unavailable(
            reason="rejected", message="This record needs a newer version of the app."
        )
    message = "This record has not reached this device yet, so opening it needs a connection."
    return Unavailable(reason="offline", message=message)


def _from_queue(record: Record) -> Start | Unavailable | None:
    """The last row's content with that row's base: never a newer revision under older content."""
    rows = rules.readable(record.rows)
    if rules.is_deleted(record) or (not rows and record.id.startswith(PENDING)):
        return NOT_FOUND
    if not rows:
        return None
    last = rows[-1]
    content = last.readable_content()
    if content is None or last.body is None:
        message = "An imported save of this record must be sent or discarded first."
        return Unavailable(reason="rejected", message=message)
    return content, _base(record, last, isinstance(content, Plan))


def _base(record: Record, row: Row, plan: bool) -> object:
    if row.action == "create" or row.is_carrier:
        return record.id
    base: dict[str, Any] = {
        "session_id": row.target,
        "source_ref": row.source_ref,
        "expected_revision": row.base,
    }
    if plan:
        updated_at = to_instant(row.payload().get("expectedUpdatedAt"))
        return PlanEditIntent(expected_updated_at=updated_at, **base)
    return WriteBase(write_source="detail", expected_updated_at=base_stamp(row), **base)
