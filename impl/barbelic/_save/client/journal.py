"""Lists the journal, by merging snapshots, receipts and queued rows, newest day first.

All three are read through an index from the page's start, so a page costs the same however many
records there are. Nothing is copied between the two files, so either may be the older one.
"""

import heapq
import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from datetime import date, datetime
from functools import partial
from itertools import groupby, islice, takewhile
from sqlite3 import Connection
from typing import Any

import orjson

from barbelic._save.client.confirmed import base_time, confirmed
from barbelic._save.client.snapshots import Place, Snapshots
from barbelic._save.database import Database
from barbelic._save.kinds import WORKOUTS, content_of_copy, type_of_copy
from barbelic._save.outbox import PENDING, Row, editors, newest_receipt, tables
from barbelic_contracts import (
    JournalEntry,
    Plan,
    PlanEntry,
    PlannedSessionId,
    PlanWithIds,
    SessionWithIds,
    Statistics,
    WorkoutEntry,
)

_START = ("~", "")  # sorts after every day
_STEP = 50  # records to read in one transaction


class Journal:
    def __init__(self, database: Database, snapshots: Snapshots) -> None:
        self._database = database
        self._snapshots = snapshots

    def page(
        self, owner: str, after: JournalEntry | None, limit: int, since: date, until: date
    ) -> tuple[JournalEntry, ...]:
        with self._database.transaction(write=False) as db:
            # A record that was moved to another day is met at both, and belongs to its newest.
            entries = (
                entry
                for place in self._places(db, owner, _before(after, until), since, limit)
                if (entry := self._entry(db, owner, place[1])) and _place(entry) == place
            )
            return tuple(self._completed(db, owner, islice(entries, limit)))

    def whole(
        self, owner: str, after: JournalEntry | None, since: date, until: date
    ) -> tuple[JournalEntry, ...]:
        """Reads the names at once, so that none is missed, and then lets saves come between."""
        before = _before(after, until)
        with self._database.transaction(write=False) as db:
            names = [name for _, name in self._places(db, owner, before, since, _STEP)]
        found: dict[str, JournalEntry] = {}
        for at in range(0, len(names), _STEP):
            if at:
                time.sleep(0.001)  # or else the lock comes straight back to this thread
            with self._database.transaction(write=False) as db:
                records = (tables.load(db, owner, name).id for name in names[at : at + _STEP])
                entries = filter(None, (self._entry(db, owner, each) for each in records))
                found |= {each.record_id: each for each in self._completed(db, owner, entries)}
        wanted = (x for x in found.values() if (_day(since), "") <= _place(x) < before)
        return tuple(sorted(wanted, key=_place, reverse=True))

    def entry(self, owner: str, name: str) -> JournalEntry | None:
        """Finds one record, by its server id or by the pending id that it once had."""
        with self._database.transaction(write=False) as db:
            entry = self._entry(db, owner, tables.load(db, owner, name).id)
            return entry and next(self._completed(db, owner, [entry]))

    def statistics(self, owner: str) -> Statistics:
        query = "SELECT record, max(revision) FROM receipts WHERE owner = ? GROUP BY record"
        with self._database.transaction(write=False) as db:
            known = self._snapshots.sets(owner)
            listed = {record for _, record in _places(db, "receipts", owner, _START, -1)}
            for record, revision in db.execute(query, (owner,)).fetchall():
                if revision > known.get(record, (0,))[0]:
                    known[record] = revision, _sets(db, owner, record) if record in listed else None
        counts = [sets for _, sets in known.values() if sets is not None]
        return Statistics(workouts=len(counts), sets=sum(counts))

    def _places(
        self, db: Connection, owner: str, before: Place, since: date, step: int
    ) -> Iterator[Place]:
        sources = (
            partial(self._snapshots.places, owner),
            partial(_places, db, "receipts", owner),
            partial(_places, db, "queue", owner),
        )
        places = heapq.merge(*(_walk(each, before, step) for each in sources), reverse=True)
        return (x for x, _ in groupby(takewhile(lambda place: place[0] >= _day(since), places)))

    def _completed(
        self, db: Connection, owner: str, entries: Iterable[JournalEntry]
    ) -> Iterator[JournalEntry]:
        """Adds each workout's plan, and marks as parked the records that have a stale save."""
        stale = {row.source_ref for row in editors.stale_rows(db, owner)}
        for entry in entries:
            if entry.kind == "workout" and (plan := self._plan_of(db, owner, entry.record_id)):
                entry = replace(entry, planned_session_id=plan)
            yield replace(entry, sync="parked") if entry.source_ref in stale else entry

    def _plan_of(self, db: Connection, owner: str, record: str) -> PlannedSessionId | None:
        """Finds the plan of a workout, in its queued create, its detail or its receipt."""
        if record.startswith(PENDING):
            rows = tables.rows_of(db, owner, record)
            fields = next((row.payload() for row in rows if row.readable_content()), {})
        elif snapshot := self._snapshots.get(owner, record):
            fields = snapshot.json()
        else:
            receipt = newest_receipt(db, owner, record)
            fields = orjson.loads(receipt.receipt) if receipt else {}
        plan = fields.get("plannedSessionId")
        return PlannedSessionId(plan) if isinstance(plan, str) else None

    def _entry(self, db: Connection, owner: str, record: str) -> JournalEntry | None:
        rows = tables.rows_of(db, owner, record)
        if (last := _last_readable(rows)) and last.action != "delete":
            revision = None if record.startswith(PENDING) else last.base
            return _entry(
                last.content(), rows, owner, record, last.source_ref, revision, base_time(last)
            )
        copy = confirmed(db, self._snapshots, owner, record)
        if isinstance(copy, str):
            return None
        rows = tables.load_listed(db, owner, record, copy.source_ref, type_of_copy(copy)).rows
        # A waiting delete hides the record. A parked one must not: it needs the user.
        if (last := _last_readable(rows)) and (last.action != "delete" or not rows[0].parked):
            return None
        content = content_of_copy(copy)
        return _entry(content, rows, owner, record, copy.source_ref, copy.revision, copy.updated_at)


