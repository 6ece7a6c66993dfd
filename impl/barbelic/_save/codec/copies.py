"""Makes the copies that an edit may start from, out of a detail or a receipt.

A field that a later server adds beside the known ones is ignored.
"""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any, Literal, TypeVar, get_args, overload

from barbelic._save.codec.content import read_plan, read_session
from barbelic._save.codec.identity import STANDARD_IDENTITY
from barbelic._save.codec.instants import read_instant
from barbelic._save.codec.refusal import PLAN, WORKOUT, Codes, as_err, expected
from barbelic._save.codec.wire import any_request_json
from barbelic_contracts import (
    UUID_PATTERN,
    CreatePlanRequest,
    CreateRequest,
    DurableKind,
    ExerciseReceipt,
    MutationIdentity,
    Ok,
    PlanCopy,
    PlannedSessionId,
    PlanSaveRequest,
    PlanWithIds,
    Receipt,
    Result,
    SavePreparationError,
    Session,
    SessionCopy,
    SessionId,
    SessionWithIds,
    SetRowId,
    UpdateRequest,
    WriteSource,
    parse_client_mutation_id,
    parse_exercise_row_id,
    parse_planned_session_id,
    parse_request_hash,
    parse_revision,
    parse_session_id,
    parse_set_row_id,
    parse_source_ref,
)

_Source = TypeVar("_Source", bound=WriteSource)
_PLAIN_UUID = re.compile(UUID_PATTERN.replace("A-F", ""))


def decode_session_detail(
    detail: Mapping[str, object],
) -> Result[SessionCopy[Literal["detail"]], SavePreparationError]:
    """Reads what `get_completed_session_detail` returned."""
    try:
        return Ok(session_copy(detail, "detail"))
    except Exception as fault:
        return as_err(fault, WORKOUT)


def decode_plan_detail(
    detail: Mapping[str, object],
) -> Result[PlanCopy[Literal["detail"]], SavePreparationError]:
    """Reads what `get_planned_session_detail` returned."""
    try:
        return Ok(plan_copy(detail, "detail"))
    except Exception as fault:
        return as_err(fault, PLAN)


def decode_receipt(receipt: Mapping[str, object]) -> Result[Receipt, SavePreparationError]:
    """Reads what `save_session_v5` or `delete_session_v5` returned."""
    try:
        return Ok(_receipt(receipt))
    except Exception as fault:
        return as_err(fault, WORKOUT)


@overload
def adopt_receipt(
    request: CreateRequest | UpdateRequest,
    receipt: Receipt,
    *,
    identity: MutationIdentity = STANDARD_IDENTITY,
) -> Result[SessionCopy[Literal["receipt"]], SavePreparationError]: ...
@overload
def adopt_receipt(
    request: PlanSaveRequest | CreatePlanRequest,
    receipt: Receipt,
    *,
    identity: MutationIdentity = STANDARD_IDENTITY,
) -> Result[PlanCopy[Literal["receipt"]], SavePreparationError]: ...
def adopt_receipt(
    request: CreateRequest | UpdateRequest | PlanSaveRequest | CreatePlanRequest,
    receipt: Receipt,
    *,
    identity: MutationIdentity = STANDARD_IDENTITY,
) -> Result[SessionCopy[Literal["receipt"]] | PlanCopy[Literal["receipt"]], SavePreparationError]:
    """Returns what the request wrote, with the revision and child ids from its receipt.

    It refuses the receipt of another request, and a request that was changed after it was
    prepared. It uses `identity` as `request_json` does.
    """
    try:
        any_request_json(request, identity)  # a changed request is not what the server wrote
        asked = (request.kind, request.client_mutation_id, request.request_hash)
        if asked != (receipt.kind, receipt.client_mutation_id, receipt.request_hash):
            wanted = f"the receipt of {request.client_mutation_id}"
            raise expected(WORKOUT.contract, "receipt", wanted, receipt.client_mutation_id)
        if isinstance(request, CreateRequest | UpdateRequest):
            return Ok(receipt_copy(request.payload.session, receipt))
        return Ok(receipt_copy(request.payload.plan, receipt))
    except Exception as fault:
        return as_err(fault, WORKOUT)


