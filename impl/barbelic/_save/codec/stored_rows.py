"""Rows as the app stores them: `{kind, clientMutationId, enqueuedAt, request}`.

Decoding never changes a row and never recomputes its identity.
"""

import json
from collections.abc import Mapping
from typing import Any, get_args

from barbelic._save.codec.identity import STANDARD_IDENTITY
from barbelic._save.codec.instants import instant_text, read_instant
from barbelic._save.codec.refusal import WORKOUT, expected
from barbelic._save.codec.shape import json_name
from barbelic._save.codec.wire import Json, any_request_json
from barbelic_contracts import (
    ClientMutationId,
    DurableKind,
    DurableRequest,
    LegacyPlanRow,
    MutationIdentity,
    PreparedMutation,
    PreparedRow,
    RequestHash,
    SavePreparationFailure,
    StoredRow,
    UnreadableRow,
    describe,
    parse_client_mutation_id,
    parse_planned_session_id,
    parse_request_hash,
    parse_revision,
    parse_source_ref,
    parse_user_id,
)

PAYLOAD_FIELDS: dict[DurableKind, tuple[str, ...]] = {
    cls.kind: tuple(map(json_name, cls.__annotations__["payload"].__annotations__))
    for cls in get_args(DurableRequest)
}


def encode_stored_row(
    mutation: PreparedMutation[DurableRequest], *, identity: MutationIdentity = STANDARD_IDENTITY
) -> dict[str, object]:
    """Writes the row for a prepared save. A plan row keeps every field that an old reader needs.

    It refuses a changed request, and uses `identity`, as `request_json` does.
    """
    if mutation.request.kind not in get_args(DurableKind):
        raise TypeError(f"a {mutation.request.kind} request is not durable, so it has no row")
    body = any_request_json(mutation.request, identity)
    kind = body.pop("kind")
    body |= body.pop("payload")
    if kind == "save_plan":
        body["intent"] = {"kind": "edit", "sessionId": body.pop("sessionId")}
    return {
        "kind": kind,
        "clientMutationId": body["clientMutationId"],
        "enqueuedAt": instant_text(mutation.attempt.enqueued_at),
        "request": body,
    }


def decode_stored_row(row: str | Mapping[str, object]) -> StoredRow:
    """Reads a row or its JSON text. It never raises: what it cannot read is an `UnreadableRow`."""
    original = describe(row)
    try:
        original = row if isinstance(row, str) else json.dumps(row, default=dict)
        return _decode(json.loads(original), original)
    except SavePreparationFailure as failure:
        return UnreadableRow(reason=failure.error.message, original=original)
    except Exception as fault:
        return UnreadableRow(reason=f"not JSON ({type(fault).__name__})", original=original)


def _decode(value: object, original: str) -> PreparedRow | LegacyPlanRow:
    row = _object(value, "row")
    body = _object(row.get("request"), "request")
    kind: Any = row.get("kind")
    if kind not in get_args(DurableKind):
        raise expected(WORKOUT.contract, "kind", " or ".join(PAYLOAD_FIELDS), kind)
    common: dict[str, Any] = {
        "kind": kind,
        "user_id": parse_user_id(body.get("userId"), "request.userId").unwrap(),
        "client_mutation_id": _key(row, body),
        "enqueued_at": read_instant(row.get("enqueuedAt"), "enqueuedAt", WORKOUT),
        "original": original,
    }
    payload = _payload(kind, body)
    if body.get("requestHash") is None and kind in ("save_plan", "delete_planned_session"):
        plan_id = parse_planned_session_id(payload["sessionId"]).unwrap()
        return LegacyPlanRow(session_id=plan_id, **common)
    parse_request_hash(body.get("requestHash"), "request.requestHash").unwrap()
    if "expectedRevision" in payload:
        parse_revision(payload["expectedRevision"], "request.expectedRevision").unwrap()
    return PreparedRow(
        source_ref=parse_source_ref(body.get("sourceRef"), "request.sourceRef").unwrap(),
        request_hash=RequestHash(body["requestHash"]),
        payload_json=json.dumps(payload, allow_nan=False, separators=(",", ":")),
        **common,
    )


def _key(row: Any, body: Json) -> ClientMutationId:
    key = parse_client_mutation_id(row.get("clientMutationId")).unwrap()
    repeated = body.get("clientMutationId")
    if repeated is not None and str(repeated).lower() != key:
        raise expected(WORKOUT.contract, "request.clientMutationId", "the row's key", repeated)
    return ClientMutationId(row["clientMutationId"])


def _payload(kind: DurableKind, body: Json) -> Json:
    payload: Json = {name: body.get(name) for name in PAYLOAD_FIELDS[kind]}
    id_path = "request.sessionId"
    if kind == "save_plan":
        intent = _object(body.get("intent"), "request.intent")
        if intent.get("kind") != "edit":
            raise expected(WORKOUT.contract, "request.intent.kind", '"edit"', intent.get("kind"))
        payload["sessionId"], id_path = intent.get("sessionId"), "request.intent.sessionId"
    if "sessionId" in payload:
        parse_planned_session_id(payload["sessionId"], id_path).unwrap()
    for name in payload.keys() & {"session", "plan"}:
        _object(payload[name], f"request.{name}")
    return payload


def _object(value: object, path: str) -> Any:
    if not isinstance(value, dict):
        raise expected(WORKOUT.contract, path, "an object", value)
    return value
