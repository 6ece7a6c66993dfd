"""Notices that the server has gone back to an earlier state."""

import orjson

from barbelic._save.codec import Json, decode_receipt
from barbelic._save.database import Database
from barbelic._save.dispatch.caller import Caller
from barbelic._save.dispatch.replies import Answer, Park, Stop
from barbelic._save.outbox import DELETES, Confirmed, last_receipt, recovery
from barbelic_contracts import Ok, Receipt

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


def _last(database: Database, owner: str) -> Confirmed | None:
    with database.transaction(write=False) as db:
        return last_receipt(db, owner)


def _has_receipt(caller: Caller, ours: Confirmed) -> bool | Stop:
    """A server that will not say is taken to have it: no save may wait on that for ever."""
    receipt = orjson.loads(ours.receipt)
    theirs = ask_for_receipt(caller, ours.owner, ours.kind, receipt)
    if isinstance(theirs, Stop):
        return theirs.may_be_the_row or theirs
    return theirs is not None and Ok(theirs) == decode_receipt(receipt)


def question(owner: str, named: Json) -> bytes:
    """A key with an empty payload. A server replays its receipt, or refuses the request."""
    return orjson.dumps({name: named[name] for name in _NAMES} | {"userId": owner, "payload": {}})


def ask_for_receipt(caller: Caller, owner: str, kind: str, named: Json) -> Receipt | Stop | None:
    for _ in range(2):
        reply = caller.write(owner, kind, question(owner, named))
        if isinstance(reply, Answer) and isinstance(theirs := decode_receipt(reply.value), Ok):
            return theirs.value
        if isinstance(reply, Park) and reply.code in ("LG422", "LG001"):
            return None
        if isinstance(reply, Stop) and not reply.may_be_the_row:
            return reply
    return Stop("transient", "the server does not say if it has a receipt", may_be_the_row=True)
