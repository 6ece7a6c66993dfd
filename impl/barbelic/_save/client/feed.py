"""Reads the server's changes into the snapshots, one page at a time. Each page is kept.

Nothing else adds to the snapshots. So a snapshot that the server's version does not replace, or
that a reading from the start does not list at all, was lost by the server, and goes to the outbox.
"""

from collections.abc import Callable
from contextlib import AbstractContextManager, suppress
from dataclasses import replace
from typing import NamedTuple, assert_never

import orjson

from barbelic._save.client.page_size import PageSize
from barbelic._save.client.snapshots import Snapshot, Snapshots
from barbelic._save.codec import Json
from barbelic._save.database import Database
from barbelic._save.dispatch import (
    Caller,
    Cursor,
    Detail,
    Page,
    ServerRestored,
    Stop,
    check_once,
    counter,
    read_page,
)
from barbelic._save.kinds import RecordType, type_of_detail
from barbelic._save.outbox import NO_VERSION, put_back_listed
from barbelic._save.versions import compare
from barbelic_contracts import OutboxFailure


class Progress(NamedTuple):
    more: bool
    changed: bool = False
    stop: Stop | None = None  # from a call after the last page


class Feed:
    """`may_keep` holds a logout off, and says whether what arrived for an owner is still wanted."""

    def __init__(
        self,
        caller: Caller,
        database: Database,
        snapshots: Snapshots,
        may_keep: Callable[[str], AbstractContextManager[bool]],
    ) -> None:
        self._caller = caller
        self._database = database
        self._snapshots = snapshots
        self._may_keep = may_keep
        self._sizes: dict[str, PageSize] = {}
        self._asked_again: set[str] = set()

    def advance(self, owner: str, *, patient: bool) -> Progress | Stop:
        """Only a `patient` read may outlast the deadline, for a record too large for the link."""
        self._snapshots.file.return_to_file()
        start, records = self._snapshots.cursor(owner)
        size = self._sizes.setdefault(owner, PageSize(records))
        deadline = self._caller.deadline * (size.stretch if patient else 1)
        try:
            if isinstance(stop := check_once(self._database, self._caller, owner), Stop):
                return stop
        except OutboxFailure as failure:
            return Stop("storage", failure.error.message)
        page = read_page(replace(self._caller, deadline=deadline), owner, start, size.records)
        try:
            with self._may_keep(owner) as wanted:
                if not wanted or self._snapshots.cursor(owner)[0] != start:
                    return page if isinstance(page, Stop) else Progress(more=wanted)
                progress = self._take(owner, start, page, size)
                if isinstance(progress, Stop) or progress.more:
                    return progress
        except OutboxFailure as failure:
            return page if isinstance(page, Stop) else Stop("storage", failure.error.message)
        readable, stop = self._ask_for_hidden(owner)
        return Progress(more=False, changed=progress.changed or readable, stop=stop)

    def show_hidden(self, owner: str) -> None:
        """Shows what an earlier version could not read, and this one can. It needs no network."""
        with suppress(OutboxFailure):
            self._snapshots.reveal(owner, [each for each in self._hidden(owner) if each.copy()])

    def _take(
        self, owner: str, start: Cursor, page: Page | ServerRestored | Stop, size: PageSize
    ) -> Progress | Stop:
        if isinstance(page, Stop):
            if page.stop != "transient" or page.retry_after is not None:
                return page
            overreached = size.failed()
            self._snapshots.follow(owner, start, (start, size.records))  # for the next start
            return Progress(more=True) if overreached else page
        if isinstance(page, ServerRestored):
            self._snapshots.doubt_all(owner)
            return Progress(more=True)
        size.arrived(more=page.more)
        listed = {each.id: each for each in _snapshots_in(page)}
        doubted = self._snapshots.doubted(owner)
        unlisted = [] if page.more else sorted(doubted.keys() - listed.keys())
        held = {id: self._snapshots.get(owner, id) for id in (*listed, *unlisted)}
        lost = [
            version
            for id, ours in held.items()
            if ours and _is_lost(ours, listed.get(id), after_restore=doubted.get(id, False))
            if (version := _to_put_back(ours, listed.get(id)))
        ]
        if lost:
            put_back_listed(self._database, owner, lost)
        changed = [each for id, each in listed.items() if id in doubted or held[id] != each]
        self._snapshots.follow(owner, start, (page.next, size.records), changed, unlisted)
        return Progress(page.more, changed=bool(changed or unlisted))

    def _hidden(self, owner: str) -> list[Snapshot]:
        snapshots = (self._snapshots.get(owner, id) for id in self._snapshots.hidden(owner))
        return [snapshot for snapshot in snapshots if snapshot]

    def _ask_for_hidden(self, owner: str) -> tuple[bool, Stop | None]:
        """The upgrade may have been the server's. Once a start, and only while it helps."""
        if owner in self._asked_again:
            return False, None
        readable, detail = [], None
        for hidden in self._hidden(owner):
            record_type = type_of_detail(hidden.json())
            detail = record_type and self._caller.detail(owner, hidden.id, record_type)
            if not isinstance(detail, Detail):
                break
            readable.append(hidden._replace(revision=detail.copy.revision, detail=detail.body))
        with suppress(OutboxFailure):
            self._snapshots.reveal(owner, readable)
        if isinstance(detail, Stop) and detail.retry_after is not None:
            return bool(readable), detail
        self._asked_again.add(owner)
        return bool(readable), None


def _snapshots_in(page: Page) -> list[Snapshot]:
    """Leaves out what has no id or revision, which is no record whichever version reads it."""
    found = []
    for entries, is_live in ((page.items, True), (page.deleted, False)):
        for entry in entries:
            with suppress(LookupError, TypeError, ValueError):
                name = str(entry["sessionId"]), counter(entry["revision"])
                text = orjson.dumps(entry)
                found.append(Snapshot(*name, text) if is_live else Snapshot(*name, None, text))
    return found


def _is_lost(ours: Snapshot, theirs: Snapshot | None, *, after_restore: bool) -> bool:
    if theirs and (theirs == ours or not (ours.detail or theirs.detail)):
        return False  # two deletes agree
    match relation := compare(ours.version(), theirs and theirs.version()):
        case "same" | "behind":
            return False
        case "absent" | "ahead" | "diverged":
            return True
        case "unknown":  # without a restore, the feed only goes forward
            return after_restore or theirs is None or theirs.revision < ours.revision
        case _:
            assert_never(relation)


def _to_put_back(ours: Snapshot, theirs: Snapshot | None) -> tuple[RecordType, Json] | None:
    """A delete that has no tombstone takes its names from the record that is listed again."""
    version = ours.json()
    record_type = type_of_detail(version or (theirs.json() if theirs else {}))
    if theirs and not version:
        names = {"sessionId": ours.id, "sourceRef": theirs.json().get("sourceRef")}
        version = names | {"revision": ours.revision, "updatedAt": NO_VERSION}
    return (record_type, version) if record_type else None
