"""Finds the content that an edit starts from: the last queued save, or the newest confirmed one."""

from typing import Any, assert_never

from barbelic._save.client.confirmed import WritableCopy, base_time, confirmed
from barbelic._save.client.syncer import Syncer
from barbelic._save.codec import to_instant
from barbelic._save.database import Database
from barbelic._save.dispatch import Detail, Park, ServerRestored, Stop, check_once, unavailable
from barbelic._save.kinds import RecordType, type_of_copy
from barbelic._save.outbox import PENDING, Record, Row, rules, tables
from barbelic_contracts import (
    PlanCopy,
    PlanEditIntent,
    PlanWithIds,
    SessionWithIds,
    Unavailable,
    WriteBase,
    base_of,
    intent_of,
)

ContentAndBase = tuple[SessionWithIds | PlanWithIds, Any]  # content, and the base that goes with it
NOT_FOUND = Unavailable(reason="not_found", message="This record was deleted, or does not exist.")


class Opener:
    def __init__(self, database: Database, syncer: Syncer) -> None:
        self._database = database
        self._syncer = syncer
        # Details that are ahead of the snapshots. Each counts until the changes are next read.
        self._newer_details: dict[tuple[str, str], tuple[int, WritableCopy]] = {}

    def open(self, owner: str, name: str, record_type: RecordType) -> ContentAndBase | Unavailable:
        with self._database.transaction(write=False) as db:
            record = tables.load(db, owner, name)
        return _from_queue(record, record_type) or self._from_copy(owner, record.id, record_type)

    def is_deleted(self, owner: str, name: str) -> bool:
        """Says whether the record was deleted on this device."""
        with self._database.transaction(write=False) as db:
            record = tables.load(db, owner, name)
        is_dropped = record.origin and not (record.rows or record.origin.session_id)
        return rules.is_deleted(record) or bool(is_dropped)

    def read_detail(
        self, owner: str, record: str, record_type: RecordType
    ) -> Detail | Park | Stop | None:
        """Asks the server for the record, and caches the answer. Returns `None` if offline."""
        syncer = self._syncer
        if not syncer.may_read():
            return None
        detail: Detail | Park | Stop | ServerRestored | None
        if not isinstance(detail := check_once(self._database, syncer.caller, owner), Stop):
            detail = syncer.caller.detail(owner, record, record_type)
        if isinstance(detail, Stop):
            syncer.set_back(syncer.reading, owner, detail)
        elif isinstance(detail, Detail):
            with syncer.may_keep(owner) as wanted:
                if wanted:
                    self._newer_details = {
                        k: v for k, v in self._newer_details.items() if v[0] == syncer.readings
                    }
                    self._newer_details[owner, record] = syncer.readings, detail.copy
        return detail

    def forget(self) -> None:
        self._newer_details = {}

    def _from_copy(
        self, owner: str, name: str, record_type: RecordType
    ) -> ContentAndBase | Unavailable:
        detail = self.read_detail(owner, name, record_type)
        if isinstance(detail, Park) and detail.reason == "gone":
            self._syncer.wake()  # the journal is behind, or the server has lost the record
            return unavailable(detail)
        if isinstance(detail, Stop) and detail.stop == "signed_out":
            return unavailable(detail)
        readings, read = self._newer_details.get((owner, name), (None, None))
        if readings != self._syncer.readings:
            read = detail.copy if isinstance(detail, Detail) else None
        with self._database.transaction(write=False) as db:
            copy = confirmed(db, self._syncer.snapshots, owner, name)
            if read and _supersedes(read, copy, fresh=isinstance(detail, Detail)):
                copy = read
            # A save may have been queued while we waited, or under the pending id of the record.
            source_ref = "" if isinstance(copy, str) else copy.source_ref
            record = tables.load_listed(db, owner, name, source_ref, record_type)
        if queued := _from_queue(record, record_type):
            return queued
        if isinstance(copy, str):
            return unavailable(detail) if isinstance(detail, Park) else _missing(copy)
        if type_of_copy(copy) is not record_type:
            return NOT_FOUND
        if isinstance(copy, PlanCopy):
            return copy.plan, intent_of(copy)
        return copy.session, base_of(copy)


def _supersedes(read: WritableCopy, known: WritableCopy | str, *, fresh: bool) -> bool:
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


def _from_queue(record: Record, record_type: RecordType) -> ContentAndBase | Unavailable | None:
    """Returns the last row's content with that row's own base, never with a newer revision."""
    rows = rules.readable(record.rows)
    if rules.is_deleted(record) or (not rows and record.id.startswith(PENDING)):
        return NOT_FOUND
    if not rows:
        return None
    if (last := rows[-1]).record_type is not record_type:
        return NOT_FOUND
    content = last.readable_content()
    if content is None or last.body is None:
        message = "An imported save of this record must be sent or discarded first."
        return Unavailable(reason="rejected", message=message)
    return content, _base(record, last)


def _base(record: Record, row: Row) -> object:
    if row.action == "create" or row.is_carrier:
        return record.id
    base: dict[str, Any] = {
        "session_id": row.target,
        "source_ref": row.source_ref,
        "expected_revision": row.base,
    }
    match row.record_type.noun:
        case "plan":
            updated_at = to_instant(row.payload().get("expectedUpdatedAt"))
            return PlanEditIntent(expected_updated_at=updated_at, **base)
        case "workout":
            return WriteBase(write_source="detail", expected_updated_at=base_time(row), **base)
        case noun:
            assert_never(noun)
