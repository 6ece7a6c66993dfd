"""Contract values as JSON. Content leaves out what is absent; a payload writes it as null."""

from datetime import datetime
from typing import Any, TypeAlias

from barbelic._save.codec.content import check_plan, check_session
from barbelic._save.codec.instants import instant_text
from barbelic._save.codec.shape import json_name
from barbelic_contracts import (
    CreatePlanRequest,
    DurableRequest,
    Err,
    InvalidInput,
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
AnyRequest: TypeAlias = (
    DurableRequest | CreatePlanRequest | PendingEditRequest | PendingDeleteRequest
)


def request_json(request: DurableRequest | CreatePlanRequest) -> dict[str, object]:
    """The `p_request` that the server's functions take. A carrier never goes there."""
    if isinstance(request, PendingEditRequest | PendingDeleteRequest):
        raise TypeError(f"a {request.kind} request is for the outbox only, never for the server")
    return any_request_json(request)


def any_request_json(request: AnyRequest) -> Json:
    return {
        "kind": request.kind,
        "userId": request.user_id,
        "sourceRef": request.source_ref,
        "clientMutationId": request.client_mutation_id,
        "requestHash": request.request_hash,
        "payload": fields_json(request.payload),
    }


def result_json(result: Result[Queueable, SavePreparationError]) -> Json:
    """A line of `barbelic prepare`."""
    if isinstance(result, Err):
        return {"ok": False, "error": error_json(result.error)}
    save = result.value
    if isinstance(save, PreparedMutation):
        attempt = fields_json(save.attempt)
        return {"ok": True, "value": any_request_json(save.request) | {"attempt": attempt}}
    return {"ok": True, "value": any_request_json(save)}


def error_json(error: SavePreparationError | OutboxEnqueueError) -> Json:
    fields = fields_json(error)
    if isinstance(error, InvalidInput) and error.path is None:
        del fields["path"]
    return fields


def detail_json(copy: SessionCopy[WriteSource] | PlanCopy[WriteSource]) -> Json:
    """A copy in the shape of the server's detail, which has no write source."""
    return {name: value for name, value in fields_json(copy).items() if name != "writeSource"}


def fields_json(value: object, content: Json | None = None) -> Json:
    """`content` is the JSON of the value's session or plan, where the caller has it already."""
    return {json_name(name): _field_json(field, content) for name, field in vars(value).items()}


def content_json(content: SessionWithIds | PlanWithIds) -> Json:
    return (check_session if isinstance(content, Session) else check_plan)(content)[1]


def _field_json(value: object, content: Json | None) -> object:
    if isinstance(value, (Session, Plan)):
        return content or content_json(value)
    if isinstance(value, datetime):
        return instant_text(value)
    return list(value) if isinstance(value, tuple) else value