def session_copy(detail: Any, source: _Source) -> SessionCopy[_Source]:
    version = _version(detail, WORKOUT)
    return SessionCopy(
        session_id=parse_session_id(detail.get("sessionId")).unwrap(),
        session=read_session(detail.get("session")),
        write_source=source,
        **version,
    )


def plan_copy(detail: Any, source: _Source) -> PlanCopy[_Source]:
    version = _version(detail, PLAN)
    return PlanCopy(
        session_id=parse_planned_session_id(detail.get("sessionId"), "sessionId").unwrap(),
        plan=read_plan(detail.get("plan")),
        write_source=source,
        **version,
    )


def receipt_copy(
    content: SessionWithIds | PlanWithIds, receipt: Receipt
) -> SessionCopy[Literal["receipt"]] | PlanCopy[Literal["receipt"]]:
    shape = [len(exercise.sets) for exercise in content.exercises]
    if shape != [len(ids.set_ids) for ids in receipt.exercises]:
        wanted = "an id for each exercise and set"
        raise expected(WORKOUT.contract, "receipt.exercises", wanted, receipt.exercises)
    exercises = tuple(
        replace(
            exercise,
            existing_exercise_id=ids.id,
            sets=tuple(
                replace(each, existing_set_id=set_id)
                for each, set_id in zip(exercise.sets, ids.set_ids, strict=True)
            ),
        )
        for exercise, ids in zip(content.exercises, receipt.exercises, strict=True)
    )
    version: dict[str, Any] = {
        "source_ref": receipt.source_ref,
        "revision": receipt.revision,
        "updated_at": receipt.updated_at,
        "write_source": "receipt",
    }
    if isinstance(content, Session):
        session = replace(content, exercises=exercises)
        return SessionCopy(session_id=SessionId(receipt.session_id), session=session, **version)
    plan = replace(content, exercises=exercises)
    return PlanCopy(session_id=PlannedSessionId(receipt.session_id), plan=plan, **version)


def _version(reply: Any, codes: Codes) -> dict[str, Any]:
    if not isinstance(reply, Mapping):
        raise expected(codes.contract, "", "an object", reply)
    get: Any = reply.get
    return {
        "source_ref": parse_source_ref(get("sourceRef")).unwrap(),
        "revision": parse_revision(get("revision"), "revision").unwrap(),
        "updated_at": read_instant(get("updatedAt"), "updatedAt", codes),
    }


def _set_ids(ids: Any) -> tuple[SetRowId, ...]:
    """Parses set ids. They are most of a receipt, so lower-case UUIDs take a fast path."""
    if all(type(each) is str and _PLAIN_UUID.fullmatch(each) for each in ids):
        return tuple(ids)
    return tuple(parse_set_row_id(each, "exercises.setIds").unwrap() for each in ids)


def _receipt(reply: Any) -> Receipt:
    version = _version(reply, WORKOUT)
    kind, generation = reply.get("kind"), reply.get("statsGeneration")
    if kind not in (*get_args(DurableKind), "create_plan"):
        raise expected(WORKOUT.contract, "kind", "a kind of request", kind)
    if type(generation) is not int:
        raise expected(WORKOUT.contract, "statsGeneration", "a whole number", generation)
    return Receipt(
        kind=kind,
        client_mutation_id=parse_client_mutation_id(reply.get("clientMutationId")).unwrap(),
        request_hash=parse_request_hash(reply.get("requestHash")).unwrap(),
        session_id=parse_session_id(reply.get("sessionId")).unwrap(),
        stats_generation=generation,
        exercises=tuple(
            ExerciseReceipt(
                id=parse_exercise_row_id(ids["id"], "exercises.id").unwrap(),
                set_ids=_set_ids(ids["setIds"]),
            )
            for ids in reply["exercises"]
        ),
        **version,
    )
