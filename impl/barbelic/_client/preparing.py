"""Which assembler a draft or a journal entry calls for."""

from collections.abc import Callable
from sqlite3 import Connection
from typing import Any

from barbelic._outbox import rules, tables
from barbelic._outbox.model import PENDING
from barbelic._outbox.outbox import queueable_row
from barbelic._prepare.deps import Deps
from barbelic._prepare.plans import prepare_plan_delete, prepare_plan_edit
from barbelic._prepare.workouts import (
    prepare_completed_session_create,
    prepare_completed_session_delete,
    prepare_completed_session_pending_delete,
    prepare_completed_session_pending_edit,
    prepare_completed_session_update,
)
from barbelic_contracts import (
    Err,
    JournalEntry,
    PendingSessionId,
    Plan,
    PlanDraft,
    PlanEntry,
    Queueable,
    Result,
    SavePreparationError,
    Session,
    SourceRef,
    WorkoutDraft,
    WorkoutEntry,
    WriteBase,
    without_child_ids,
)
from barbelic_contracts._parsers import UUID_LENGTH

Prepared = Result[Queueable, SavePreparationError]


def prepare_save(db: Connection, draft: WorkoutDraft | PlanDraft, deps: Deps) -> Prepared:
    if isinstance(draft, PlanDraft):
        assert draft.base is not None
        return prepare_plan_edit(
            user_id=draft.user_id, plan=draft.plan, intent=draft.base, deps=deps
        )
    if draft.base is None:
        create = prepare_completed_session_create(
            user_id=draft.user_id,
            session=plain(draft.session),
            operation_id=draft.operation_id,
            planned_session_id=draft.planned_session_id,
            deps=deps,
        )
        if isinstance(create, Err):
            return create
        # Saving a draft again with other content edits the workout that it made.
        row = queueable_row(create.value)
        record = tables.load_for(db, row)
        if not record.origin or record.origin.discarded or rules.is_repeat(record, row):
            return create
    elif not isinstance(draft.base, str):
        return prepare_completed_session_update(
            user_id=draft.user_id, session=draft.session, base=draft.base, deps=deps
        )
    pending = _pending_id(draft)
    return prepare_completed_session_pending_edit(
        user_id=draft.user_id,
        pending_session_id=pending,
        source_ref=_source_ref(db, pending),
        session=plain(draft.session),
        deps=deps,
    )


def prepare_delete(
    db: Connection, target: JournalEntry | WorkoutDraft | PlanDraft, deps: Deps
) -> Prepared:
    if isinstance(target, WorkoutEntry | PlanEntry):
        record, source_ref, revision = target.record_id, target.source_ref, target.revision
    elif isinstance(target, WorkoutDraft) and not isinstance(target.base, WriteBase):
        record = _pending_id(target)
        source_ref, revision = _source_ref(db, record), None
    else:
        assert target.base is not None and not isinstance(target.base, str)
        base = target.base
        record, source_ref, revision = base.session_id, base.source_ref, base.expected_revision
    assemble: Callable[..., Prepared] = prepare_completed_session_delete
    named: dict[str, object] = {"session_id": record, "expected_revision": revision}
    if record.startswith(PENDING):
        assemble, named = prepare_completed_session_pending_delete, {"pending_session_id": record}
    elif isinstance(target, PlanEntry | PlanDraft):
        assemble = prepare_plan_delete
    return assemble(user_id=target.user_id, source_ref=source_ref, deps=deps, **named)


def plain(content: Any) -> Any:
    """Without child ids. What is not content at all goes on, for the assembler to name."""
    try:
        return without_child_ids(content) if isinstance(content, Session | Plan) else content
    except (TypeError, AttributeError):
        return content


def _pending_id(draft: WorkoutDraft) -> PendingSessionId:
    if isinstance(draft.base, str):
        return draft.base
    return PendingSessionId(PENDING + draft.operation_id[-UUID_LENGTH:])


def _source_ref(db: Connection, pending: PendingSessionId) -> SourceRef:
    """An unknown pending id has none, and the outbox will answer `target_deleted`."""
    origin = tables.origin_by_key(db, pending.removeprefix(PENDING))
    return SourceRef(origin.source_ref if origin else pending)
