"""One draft for each record. The last writer wins, and no autosave revives a consumed draft.

Memory changes only after the transaction that it reflects has been committed.
"""

import logging
import threading
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from sqlite3 import Connection
from typing import NamedTuple

from barbelic._save.client.draft_codec import decode_draft, encode_draft
from barbelic._save.client.preparing import first_key
from barbelic._save.client.timers import Alarm
from barbelic._save.database import Database
from barbelic._save.outbox import PENDING
from barbelic_contracts import (
    OutboxFailure,
    PlanDraft,
    PlanEditIntent,
    StorageFailure,
    Timers,
    WorkoutDraft,
    WriteBase,
)

DEBOUNCE_SECONDS = 0.25
LONGEST_WAIT_SECONDS = 0.75  # so that the write itself is over within the second
_RETRY_SECONDS = 1.0
_THAT_DRAFT = "owner = ?1 AND operation_id = ?2"

Draft = WorkoutDraft | PlanDraft
_Identity = tuple[str, str]  # owner and operationId

log = logging.getLogger("barbelic")


class _Unwritten(NamedTuple):
    record: str
    body: str
    revives: bool


class Drafts:
    def __init__(self, database: Database, timers: Timers) -> None:
        self._database = database
        self._pause = Alarm(timers, self._try_write)
        self._overdue = Alarm(timers, self._try_write)
        self._writing = threading.RLock()  # a commit and its effect on memory are one step
        self._lock = threading.Lock()  # never held across I/O, so that typing never waits for it
        self._unwritten: dict[_Identity, _Unwritten] = {}  # oldest first
        self._consumed: set[_Identity] = set()
        self._closed = False

    def autosave(self, draft: Draft) -> None:
        self._hold(draft, refused=False)
        self._pause.set(DEBOUNCE_SECONDS)
        self._overdue.set_if_idle(LONGEST_WAIT_SECONDS)

    def keep(self, draft: Draft) -> None:
        """A draft whose save was refused is a draft again, even if an earlier save consumed it."""
        self._hold(draft, refused=True)
        self._try_write()

    @contextmanager
    def transaction(self) -> Iterator[tuple[Connection, Callable[[Draft], None]]]:
        """A write to the store, with a function that consumes a draft as part of it."""
        consumed: list[_Identity] = []

        def consume(draft: Draft) -> None:
            consumed.append(identity := _identity(draft))
            db.execute(f"DELETE FROM drafts WHERE {_THAT_DRAFT}", identity)
            db.execute("INSERT OR IGNORE INTO consumed_drafts VALUES (?, ?)", identity)

        with self._writing:
            with self._database.transaction() as db:
                yield db, consume
            with self._lock:
                self._consumed.update(consumed)
                for identity in consumed:
                    self._unwritten.pop(identity, None)

    def of(self, owner: str) -> tuple[Draft, ...]:
        """Newest first. A damaged one is reported once, by `OutboxFailure`, and then is gone."""
        self._try_write()
        query = (
            "SELECT number, record, operation_id, CAST(body AS BLOB), checksum FROM drafts "
            "WHERE owner = ? ORDER BY number DESC"
        )
        with self._database.transaction(write=False) as db:
            stored = db.execute(query, (owner,)).fetchall()
            with self._lock:
                held = {name: u for (whose, name), u in self._unwritten.items() if whose == owner}
        newest: dict[str, Draft] = {}
        for unwritten in reversed(held.values()):
            newest.setdefault(unwritten.record, decode_draft(unwritten.body))
        for number, record, operation_id, body, checksum in stored:
            if operation_id not in held and record not in newest:
                newest[record] = self._read(number, body, checksum)
        return tuple(newest.values())

    def close(self) -> None:
        with self._lock:
            self._closed = True
        self._pause.close()
        self._overdue.close()
        self._write()

    def _read(self, number: int, body: bytes, checksum: int | None) -> Draft:
        if checksum in (None, zlib.crc32(body)):  # release 0.1.0 wrote none
            with suppress(ValueError, TypeError, AttributeError):
                return decode_draft(body.decode())
        with self._database.transaction() as db:
            query = "DELETE FROM drafts WHERE number = ? AND CAST(body AS BLOB) = ?"
            db.execute(query, (number, body))
        raise OutboxFailure(StorageFailure(message="a stored draft was damaged, and is lost"))

    def _hold(self, draft: Draft, *, refused: bool) -> None:
        identity, record, body = _identity(draft), record_of(draft), encode_draft(draft)
        with self._lock:
            if self._closed:
                raise OutboxFailure(StorageFailure(message="the client is closed"))
            if refused:
                self._consumed.discard(identity)
            if identity not in self._consumed:
                earlier = self._unwritten.pop(identity, None)
                revives = refused or bool(earlier and earlier.revives)
                self._unwritten[identity] = _Unwritten(record, body, revives)

    def _write(self) -> None:
        if not self._unwritten:
            return
        with self._writing:
            with self._lock:
                written = dict(self._unwritten)
            with self._database.transaction() as db:
                for identity, unwritten in written.items():
                    _store(db, identity, unwritten)
            with self._lock:
                self._unwritten = {
                    key: each for key, each in self._unwritten.items() if each != written.get(key)
                }

    def _try_write(self) -> None:
        self._overdue.cancel()
        try:
            self._write()
        except OutboxFailure:
            log.warning("a draft could not be written, and stays in memory")
            self._overdue.set(_RETRY_SECONDS)


def record_of(draft: Draft) -> str:
    """The record that the draft edits, or will make."""
    if isinstance(draft.base, WriteBase | PlanEditIntent):
        return str(draft.base.session_id).lower()
    return str(draft.base or PENDING + first_key(draft)).lower()


def _identity(draft: Draft) -> _Identity:
    return draft.user_id.lower(), draft.operation_id


def _store(db: Connection, identity: _Identity, draft: _Unwritten) -> None:
    if draft.revives:
        db.execute(f"DELETE FROM consumed_drafts WHERE {_THAT_DRAFT}", identity)
    db.execute(f"DELETE FROM drafts WHERE {_THAT_DRAFT}", identity)
    db.execute(
        "INSERT OR REPLACE INTO drafts (owner, operation_id, record, body, checksum) "
        "SELECT ?1, ?2, ?3, ?4, ?5 "
        f"WHERE NOT EXISTS (SELECT 1 FROM consumed_drafts WHERE {_THAT_DRAFT})",
        (*identity, draft.record, draft.body, zlib.crc32(draft.body.encode())),
    )
