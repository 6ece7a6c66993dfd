"""The assemblers for plans."""

import json
from collections.abc import Mapping
from datetime import datetime
from typing import Any

from barbelic._save.codec import (
    PLAN,
    Shape,
    as_err,
    check_plan,
    decode_stored_row,
    expected,
    optional_instant,
    refusal,
)
from barbelic._save.prepare.deps import DEFAULT_DEPS, Deps
from barbelic._save.prepare.seal import draft_identity, seal, with_attempt
from barbelic_contracts import (
    Attempt,
    BaseField,
    CreatePlanPayload,
    CreatePlanRequest,
    Err,
    LegacyPlanBase,
    LegacyPlanRow,
    NeedsCanonicalBase,
    Ok,
    Plan,
    PlanCreateIntent,
    PlanDeletePayload,
    PlanDeleteRequest,
    PlanEditIntent,
    PlannedSessionId,
    PlanSavePayload,
    PlanSaveRequest,
    PlanWithIds,
    PreparedMutation,
    Result,
    Revision,
    SavePreparationError,
    SourceRef,
    UnreadableRow,
    UserId,
    parse_client_mutation_id,
    parse_planned_session_id,
    parse_revision,
    parse_source_ref,
    parse_user_id,
)

_EDIT_INTENT, _CREATE_INTENT = Shape(PlanEditIntent), Shape(PlanCreateIntent)
_LEGACY_BASE = Shape(LegacyPlanBase)
_BASE_FIELDS: tuple[BaseField, ...] = ("sourceRef", "expectedRevision", "expectedUpdatedAt")


def prepare_plan_edit(
    *, user_id: UserId, plan: PlanWithIds, intent: PlanEditIntent, deps: Deps = DEFAULT_DEPS
) -> Result[PreparedMutation[PlanSaveRequest], SavePreparationError]:
    """Prepares an edit of a plan that the server holds."""
    try:
        user = parse_user_id(user_id).unwrap()
        _, session_id, source_ref, revision, updated_at = _edit_intent(intent)
        source = parse_source_ref(source_ref, "intent.sourceRef").unwrap()
        content, written = check_plan(plan, "plan", deps.catalog)
        payload = PlanSavePayload(
            session_id=parse_planned_session_id(session_id, "intent.sessionId").unwrap(),
            expected_revision=parse_revision(revision, "intent.expectedRevision").unwrap(),
            expected_updated_at=optional_instant(updated_at, "intent.expectedUpdatedAt", PLAN),
            plan=content,
        )
        return with_attempt(seal(PlanSaveRequest, user, source, payload, deps, PLAN, written), deps)
    except Exception as fault:
        return as_err(fault, PLAN)


def prepare_plan_delete(
    *,
    user_id: UserId,
    session_id: PlannedSessionId,
    source_ref: SourceRef,
    expected_revision: Revision,
    expected_updated_at: datetime | None = None,
    deps: Deps = DEFAULT_DEPS,
) -> Result[PreparedMutation[PlanDeleteRequest], SavePreparationError]:
    """Prepares a delete of a plan that the server holds."""
    try:
        user, source = parse_user_id(user_id).unwrap(), parse_source_ref(source_ref).unwrap()
        payload = PlanDeletePayload(
            session_id=parse_planned_session_id(session_id, "sessionId").unwrap(),
            expected_revision=parse_revision(expected_revision).unwrap(),
            expected_updated_at=optional_instant(expected_updated_at, "expectedUpdatedAt", PLAN),
        )
        return with_attempt(seal(PlanDeleteRequest, user, source, payload, deps, PLAN), deps)
    except Exception as fault:
        return as_err(fault, PLAN)


def prepare_plan_create(
    *, user_id: UserId, plan: Plan, intent: PlanCreateIntent, deps: Deps = DEFAULT_DEPS
) -> Result[CreatePlanRequest, SavePreparationError]:
    """Prepares a new plan. The request goes straight to the server, and is never queued."""
    try:
        user = parse_user_id(user_id).unwrap()
        _, operation_id = _CREATE_INTENT.read(intent, "intent", PLAN)
        content, written = check_plan(plan, "plan", deps.catalog, PLAN.contract)
        payload = CreatePlanPayload(plan=content)
        key, source = draft_identity(operation_id, None, "local-plan", deps)
        return Ok(seal(CreatePlanRequest, user, source, payload, deps, PLAN, written, key))
    except Exception as fault:
        return as_err(fault, PLAN)


def prepare_legacy_plan_row(
    *, row: LegacyPlanRow, base: LegacyPlanBase | None = None, deps: Deps = DEFAULT_DEPS
) -> Result[PreparedMutation[PlanSaveRequest | PlanDeleteRequest], SavePreparationError]:
    """Hashes an old plan row under its own key. What the row lacks must come from `base`."""
    try:
        row = _legacy_row(row)
        body = json.loads(row.original)["request"]
        fallback = _LEGACY_BASE.read({} if base is None else base, "base", PLAN)
        found = [
            (spare, f"base.{name}")
            if body.get(name) is None
            else (body[name], f"row.request.{name}")
            for name, spare in zip(_BASE_FIELDS, fallback, strict=True)
        ]
        needed = _BASE_FIELDS if row.kind == "save_plan" else _BASE_FIELDS[:2]
        missing = tuple(name for name, (v, _) in zip(needed, found, strict=False) if v is None)
        if missing:
            return Err(NeedsCanonicalBase(missing=missing))
        source = parse_source_ref(*found[0]).unwrap()
        target: dict[str, Any] = {
            "session_id": row.session_id,
            "expected_revision": parse_revision(*found[1]).unwrap(),
            "expected_updated_at": optional_instant(*found[2], PLAN),
        }
        key = parse_client_mutation_id(row.client_mutation_id).unwrap()
        request: PlanSaveRequest | PlanDeleteRequest
        if row.kind == "save_plan":
            plan, written = check_plan(body["plan"], "row.request.plan", deps.catalog)
            edit = PlanSavePayload(plan=plan, **target)
            request = seal(PlanSaveRequest, row.user_id, source, edit, deps, PLAN, written, key)
        else:
            delete = PlanDeletePayload(**target)
            request = seal(PlanDeleteRequest, row.user_id, source, delete, deps, PLAN, key=key)
        return Ok(PreparedMutation(request=request, attempt=Attempt(enqueued_at=row.enqueued_at)))
    except Exception as fault:
        return as_err(fault, PLAN)


def _edit_intent(intent: object) -> tuple[Any, ...]:
    if intent is None or isinstance(intent, Mapping | PlanEditIntent | PlanCreateIntent):
        kind = intent.get("kind") if isinstance(intent, Mapping) else getattr(intent, "kind", None)
        if not isinstance(kind, str) or kind != "edit":
            wanted = '"edit" (a new plan is created online, never queued)'
            raise expected("plan_intent_not_edit", "intent.kind", wanted, kind)
    return _EDIT_INTENT.read(intent, "intent", PLAN)


def _legacy_row(row: object) -> LegacyPlanRow:
    if isinstance(row, LegacyPlanRow):
        row = decode_stored_row(row.original)
    elif isinstance(row, Mapping):
        row = decode_stored_row(row)
    if isinstance(row, LegacyPlanRow):
        return row
    wanted = "an old plan row that has no hash"
    if isinstance(row, UnreadableRow):
        raise refusal(
            PLAN.contract, "row", f"expected {wanted}, got an unreadable one ({row.reason})"
        )
    raise expected(PLAN.contract, "row", wanted, getattr(row, "status", row))
