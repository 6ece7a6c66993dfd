"""How a vector is stated: a plain command, a change to it, and what the rules say comes out.

Nothing here calls the reference, so the vectors check it as they check any port.
"""

import copy
import hashlib
import re
import uuid
from collections.abc import Mapping
from typing import Any, Final, TypeAlias

from barbelic._save.codec import Json
from barbelic_contracts import REQUEST_HASH_CONTRACT_VERSION
from tests.vectors.writer import Writer, expand, json_text

Changes: TypeAlias = Mapping[str, object]  # by path, such as "session.exercises[0].note"

ABSENT: Final = object()
USER = "aaaaaaaa-1111-4111-8111-111111111111"
RECORD = "bbbbbbbb-2222-4222-8222-222222222222"
KEY = "cccccccc-3333-4333-8333-333333333333"
OTHER = "dddddddd-4444-4444-8444-444444444444"
NOW = "2026-03-01T09:30:00.000Z"
EARLIER = "2026-02-01T08:00:00.000Z"
EXERCISE = "session.exercises[0]"
SET = f"{EXERCISE}.sets[0]"
BARE_SET = {"type": "normal"}


def exercise(*sets: object, name: str = "squat", **fields: object) -> Json:
    return {"exerciseId": name, **fields, "sets": list(sets)}


_CONTENT = {
    "date": "2026-03-01",
    "exercises": [exercise({"type": "normal", "weight": 100, "weightUnit": "kg", "reps": 5})],
}
_WHO = {"userId": USER, "sourceRef": "local:a"}
_VERSION = {"sessionId": RECORD, "expectedRevision": 3}
_TARGET = {"sourceRef": "local:a", **_VERSION}
_PLAN_VERSION = {**_VERSION, "expectedUpdatedAt": EARLIER}
_PENDING = {"pendingSessionId": f"pending:{KEY}"}
_SESSION, _PLAN = {"session": _CONTENT}, {"plan": _CONTENT}
_NEW = {**_SESSION, "plannedSessionId": None}
_CLOCK = {"deps": {"now": NOW}}


def _old_row(kind: str, body: Json) -> Json:
    row = {"kind": kind, "clientMutationId": KEY, "enqueuedAt": EARLIER, "request": body}
    return {"command": "legacy_plan_row", "row": row}


# For each plain command: its fields, then the kind and payload that it must give.
PLAIN: dict[str, tuple[Json, str, Json]] = {
    "create": ({**_WHO, **_SESSION, "operationId": KEY, **_CLOCK}, "save_workout", _NEW),
    "update": (
        {"userId": USER, **_SESSION, "base": {**_TARGET, "writeSource": "detail"}, **_CLOCK},
        "update_completed_session",
        {**_VERSION, **_SESSION},
    ),
    "update_resend": (
        {**_WHO, **_SESSION, **_VERSION, **_CLOCK},
        "update_completed_session",
        {**_VERSION, **_SESSION},
    ),
    "delete": ({**_WHO, **_VERSION, **_CLOCK}, "delete_completed_session", _VERSION),
    "pending_edit": ({**_WHO, **_PENDING, **_SESSION}, "pending_edit", {**_PENDING, **_SESSION}),
    "pending_delete": ({**_WHO, **_PENDING}, "pending_delete", _PENDING),
    "merged_create": (
        {**_WHO, **_SESSION, "deps": {"now": NOW, "randomUuids": [KEY]}},
        "save_workout",
        _NEW,
    ),
    "plan_edit": (
        {"userId": USER, **_PLAN, "intent": {"kind": "edit", **_TARGET, **_PLAN_VERSION}, **_CLOCK},
        "save_plan",
        {**_PLAN_VERSION, **_PLAN},
    ),
    "plan_delete": ({**_WHO, **_PLAN_VERSION, **_CLOCK}, "delete_planned_session", _PLAN_VERSION),
    "old_edit": (
        _old_row(
            "save_plan", {"userId": USER, "intent": {"kind": "edit", "sessionId": RECORD}, **_PLAN}
        )
        | {"base": {"sourceRef": "local:a", "expectedRevision": 3, "expectedUpdatedAt": EARLIER}},
        "save_plan",
        {**_PLAN_VERSION, **_PLAN},
    ),
    "old_delete": (
        _old_row("delete_planned_session", {**_WHO, **_PLAN_VERSION}),
        "delete_planned_session",
        _PLAN_VERSION,
    ),
}
OLD_ROWS = ("old_edit", "old_delete")
_KEYED = ("create", "merged_create", *OLD_ROWS)
_WRAPPERS = re.compile(r"^(row\.request\.)?(base\.|intent\.)?")


