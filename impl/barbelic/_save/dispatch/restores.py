"""Notices that the server, or this store, has gone back to an earlier state."""

import orjson

from barbelic._save.codec import decode_receipt
from barbelic._save.database import Database
from barbelic._save.dispatch.caller import Caller
from barbelic._save.dispatch.feed import Cursor, Page, read_page
from barbelic._save.dispatch.replies import Answer, Park, Stop
from barbelic._save.outbox import DELETES, Confirmed, dropped, last_receipt, recovery
from barbelic._save.server import DEFAULT_PAGE_RECORDS
from barbelic_contracts import Ok

_NAMES = ("kind", "sourceRef", "clientMutationId", "requestHash")


def find_lost_saves(database: Database, caller: Caller, owner: str) -> bool | Stop:
    """Goes back through our receipts until the server has one. Says whether any was lost."""
    found = False
    while (last := _last(database, owner)) and (has := _has_receipt(caller, last)) is not True:
        if isinstance(has, Stop):
            return has
        recovery.forget(database, last)
        found = True
    return found


def check_while_idle(database: Database, caller: Caller, owner: str) -> bool | Stop:
    """`find_lost_saves`, but with one read where that shows that nothing is lost."""
    if (last := _last(database, owner)) is None:
        return False
    receipt = orjson.loads(last.receipt)
    if receipt.get("guarded"):
        after = receipt["statsGeneration"]
        page = caller.read(owner, "list_sessions_v5", p_after=after, p_limit=1)
        if isinstance(page, Stop) and not page.is_refusal:
            return page
        name = receipt["sessionId" if last.kind in DELETES else "clientMutationId"]
        listed = page.value if isinstance(page, Answer) and isinstance(page.value, dict) else {}
        if listed.get("mark") == f"{receipt['updatedAt']} {name}":
            return False
    return find_lost_saves(database, caller, owner)


def find_dropped_creates(database: Database, caller: Caller, owner: str) -> Stop | None:
    """Searches the feed for creates that were dropped as never sent, and queues their deletes."""
    limit = DEFAULT_PAGE_RECORDS
    while True:
        with database.transaction(write=False) as db:
            start = dropped.searched_to(db, owner)
        if start is None:
            return None
        page = read_page(caller, owner, Cursor(start), limit)
        if isinstance(page, Stop):
            if page.reached_server or limit == 1:
                return page
            limit //= 10  # the link may be too slow for a page of that size
            continue
        listed, end = {}, 0  # after a restore, the search starts again
        if isinstance(page, Page):
            workouts = [each for each in page.items if isinstance(each, dict) and "session" in each]
            listed = {str(each.get("sourceRef")): str(each.get("sessionId")) for each in workouts}
            end = page.next.position
        finished = isinstance(page, Page) and not page.more
        with database.transaction() as db:
            dropped.search(db, owner, start, None if finished else end, listed)


def _last(database: Database, owner: str) -> Confirmed | None:
    with database.transaction(write=False) as db:
        return last_receipt(db, owner)


def _has_receipt(caller: Caller, ours: Confirmed) -> bool | Stop:
    """Sends the key with an empty payload. A server replays its receipt, or refuses the request.

    One that says neither, twice, is taken to have it: no save may wait on this question for ever.
    """
    receipt = orjson.loads(ours.receipt)
    request = {name: receipt[name] for name in _NAMES} | {"userId": ours.owner, "payload": {}}
    for _ in range(2):
        reply = caller.write(ours.owner, ours.kind, orjson.dumps(request))
        if isinstance(reply, Answer) and isinstance(theirs := decode_receipt(reply.value), Ok):
            return theirs == decode_receipt(receipt)
        if isinstance(reply, Park) and reply.code in ("LG422", "LG001"):
            return False
        if isinstance(reply, Stop) and not reply.may_be_the_row:
            return reply
    return True
