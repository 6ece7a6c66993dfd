"""The ids, commands and stored rows that a step's short names stand for."""

import hashlib
import json
from functools import cache
from typing import NamedTuple
from uuid import UUID

from barbelic._porting.delivery_suite.contents import content
from barbelic._save.codec import Json, encode_stored_row
from barbelic._save.prepare import prepare_command
from barbelic_contracts import PreparedMutation

USERS = {
    "ann": "11111111-1111-4111-8111-111111111111",
    "bob": "22222222-2222-4222-8222-222222222222",
}
NOW = "2026-03-01T09:00:00.000Z"


class ServerVersion(NamedTuple):
    """A record at one revision, as the server names it."""

    session_id: str
    source_ref: str
    revision: int
    updated_at: str


@cache
def uuid_of(name: str) -> str:
    return str(UUID(bytes=hashlib.sha256(name.encode()).digest()[:16], version=4))


def is_plan(record: str) -> bool:
    return record.startswith("p")


def pending_id(record: str) -> str:
    return f"pending:{uuid_of(record)}"


def source_ref(record: str) -> str:
    """Returns the record's sourceRef. The plan `p` shares that of the workout `w`, as it may."""
    return f"local:local-workout:{uuid_of('w' + record[1:] if is_plan(record) else record)}"


def source_key(request: Json) -> str:
    """Returns a request's sourceRef, prefixed for a plan, since a workout may have the same."""
    return f"{'plan ' * ('plan' in request['kind'])}{request['sourceRef']}"


def command(action: str, step: Json, user: str, base: ServerVersion | None, now: str = NOW) -> Json:
    """Builds the command for a save, an edit or a delete. With no base, it uses a pending id."""
    record: str = step["record"]
    fields: Json = {"userId": USERS[user], "deps": {"now": now}}
    if action != "delete":
        written = content(step["text"], plan=is_plan(record), child_ids=step.get("childIds", False))
        fields["plan" if is_plan(record) else "session"] = written
    if action == "save":
        return fields | {
            "command": "create",
            "operationId": f"local-workout:{uuid_of(record)}",
            "sourceRef": source_ref(step.get("sourceOf") or record),
            "plannedSessionId": uuid_of("a plan") if step.get("planned") else None,
        }
    if base is None:
        named = {"pendingSessionId": pending_id(record), "sourceRef": source_ref(record)}
        return {"command": f"pending_{action}", **fields, **named}
    on: Json = {
        "sessionId": base.session_id,
        "sourceRef": base.source_ref,
        "expectedRevision": base.revision,
    }
    if is_plan(record):
        on["expectedUpdatedAt"] = base.updated_at
        if action == "edit":
            return {"command": "plan_edit", **fields, "intent": {"kind": "edit", **on}}
        return {"command": "plan_delete", **fields, **on}
    if action == "edit":
        return {"command": "update", **fields, "base": {**on, "writeSource": "detail"}}
    return {"command": "delete", **fields, **on}


def stored_row(step: Json, user: str, base: ServerVersion | None) -> tuple[str, Json | None]:
    """Builds the text of a row to import, and the request that it must be sent as, if it has one.

    Its key and hash are not the standard ones, so a port that recomputes them is noticed.
    """
    form, action = step.get("form", "hashed"), step.get("action", "save")
    if form == "junk":
        return '{"kind": "save_workout", "request": ', None
    save = prepare_command(command(action, step, user, base)).unwrap()
    assert isinstance(save, PreparedMutation)
    row: Json = encode_stored_row(save)
    body = row["request"]
    if action != "save":
        label = f"{user} {action} {step['record']} {step.get('text')} {step.get('base')} {form}"
        row["clientMutationId"] = body["clientMutationId"] = uuid_of(label)
    body["requestHash"] = hashlib.sha256(body["requestHash"].encode()).hexdigest()
    if form == "unknown_kind":
        row["kind"] = "save_session_v3"
    if form == "unhashed":
        del body["requestHash"]
        if "base" not in step:
            del body["sourceRef"], body["expectedRevision"], body["expectedUpdatedAt"]
    request = _request_of(row) if form == "hashed" else None
    if step.get("upperCase"):
        row["clientMutationId"] = body["clientMutationId"] = row["clientMutationId"].upper()
        body |= {"requestHash": request["requestHash"].upper()} if request else {}
    return json.dumps(row, indent=1), request


def _request_of(row: Json) -> Json:
    payload = dict(row["request"])
    names = ("userId", "sourceRef", "clientMutationId", "requestHash")
    request = {name: payload.pop(name) for name in names}
    if intent := payload.pop("intent", None):
        payload["sessionId"] = intent["sessionId"]
    return {"kind": row["kind"], **request, "payload": payload}
