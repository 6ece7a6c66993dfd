"""Searches the feed for creates that were dropped as never sent, and queues their deletes."""

from contextlib import suppress

import orjson

from barbelic._save.codec import Json, instant_text, to_instant
from barbelic._save.database import Database
from barbelic._save.dispatch.caller import Caller
from barbelic._save.dispatch.feed import Cursor, Page, read_page
from barbelic._save.dispatch.replies import Stop
from barbelic._save.dispatch.restores import ask_for_receipt
from barbelic._save.outbox import CREATE, NO_VERSION, Row, Unreadable, as_create, delete_of, dropped
from barbelic._save.server import DEFAULT_PAGE_RECORDS


def find_dropped_creates(database: Database, caller: Caller, owner: str) -> Stop | None:
    limit = DEFAULT_PAGE_RECORDS
    while True:
        with database.transaction(write=False) as db:
            start, wanted = dropped.next_search(db, owner)
        if not wanted:
            return None
        page = read_page(caller, owner, Cursor(start), limit)
        if isinstance(page, Stop):
            if page.reached_server or limit == 1:
                return page
            limit //= 10  # the link may be too slow for a page of that size
            continue
        deletes = []
        end: int | None = 0  # after a restore, the search starts again
        if isinstance(page, Page):
            end = page.next.position if page.more else None
            for item in page.items:
                is_workout = isinstance(item, dict) and "session" in item
                if is_workout and str(item.get("sourceRef")).encode() in wanted:
                    if isinstance(delete := _delete(caller, owner, item), Stop):
                        return delete
                    deletes.append(delete)
        with database.transaction() as db:
            dropped.searched(db, owner, wanted, end, deletes)


def _delete(caller: Caller, owner: str, listed: Json) -> Row | Stop:
    """It removes the workout only as this device created it. About any other, the user is asked."""
    delete = delete_of(owner, str(listed.get("sessionId")), str(listed["sourceRef"]), 1)
    written = to_instant(listed.get("updatedAt"))
    edited = listed.get("revision") != 1 or _was_put_back(caller, delete, listed)
    if isinstance(edited, Stop):
        return edited
    return delete._replace(
        base_updated_at=NO_VERSION if edited or not written else instant_text(written)
    )


def _was_put_back(caller: Caller, delete: Row, listed: Json) -> bool | Stop:
    """A lost workout returns at revision 1, whoever edited it last, under the key from its hash."""
    with suppress(Unreadable):
        held = delete._replace(kind=CREATE, body=orjson.dumps({"payload": listed}))
        create = as_create(held, delete.source_ref, None, None)
        receipt = ask_for_receipt(caller, delete.owner, CREATE, orjson.loads(create.body or b""))
        if isinstance(receipt, Stop):
            return receipt.may_be_the_row or receipt
        return receipt is not None
    return True
