"""Checks that the server is this store's own, and that it still has the store's receipts.

A store keeps the id of the first server that it meets. A store of release 0.1 has met servers that
had no id, so each of its owners is *unmatched* until the server shows that it has their data.
"""

from sqlite3 import Connection

import orjson

from barbelic._save.codec import Json
from barbelic._save.database import Database
from barbelic._save.dispatch.caller import Caller
from barbelic._save.dispatch.replies import OTHER_SERVER, Answer, Park, ServerRestored, Stop
from barbelic._save.outbox import (
    StoredReceipt,
    damage,
    first_receipt,
    last_receipt,
    put_back_receipt,
)

_RECORDS_TO_MATCH = 10
_NEEDS_MIGRATION = "the server lacks migration 5; run barbelic server install"


def check_server(database: Database, caller: Caller, owner: str) -> ServerRestored | Stop | None:
    """Goes back through the receipts until the server has one, and queues those that it lacks."""
    found: ServerRestored | None = None
    while True:
        own, is_matched, receipt = damage.reading(database, lambda db: _to_check(db, owner))
        answer = _ask(caller, owner, guards(own, receipt))
        if isinstance(answer, Stop):
            return answer
        if isinstance(answer, ServerRestored):
            if not (own and receipt and is_matched):
                return OTHER_SERVER
            put_back_receipt(database, receipt)
            caller.server.on_restore()
            found = answer
            continue
        if not (is_matched or receipt) and (stop := _match_by_feed(caller, owner)):
            return stop
        if own is None or not is_matched:
            with database.transaction() as db:
                db.execute("INSERT OR IGNORE INTO server VALUES (1, ?)", (answer,))
                if own_server(db) != answer:
                    continue  # another process has met another server
                if not is_matched:
                    db.execute("REPLACE INTO matched_owners VALUES (?)", (owner,))
            if receipt:
                continue  # that was the oldest, so the last one is checked next
        caller.server.id = answer
        return found


def recover(
    database: Database, caller: Caller, lost: StoredReceipt
) -> ServerRestored | Stop | None:
    """Queues the version of a receipt that the server lacks, and looks for more."""
    with database.transaction(write=False) as db:
        is_matched = _is_matched(db, lost.owner)
    if is_matched:
        put_back_receipt(database, lost)
        caller.server.on_restore()
    return check_server(database, caller, lost.owner)


def check_once(database: Database, caller: Caller, owner: str) -> ServerRestored | Stop | None:
    """Checks the server unless it has passed a check. No other call is made before this one."""
    return None if caller.server.id else check_server(database, caller, owner)


def check_while_idle(
    database: Database, caller: Caller, owner: str
) -> ServerRestored | Stop | None:
    """Checks the server unless it has passed a check, and has no receipt to lose."""
    with database.transaction(write=False) as db:
        has_receipt = last_receipt(db, owner) is not None
    return (check_server if has_receipt else check_once)(database, caller, owner)


def adopt_server(database: Database, caller: Caller, owner: str) -> Stop | None:
    """Makes this server the store's own. The next check then finds what it lacks."""
    answer = _ask(caller, owner, {})
    if not isinstance(answer, str):
        return answer if isinstance(answer, Stop) else OTHER_SERVER
    with database.transaction() as db:
        db.execute("REPLACE INTO server VALUES (1, ?)", (answer,))
        db.execute("REPLACE INTO matched_owners VALUES ('*')")
    caller.server.id = None
    return None


def guards(server_id: str | None, last: StoredReceipt | None) -> Json:
    """Returns the fields by which another server, or a restored one, refuses a request."""
    fields: Json = {"serverId": server_id} if server_id else {}
    if last:
        receipt = orjson.loads(last.receipt)
        fields["lastReceipt"] = {name: receipt[name] for name in ("clientMutationId", "updatedAt")}
    return fields


def own_server(db: Connection) -> str | None:
    return next((str(id) for (id,) in db.execute("SELECT id FROM server")), None)


def _to_check(db: Connection, owner: str) -> tuple[str | None, bool, StoredReceipt | None]:
    is_matched = _is_matched(db, owner)
    return own_server(db), is_matched, (last_receipt if is_matched else first_receipt)(db, owner)


def _is_matched(db: Connection, owner: str) -> bool:
    query = "SELECT 1 FROM matched_owners WHERE owner IN ('*', ?)"
    return db.execute(query, (owner,)).fetchone() is not None


def _match_by_feed(caller: Caller, owner: str) -> Stop | None:
    """Refuses a server whose feed begins with none of the records that the device has read."""
    if not (ids := caller.server.cached_ids(owner)):
        return None
    page = caller.read(owner, "list_sessions_v5", p_limit=_RECORDS_TO_MATCH)
    if not isinstance(page, Answer):
        return page if isinstance(page, Stop) else Stop("transient", page.message)
    return None if any(id.encode() in page.body for id in ids) else OTHER_SERVER


def _ask(caller: Caller, owner: str, fields: Json) -> str | ServerRestored | Stop:
    """Makes the check, and returns the server's id. A refusal parks no row."""
    request = {"kind": "check_server", "userId": owner, **fields}
    match reply := caller.call(owner, "save_session_v5", orjson.dumps({"p_request": request})):
        case Answer(value={"serverId": str(server_id)}):
            return server_id
        case Park(code="LG422"):
            return Stop("upgrade_required", _NEEDS_MIGRATION, code=reply.code)
        case Park() | Stop(may_be_the_row=True):
            return Stop("transient", reply.message, code=reply.code)
        case ServerRestored() | Stop():
            return reply
        case _:
            return Stop("transient", "the server answered, but not with its id")
