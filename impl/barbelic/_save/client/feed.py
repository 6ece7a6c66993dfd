"""Reads the server's changes into the snapshots, one page at a time. Each page is kept.

Nothing else adds to the snapshots. So a snapshot that is ahead of what the server lists, or that
a reading from the start does not list at all, was lost by the server, and goes to the outbox.
"""

from collections.abc import Callable
from contextlib import AbstractContextManager, suppress
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

import orjson

from barbelic._save.client.found_there import FoundThere
from barbelic._save.client.page_size import PageSize
from barbelic._save.client.returned import Returned
from barbelic._save.client.snapshots import Snapshots, Version
from barbelic._save.database import Database
from barbelic._save.dispatch import Caller, Cursor, Detail, Page, Restored, Stop, counter, read_page
from barbelic._save.outbox import Held, applied_to, recovery, send_again, versions_of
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
        self._found = FoundThere(database, snapshots)
        self._returned = Returned(database, snapshots)
        self._sizes: dict[str, PageSize] = {}
        self._caught_up: set[str] = set()
        self._asked_again: set[str] = set()

    def advance(self, owner: str, *, patient: bool) -> Progress | Stop:
        """Only a `patient` read may outlast the deadline, for a record too large for the link."""
        self._snapshots.file.return_to_file()
        start, records = self._snapshots.cursor(owner)
        size = self._sizes.setdefault(owner, PageSize(records))
        deadline = self._caller.deadline * (size.stretch if patient else 1)
        try:
            awaited = self._found.unlisted(owner, from_the_start=start == Cursor())
        except OutboxFailure as failure:
            return Stop("storage", failure.error.message)
        caller, repeats = replace(self._caller, deadline=deadline), partial(self._repeats, owner)
        page = read_page(caller, owner, start, size.records, repeats)
        try:
            with self._may_keep(owner) as wanted:
                if not wanted or self._snapshots.cursor(owner)[0] != start:
                    return page if isinstance(page, Stop) else Progress(more=wanted)
                progress = self._take(owner, start, page, size)
                if isinstance(progress, Stop) or progress.more:
                    return progress
                lost = self._found.send_lost_again(owner, awaited)
                lost |= self._returned.search_snapshots(owner)
        except OutboxFailure as failure:
            return page if isinstance(page, Stop) else Stop("storage", failure.error.message)
        mended, stop = self._ask_for_hidden(owner)
        return Progress(more=False, changed=progress.changed or lost or mended, stop=stop)

    def doubt(self, owner: str) -> None:
        """For when the server has lost a save. Only its own mark can tell if the cursor holds."""
        with suppress(OutboxFailure):
            cursor = self._snapshots.cursor(owner)[0]
            if cursor.position and not cursor.has_servers_mark():
                self._snapshots.start_again(owner)

    def unfollow_losses(self, owner: str) -> None:
        """After a whole reading: what the server lists was not made from what it has lost."""
        with suppress(OutboxFailure), self._may_keep(owner) as wanted:
            with self._database.transaction(write=False) as db:
                losses = recovery.waiting_losses(db, owner) if wanted else []
            for lost in losses:
                self._snapshots.unfollow(owner, lost.record, (lost.revision, lost.updated_at))

    def show_hidden(self, owner: str) -> None:
        """Shows what an earlier version could not read, and this one can. It needs no network."""
        with suppress(OutboxFailure):
            self._snapshots.reveal(owner, [each for each in self._hidden(owner) if each.copy()])

    def _take(
        self, owner: str, start: Cursor, page: Page | Restored | Stop, size: PageSize
    ) -> Progress | Stop:
        if isinstance(page, Stop):
            if page.stop != "transient" or page.retry_after is not None:
                return page
            overreached = size.failed()
            self._snapshots.follow(owner, start, (start, size.records))  # for the next start
            return Progress(more=True) if overreached else page
        if isinstance(page, Restored):
            self._snapshots.start_again(owner)
            return Progress(more=True)
        size.arrived(more=page.more)
        listed = [version for version in _versions(page) if version]
        doubted = self._snapshots.doubted(owner)
        unlisted = set() if page.more else doubted - {each.id for each in listed}
        pairs = [(self._snapshots.version(owner, each.id), each) for each in listed]
        pairs = [(ours, new) for ours, new in pairs if new.id in doubted or not _is_same(ours, new)]
        lost = [_held(ours, theirs) for ours, theirs in pairs if ours and _is_lost(ours, theirs)]
        lost += [
            _held(x, None) for id in sorted(unlisted) if (x := self._snapshots.version(owner, id))
        ]
        if held := [each for each in lost if each]:
            send_again(self._database, owner, held)
        if pairs:
            self._returned.delete_again(owner, (theirs for _, theirs in pairs))
        versions = [self._placed(owner, *pair, doubted=pair[1].id in doubted) for pair in pairs]
        self._snapshots.follow(owner, start, (page.next, size.records), versions, unlisted)
        more = page.more or self._has_skipped(owner, start)
        self._caught_up = self._caught_up - {owner} if more else self._caught_up | {owner}
        return Progress(more, changed=bool(pairs or unlisted))

    def _repeats(self, owner: str, page: Page) -> bool:
        """An item that is no record counts too, or the reading could never get past it."""
        doubted = self._snapshots.doubted(owner)
        return any(
            not x or (x.id not in doubted and _is_same(self._snapshots.version(owner, x.id), x))
            for x in _versions(page)
        )

    def _has_skipped(self, owner: str, start: Cursor) -> bool:
        """A restore may have lost a record behind the cursor, or moved one there between pages."""
        is_sure = owner in self._caught_up and start.has_servers_mark()
        return not is_sure and self._snapshots.start_again_if_short(owner)

    def _placed(self, owner: str, ours: Version | None, theirs: Version, doubted: bool) -> Version:
        """With the versions that it follows. Across a restore, a higher revision proves nothing."""
        if theirs.revision == 1:
            return theirs
        if doubted:
            same = ours and ours.stamp() == theirs.stamp()
            return theirs._replace(earlier=ours.earlier) if ours and same else theirs
        with self._database.transaction(write=False) as db:
            seen = {*versions_of(applied_to(db, owner, theirs.id))}
        if ours:
            seen |= {*ours.earlier, ours.stamp()}
        return theirs._replace(earlier=tuple(sorted(x for x in seen if x[0] < theirs.revision)))

    def _hidden(self, owner: str) -> list[Version]:
        versions = (self._snapshots.version(owner, id) for id in self._snapshots.hidden(owner))
        return [version for version in versions if version]

    def _ask_for_hidden(self, owner: str) -> tuple[bool, Stop | None]:
        """The upgrade may have been the server's. Once a start, and only while it helps."""
        if owner in self._asked_again:
            return False, None
        mended, detail = [], None
        for hidden in self._hidden(owner):
            detail = self._caller.detail(owner, hidden.id, plan="plan" in hidden.json())
            if not isinstance(detail, Detail):
                break
            mended.append(hidden._replace(revision=detail.copy.revision, detail=detail.body))
        with suppress(OutboxFailure):
            self._snapshots.reveal(owner, mended)
        if isinstance(detail, Stop) and detail.retry_after is not None:
            return bool(mended), detail
        self._asked_again.add(owner)
        return bool(mended), None


def _versions(page: Page) -> list[Version | None]:
    return [*map(_listed, page.items), *(Version(*each) for each in page.deleted)]


def _is_same(ours: Version | None, theirs: Version) -> bool:
    return ours is not None and ours[:3] == theirs[:3]


def _listed(detail: Any) -> Version | None:
    """What has no id or revision is no record, whichever version reads it."""
    with suppress(LookupError, TypeError, ValueError):
        return Version(str(detail["sessionId"]), counter(detail["revision"]), orjson.dumps(detail))
    return None


def _is_lost(ours: Version, theirs: Version) -> bool:
    if ours.revision == theirs.revision:
        return ours.stamp() != theirs.stamp()
    return ours.revision > theirs.revision


def _held(ours: Version, theirs: Version | None) -> Held | None:
    """A delete of what the server lacks anyway needs no sending."""
    if ours.detail:
        return Held(ours.id, ours.revision, ours.json(), earlier=ours.earlier)
    if theirs and theirs.detail:
        return Held(ours.id, ours.revision, theirs.json(), deleted=True, earlier=ours.earlier)
    return None
