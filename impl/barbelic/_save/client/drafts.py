"""Stores one autosaved draft for each record. The last writer wins.

A draft that was refused, and never autosaved, hides another editor's and does not replace it.
So a record has two drafts at most.

Saving or discarding a draft *ends* it, and its editor's earlier drafts. A late autosave of those
is ignored, but what is typed afterwards is kept. Each reading of a stored draft starts a new
editor. Memory changes only after the matching transaction has been committed.
"""

import logging
import threading
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from sqlite3 import Connection
from typing import NamedTuple
from uuid import uuid4

from barbelic._save.client.draft_codec import decode_draft, encode_draft
from barbelic._save.client.preparing import content_of, edit_of, first_key
from barbelic._save.client.timers import Alarm
from barbelic._save.database import Database
from barbelic._save.outbox import PENDING, Edit, editors, tables
from barbelic_contracts import OutboxFailure, PlanDraft, StorageFailure, Timers, WorkoutDraft

DEBOUNCE_SECONDS = 0.25
LONGEST_WAIT_SECONDS = 0.75  # so that the write itself is over within the second
_RETRY_SECONDS = 1.0
_SELECT = "SELECT number, serial, CAST(body AS BLOB), checksum FROM drafts WHERE owner = ?"
# A draft that was begun under a pending id is a draft of the record that has the server's id now.
_KEY = f"substr(record, {len(PENDING) + 1})"
_NAME = f"ifnull((SELECT session_id FROM origins WHERE key = {_KEY}), record)"

Draft = WorkoutDraft | PlanDraft
_Identity = tuple[str, str]  # owner and operationId

log = logging.getLogger("barbelic")


class _Autosave(NamedTuple):
    editor: str
    serial: int
    body: str
    is_refused: bool  # and never autosaved


class Drafts:
    def __init__(self, database: Database, timers: Timers) -> None:
        self._database = database
        self._pause = Alarm(timers, self.try_write)
        self._overdue = Alarm(timers, self.try_write)
        self._writing = threading.RLock()  # a commit and its effect on memory are one step
        self._lock = threading.Lock()  # never held across I/O, so that typing never waits for it
        # Each editor's last autosave, oldest first. Its newest is kept too, if that is another
        # one, since only the store knows whether the last came late.
        self._unwritten: dict[tuple[_Identity, str], tuple[_Autosave, ...]] = {}
        self._closed = False

    def autosave(self, draft: Draft) -> None:
        self._keep_in_memory(draft)
        if _is_exiting():
            self.try_write()
        else:
            self._pause.set(DEBOUNCE_SECONDS)
            self._overdue.set_if_idle(LONGEST_WAIT_SECONDS)

    def keep(self, draft: Draft) -> None:
        """Writes a draft at once, because its save was refused."""
        self._keep_in_memory(draft, is_refused=True)
        self.try_write()

    @contextmanager
    def transaction(self) -> Iterator[Connection]:
        """Opens a write transaction, which also stores the drafts that wait in memory."""
        with self._writing:
            with self._lock:
                written = dict(self._unwritten)
            with self._database.transaction() as db:
                for autosaves in written.values():
                    for autosave in autosaves:
                        _store(db, autosave)
                yield db
            with self._lock:
                self._unwritten = {
                    key: each for key, each in self._unwritten.items() if each != written.get(key)
                }

    def of(self, owner: str, record: str | None = None) -> tuple[Draft, ...]:
        """Lists each record's newest draft, or all of one record's, newest first.

        A damaged one raises `OutboxFailure` once, and is deleted.
        """
        self.try_write()
        with self._database.transaction(write=False) as db:
            name = record and _name(db, record)
            query = f"{_SELECT} AND ifnull({_NAME} = ?, 1) ORDER BY number DESC"
            stored = db.execute(query, (owner, name)).fetchall()
        found = [self._read(number, body, checksum) for number, _, body, checksum in stored]
        with self._lock:
            held = [x for key, each in self._unwritten.items() if key[0][0] == owner for x in each]
        newest: dict[str, Draft] = {}
        with self._database.transaction(write=False) as db:
            unwritten = [decode_draft(x.body) for x in reversed(held) if not _is_ended(db, x)]
            for draft in (*unwritten, *found):
                if name in (None, its_name := _name(db, record_of(draft))):
                    newest.setdefault(draft.operation_id if name else its_name, draft)
            return tuple(self._resumed(db, each) for each in newest.values())

    def owners(self) -> list[str]:
        """Lists the owner of each draft."""
        self.try_write()
        with self._database.transaction(write=False) as db:
            stored = db.execute("SELECT owner, operation_id FROM drafts").fetchall()
        with self._lock:
            return [owner for owner, _ in {*stored, *(identity for identity, _ in self._unwritten)}]

    def close(self) -> None:
        with self._lock:
            self._closed = True
        self._pause.close()
        self._overdue.close()
        self._write()

    def _resumed(self, db: Connection, draft: Draft) -> Draft:
        """Gives the draft to a new editor, which has seen both its base and its content."""
        base = editors.last_seen(db, edit_of(draft))
        version = f"{base}.{editors.version_of(content_of(draft))}"
        return replace(draft, version=version, editor=str(uuid4()))

    def _read(self, number: int, body: bytes, checksum: int | None) -> Draft:
        if draft := _decoded(body, checksum):
            return draft
        with self._database.transaction() as db:
            query = "DELETE FROM drafts WHERE number = ? AND CAST(body AS BLOB) = ?"
            db.execute(query, (number, body))
        raise OutboxFailure(StorageFailure(message="a stored draft was damaged, and is lost"))

    def _keep_in_memory(self, draft: Draft, *, is_refused: bool = False) -> None:
        new = _Autosave(edit_of(draft).editor, draft.serial, encode_draft(draft), is_refused)
        key = _identity(draft), new.editor
        with self._lock:
            if self._closed:
                raise OutboxFailure(StorageFailure(message="the client is closed"))
            waiting = self._unwritten.pop(key, ())
            new = new._replace(is_refused=all(each.is_refused for each in (new, *waiting)))
            newest = waiting[:1]
            self._unwritten[key] = (*(x for x in newest if x.serial > new.serial), new)

    def _write(self) -> None:
        if self._unwritten:
            with self.transaction():
                pass

    def try_write(self) -> None:
        """Writes the drafts that wait in memory. If it cannot, it tries again later."""
        self._overdue.cancel()
        try:
            self._write()
        except OutboxFailure:
            log.warning("a draft could not be written, and stays in memory")
            if not _is_exiting():  # or a full disk would keep the process alive
                self._overdue.set(_RETRY_SECONDS)


