"""One draft for each owner. The last writer wins, and a consumed draft never comes back."""

import logging
import threading
from contextlib import suppress
from sqlite3 import Connection
from typing import NamedTuple

from barbelic._database import Database
from barbelic_contracts import OutboxFailure, PlanDraft, StorageFailure, Timers, WorkoutDraft

from .draft_codec import decode_draft, encode_draft
from .timers import Alarm

DEBOUNCE_SECONDS = 0.25
_CONSUMED = "SELECT 1 FROM consumed_drafts WHERE owner = ?1 AND operation_id = ?2"

log = logging.getLogger("barbelic")


class _Unwritten(NamedTuple):
    owner: str
    operation_id: str
    body: str


class Drafts:
    def __init__(self, database: Database, timers: Timers) -> None:
        self._database = database
        self._alarm = Alarm(timers, self.try_write)
        self._lock = threading.Lock()
        self._unwritten: dict[str, _Unwritten] = {}

    def autosave(self, draft: WorkoutDraft | PlanDraft) -> None:
        latest = _Unwritten(draft.user_id.lower(), draft.operation_id, encode_draft(draft))
        with suppress(OutboxFailure), self._database.transaction(write=False) as db:
            if db.execute(_CONSUMED, latest[:2]).fetchone():
                return  # and does not push a newer draft out either
        with self._lock:
            self._unwritten[latest.owner] = latest
        self._alarm.set(DEBOUNCE_SECONDS)

    def current(self, owner: str) -> WorkoutDraft | PlanDraft | None:
        self.try_write()
        if unwritten := self._unwritten.get(owner):
            return decode_draft(unwritten.body)
        with self._database.transaction(write=False) as db:
            found = db.execute("SELECT body FROM drafts WHERE owner = ?", (owner,)).fetchone()
        try:
            return decode_draft(found[0]) if found else None
        except (ValueError, TypeError) as fault:
            raise OutboxFailure(StorageFailure(message="the stored draft is damaged")) from fault

    def write(self) -> None:
        with self._lock:
            if self._unwritten:
                with self._database.transaction() as db:
                    db.executemany(
                        "INSERT OR REPLACE INTO drafts SELECT ?1, ?2, ?3 "
                        f"WHERE NOT EXISTS ({_CONSUMED})",
                        self._unwritten.values(),
                    )
                self._unwritten.clear()

    def try_write(self) -> None:
        try:
            self.write()
        except OutboxFailure:
            log.warning("a draft could not be written, and stays in memory")

    def close(self) -> None:
        self._alarm.cancel()
        self.write()


def consume(db: Connection, draft: WorkoutDraft | PlanDraft) -> None:
    identity = (draft.user_id.lower(), draft.operation_id)
    db.execute("DELETE FROM drafts WHERE owner = ? AND operation_id = ?", identity)
    db.execute("INSERT OR IGNORE INTO consumed_drafts VALUES (?, ?)", identity)
