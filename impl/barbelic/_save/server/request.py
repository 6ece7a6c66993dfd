"""Reads a call's arguments as the SQL functions do. A bad one raises `SqlError`."""

import json
import re
from dataclasses import dataclass
from typing import Any

import orjson

from barbelic._save.codec import (
    PAYLOAD_FIELDS,
    PLAN,
    WORKOUT,
    Json,
    expected,
    instant_text,
    json_object,
    optional_instant,
)
from barbelic._save.kinds import REQUEST_KINDS, WORKOUTS, RecordType, RequestKind, kind_of
from barbelic._save.server.limits import MAX_CONTENT_BYTES
from barbelic._save.versions import MAX_REPLACED, Version
from barbelic_contracts import (
    Ok,
    describe,
    parse_client_mutation_id,
    parse_request_hash,
    parse_revision,
    parse_session_id,
    parse_source_ref,
    parse_user_id,
)

_KINDS = [kind for kind in REQUEST_KINDS if not kind_of(kind).is_carrier]
_FIELDS = {"create_plan": ("plan",)} | {str(kind): names for kind, names in PAYLOAD_FIELDS.items()}
_LONGEST_VERSION_ID = 64
_NUL_ESCAPE = re.compile(rb"(?<!\\)(?:\\\\)*\\u0000")


class SqlError(Exception):
    """What PostgreSQL would raise: a SQLSTATE, a message and a detail."""

    def __init__(self, code: str, message: str, details: str | None = None) -> None:
        super().__init__(message)
        self.code, self.message, self.details = code, message, details


@dataclass(frozen=True)
class RequestIdentity:
    """All that a replay needs. The rest of a request is read only when it is new."""

    kind: RequestKind
    key: str
    request_hash: str
    save_id: str | None


@dataclass(frozen=True)
class WriteRequest:
    """Without `session_id` it goes by its sourceRef. A delete has no `content`."""

    source_ref: str
    session_id: str | None
    expected_revision: int | None
    expected_updated_at: str | None
    base_updated_at: str | None
    planned_session_id: str | None
    content: Json | None
    put_back: Version | None


def read_arguments(arguments: bytes) -> Json:
    try:
        named = orjson.loads(arguments)
    except orjson.JSONDecodeError:
        named = None
    if not isinstance(named, dict):
        raise SqlError("22P02", "expected the arguments as a JSON object")
    if b"\\u0000" in arguments and _NUL_ESCAPE.search(arguments):
        raise SqlError("22P05", "unsupported Unicode escape sequence")
    return named


def read_request(request: object, caller: str, server_id: str) -> Json:
    """Refuses a request that is meant for another user or another server."""
    if not isinstance(request, dict):
        raise expected(WORKOUT.contract, "p_request", "an object", request)
    get: Any = request.get
    if parse_user_id(get("userId")) != Ok(caller):
        raise SqlError("42501", "userId is not the signed-in user")
    if _uuid(get("serverId"), "serverId") not in (None, server_id):
        raise SqlError("LG412", "serverId names another server")
    return request


def read_identity(function: str, request: Json) -> RequestIdentity:
    get: Any = request.get
    kind, kinds = get("kind"), [each for each in _KINDS if kind_of(each).function == function]
    if kind not in kinds:
        raise expected(WORKOUT.contract, "kind", " or ".join(kinds), kind)
    key = parse_client_mutation_id(get("clientMutationId")).unwrap()
    request_hash = parse_request_hash(get("requestHash")).unwrap()
    return RequestIdentity(kind, key, request_hash, _uuid(get("saveId"), "saveId"))


def read_last_receipt(request: Json) -> tuple[str, str | None] | None:
    """Returns the key and the updatedAt that `lastReceipt` names."""
    if (value := request.get("lastReceipt")) is None:
        return None
    get: Any = json_object(value, ("clientMutationId", "updatedAt"), "lastReceipt", WORKOUT).get
    key = parse_client_mutation_id(get("clientMutationId"), "lastReceipt.clientMutationId").unwrap()
    return key, _time(get("updatedAt"), "lastReceipt.updatedAt")


