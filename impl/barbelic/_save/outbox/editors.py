"""Keeps two editors on one device from overwriting each other.

An *editor* is one opening of a record. A *version* is a digest of content. A record's *head* is
what a save would replace without the server noticing: its last queued save, or else a receipt of
this store that is newer than the save's base. The first rule that fits decides.

    The save                                             What happens
    has no head to replace                               it is queued as it is
    is a draft that was accepted before                  nothing: it is a repeat
    has the head's content, or its editor saw the head   it is rebased onto the head, and queued
    has the content of its editor's last save            nothing: it is a repeat
    anything else                                        it is stale

A stale save is parked as a conflict, apart from its record's rows, so that it holds up none of
them and gets a choice of its own. `rules` never sees it, unless the user keeps it.
"""

from contextlib import suppress
from datetime import datetime
from hashlib import sha256
from sqlite3 import Connection
from typing import Any, Literal, NamedTuple

import orjson

from barbelic._save.codec import content_json
from barbelic._save.outbox import rules, tables
from barbelic._save.outbox.model import NO_VERSION, Record, Row, on_revision
from barbelic._save.outbox.receipts import applied_to, newest_receipt
from barbelic_contracts import (
    Plan,
    PlanCopy,
    PlanWithIds,
    Revision,
    SessionCopy,
    SessionWithIds,
    without_child_ids,
)

STALE = "stale:"  # and its editor: the name that a stale save is parked under
_TRIED = "tried:"  # and its editor, or its key: the names of the last try at a new plan
_DELETED = "deleted"  # the version that a delete makes
_MESSAGE = "this device has already saved another version of this record"
_SAVES = "SELECT number, editor, serial, version, submitted FROM saves WHERE"


class Edit(NamedTuple):
    """Where a save comes from. `serial` orders one editor's drafts."""

    editor: str
    serial: int
    opened_on: tuple[str, ...]  # the versions that the editor was given


class _Save(NamedTuple):
    number: int
    editor: str
    serial: int
    version: str
    submitted: str


def version_of(content: SessionWithIds | PlanWithIds) -> str:
    """A digest that is the same on any device. Invalid content has one too, for this store."""
    text = ascii(content).encode()
    with suppress(Exception):
        text = orjson.dumps(content_json(without_child_ids(content)), option=orjson.OPT_SORT_KEYS)
    return sha256(text).hexdigest()[:24]


def judge(db: Connection, save: Row, edit: Edit, version: str) -> Row | Literal["repeat", "stale"]:
    """Applies the table above to a save of that version. Gives the row to queue, if any."""
    record, head = _head(db, save)
    if head is None or save.action == "create" or rules.is_deleted(record):
        return save
    author = _first(db, "source_ref = ? AND submitted = ? ORDER BY number DESC", *_names(head))
    last = _last_save(db, edit.editor)
    theirs = _version_of_row(head) or (author and author.version)

    def is_behind_head(earlier: _Save | None) -> bool:
        clause = "source_ref = ? AND submitted = ? ORDER BY number"
        first = earlier and _first(db, clause, head.source_ref, earlier.submitted)
        # A delete that still held would have ended the record, so this one was lost or overruled.
        if save.action == "delete" or not (first and author and first.number <= author.number):
            return False
        return all(row.submitted != first.submitted for row in stale_rows(db, save.owner))

    clause = "editor = ? AND serial = ? AND version = ?"
    if is_behind_head(_first(db, clause, edit.editor, edit.serial, version)):
        return "repeat"
    is_own = author is not None and author.editor == edit.editor
    has_seen = is_own or theirs in ((last.version,) if last else edit.opened_on)
    if theirs == version or (has_seen and not (last and edit.serial < last.serial)):
        return _rebased(save, head)
    if last and last.version == version and is_behind_head(last):
        return "repeat"
    return "stale"


def version_after(save: Row) -> str:
    """The version that the save makes."""
    return _DELETED if save.action == "delete" else version_of(save.content())


def note_save(db: Connection, save: Row, edit: Edit, version: str) -> None:
    """Remembers an accepted save. It takes the place of its editor's stale one."""
    for row in tables.rows_of(db, save.owner, STALE + edit.editor):
        if row.submitted != save.submitted and _is_not_older(db, edit):
            remove_stale(db, row)
            query = "DELETE FROM saves WHERE editor = ? AND submitted = ?"
            db.execute(query, (edit.editor, row.submitted))
    db.execute(
        "INSERT INTO saves VALUES (NULL, ?, ?, ?, ?, ?)",
        (edit.editor, edit.serial, version, *_names(save)),
    )


def last_version(db: Connection, editor: str) -> str | None:
    """The version that the editor saved last."""
    last = _last_save(db, editor)
    return last.version if last else None


def note_try(db: Connection, key: str, edit: Edit, version: str) -> bool:
    """Remembers a try at a new plan, which is not queued and so may land without a trace.

    Returns whether other content was tried with that key, and each try had seen the one before.
    """
    name, editor, state = _TRIED + key, _TRIED + edit.editor, "first"
    if last := _first(db, "source_ref = ?", name):
        is_own = last.editor == editor
        has_seen = last.serial <= edit.serial if is_own else last.version in edit.opened_on
        state = last.submitted
        if last.version != version and state != "rivalled":
            state = "changed" if has_seen else "rivalled"
    db.execute("DELETE FROM saves WHERE source_ref = ?", (name,))
    query = "INSERT INTO saves VALUES (NULL, ?, ?, ?, ?, ?)"
    db.execute(query, (editor, edit.serial, version, name, state))
    return state == "changed"


