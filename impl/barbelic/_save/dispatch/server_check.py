"""Checks that the server is this store's own, and that it still has the store's receipts."""

from sqlite3 import Connection

import orjson

from barbelic._save.codec import Json
from barbelic._save.database import Database
from barbelic._save.dispatch.caller import Caller
from barbelic._save.dispatch.replies import OTHER_SERVER, Answer, Park, ServerRestored, Stop
from barbelic._save.outbox import StoredReceipt, first_receipt, last_receipt, put_back_receipt

_NEEDS_MIGRATION = "the server lacks migration 5; run barbelic server install"


def check_server(database: Database, caller: Caller, owner: str) -> ServerRestored | Stop | None:
    """Goes back through the receipts until the server has one, and queues those that it lacks.

    A store that has no server yet takes this one. But one that an earlier release has synced shows
    by its oldest receipt where it belongs.
    """
    found: ServerRestored | None = None
    while True:
        with database.transaction(write=False) as db:
            own = _own_server(db)
            receipt = last_receipt(db, owner) if own else first_receipt(db, owner)
        answer = _ask(caller, owner, guards(own, receipt))
        if isinstance(answer, Stop):
            return answer
        if isinstance(answer, ServerRestored):
            if not (own and receipt):
                return OTHER_SERVER
            put_back_receipt(database, receipt)
            caller.server.on_restore()
            found = answer
            continue
        if own is None:
            with database.transaction() as db:
                db.execute("INSERT OR IGNORE INTO server VALUES (1, ?)", (answer,))
                if receipt or _own_server(db) != answer:
                    continue  # to check the last receipt, or the id that another process stored
        caller.server.id = answer
        return found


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
    caller.server.id = None
    return None


def guards(server_id: str | None, last: StoredReceipt | None) -> Json:
    """The fields by which another server, or a restored one, refuses a request."""
    fields: Json = {"serverId": server_id} if server_id else {}
    if last:
        receipt = orjson.loads(last.receipt)
        fields["lastReceipt"] = {name: receipt[name] for name in ("clientMutationId", "updatedAt")}
    return fields


def _own_server(db: Connection) -> str | None:
    return next((str(id) for (id,) in db.execute("SELECT id FROM server")), None)


def _ask(caller: Caller, owner: str, fields: Json) -> str | ServerRestored | Stop:
    """Gives the server's id. The call is about no row, so a refusal parks none."""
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
