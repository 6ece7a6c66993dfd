"""Reads the server's change feed, and notices a cursor from before the server was restored."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import orjson

from barbelic._save.dispatch.caller import Caller
from barbelic._save.dispatch.replies import Answer, Restored, Stop
from barbelic._save.server import MAX_PAGE_RECORDS

_Anchor = tuple[str, int, str | None]  # a record's id, revision and updatedAt


class Cursor(NamedTuple):
    """`mark` names the write at `position`: in the server's words, or else as a list of anchors.

    An anchor is a version that a page ended on. It must be listed again, or a later one must.
    """

    position: int = 0
    mark: str = ""

    def anchors(self) -> list[_Anchor]:
        return [tuple(each) for each in orjson.loads(self.mark)] if self.mark[:1] == "[" else []


@dataclass(frozen=True)
class Page:
    items: list[Any]  # details, as JSON
    deleted: list[tuple[str, int]]  # ids and revisions
    next: Cursor
    more: bool
    size: int  # in bytes


def read_page(caller: Caller, owner: str, cursor: Cursor, limit: int) -> Page | Restored | Stop:
    has_servers_mark = cursor.mark[:1] not in ("", "[")
    # Without the server's mark, reading the last write again shows whether it is still there.
    overlap = int(cursor.position > 0 and not has_servers_mark)
    after, limit = cursor.position - overlap, min(limit + overlap, MAX_PAGE_RECORDS)
    answer = caller.read(owner, "list_sessions_v5", p_after=after, p_limit=limit)
    if not isinstance(answer, Answer):
        return answer if isinstance(answer, Stop) else Stop("transient", answer.message)
    try:
        page = _page(answer, cursor)
        caller.server.guards = "nextMark" in answer.value
        if has_servers_mark and answer.value.get("mark") != cursor.mark:
            return Restored()
        return _anchored(page, cursor) if overlap or not caller.server.guards else page
    except (LookupError, TypeError, ValueError, AttributeError):
        return Stop("transient", "the server answered, but not with a list of records")


def _page(answer: Answer, cursor: Cursor) -> Page:
    page = answer.value
    deleted = [(str(each["sessionId"]), int(each["revision"])) for each in page["deleted"]]
    end = Cursor(int(page["next"]), str(page.get("nextMark") or ""))
    more = bool(page["more"]) and end.position > cursor.position
    return Page(list(page["items"]), deleted, end, more, len(answer.body))


def _anchored(page: Page, cursor: Cursor) -> Page | Restored:
    items = [each for each in page.items if isinstance(each, dict) and "revision" in each]
    live = [(each.get("sessionId"), each["revision"], each.get("updatedAt")) for each in items]
    gone = [(record, revision, None) for record, revision in page.deleted]
    awaited = cursor.anchors()
    if any(_follows(version, anchor) for version in live + gone for anchor in awaited):
        awaited = []
    if page.next.position < cursor.position or (awaited and not page.more):
        return Restored()
    end = page.next
    if awaited or not end.mark:  # a page does not say which of its two lists holds its last write
        anchors = awaited or live[-1:] + gone[-1:]
        end = end._replace(mark=orjson.dumps(anchors).decode() if anchors else "")
    if end.position == cursor.position:  # it holds nothing but the overlap
        return Page([], [], end, page.more, page.size)
    return Page(page.items, page.deleted, end, page.more, page.size)


def _follows(version: tuple[Any, ...], anchor: _Anchor) -> bool:
    """Nothing follows a delete."""
    later = anchor[2] is not None and version[0] == anchor[0] and version[1] > anchor[1]
    return later or version == anchor
