"""Reads the server's feed into the snapshots, one page at a time.

Nothing else adds to the snapshots. So if the server's version does not replace a snapshot, or a
reading from the start does not list it, the server has lost it. It is then queued as a put-back.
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
    """Reads the feed. `may_keep` delays a logout, and says whether the owner's data is wanted."""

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
        """Reads and stores one page. A `patient` read may outlast the deadline."""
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
                progress = self._apply_page(owner, start, page, size)
                if isinstance(progress, Stop) or progress.more:
                    return progress
        except OutboxFailure as failure:
            return page if isinstance(page, Stop) else Stop("storage", failure.error.message)
        readable, stop = self._ask_for_hidden(owner)
        return Progress(more=False, changed=progress.changed or readable, stop=stop)

    def show_hidden(self, owner: str) -> None:
        """Shows the records that only an earlier release could not read. It needs no network."""
        with suppress(OutboxFailure):
            self._snapshots.unhide(owner, [each for each in self._hidden(owner) if each.copy()])

    def _apply_page(
        self, owner: str, start: Cursor, page: Page | ServerRestored | Stop, size: PageSize
    ) -> Progress | Stop:
        if isinstance(page, Stop):
            if page.stop != "transient" or page.retry_after is not None:
                return page
            was_too_large = size.failed()
            self._snapshots.store_page(owner, start, (start, size.records))  # for the next start
            return Progress(more=True) if was_too_large else page
        if isinstance(page, ServerRestored):
            self._snapshots.restart(owner)
            return Progress(more=True)
        size.arrived(more=page.more)
        listed = {each.id: each for each in _snapshots_in(page)}
        unconfirmed = self._snapshots.unconfirmed(owner)
        unlisted = [] if page.more else sorted(unconfirmed.keys() - listed.keys())
        held = {id: self._snapshots.get(owner, id) for id in (*listed, *unlisted)}
        lost = [
            version
            for id, ours in held.items()
            if ours and _is_lost(ours, listed.get(id), after_restore=unconfirmed.get(id, False))
            if (version := _to_put_back(ours, listed.get(id)))
        ]
        if lost:
            put_back_listed(self._database, owner, lost)
        changed = [each for id, each in listed.items() if id in unconfirmed or held[id] != each]
        self._snapshots.store_page(owner, start, (page.next, size.records), changed, unlisted)
        return Progress(page.more, changed=bool(changed or unlisted))

    def _hidden(self, owner: str) -> list[Snapshot]:
        snapshots = (self._snapshots.get(owner, id) for id in self._snapshots.hidden(owner))
        return [snapshot for snapshot in snapshots if snapshot]

    def _ask_for_hidden(self, owner: str) -> tuple[bool, Stop | None]:
        """Reads hidden records again, once after each start, in case the server was upgraded."""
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
            self._snapshots.unhide(owner, readable)
        if isinstance(detail, Stop) and detail.retry_after is not None:
            return bool(readable), detail
        self._asked_again.add(owner)
        return bool(readable), None


def _snapshots_in(page: Page) -> list[Snapshot]:
    """Lists the page's records and tombstones, without those that have no id or revision."""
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
    """Returns the version to queue. A delete with no tombstone takes its names from `theirs`."""
    version = ours.json()
    record_type = type_of_detail(version or (theirs.json() if theirs else {}))
    if theirs and not version:
        names = {"sessionId": ours.id, "sourceRef": theirs.json().get("sourceRef")}
        version = names | {"revision": ours.revision, "updatedAt": NO_VERSION}
    return (record_type, version) if record_type else None
