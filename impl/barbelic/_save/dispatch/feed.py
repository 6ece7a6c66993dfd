"""Reads the server's change feed, and notices a cursor from before the server was restored.

A server before migration 4 has no marks. There, a version that is listed again with the same
`updatedAt` proves that the history is the same up to that write. A later revision or a delete
proves nothing, as a restored server may have come by it another way. So each read starts a little
before the cursor, and further back until it meets such a version.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from barbelic._save.dispatch.caller import Caller
from barbelic._save.dispatch.replies import Answer, Restored, Stop
from barbelic._save.server import MAX_PAGE_RECORDS

_OWN_MARK = re.compile(r"\[([1-9][0-9]*)]")  # how many writes to read again
_MIDWAY = "[midway]"  # the reading is unfinished, so its last delete will do as a proof


class Cursor(NamedTuple):
    """`mark` names the write at `position` in the server's words, or says how to do without."""

    position: int = 0
    mark: str = ""

    def has_servers_mark(self) -> bool:
        return self.mark[:1] not in ("", "[")

    def overlap(self) -> int:
        own = _OWN_MARK.fullmatch(self.mark)
        return 0 if self.has_servers_mark() else min(int(own[1]) if own else 1, self.position)


@dataclass(frozen=True)
class Page:
    items: list[Any]  # details, as JSON
    deleted: list[tuple[str, int]]  # ids and revisions
    next: Cursor
    more: bool
    size: int  # in bytes


def read_page(
    caller: Caller,
    owner: str,
    cursor: Cursor,
    limit: int,
    repeats: Callable[[Page], bool] = lambda page: True,
) -> Page | Restored | Stop:
    """`repeats` says whether a page lists a version that was read before."""
    overlap = cursor.overlap()
    after, limit = cursor.position - overlap, min(limit + bool(overlap), MAX_PAGE_RECORDS)
    answer = caller.read(owner, "list_sessions_v5", p_after=after, p_limit=limit)
    if not isinstance(answer, Answer):
        return answer if isinstance(answer, Stop) else Stop("transient", answer.message)
    try:
        page = _page(answer, after + bool(overlap))
        caller.server.guards = "nextMark" in answer.value
    except (LookupError, TypeError, ValueError, AttributeError):
        return Stop("transient", "the server answered, but not with a list of records")
    if cursor.has_servers_mark():
        return page if answer.value.get("mark") == cursor.mark else Restored()
    if page.next.position < cursor.position and not page.more:
        return Restored()
    if after and not repeats(page if cursor.mark == _MIDWAY else replace(page, deleted=[])):
        return Page([], [], cursor._replace(mark=f"[{overlap * 4}]"), True, page.size)
    if page.more and not page.next.mark:
        return replace(page, next=page.next._replace(mark=_MIDWAY))
    return page


def counter(value: Any) -> int:
    """A revision or a position. It raises what `int` does."""
    if not 0 <= (number := int(value)) < 2**53:
        raise ValueError("out of range")
    return number


def _page(answer: Answer, start: int) -> Page:
    page = answer.value
    deleted = [(str(each["sessionId"]), counter(each["revision"])) for each in page["deleted"]]
    end = Cursor(counter(page["next"]), str(page.get("nextMark") or ""))
    more = bool(page["more"]) and end.position > start
    return Page(list(page["items"]), deleted, end, more, len(answer.body))
