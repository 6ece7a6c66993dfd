"""Reads the server's change feed, and notices a cursor from before the server was restored."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from barbelic._save.dispatch.caller import Caller
from barbelic._save.dispatch.replies import OTHER_SERVER, Answer, ServerRestored, Stop


class Cursor(NamedTuple):
    """A position in the feed, and the server's newest write when that position was reached.

    A mark at `position` would not do: losing a later write moves its record back behind the cursor.
    """

    position: int = 0
    head: int = 0
    mark: str = ""  # of `head`


@dataclass(frozen=True)
class Page:
    items: list[Any]  # details, as JSON
    deleted: list[Any]
    next: Cursor
    more: bool
    marks: dict[int, str]  # by generation


def read_page(
    caller: Caller, owner: str, cursor: Cursor, limit: int
) -> Page | ServerRestored | Stop:
    page = at_head = _list(caller, owner, cursor.position, limit)
    if isinstance(page, Page) and cursor.head not in page.marks:  # written to between two pages
        at_head = _list(caller, owner, cursor.head, 1)
    if isinstance(at_head, Stop):
        return at_head
    is_same = at_head.marks[cursor.head] == cursor.mark and at_head.next.head >= cursor.head
    return page if is_same else ServerRestored()


def counter(value: Any) -> int:
    """Reads a revision or a position. It raises what `int` does."""
    if not 0 <= (number := int(value)) < 2**53:
        raise ValueError("out of range")
    return number


def _list(caller: Caller, owner: str, after: int, limit: int) -> Page | Stop:
    server_id = caller.server.id  # another thread may reset it
    answer = caller.read(owner, "list_sessions_v5", p_after=after, p_limit=limit)
    if not isinstance(answer, Answer):
        return answer if isinstance(answer, Stop) else Stop("transient", answer.message)
    page = answer.value
    try:
        end, items, deleted = counter(page["next"]), list(page["items"]), list(page["deleted"])
        if page.get("serverId") != server_id:
            caller.server.id = None  # the next check says why
            is_other = server_id and "serverId" in page
            return OTHER_SERVER if is_other else Stop("transient", "the server changed")
        cursor = Cursor(end, counter(page["head"]), str(page["headMark"] or ""))
        marks = {after: str(page["mark"] or ""), cursor.head: cursor.mark}
        return Page(items, deleted, cursor, bool(page["more"]) and end > after, marks)
    except (LookupError, TypeError, ValueError):
        return Stop("transient", "the server answered, but not with a list of records")
