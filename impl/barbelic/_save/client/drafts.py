"""One draft for each owner. The last writer wins, and no autosave revives a consumed draft."""

import logging
import threading
from sqlite3 import Connection
from typing import NamedTuple

from barbelic._save.client.draft_codec import decode_draft, encode_draft
from barbelic._save.client.timers import Alarm
from barbelic._save.database import Database
from barbelic_contracts import OutboxFailure, PlanDraft, StorageFailure, Timers, WorkoutDraft

DEBOUNCE_SECONDS = 0.25
_RETRY_SECONDS = 1.0
_THAT_DRAFT = "owner = ?1 AND operation_id = ?2"

log = logging.getLogger("barbelic")


class _Unwritten(NamedTuple):
    identity: tuple[str, str]  # owner and operationId
    body: str
    revives: bool


class Drafts:
    def __init__(self, database: Database, timers: Timers) -> None:
        self._database = database
        self._alarm = Alarm(timers, self._try_write)
        self._lock = threading.Lock()  # never held across I/O, so that typing never waits for it
        self._unwritten: dict[str, _Unwritten] = {}
        self._consumed: set[tuple[str, str]] = set()
        self._closed = False

    def autosave(self, draft: WorkoutDraft | PlanDraft) -> None:
        self._hold(draft, refused=False)
        self._alarm.set(DEBOUNCE_SECONDS)

    def keep(self, draft: WorkoutDraft | PlanDraft) -> None:
        """A draft whose save was refused is a draft again, even if an earlier save consumed it."""
        self._hold(draft, refused=True)
        self._try_write()

    def consume(self, db: Connection, draft: WorkoutDraft | PlanDraft) -> None:
        identity = _identity(draft)
        db.execute(f"DELETE FROM drafts WHERE {_THAT_DRAFT}", identity)
        db.execute("INSERT OR IGNORE INTO consumed_drafts VALUES (?, ?)", identity)
        with self._lock:
            self._consumed.add(identity)
            self._unwritten = {o: u for o, u in self._unwritten.items() if u.identity != identity}

    def current(self, owner: str) -> WorkoutDraft | PlanDraft | None:
        self._try_write()
        if unwritten := self._unwritten.get(owner):
            return decode_draft(unwritten.body)
        with self._database.transaction(write=False) as db:
            found = db.execute("SELECT body FROM drafts WHERE owner = ?", (owner,)).fetchone()
        try:
            return decode_draft(found[0]) if found else None
        except (ValueError, TypeError) as fault:
            raise OutboxFailure(StorageFailure(message="the stored draft is damaged")) from fault

    def close(self) -> None:
        with self._lock:
            self._closed = True
        self._alarm.close()
        self._write()

    def _hold(self, draft: WorkoutDraft | PlanDraft, *, refused: bool) -> None:
        identity, body = _identity(draft), encode_draft(draft)
        with self._lock:
            if self._closed:
                raise OutboxFailure(StorageFailure(message="the client is closed"))
            if refused:
                self._consumed.discard(identity)
            if identity not in self._consumed:
                earlier = self._unwritten.get(identity[0])
                revives = refused or bool(
                    earlier and earlier.identity == identity and earlier.revives
                )
                self._unwritten[identity[0]] = _Unwritten(identity, body, revives)

    def _write(self) -> None:
        if not self._unwritten:
            return
        with self._database.transaction() as db:
            with self._lock:
                written = list(self._unwritten.values())
            for identity, body, revives in written:
                if revives:
                    db.execute(f"DELETE FROM consumed_drafts WHERE {_THAT_DRAFT}", identity)
                db.execute(
                    "INSERT OR REPLACE INTO drafts SELECT ?1, ?2, ?3 "
                    f"WHERE NOT EXISTS (SELECT 1 FROM consumed_drafts WHERE {_THAT_DRAFT})",
                    (*identity, body),
                )
        with self._lock:
            self._unwritten = {o: u for o, u in self._unwritten.items() if u not in written}

    def _try_write(self) -> None:
        try:
            self._write()
        except OutboxFailure:
            log.warning("a draft could not be written, and stays in memory")
            self._alarm.set(_RETRY_SECONDS)


def _identity(draft: WorkoutDraft | PlanDraft) -> tuple[str, str]:
    return draft.user_id.lower(), draft.operation_id
