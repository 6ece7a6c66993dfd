"""Contract values as JSON. Content leaves out what is absent; a payload writes it as null."""

from datetime import datetime
from typing import Any, TypeAlias

from barbelic._save.codec.content import check_plan, check_session
from barbelic._save.codec.identity import STANDARD_IDENTITY
from barbelic._save.codec.instants import instant_text
from barbelic._save.codec.seals import SEAL, checked_bytes
from barbelic._save.codec.shape import json_name
from barbelic_contracts import (
    AnyRequest as AnyRequest,
    CreatePlanRequest,
    DurableRequest,
    Err,
    InvalidInput,
    MutationIdentity,
    OutboxEnqueueError,
    PendingDeleteRequest,
    PendingEditRequest,
    Plan,
    PlanCopy,
    PlanWithIds,
    PreparedMutation,
    Queueable,
    Result,
    SavePreparationError,
    Session,
    SessionCopy,
    SessionWithIds,
    WriteSource,
)

Json: TypeAlias = dict[str, Any]


def request_json(
    request: DurableRequest | CreatePlanRequest, *, identity: MutationIdentity = STANDARD_IDENTITY
) -> dict[str, object]:
    """Returns the JSON object that the server's functions take as `p_request`.

    A request that was changed after it was prepared raises `SavePreparationFailure`. `identity`
    is needed only for a request that you built and hashed yourself, with another identity.
    """
    if isinstance(request, PendingEditRequest | PendingDeleteRequest):
        raise TypeError(f"a {request.kind} request is for the outbox only, never for the server")
    return any_request_json(request, identity)


def any_request_json(request: AnyRequest, identity: MutationIdentity = STANDARD_IDENTITY) -> Json:
    payload = fields_json(request.payload)
    checked_bytes(request, payload, identity)
    return {
        "kind": request.kind,
        "userId": request.user_id,
        "sourceRef": request.source_ref,
        "clientMutationId": request.client_mutation_id,
        "requestHash": request.request_hash,
        "payload": payload,
    }


def result_json(result: Result[Queueable, SavePreparationError]) -> Json:
    """Returns a line of `barbelic prepare`."""
    if isinstance(result, Err):
        return {"ok": False, "error": error_json(result.error)}
    save = result.value
    if isinstance(save, PreparedMutation):
        value = any_request_json(save.request) | {"attempt": fields_json(save.attempt)}
        if save.base_updated_at:
            value["baseUpdatedAt"] = instant_text(save.base_updated_at)
        return {"ok": True, "value": value}
    return {"ok": True, "value": any_request_json(save)}


def error_json(error: SavePreparationError | OutboxEnqueueError) -> Json:
    fields = fields_json(error)
    if isinstance(error, InvalidInput) and error.path is None:
        del fields["path"]
    return fields


def detail_json(copy: SessionCopy[WriteSource] | PlanCopy[WriteSource]) -> Json:
    """Writes a copy in the shape of the server's detail, which has no write source."""
    return {name: value for name, value in fields_json(copy).items() if name != "writeSource"}


def fields_json(value: object, content: Json | None = None) -> Json:
    """Writes a value's fields. `content` is the JSON of its session or plan, if already known."""
    fields = vars(value).items()
    return {json_name(name): _field_json(field, content) for name, field in fields if name != SEAL}


def content_json(content: SessionWithIds | PlanWithIds) -> Json:
    return (check_session if isinstance(content, Session) else check_plan)(content)[1]


def _field_json(value: object, content: Json | None) -> object:
    if isinstance(value, (Session, Plan)):
        return content or content_json(value)
    if isinstance(value, datetime):
        return instant_text(value)
    return list(value) if isinstance(value, tuple) else value
