"""The assemblers for completed workouts."""

from typing import get_args

from barbelic._save.codec import WORKOUT, Json, Shape, as_err, check_session, optional_instant
from barbelic._save.prepare.deps import DEFAULT_DEPS, Deps
from barbelic._save.prepare.seal import draft_identity, random_key, seal, with_attempt
from barbelic_contracts import (
    CreatePayload,
    CreateRequest,
    DeletePayload,
    DeleteRequest,
    Err,
    Ok,
    OperationId,
    PendingDeletePayload,
    PendingDeleteRequest,
    PendingEditPayload,
    PendingEditRequest,
    PendingSessionId,
    PlannedSessionId,
    PreparedMutation,
    Result,
    Revision,
    SavePreparationError,
    Session,
    SessionId,
    SessionWithIds,
    SourceRef,
    UpdatePayload,
    UpdateRequest,
    UserId,
    WritableSource,
    WriteBase,
    WriteBaseNotWritable,
    echo,
    parse_pending_session_id,
    parse_planned_session_id,
    parse_revision,
    parse_session_id,
    parse_source_ref,
    parse_user_id,
)

_BASE = Shape(WriteBase)
_WRITABLE = get_args(WritableSource)


def prepare_completed_session_create(
    *,
    user_id: UserId,
    session: Session,
    operation_id: OperationId | None = None,
    source_ref: SourceRef | None = None,
    planned_session_id: PlannedSessionId | None = None,
    deps: Deps = DEFAULT_DEPS,
) -> Result[PreparedMutation[CreateRequest], SavePreparationError]:
    """Prepares a new workout. Pass the draft's `operation_id`, so that a retry is the same save."""
    try:
        user = parse_user_id(user_id).unwrap()
        payload, written = _create_payload(session, planned_session_id, deps)
        key, source = draft_identity(operation_id, source_ref, "local-workout", deps)
        return with_attempt(
            seal(CreateRequest, user, source, payload, deps, WORKOUT, written, key), deps
        )
    except Exception as fault:
        return as_err(fault, WORKOUT)


def prepare_merged_create(
    *,
    user_id: UserId,
    source_ref: SourceRef,
    session: Session,
    planned_session_id: PlannedSessionId | None = None,
    deps: Deps = DEFAULT_DEPS,
) -> Result[PreparedMutation[CreateRequest], SavePreparationError]:
    """Prepares a queued create with new content. It gets a random key, as a key has one content."""
    try:
        user, source = parse_user_id(user_id).unwrap(), parse_source_ref(source_ref).unwrap()
        payload, written = _create_payload(session, planned_session_id, deps)
        key = random_key(deps)
        return with_attempt(
            seal(CreateRequest, user, source, payload, deps, WORKOUT, written, key), deps
        )
    except Exception as fault:
        return as_err(fault, WORKOUT)


def prepare_completed_session_update(
    *, user_id: UserId, session: SessionWithIds, base: WriteBase, deps: Deps = DEFAULT_DEPS
) -> Result[PreparedMutation[UpdateRequest], SavePreparationError]:
    """Prepares an edit of a workout that the server holds, from a detail or receipt copy."""
    try:
        user = parse_user_id(user_id).unwrap()
        fields = _BASE.read({} if base is None else base, "base", WORKOUT)
        session_id, source_ref, revision, write_source, updated_at = fields
        # Some checkers let `dataclasses.replace(base, write_source="display")` through.
        if not isinstance(write_source, str) or write_source not in _WRITABLE:
            return Err(
                WriteBaseNotWritable(write_source=echo(write_source), path="base.writeSource")
            )
        source = parse_source_ref(source_ref, "base.sourceRef").unwrap()
        content, written = check_session(session, "session", deps.catalog)
        payload = UpdatePayload(
            session_id=parse_session_id(session_id, "base.sessionId").unwrap(),
            expected_revision=parse_revision(revision, "base.expectedRevision").unwrap(),
            session=content,
        )
        base_updated_at = optional_instant(updated_at, "base.expectedUpdatedAt", WORKOUT)
        request = seal(UpdateRequest, user, source, payload, deps, WORKOUT, written)
        return with_attempt(request, deps, base_updated_at)
    except Exception as fault:
        return as_err(fault, WORKOUT)


