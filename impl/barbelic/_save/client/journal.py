"""The journal: snapshots with the queued rows laid over them, newest day first.

Both sides are read through an index from the page's start, so a page costs the same however
many records there are.
"""

import heapq
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from sqlite3 import Connection
from typing import Any

from barbelic._save.client.snapshots import Snapshots, Version
from barbelic._save.database import Database
from barbelic._save.outbox import tables
from barbelic._save.outbox.model import DELETES, PENDING, Row
from barbelic._save.outbox.receipts import receipts_after
from barbelic_contracts import (
    JournalEntry,
    Plan,
    PlanCopy,
    PlanEntry,
    PlanWithIds,
    SessionWithIds,
    Statistics,
    WorkoutEntry,
)

_START = ("~", "")  # sorts after every day
_CHUNK = 100


class Journal:
    def __init__(self, database: Database, snapshots: Snapshots) -> None:
        self._database = database
        self._snapshots = snapshots

    def page(self, owner: str, after: JournalEntry | None, limit: int) -> tuple[JournalEntry, ...]:
        before = _START if after is None else _place(after)
        with self._caught_up(owner) as db:
            sides = _queued(db, owner, before), self._confirmed(db, owner, before, limit)
            return tuple(islice(heapq.merge(*sides, key=_place, reverse=True), limit))

    def statistics(self, owner: str) -> Statistics:
        with self._caught_up(owner):
            return self._snapshots.statistics(owner)

    @contextmanager
    def _caught_up(self, owner: str) -> Iterator[Connection]:
        """A view of the write store whose receipts, whoever took them, are all in the snapshots."""
        while True:
            with self._database.transaction(write=False) as db:
                start = self._snapshots.position(owner, "receipts")
                receipts = receipts_after(db, owner, start, _CHUNK)
                if not receipts:
                    yield db
                    return
            versions = [
                Version(each.record, each.revision, copy)
                for each in receipts
                if (copy := each.copy()) or each.kind in DELETES
            ]
            self._snapshots.follow(owner, "receipts", start, receipts[-1].number, versions)

    def _confirmed(
        self, db: Connection, owner: str, before: tuple[str, str], limit: int
    ) -> Iterator[JournalEntry]:
        while copies := self._snapshots.page(owner, before, limit):
            for copy in copies:
                content = copy.plan if isinstance(copy, PlanCopy) else copy.session
                before = (content.date.isoformat(), copy.session_id)
                rows = tables.load_workout(db, owner, copy.session_id, copy.source_ref).rows
                last = _last_readable(rows)
                # A waiting delete hides the record. A parked one must not: it needs the user.
                if last and (last.kind not in DELETES or not rows[0].parked):
                    continue
                yield _entry(content, rows, owner, copy.session_id, copy.source_ref, copy.revision)


def _queued(db: Connection, owner: str, before: tuple[str, str]) -> Iterator[JournalEntry]:
    clause = "owner = ? AND (day, record) < (?, ?) ORDER BY day DESC, record DESC LIMIT ?"
    while page := tables.select_rows(db, clause, owner, *before, _CHUNK):
        for day, record in dict.fromkeys((row.day or "", row.record) for row in page):
            before = (day, record)
            rows = tables.rows_of(db, owner, record)
            last = _last_readable(rows)
            if last and last.day == day:
                revision = None if record.startswith(PENDING) else last.base
                yield _entry(last.content(), rows, owner, record, last.source_ref, revision)


def _last_readable(rows: tuple[Row, ...]) -> Row | None:
    return next((r for r in reversed(rows) if r.kind in DELETES or r.readable_content()), None)


def _entry(
    content: SessionWithIds | PlanWithIds,
    rows: tuple[Row, ...],
    owner: str,
    record: str,
    source_ref: str,
    revision: int | None,
) -> JournalEntry:
    parked = any(row.parked for row in rows)
    fields: dict[str, Any] = {
        "user_id": owner,
        "record_id": record,
        "source_ref": source_ref,
        "revision": revision,
        "sync": "parked" if parked else "sync_pending" if rows else "synced",
    }
    if isinstance(content, Plan):
        return PlanEntry(plan=content, **fields)
    return WorkoutEntry(session=content, **fields)


def _place(entry: JournalEntry) -> tuple[str, str]:
    content = entry.plan if isinstance(entry, PlanEntry) else entry.session
    return content.date.isoformat(), entry.record_id