def last_seen(db: Connection, edit: Edit) -> str:
    """The version that the editor last saved, tried to save, or else was opened on."""
    last = last_version(db, edit.editor) or last_version(db, _TRIED + edit.editor)
    return last or edit.opened_on[0]


def park_stale(db: Connection, save: Row, edit: Edit) -> Row:
    """Parks the save, unless the same one is parked already. Gives the parked row."""
    name = STALE + edit.editor + ("" if _is_not_older(db, edit) else f":{edit.serial}")
    for row in stale_rows(db, save.owner):
        if row.submitted == save.submitted:
            return row
    row = save._replace(record=name, day=None, parked="conflict", message=_MESSAGE)
    tables.put_row(db, row, first=True)
    return tables.rows_of(db, save.owner, name)[-1]


def stale_rows(db: Connection, owner: str) -> tuple[Row, ...]:
    clause = "record > ? AND record < ? AND +owner = ?"
    return tables.select_rows(db, clause, STALE, f"{STALE}~", owner)


def remove_stale(db: Connection, row: Row) -> None:
    tables.store(db, Record(row.record, (row,)), Record(row.record))


def other_side(
    db: Connection, stale: Row
) -> SessionCopy[Literal["display"]] | PlanCopy[Literal["display"]] | None:
    """The head that a stale save would replace now. A queued one has its base's revision."""
    record, head = _head(db, stale)
    if head is None or (content := head.readable_content()) is None:
        return None
    version: dict[str, Any] = {
        "session_id": record.id,
        "source_ref": head.source_ref,
        "revision": Revision(head.base or 1),
        "updated_at": datetime.fromisoformat(head.base_updated_at or NO_VERSION),
        "write_source": "display",
    }
    if isinstance(content, Plan):
        return PlanCopy(plan=content, **version)
    return SessionCopy(session=content, **version)


def kept(db: Connection, stale: Row) -> Row:
    """The stale save as one that replaces the head. If that cannot be shown, the server asks."""
    head = _head(db, stale)[1]
    day = content.date.isoformat() if (content := stale.readable_content()) else None
    save = stale._replace(record=stale.target, day=day, parked=None, message="", sequence=None)
    if head and head.base and head.readable_content() is None:
        head = head._replace(base_updated_at=NO_VERSION)
    return _rebased(save, head) if head else save


def forget_discarded(db: Connection, discarded: Row) -> None:
    """Forgets the record's saves that are neither queued nor delivered, so none is a repeat."""
    query = "SELECT number, submitted FROM saves WHERE source_ref = ?"
    if saves := db.execute(query, (discarded.source_ref,)).fetchall():
        record = tables.load_for(db, discarded, newest_only=True)
        held = {row.submitted for row in (*record.rows, *stale_rows(db, discarded.owner))}
        held |= {done.submitted for done in applied_to(db, discarded.owner, record.id)}
        gone = [(number,) for number, submitted in saves if submitted not in held]
        db.executemany("DELETE FROM saves WHERE number = ?", gone)


def _head(db: Connection, save: Row) -> tuple[Record, Row | None]:
    """The save's record and its head. A receipt is given as a row that is based on itself."""
    record = tables.load_for(db, save, newest_only=True)
    if rows := rules.readable(record.rows):
        return record, rows[-1]
    if not record.applied:
        return record, None
    done = record.applied[-1]
    is_doubted = save.base == done.revision and save.base_updated_at == NO_VERSION
    if done.revision <= (save.base or 0) and not is_doubted:
        return record, None
    receipt = newest_receipt(db, save.owner, record.id)
    head = Row(save.owner, record.id, record.id, done.kind, done.key, done.submitted)
    return record, head._replace(
        source_ref=save.source_ref,
        base=done.revision,
        base_updated_at=done.updated_at,
        body=receipt.body if receipt else None,
    )


def _rebased(save: Row, head: Row) -> Row:
    base = head.target, head.base, head.base_updated_at
    if head.base is None or base == (save.target, save.base, save.base_updated_at):
        return save
    return on_revision(save, head.target, head.base, head.base_updated_at)


def _version_of_row(row: Row) -> str | None:
    content = row.readable_content()
    return content and version_of(content)


def _names(row: Row) -> tuple[str, str]:
    return row.source_ref, row.submitted


def _is_not_older(db: Connection, edit: Edit) -> bool:
    last = _last_save(db, edit.editor)
    return last is None or last.serial <= edit.serial


def _last_save(db: Connection, editor: str) -> _Save | None:
    return _first(db, "editor = ? ORDER BY serial DESC, number DESC", editor)


def _first(db: Connection, clause: str, *values: object) -> _Save | None:
    found = db.execute(f"{_SAVES} {clause} LIMIT 1", values).fetchone()
    return _Save._make(found) if found else None