def command(plain: str, given: Changes) -> Json:
    return _changed({"command": plain} | PLAIN[plain][0], given)


def accepted(
    name: str,
    plain: str,
    given: Changes,
    written: Changes | None = None,
    *,
    key: str = KEY,
    enqueued_at: str | None = None,
) -> Json:
    """`written` is how the request differs from the plain one; by default, just as `given`."""
    writer = Writer()
    line = writer.write(command(plain, given))
    canonical = writer.write(_envelope(plain, given if written is None else written), sort=True)
    digest = hashlib.sha256(expand(canonical, writer.repeats()).encode()).digest()
    from_hash = str(uuid.UUID(bytes=digest[:16], version=5))
    vector: Json = {
        "name": name,
        "input": line,
        "canonical": canonical,
        "requestHash": digest.hex(),
        "clientMutationId": key if plain in _KEYED else from_hash,
    }
    if not plain.startswith("pending_"):
        at = enqueued_at or (EARLIER if plain in OLD_ROWS else NOW)
        vector["attempt"] = {"enqueuedAt": at, "count": 0, "claim": None, "evidence": None}
    return vector | _repeat(writer)


def failed(name: str, plain: str, given: Changes, kind: str, **fields: object) -> Json:
    writer = Writer()
    line = writer.write(command(plain, given))
    return {"name": name, "input": line, "error": {"kind": kind, **fields}} | _repeat(writer)


def refused(name: str, plain: str, given: Changes, code: str = "CONTRACT", at: str = "") -> Json:
    """A short code gets its command's prefix. The path is the last changed one, or else `at`."""
    if code == "CONTRACT" or code.endswith("_LIMIT"):
        code = f"LG_{'PLAN' if plain.startswith(('plan_', 'old_')) else 'WORKOUT'}_{code}"
    path = {} if code.endswith("SIZE_LIMIT") else {"path": at or list(given)[-1]}
    if code == "revision_missing" or code == "write_base_not_writable":
        return failed(name, plain, given, code, **path)
    return failed(name, plain, given, "invalid_input", code=code, **path)


def hashed_size(plain: str, written: Changes) -> int:
    return len(json_text(_envelope(plain, written)).encode())


def _envelope(plain: str, written: Changes) -> Json:
    _, kind, payload = PLAIN[plain]
    fields = {_WRAPPERS.sub("", path): value for path, value in written.items()}
    changes = {path if path in _WHO else f"payload.{path}": v for path, v in fields.items()}
    envelope = {"contractVersion": REQUEST_HASH_CONTRACT_VERSION, "kind": kind, **_WHO}
    return _changed(envelope | {"payload": payload}, changes)


def _changed(original: Json, changes: Changes) -> Json:
    changed = copy.deepcopy(original)
    for path, value in changes.items():
        *parents, last = (int(s) if s.isdigit() else s for s in re.findall(r"[^.\[\]]+", path))
        holder: Any = changed
        for step in parents:
            holder = holder[step] if isinstance(step, int) else holder.setdefault(step, {})
        if value is ABSENT:
            holder.pop(last, None)
        else:
            holder[last] = copy.deepcopy(value)
    return changed


def _repeat(writer: Writer) -> Json:
    return {"repeat": repeats} if (repeats := writer.repeats()) else {}
