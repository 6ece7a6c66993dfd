"""Contract values as JSON. Content leaves out what is absent; a payload writes it as null."""

from datetime import datetime
from typing import Any, TypeAlias

from barbelic_contracts import (
    CreatePlanRequest,
    DurableRequest,
    Err,
    Exercise,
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
    WorkoutSet,
    WriteSource,
)

from .instants import instant_text
from .shape import json_name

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


def fields_json(value: object) -> Json:
    return {json_name(name): _field_json(field) for name, field in vars(value).items()}


def content_json(content: SessionWithIds | PlanWithIds) -> Json:
    out: Json = {"date": content.date.isoformat()}
    if content.title:
        out["title"] = content.title
    if content.note:
        out["note"] = content.note
    if isinstance(content, Session):
        if content.started_at is not None:
            out["startedAt"] = instant_text(content.started_at)
        if content.ended_at is not None:
            out["endedAt"] = instant_text(content.ended_at)
    out["exercises"] = [_exercise_json(exercise) for exercise in content.exercises]
    return out


def _field_json(value: object) -> object:
    if isinstance(value, (Session, Plan)):
        return content_json(value)
    if isinstance(value, datetime):
        return instant_text(value)
    return list(value) if isinstance(value, tuple) else value


def _exercise_json(exercise: Exercise[Any, Any]) -> Json:
    out: Json = {"exerciseId": exercise.exercise_id}
    if exercise.note:
        out["note"] = exercise.note
    if exercise.superset_group is not None:
        out["supersetGroup"] = exercise.superset_group
    if exercise.existing_exercise_id is not None:
        out["existingExerciseId"] = exercise.existing_exercise_id
    out["sets"] = [_set_json(each) for each in exercise.sets]
    return out


def _set_json(each: WorkoutSet[Any]) -> Json:
    out: Json = {"type": each.type}
    if each.weight is not None:
        out["weight"] = _number(each.weight)
        out["weightUnit"] = each.weight_unit
    if each.reps is not None:
        out["reps"] = int(each.reps)
    if each.rpe is not None:
        out["rpe"] = _number(each.rpe)
    if each.duration_seconds is not None:
        out["durationSeconds"] = int(each.duration_seconds)
    if each.distance_meters is not None:
        out["distanceMeters"] = _number(each.distance_meters)
    if each.note:
        out["note"] = each.note
    if each.existing_set_id is not None:
        out["existingSetId"] = each.existing_set_id
    return out


def _number(value: float) -> float:
    """RFC 8785 writes `100.0` as `100` and `-0.0` as `0`."""
    return float(value) if value % 1 else int(value)