def read_change(identity: RequestIdentity, request: Any) -> WriteRequest:
    source_ref = parse_source_ref(request.get("sourceRef")).unwrap()
    by_source = identity.kind == WORKOUTS.delete and request.get("bySourceRef") is True
    fields = ("expectedRevision",) if by_source else _FIELDS[identity.kind]
    get: Any = json_object(request.get("payload"), fields, "payload", WORKOUT).get
    session_id = revision = content = version = None
    if "sessionId" in fields:
        session_id = parse_session_id(get("sessionId"), "payload.sessionId").unwrap()
    if "expectedRevision" in fields:
        revision = parse_revision(get("expectedRevision"), "payload.expectedRevision").unwrap()
    updated_at = _time(get("expectedUpdatedAt"), "payload.expectedUpdatedAt")
    base_updated_at = _time(request.get("baseUpdatedAt"), "baseUpdatedAt")
    plan_id = _uuid(get("plannedSessionId"), "payload.plannedSessionId")
    if (record_type := kind_of(identity.kind).record_type).name in fields:
        content = _content(record_type, get(record_type.name), session_id is None)
    if (put_back := request.get("putBack")) is not None:
        if not (session_id and revision and base_updated_at):
            wanted = "a request with a sessionId and a baseUpdatedAt"
            raise expected(WORKOUT.contract, "putBack", wanted, put_back)
        get = json_object(put_back, ("replaces", "plannedSessionId"), "putBack", WORKOUT).get
        version = Version(revision, base_updated_at, _version_ids(get("replaces")))
        plan_id = _uuid(get("plannedSessionId"), "putBack.plannedSessionId")
    return WriteRequest(
        source_ref, session_id, revision, updated_at, base_updated_at, plan_id, content, version
    )


def read_integer(value: object, name: str, bits: int) -> int | None:
    """Reads an argument as PostgreSQL casts it: text that spells a whole number will do."""
    if value is None:
        return None
    if not re.fullmatch(r"\s*[+-]?[0-9]{1,100}\s*", str(value), re.ASCII):
        raise SqlError("22P02", f"{name}: expected a whole number, got {describe(value)}")
    number = int(str(value))
    if not -(1 << (bits - 1)) <= number < 1 << (bits - 1):
        raise SqlError("22003", f"{name}: {number} is out of range")
    return number


def jsonb_bytes(value: Json) -> bytes:
    """Encodes JSON with the length of jsonb's text, so that both servers measure content alike."""
    return json.dumps(value, ensure_ascii=False).encode()


def _time(value: object, path: str) -> str | None:
    instant = optional_instant(value, path, PLAN)
    return None if instant is None else instant_text(instant)


def _uuid(value: Any, path: str) -> str | None:
    return None if value is None else parse_client_mutation_id(value, path).unwrap()


def _version_ids(value: object) -> tuple[str, ...]:
    if (
        isinstance(value, list)
        and len(value) <= MAX_REPLACED
        and all(isinstance(each, str) and 0 < len(each) <= _LONGEST_VERSION_ID for each in value)
    ):
        return tuple(value)
    wanted = f"a list of at most {MAX_REPLACED} version ids"
    raise expected(WORKOUT.contract, "putBack.replaces", wanted, value)


def _content(record_type: RecordType, value: object, is_create: bool) -> Json:
    check, path = record_type.check_content, f"payload.{record_type.name}"
    _, content = check(value, path, refuse_child_ids=WORKOUT.contract if is_create else None)
    if (size := len(jsonb_bytes(content))) > MAX_CONTENT_BYTES:
        raise expected(WORKOUT.size, path, f"at most {MAX_CONTENT_BYTES:,} bytes", size)
    return content