def unlist_receipts(database: Database, owner: str) -> None:
    """Takes the owner's receipts out of the journal, for a logout."""
    with database.transaction() as db:
        db.execute("UPDATE receipts SET day = NULL WHERE owner = ? AND day IS NOT NULL", (owner,))


def _before(after: JournalEntry | None, until: date) -> Place:
    return min((_day(until), "~"), _START if after is None else _place(after))


def _walk(read: Callable[[Place, int], list[Place]], before: Place, step: int) -> Iterator[Place]:
    while places := read(before, step):
        yield from places
        before = places[-1]


def _places(db: Connection, table: str, owner: str, before: Place, limit: int) -> list[Place]:
    query = (
        f"SELECT day, record FROM {table} WHERE owner = ? AND day IS NOT NULL "
        "AND (day, record) < (?, ?) ORDER BY day DESC, record DESC LIMIT ?"
    )
    return db.execute(query, (owner, *before, limit)).fetchall()


def _sets(db: Connection, owner: str, record: str) -> int | None:
    """Counts a workout's sets by the ids in its receipt, without decoding the content."""
    receipt = newest_receipt(db, owner, record)
    if receipt is None or receipt.sent().record_type is not WORKOUTS:
        return None
    return sum(len(exercise["setIds"]) for exercise in orjson.loads(receipt.receipt)["exercises"])


def _last_readable(rows: tuple[Row, ...]) -> Row | None:
    return next((r for r in reversed(rows) if r.action == "delete" or r.readable_content()), None)


def _entry(
    content: SessionWithIds | PlanWithIds,
    rows: tuple[Row, ...],
    owner: str,
    record: str,
    source_ref: str,
    revision: int | None,
    updated_at: datetime | None,
) -> JournalEntry:
    parked = any(row.parked for row in rows)
    fields: dict[str, Any] = {
        "user_id": owner,
        "record_id": record,
        "source_ref": source_ref,
        "revision": revision,
        "updated_at": updated_at,
        "sync": "parked" if parked else "sync_pending" if rows else "synced",
    }
    if isinstance(content, Plan):
        return PlanEntry(plan=content, **fields)
    return WorkoutEntry(session=content, **fields)


def _day(day: date) -> str:
    return date.isoformat(day)  # of a datetime too


def _place(entry: JournalEntry) -> tuple[str, str]:
    content = entry.plan if isinstance(entry, PlanEntry) else entry.session
    return content.date.isoformat(), entry.record_id