def prepare_completed_session_update_resend(
    *,
    user_id: UserId,
    session: Session,
    session_id: SessionId,
    source_ref: SourceRef,
    expected_revision: Revision,
    deps: Deps = DEFAULT_DEPS,
) -> Result[PreparedMutation[UpdateRequest], SavePreparationError]:
    """Prepares an edit on a revision that the server named. The content has no child ids."""
    try:
        user, source = parse_user_id(user_id).unwrap(), parse_source_ref(source_ref).unwrap()
        content, written = check_session(
            session, "session", deps.catalog, "resend_carries_child_identity"
        )
        payload = UpdatePayload(
            session_id=parse_session_id(session_id).unwrap(),
            expected_revision=parse_revision(expected_revision).unwrap(),
            session=content,
        )
        return with_attempt(
            seal(UpdateRequest, user, source, payload, deps, WORKOUT, written), deps
        )
    except Exception as fault:
        return as_err(fault, WORKOUT)


def prepare_completed_session_delete(
    *,
    user_id: UserId,
    session_id: SessionId,
    source_ref: SourceRef,
    expected_revision: Revision,
    deps: Deps = DEFAULT_DEPS,
) -> Result[PreparedMutation[DeleteRequest], SavePreparationError]:
    """Prepares a delete. It has no content, so any copy that knows the revision will do."""
    try:
        user, source = parse_user_id(user_id).unwrap(), parse_source_ref(source_ref).unwrap()
        payload = DeletePayload(
            session_id=parse_session_id(session_id).unwrap(),
            expected_revision=parse_revision(expected_revision).unwrap(),
        )
        return with_attempt(seal(DeleteRequest, user, source, payload, deps, WORKOUT), deps)
    except Exception as fault:
        return as_err(fault, WORKOUT)


def prepare_completed_session_pending_edit(
    *,
    user_id: UserId,
    pending_session_id: PendingSessionId,
    source_ref: SourceRef,
    session: Session,
    deps: Deps = DEFAULT_DEPS,
) -> Result[PendingEditRequest, SavePreparationError]:
    """Prepares a change to a create that is still queued."""
    try:
        user, source = parse_user_id(user_id).unwrap(), parse_source_ref(source_ref).unwrap()
        content, written = check_session(session, "session", deps.catalog, WORKOUT.contract)
        payload = PendingEditPayload(
            pending_session_id=parse_pending_session_id(pending_session_id).unwrap(),
            session=content,
        )
        return Ok(seal(PendingEditRequest, user, source, payload, deps, WORKOUT, written))
    except Exception as fault:
        return as_err(fault, WORKOUT)


def prepare_completed_session_pending_delete(
    *,
    user_id: UserId,
    pending_session_id: PendingSessionId,
    source_ref: SourceRef,
    deps: Deps = DEFAULT_DEPS,
) -> Result[PendingDeleteRequest, SavePreparationError]:
    """Prepares the removal of a create that is still queued."""
    try:
        user, source = parse_user_id(user_id).unwrap(), parse_source_ref(source_ref).unwrap()
        pending = parse_pending_session_id(pending_session_id).unwrap()
        payload = PendingDeletePayload(pending_session_id=pending)
        return Ok(seal(PendingDeleteRequest, user, source, payload, deps, WORKOUT))
    except Exception as fault:
        return as_err(fault, WORKOUT)


def _create_payload(
    session: Session, plan_id: PlannedSessionId | None, deps: Deps
) -> tuple[CreatePayload, Json]:
    plan_id = None if plan_id is None else parse_planned_session_id(plan_id).unwrap()
    content, written = check_session(session, "session", deps.catalog, WORKOUT.contract)
    return CreatePayload(session=content, planned_session_id=plan_id), written
