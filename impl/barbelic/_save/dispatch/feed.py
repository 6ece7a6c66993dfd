"""Reads the server's change feed, and notices a cursor from before the server was restored."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from barbelic._save.dispatch.caller import Caller
from barbelic._save.dispatch.replies import Answer, Restored, Stop
from barbelic._save.dispatch.trail import Trail
from barbelic._save.server import MAX_PAGE_RECORDS


class Cursor(NamedTuple):
    """`mark` names the write at `position`: in the server's words, or else as a `Trail`."""

    position: int = 0
    mark: str = ""

    def has_servers_mark(self) -> bool:
        return self.mark[:1] not in ("", "[")


@dataclass(frozen=True)
class Page:
    items: list[Any]  # details, as JSON
    deleted: list[tuple[str, int]]  # ids and revisions
    next: Cursor
    more: bool
    size: int  # in bytes


def read_page(caller: Caller, owner: str, cursor: Cursor, limit: int) -> Page | Restored | Stop:
    # Without the server's mark, reading the last write again shows whether it is still there.
    overlap = int(cursor.position > 0 and not cursor.has_servers_mark())
    after, limit = cursor.position - overlap, min(limit + overlap, MAX_PAGE_RECORDS)
    answer = caller.read(owner, "list_sessions_v5", p_after=after, p_limit=limit)
    if not isinstance(answer, Answer):
        return answer if isinstance(answer, Stop) else Stop("transient", answer.message)
    try:
        page = _page(answer, cursor)
        caller.server.guards = "nextMark" in answer.value
        if cursor.has_servers_mark() and answer.value.get("mark") != cursor.mark:
            return Restored()
        if cursor.has_servers_mark() or (caller.server.guards and cursor == Cursor()):
            return page
        return _by_trail(page, cursor, after)
    except (LookupError, TypeError, ValueError, AttributeError):
        return Stop("transient", "the server answered, but not with a list of records")


def _page(answer: Answer, cursor: Cursor) -> Page:
    page = answer.value
    deleted = [(str(each["sessionId"]), int(each["revision"])) for each in page["deleted"]]
    end = Cursor(int(page["next"]), str(page.get("nextMark") or ""))
    more = bool(page["more"]) and end.position > cursor.position
    return Page(list(page["items"]), deleted, end, more, len(answer.body))


def _by_trail(page: Page, cursor: Cursor, after: int) -> Page | Restored:
    """Gives what is new in the page, or turns the cursor back to look for a proof."""
    items = [each for each in page.items if isinstance(each, dict) and "revision" in each]
    listed = {str(x.get("sessionId")): [x["revision"], x.get("updatedAt")] for x in items}
    listed |= {record: [revision, None] for record, revision in page.deleted}
    trail, end = Trail.of(cursor.mark, after), page.next
    if end.position < max(cursor.position, 0 if page.more else trail.back_from):
        return Restored()
    if trail.seen and not (trail.back_from or trail.is_proven_by(listed)):
        back = Cursor(trail.since and trail.since + 1, trail.turned_back(cursor.position).mark())
        return Page([], [], back, True, page.size)
    known = trail.awaited | trail.seen
    trail = trail.after(listed, after, end.position)
    if not page.more:
        trail = trail._replace(back_from=0)
    if (trail.awaited and not page.more) or not (trail.proven or trail.back_from):
        return Restored()
    if trail.awaited or trail.back_from or not end.mark:
        end = end._replace(mark=trail.mark())
    new = {record for record, version in listed.items() if known.get(record) != version}
    items = [each for each in items if str(each.get("sessionId")) in new]
    return Page(items, [each for each in page.deleted if each[0] in new], end, page.more, page.size)
