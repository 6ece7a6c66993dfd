"""What to do with a row, once the server's version of its record is known. Pure.

A decision is a request to send for the row, or the row's outcome. Another version is replaced only
where the row is known to come after it.
"""

from contextlib import suppress

import orjson

from barbelic._save.codec import Json, decode_receipt, instant_text
from barbelic._save.dispatch.caller import Detail
from barbelic._save.outbox import (
    CREATE,
    Delivered,
    Loss,
    Origin,
    Park,
    Row,
    Unreadable,
    as_create,
    on_revision,
)
from barbelic_contracts import PlanCopy, PlanWithIds, SessionWithIds, without_child_ids


def under_another_key(row: Row, refusal: Park) -> Row | None:
    """A draft that was saved before, with other content. Under a new key it meets its workout."""
    if refusal.code == "LG001" and row.kind == CREATE and row.source_ref.endswith(row.key):
        with suppress(Unreadable):
            return as_create(row, row.source_ref, None, row.payload().get("plannedSessionId"))
    return None


def in_conflict(row: Row, theirs: Detail, origin: Origin | None) -> Row | Delivered | Park:
    if (row.kind == CREATE or row.lost) and _has_same_content(row, theirs):
        return _already_there(row, theirs)
    if origin and row.readable_content() and _is_the_first_create(row, theirs, origin):
        return _on_top_of(row, theirs)
    message = f"the server holds another version, revision {theirs.copy.revision}"
    return Park("conflict", message, theirs.body, "LG409")


def for_lost(row: Row, theirs: Detail) -> Row | Delivered | Park:
    if _has_same_content(row, theirs):
        return _already_there(row, theirs)
    if (theirs.copy.revision, instant_text(theirs.copy.updated_at)) in Loss.of(row).earlier:
        return _on_top_of(row, theirs)
    message = "the server has lost this save, and holds another version"
    return Park("conflict", f"{message}, revision {theirs.copy.revision}", theirs.body)


def earlier_tries(row: Row, theirs: Detail) -> list[Row]:
    """The requests by which an earlier turn may itself have written what the server holds."""
    if row.attempts < 2:
        return []
    bases = Loss.of(row).earlier if row.lost else ((1, None),)
    copy = theirs.copy
    return [on_revision(row, copy.session_id, *x) for x in bases if x[0] == copy.revision - 1]


def already_deleted(row: Row) -> Delivered:
    version = {"sessionId": row.target, "revision": row.base, "updatedAt": row.base_updated_at}
    return _with_own_receipt(row, version | {"exercises": []})


def _content(theirs: Detail) -> SessionWithIds | PlanWithIds:
    return theirs.copy.plan if isinstance(theirs.copy, PlanCopy) else theirs.copy.session


def _has_same_content(row: Row, theirs: Detail) -> bool:
    mine = row.readable_content()
    return mine is not None and without_child_ids(mine) == without_child_ids(_content(theirs))


def _is_the_first_create(row: Row, theirs: Detail, origin: Origin) -> bool:
    """Edits were merged into a create that had been sent, before the store was restored."""
    listed = row._replace(body=b'{"payload":%b}' % theirs.body)
    first = as_create(listed, row.source_ref, None, row.payload().get("plannedSessionId"))
    return theirs.copy.revision == 1 and first.hash == origin.hash


def _on_top_of(row: Row, theirs: Detail) -> Row:
    copy = theirs.copy
    return on_revision(row, copy.session_id, copy.revision, instant_text(copy.updated_at))


def _already_there(row: Row, theirs: Detail) -> Delivered:
    copy = theirs.copy
    ids = [
        {"id": each.existing_exercise_id, "setIds": [one.existing_set_id for one in each.sets]}
        for each in _content(theirs).exercises
    ]
    version = {"sessionId": copy.session_id, "revision": copy.revision, "exercises": ids}
    return _with_own_receipt(row, version | {"updatedAt": instant_text(copy.updated_at)})


def _with_own_receipt(row: Row, version: Json) -> Delivered:
    """Nothing was written, so the receipt is made here. Its generation, 0, is none of a server."""
    names = {"kind": row.kind, "clientMutationId": row.key, "requestHash": row.hash}
    receipt = names | version | {"sourceRef": row.source_ref, "statsGeneration": 0}
    applied = row._replace(base=None, base_updated_at=None)
    return Delivered(applied, decode_receipt(receipt).unwrap(), orjson.dumps(receipt))
