"""Calls the right assembler for a draft or a journal entry."""

from contextlib import suppress
from sqlite3 import Connection
from typing import Any, assert_never

from barbelic._save.database import Database
from barbelic._save.outbox import (
    PENDING,
    Edit,
    Origin,
    Record,
    Row,
    editors,
    key_after,
    queueable_row,
    rules,
    tables,
)
from barbelic._save.prepare import (
    Deps,
    prepare_completed_session_create,
    prepare_completed_session_delete,
    prepare_completed_session_pending_delete,
    prepare_completed_session_pending_edit,
    prepare_completed_session_update,
    prepare_plan_delete,
    prepare_plan_edit,
)
from barbelic_contracts import (
    UUID_LENGTH,
    Err,
    JournalEntry,
    OperationId,
    PendingSessionId,
    Plan,
    PlanDraft,
    PlanEntry,
    PlanWithIds,
    Queueable,
    Result,
    SavePreparationError,
    Session,
    SessionWithIds,
    SourceRef,
    WorkoutDraft,
    WorkoutEntry,
    WriteBase,
    without_child_ids,
)

PrepareResult = Result[Queueable, SavePreparationError]


def prepare_save(database: Database, draft: WorkoutDraft | PlanDraft, deps: Deps) -> PrepareResult:
    """Makes the draft's request. It holds no transaction, since the catalog may take a lock."""
    if isinstance(draft, PlanDraft):
        assert draft.base is not None
        return prepare_plan_edit(
            user_id=draft.user_id, plan=_with_distinct_ids(draft.plan), intent=draft.base, deps=deps
        )
    if draft.base is not None and not isinstance(draft.base, str):
        return prepare_completed_session_update(
            user_id=draft.user_id,
            session=_with_distinct_ids(draft.session),
            base=draft.base,
            deps=deps,
        )
    if draft.base is None:
        create = prepare_completed_session_create(
            user_id=draft.user_id,
            session=plain(draft.session),
            operation_id=_live_operation(database, draft),
            planned_session_id=draft.planned_session_id,
            deps=deps,
        )
        if isinstance(create, Err):
            return create
        row = queueable_row(create.value)
        with database.transaction(write=False) as db:
            record = tables.load_for(db, row, newest_only=True)
            # Saving a draft again with other content edits the workout that it made.
            if not record.origin or repeats_create(db, record, record.origin, row, draft):
                return create
    pending, source_ref = _pending_names(database, draft)
    return prepare_completed_session_pending_edit(
        user_id=draft.user_id,
        pending_session_id=pending,
        source_ref=source_ref,
        session=plain(draft.session),
        deps=deps,
    )


def prepare_delete(
    database: Database, target: JournalEntry | WorkoutDraft | PlanDraft, deps: Deps
) -> PrepareResult:
    if isinstance(target, WorkoutEntry | PlanEntry):
        record, source_ref, revision = target.record_id, target.source_ref, target.revision
    elif isinstance(target, WorkoutDraft) and not isinstance(target.base, WriteBase):
        (record, source_ref), revision = _pending_names(database, target), None
    else:
        assert target.base is not None and not isinstance(target.base, str)
        base = target.base
        record, source_ref, revision = base.session_id, base.source_ref, base.expected_revision
    named: dict[str, Any] = {"user_id": target.user_id, "source_ref": source_ref, "deps": deps}
    if record.startswith(PENDING):
        pending = PendingSessionId(record)
        return prepare_completed_session_pending_delete(pending_session_id=pending, **named)
    named |= {"session_id": record, "expected_revision": revision}
    match target:
        case WorkoutEntry() | WorkoutDraft():
            return prepare_completed_session_delete(**named)
        case PlanEntry() | PlanDraft():
            return prepare_plan_delete(**named)
        case _:
            assert_never(target)


def plain(content: Any) -> Any:
    """Removes child ids. A value that is not content is returned, for the assembler to refuse."""
    try:
        return without_child_ids(content) if isinstance(content, Session | Plan) else content
    except (TypeError, AttributeError):
        return content


def _with_distinct_ids(content: Any) -> Any:
    """Removes child ids if one is repeated, as it is when the user repeats a set or an exercise."""
    with suppress(TypeError, AttributeError):
        ids = [each.existing_exercise_id for each in content.exercises]
        ids += [each.existing_set_id for exercise in content.exercises for each in exercise.sets]
        if len({*ids} - {None}) < len(ids) - ids.count(None):
            return plain(content)
    return content


def repeats_create(
    db: Connection, record: Record, origin: Origin, create: Row, draft: WorkoutDraft | PlanDraft
) -> bool:
    """Says whether the draft only repeats the record's create.

    An editor that has saved before and goes back to its first content is making an edit.
    """
    is_first = editors.last_version(db, edit_of(draft).editor) is None
    return rules.is_repeat(record, create) or (is_first and origin.hash == create.hash)


def content_of(holder: JournalEntry | WorkoutDraft | PlanDraft) -> SessionWithIds | PlanWithIds:
    return holder.plan if isinstance(holder, PlanEntry | PlanDraft) else holder.session


def edit_of(draft: WorkoutDraft | PlanDraft) -> Edit:
    """Says which editor the draft belongs to. A draft that 0.1 stored names none."""
    return Edit(draft.editor or draft.operation_id, draft.serial, tuple(draft.version.split(".")))


def first_key(draft: WorkoutDraft | PlanDraft) -> str:
    return draft.operation_id[-UUID_LENGTH:].lower()


def _live_operation(database: Database, draft: WorkoutDraft) -> OperationId:
    """Returns the draft's operation id, or a derived one if the user discarded its create."""
    operation, key = draft.operation_id, first_key(draft)
    with database.transaction(write=False) as db:
        while (origin := tables.origin_by_key(db, key)) and origin.discarded:
            key = key_after(key)
            operation = OperationId(f"local-workout:{key}")
    return operation


def _pending_names(database: Database, draft: WorkoutDraft) -> tuple[PendingSessionId, SourceRef]:
    """Returns the draft's pending id and sourceRef. The outbox refuses an unknown pending id."""
    name = draft.base if isinstance(draft.base, str) else _live_operation(database, draft)
    key = name[-UUID_LENGTH:].lower()
    with database.transaction(write=False) as db:
        origin = tables.origin_by_key(db, key)
    return PendingSessionId(PENDING + key), SourceRef(origin.source_ref if origin else name)