def _is_exiting() -> bool:
    return not threading.main_thread().is_alive()


def end_draft(db: Connection, draft: Draft, *, discarding: bool = False) -> list[Edit]:
    """Deletes the autosave that the draft replaces. A discard ends its editor's later ones too.

    Returns the other editors whose autosave has the same content, since the save is theirs too.
    """
    edit, same = edit_of(draft), []
    _note_ended(db, edit.editor, edit.serial)
    query = f"{_SELECT} AND operation_id = ?"
    for number, serial, body, checksum in db.execute(query, _identity(draft)).fetchall():
        if stored := _decoded(body, checksum):
            theirs = edit_of(stored)._replace(serial=serial)
            if theirs.editor == edit.editor:
                is_earlier = discarding or serial <= edit.serial
            else:
                version = editors.version_of(content_of(stored))
                is_same = version == editors.version_of(content_of(draft))
                is_earlier = is_same or version in edit.opened_on
                same += [theirs] * is_same
            if not is_earlier:
                continue
            _note_ended(db, theirs.editor, serial)
        db.execute("DELETE FROM drafts WHERE number = ?", (number,))
    return same


def record_of(draft: Draft) -> str:
    """Returns the id of the record that the draft edits, or will create."""
    return str(draft.record_id or PENDING + first_key(draft)).lower()


def _name(db: Connection, record: str) -> str:
    """Returns the record's server id if it has one, and otherwise its pending id."""
    is_pending = record.startswith(PENDING)
    origin = tables.origin_by_key(db, record.removeprefix(PENDING)) if is_pending else None
    return origin.record if origin else record


def _identity(draft: Draft) -> _Identity:
    return draft.user_id.lower(), draft.operation_id


def _decoded(body: bytes, checksum: int | None) -> Draft | None:
    if checksum in (None, zlib.crc32(body)):  # release 0.1.0 wrote none
        with suppress(ValueError, TypeError, AttributeError):
            return decode_draft(body.decode())
    return None


def _note_ended(db: Connection, editor: str, serial: int) -> None:
    db.execute(
        "INSERT INTO ended_drafts VALUES (?1, ?2) "
        "ON CONFLICT DO UPDATE SET serial = max(serial, ?2)",
        (editor, serial),
    )


def _is_ended(db: Connection, autosave: _Autosave) -> bool:
    query = "SELECT 1 FROM ended_drafts WHERE editor = ? AND serial >= ?"
    return db.execute(query, (autosave.editor, autosave.serial)).fetchone() is not None


def _store(db: Connection, autosave: _Autosave) -> None:
    if _is_ended(db, autosave):
        return
    draft = decode_draft(autosave.body)
    owner, operation = _identity(draft)
    name, saved = _name(db, record_of(draft)), editors.last_version(db, autosave.editor)
    if saved and saved == editors.version_of(content_of(draft)):  # nothing is unsaved
        db.execute("DELETE FROM drafts WHERE owner = ? AND operation_id = ?", (owner, operation))
        return
    query = "SELECT 1 FROM drafts WHERE owner = ? AND operation_id = ? AND NOT is_refused"
    is_refused = autosave.is_refused and not db.execute(query, (owner, operation)).fetchone()
    replaced = f"operation_id = ? OR ({_NAME} = ? AND (is_refused OR NOT ?))"
    query = f"DELETE FROM drafts WHERE owner = ? AND ({replaced})"
    db.execute(query, (owner, operation, name, is_refused))
    db.execute(
        "INSERT INTO drafts (owner, operation_id, record, serial, body, checksum, is_refused) "
        "VALUES (?, ?, ?, ?, ?, ?, ?)",
        (
            owner,
            operation,
            name,
            autosave.serial,
            autosave.body,
            zlib.crc32(autosave.body.encode()),
            is_refused,
        ),
    )
