# Written by `barbelic init` (147d92f2). Once you edit this file, it is yours.
- case: barbelic_contracts_immutability
  guarantee: Immutability
  main: |
    from types import SimpleNamespace
    from typing import Any, Literal

    from barbelic_contracts import (
        Answered, Attempt, Change, CreatePayload, CreatePlanPayload, CreatePlanRequest,
        CreateRequest, Credentials, DeletePayload, DeleteRequest, Draft, DurableRequest, Enqueued,
        Err, Exercise, ExerciseReceipt, ExerciseRowId, Failed, FlushReport, IdentityConflict,
        IdentityUnavailable, InvalidInput, LegacyPlanBase, LegacyPlanRow, NeedsCanonicalBase,
        NoReply, Ok, Parked, PendingDeletePayload, PendingDeleteRequest, PendingEditPayload,
        PendingEditRequest, Plan, PlanCopy, PlanCreateIntent, PlanDeletePayload, PlanDeleteRequest,
        PlanDraft, PlanEditIntent, PlanEntry, PlanSavePayload, PlanSaveRequest, PreparedMutation,
        PreparedRow, Queued, Receipt, Refused, RevisionMissing, Saved, Session, SessionCopy,
        SetRowId, Statistics, StorageFailure, TargetDeleted, Unavailable, UnreadableRow,
        UpdatePayload, UpdateRequest, Waiting, WorkoutDraft, WorkoutEntry, WorkoutSet, WriteBase,
        WriteBaseNotWritable, WriteSource,
    )

    def use_workout_set(
        mutable: SimpleNamespace,
        workout_set_set_row_id: WorkoutSet[SetRowId | None],
    ) -> None:
        # promise: WorkoutSet is frozen
        mutable.type = workout_set_set_row_id.type  # ok
        workout_set_set_row_id.type = workout_set_set_row_id.type  # ER: .*type.*WorkoutSet.*\[misc\]

    def use_exercise(
        mutable: SimpleNamespace,
        exercise_exercise_row_id: Exercise[ExerciseRowId | None, SetRowId | None],
    ) -> None:
        # promise: Exercise is frozen
        mutable.exercise_id = exercise_exercise_row_id.exercise_id  # ok
        exercise_exercise_row_id.exercise_id = exercise_exercise_row_id.exercise_id  # ER: .*exercise_id.*Exercise.*\[misc\]

    def use_session(
        mutable: SimpleNamespace,
        session_exercise_row_id: Session[ExerciseRowId | None, SetRowId | None],
    ) -> None:
        # promise: Session is frozen
        mutable.date = session_exercise_row_id.date  # ok
        session_exercise_row_id.date = session_exercise_row_id.date  # ER: .*date.*Session.*\[misc\]

    def use_plan(
        mutable: SimpleNamespace,
        plan_exercise_row_id: Plan[ExerciseRowId | None, SetRowId | None],
    ) -> None:
        # promise: Plan is frozen
        mutable.date = plan_exercise_row_id.date  # ok
        plan_exercise_row_id.date = plan_exercise_row_id.date  # ER: .*date.*Plan.*\[misc\]

    def use_draft(
        mutable: SimpleNamespace,
        draft_plan_copy_literal_receipt: Draft[PlanCopy[Literal["receipt"]] | SessionCopy[Literal["receipt"]] | None],
    ) -> None:
        # promise: Draft is frozen
        mutable.user_id = draft_plan_copy_literal_receipt.user_id  # ok
        draft_plan_copy_literal_receipt.user_id = draft_plan_copy_literal_receipt.user_id  # ER: .*user_id.*Draft.*\[misc\]

    def use_workout_draft(mutable: SimpleNamespace, workout_draft: WorkoutDraft) -> None:
        # promise: WorkoutDraft is frozen
        mutable.session = workout_draft.session  # ok
        workout_draft.session = workout_draft.session  # ER: .*session.*WorkoutDraft.*\[misc\]

    def use_plan_draft(mutable: SimpleNamespace, plan_draft: PlanDraft) -> None:
        # promise: PlanDraft is frozen
        mutable.plan = plan_draft.plan  # ok
        plan_draft.plan = plan_draft.plan  # ER: .*plan.*PlanDraft.*\[misc\]

    def use_unavailable(mutable: SimpleNamespace, unavailable: Unavailable) -> None:
        # promise: Unavailable is frozen
        mutable.kind = unavailable.kind  # ok
        unavailable.kind = unavailable.kind  # ER: .*kind.*Unavailable.*\[misc\]

    def use_saved(
        mutable: SimpleNamespace,
        saved_plan_copy_literal_receipt: Saved[PlanCopy[Literal["receipt"]] | SessionCopy[Literal["receipt"]] | None],
    ) -> None:
        # promise: Saved is frozen
        mutable.kind = saved_plan_copy_literal_receipt.kind  # ok
        saved_plan_copy_literal_receipt.kind = saved_plan_copy_literal_receipt.kind  # ER: .*kind.*Saved.*\[misc\]

    def use_queued(mutable: SimpleNamespace, queued: Queued) -> None:
        # promise: Queued is frozen
        mutable.kind = queued.kind  # ok
        queued.kind = queued.kind  # ER: .*kind.*Queued.*\[misc\]

    def use_refused(mutable: SimpleNamespace, refused: Refused) -> None:
        # promise: Refused is frozen
        mutable.kind = refused.kind  # ok
        refused.kind = refused.kind  # ER: .*kind.*Refused.*\[misc\]

    def use_entry(mutable: SimpleNamespace, plan_entry: PlanEntry) -> None:
        # promise: _Entry is frozen
        mutable.user_id = plan_entry.user_id  # ok
        plan_entry.user_id = plan_entry.user_id  # ER: .*user_id.*PlanEntry.*\[misc\]

    def use_workout_entry(mutable: SimpleNamespace, workout_entry: WorkoutEntry) -> None:
        # promise: WorkoutEntry is frozen
        mutable.kind = workout_entry.kind  # ok
        workout_entry.kind = workout_entry.kind  # ER: .*kind.*WorkoutEntry.*\[misc\]

    def use_plan_entry(mutable: SimpleNamespace, plan_entry: PlanEntry) -> None:
        # promise: PlanEntry is frozen
        mutable.kind = plan_entry.kind  # ok
        plan_entry.kind = plan_entry.kind  # ER: .*kind.*PlanEntry.*\[misc\]

    def use_statistics(mutable: SimpleNamespace, statistics: Statistics) -> None:
        # promise: Statistics is frozen
        mutable.workouts = statistics.workouts  # ok
        statistics.workouts = statistics.workouts  # ER: .*workouts.*Statistics.*\[misc\]

    def use_change(mutable: SimpleNamespace, change: Change) -> None:
        # promise: Change is frozen
        mutable.kind = change.kind  # ok
        change.kind = change.kind  # ER: .*kind.*Change.*\[misc\]

    def use_copy(mutable: SimpleNamespace, plan_copy_write_source: PlanCopy[WriteSource]) -> None:
        # promise: _Copy is frozen
        mutable.source_ref = plan_copy_write_source.source_ref  # ok
        plan_copy_write_source.source_ref = plan_copy_write_source.source_ref  # ER: .*source_ref.*PlanCopy.*\[misc\]

    def use_session_copy(
        mutable: SimpleNamespace,
        session_copy_write_source: SessionCopy[WriteSource],
    ) -> None:
        # promise: SessionCopy is frozen
        mutable.session_id = session_copy_write_source.session_id  # ok
        session_copy_write_source.session_id = session_copy_write_source.session_id  # ER: .*session_id.*SessionCopy.*\[misc\]

    def use_plan_copy(
        mutable: SimpleNamespace,
        plan_copy_write_source: PlanCopy[WriteSource],
    ) -> None:
        # promise: PlanCopy is frozen
        mutable.session_id = plan_copy_write_source.session_id  # ok
        plan_copy_write_source.session_id = plan_copy_write_source.session_id  # ER: .*session_id.*PlanCopy.*\[misc\]

    def use_write_base(mutable: SimpleNamespace, write_base: WriteBase) -> None:
        # promise: WriteBase is frozen
        mutable.session_id = write_base.session_id  # ok
        write_base.session_id = write_base.session_id  # ER: .*session_id.*WriteBase.*\[misc\]

    def use_plan_edit_intent(mutable: SimpleNamespace, plan_edit_intent: PlanEditIntent) -> None:
        # promise: PlanEditIntent is frozen
        mutable.kind = plan_edit_intent.kind  # ok
        plan_edit_intent.kind = plan_edit_intent.kind  # ER: .*kind.*PlanEditIntent.*\[misc\]

    def use_plan_create_intent(
        mutable: SimpleNamespace,
        plan_create_intent: PlanCreateIntent,
    ) -> None:
        # promise: PlanCreateIntent is frozen
        mutable.kind = plan_create_intent.kind  # ok
        plan_create_intent.kind = plan_create_intent.kind  # ER: .*kind.*PlanCreateIntent.*\[misc\]

    def use_legacy_plan_base(mutable: SimpleNamespace, legacy_plan_base: LegacyPlanBase) -> None:
        # promise: LegacyPlanBase is frozen
        mutable.source_ref = legacy_plan_base.source_ref  # ok
        legacy_plan_base.source_ref = legacy_plan_base.source_ref  # ER: .*source_ref.*LegacyPlanBase.*\[misc\]

    def use_enqueued(mutable: SimpleNamespace, enqueued: Enqueued) -> None:
        # promise: Enqueued is frozen
        mutable.outcome = enqueued.outcome  # ok
        enqueued.outcome = enqueued.outcome  # ER: .*outcome.*Enqueued.*\[misc\]

    def use_row(mutable: SimpleNamespace, parked: Parked) -> None:
        # promise: _Row is frozen
        mutable.sequence = parked.sequence  # ok
        parked.sequence = parked.sequence  # ER: .*sequence.*Parked.*\[misc\]

    def use_waiting(mutable: SimpleNamespace, waiting: Waiting) -> None:
        # promise: Waiting is frozen
        mutable.kind = waiting.kind  # ok
        waiting.kind = waiting.kind  # ER: .*kind.*Waiting.*\[misc\]

    def use_parked(mutable: SimpleNamespace, parked: Parked) -> None:
        # promise: Parked is frozen
        mutable.kind = parked.kind  # ok
        parked.kind = parked.kind  # ER: .*kind.*Parked.*\[misc\]

    def use_flush_report(mutable: SimpleNamespace, flush_report: FlushReport) -> None:
        # promise: FlushReport is frozen
        mutable.stop = flush_report.stop  # ok
        flush_report.stop = flush_report.stop  # ER: .*stop.*FlushReport.*\[misc\]

    def use_invalid_input(mutable: SimpleNamespace, invalid_input: InvalidInput) -> None:
        # promise: InvalidInput is frozen
        mutable.kind = invalid_input.kind  # ok
        invalid_input.kind = invalid_input.kind  # ER: .*kind.*InvalidInput.*\[misc\]

    def use_write_base_not_writable(
        mutable: SimpleNamespace,
        write_base_not_writable: WriteBaseNotWritable,
    ) -> None:
        # promise: WriteBaseNotWritable is frozen
        mutable.kind = write_base_not_writable.kind  # ok
        write_base_not_writable.kind = write_base_not_writable.kind  # ER: .*kind.*WriteBaseNotWritable.*\[misc\]

    def use_revision_missing(mutable: SimpleNamespace, revision_missing: RevisionMissing) -> None:
        # promise: RevisionMissing is frozen
        mutable.kind = revision_missing.kind  # ok
        revision_missing.kind = revision_missing.kind  # ER: .*kind.*RevisionMissing.*\[misc\]

    def use_identity_unavailable(
        mutable: SimpleNamespace,
        identity_unavailable: IdentityUnavailable,
    ) -> None:
        # promise: IdentityUnavailable is frozen
        mutable.kind = identity_unavailable.kind  # ok
        identity_unavailable.kind = identity_unavailable.kind  # ER: .*kind.*IdentityUnavailable.*\[misc\]

    def use_needs_canonical_base(
        mutable: SimpleNamespace,
        needs_canonical_base: NeedsCanonicalBase,
    ) -> None:
        # promise: NeedsCanonicalBase is frozen
        mutable.kind = needs_canonical_base.kind  # ok
        needs_canonical_base.kind = needs_canonical_base.kind  # ER: .*kind.*NeedsCanonicalBase.*\[misc\]

    def use_identity_conflict(
        mutable: SimpleNamespace,
        identity_conflict: IdentityConflict,
    ) -> None:
        # promise: IdentityConflict is frozen
        mutable.kind = identity_conflict.kind  # ok
        identity_conflict.kind = identity_conflict.kind  # ER: .*kind.*IdentityConflict.*\[misc\]

    def use_target_deleted(mutable: SimpleNamespace, target_deleted: TargetDeleted) -> None:
        # promise: TargetDeleted is frozen
        mutable.kind = target_deleted.kind  # ok
        target_deleted.kind = target_deleted.kind  # ER: .*kind.*TargetDeleted.*\[misc\]

    def use_storage_failure(mutable: SimpleNamespace, storage_failure: StorageFailure) -> None:
        # promise: StorageFailure is frozen
        mutable.kind = storage_failure.kind  # ok
        storage_failure.kind = storage_failure.kind  # ER: .*kind.*StorageFailure.*\[misc\]

    def use_credentials(mutable: SimpleNamespace, credentials: Credentials) -> None:
        # promise: Credentials is frozen
        mutable.user_id = credentials.user_id  # ok
        credentials.user_id = credentials.user_id  # ER: .*user_id.*Credentials.*\[misc\]

    def use_answered(mutable: SimpleNamespace, answered: Answered) -> None:
        # promise: Answered is frozen
        mutable.kind = answered.kind  # ok
        answered.kind = answered.kind  # ER: .*kind.*Answered.*\[misc\]

    def use_failed(mutable: SimpleNamespace, failed: Failed) -> None:
        # promise: Failed is frozen
        mutable.kind = failed.kind  # ok
        failed.kind = failed.kind  # ER: .*kind.*Failed.*\[misc\]

    def use_no_reply(mutable: SimpleNamespace, no_reply: NoReply) -> None:
        # promise: NoReply is frozen
        mutable.kind = no_reply.kind  # ok
        no_reply.kind = no_reply.kind  # ER: .*kind.*NoReply.*\[misc\]

    def use_exercise_receipt(mutable: SimpleNamespace, exercise_receipt: ExerciseReceipt) -> None:
        # promise: ExerciseReceipt is frozen
        mutable.id = exercise_receipt.id  # ok
        exercise_receipt.id = exercise_receipt.id  # ER: .*id.*ExerciseReceipt.*\[misc\]

    def use_receipt(mutable: SimpleNamespace, receipt: Receipt) -> None:
        # promise: Receipt is frozen
        mutable.kind = receipt.kind  # ok
        receipt.kind = receipt.kind  # ER: .*kind.*Receipt.*\[misc\]

    def use_create_payload(mutable: SimpleNamespace, create_payload: CreatePayload) -> None:
        # promise: CreatePayload is frozen
        mutable.session = create_payload.session  # ok
        create_payload.session = create_payload.session  # ER: .*session.*CreatePayload.*\[misc\]

    def use_update_payload(mutable: SimpleNamespace, update_payload: UpdatePayload) -> None:
        # promise: UpdatePayload is frozen
        mutable.session_id = update_payload.session_id  # ok
        update_payload.session_id = update_payload.session_id  # ER: .*session_id.*UpdatePayload.*\[misc\]

    def use_delete_payload(mutable: SimpleNamespace, delete_payload: DeletePayload) -> None:
        # promise: DeletePayload is frozen
        mutable.session_id = delete_payload.session_id  # ok
        delete_payload.session_id = delete_payload.session_id  # ER: .*session_id.*DeletePayload.*\[misc\]

    def use_plan_save_payload(mutable: SimpleNamespace, plan_save_payload: PlanSavePayload) -> None:
        # promise: PlanSavePayload is frozen
        mutable.session_id = plan_save_payload.session_id  # ok
        plan_save_payload.session_id = plan_save_payload.session_id  # ER: .*session_id.*PlanSavePayload.*\[misc\]

    def use_plan_delete_payload(
        mutable: SimpleNamespace,
        plan_delete_payload: PlanDeletePayload,
    ) -> None:
        # promise: PlanDeletePayload is frozen
        mutable.session_id = plan_delete_payload.session_id  # ok
        plan_delete_payload.session_id = plan_delete_payload.session_id  # ER: .*session_id.*PlanDeletePayload.*\[misc\]

    def use_pending_edit_payload(
        mutable: SimpleNamespace,
        pending_edit_payload: PendingEditPayload,
    ) -> None:
        # promise: PendingEditPayload is frozen
        mutable.pending_session_id = pending_edit_payload.pending_session_id  # ok
        pending_edit_payload.pending_session_id = pending_edit_payload.pending_session_id  # ER: .*pending_session_id.*PendingEditPayload.*\[misc\]

    def use_pending_delete_payload(
        mutable: SimpleNamespace,
        pending_delete_payload: PendingDeletePayload,
    ) -> None:
        # promise: PendingDeletePayload is frozen
        mutable.pending_session_id = pending_delete_payload.pending_session_id  # ok
        pending_delete_payload.pending_session_id = pending_delete_payload.pending_session_id  # ER: .*pending_session_id.*PendingDeletePayload.*\[misc\]

    def use_create_plan_payload(
        mutable: SimpleNamespace,
        create_plan_payload: CreatePlanPayload,
    ) -> None:
        # promise: CreatePlanPayload is frozen
        mutable.plan = create_plan_payload.plan  # ok
        create_plan_payload.plan = create_plan_payload.plan  # ER: .*plan.*CreatePlanPayload.*\[misc\]

    def use_request_identity(
        mutable: SimpleNamespace,
        create_plan_request: CreatePlanRequest,
    ) -> None:
        # promise: _RequestIdentity is frozen
        mutable.user_id = create_plan_request.user_id  # ok
        create_plan_request.user_id = create_plan_request.user_id  # ER: .*user_id.*CreatePlanRequest.*\[misc\]

    def use_create_request(mutable: SimpleNamespace, create_request: CreateRequest) -> None:
        # promise: CreateRequest is frozen
        mutable.kind = create_request.kind  # ok
        create_request.kind = create_request.kind  # ER: .*kind.*CreateRequest.*\[misc\]

    def use_update_request(mutable: SimpleNamespace, update_request: UpdateRequest) -> None:
        # promise: UpdateRequest is frozen
        mutable.kind = update_request.kind  # ok
        update_request.kind = update_request.kind  # ER: .*kind.*UpdateRequest.*\[misc\]

    def use_delete_request(mutable: SimpleNamespace, delete_request: DeleteRequest) -> None:
        # promise: DeleteRequest is frozen
        mutable.kind = delete_request.kind  # ok
        delete_request.kind = delete_request.kind  # ER: .*kind.*DeleteRequest.*\[misc\]

    def use_plan_save_request(mutable: SimpleNamespace, plan_save_request: PlanSaveRequest) -> None:
        # promise: PlanSaveRequest is frozen
        mutable.kind = plan_save_request.kind  # ok
        plan_save_request.kind = plan_save_request.kind  # ER: .*kind.*PlanSaveRequest.*\[misc\]

    def use_plan_delete_request(
        mutable: SimpleNamespace,
        plan_delete_request: PlanDeleteRequest,
    ) -> None:
        # promise: PlanDeleteRequest is frozen
        mutable.kind = plan_delete_request.kind  # ok
        plan_delete_request.kind = plan_delete_request.kind  # ER: .*kind.*PlanDeleteRequest.*\[misc\]

    def use_pending_edit_request(
        mutable: SimpleNamespace,
        pending_edit_request: PendingEditRequest,
    ) -> None:
        # promise: PendingEditRequest is frozen
        mutable.kind = pending_edit_request.kind  # ok
        pending_edit_request.kind = pending_edit_request.kind  # ER: .*kind.*PendingEditRequest.*\[misc\]

    def use_pending_delete_request(
        mutable: SimpleNamespace,
        pending_delete_request: PendingDeleteRequest,
    ) -> None:
        # promise: PendingDeleteRequest is frozen
        mutable.kind = pending_delete_request.kind  # ok
        pending_delete_request.kind = pending_delete_request.kind  # ER: .*kind.*PendingDeleteRequest.*\[misc\]

    def use_create_plan_request(
        mutable: SimpleNamespace,
        create_plan_request: CreatePlanRequest,
    ) -> None:
        # promise: CreatePlanRequest is frozen
        mutable.kind = create_plan_request.kind  # ok
        create_plan_request.kind = create_plan_request.kind  # ER: .*kind.*CreatePlanRequest.*\[misc\]

    def use_attempt(mutable: SimpleNamespace, attempt: Attempt) -> None:
        # promise: Attempt is frozen
        mutable.enqueued_at = attempt.enqueued_at  # ok
        attempt.enqueued_at = attempt.enqueued_at  # ER: .*enqueued_at.*Attempt.*\[misc\]

    def use_prepared_mutation(
        mutable: SimpleNamespace,
        prepared_mutation_durable_request: PreparedMutation[DurableRequest],
    ) -> None:
        # promise: PreparedMutation is frozen
        mutable.request = prepared_mutation_durable_request.request  # ok
        prepared_mutation_durable_request.request = prepared_mutation_durable_request.request  # ER: .*request.*PreparedMutation.*\[misc\]

    def use_ok(mutable: SimpleNamespace, ok_any: Ok[Any]) -> None:
        # promise: Ok is frozen
        mutable.value = ok_any.value  # ok
        ok_any.value = ok_any.value  # ER: .*value.*Ok.*\[misc\]

    def use_err(mutable: SimpleNamespace, err_any: Err[Any]) -> None:
        # promise: Err is frozen
        mutable.error = err_any.error  # ok
        err_any.error = err_any.error  # ER: .*error.*Err.*\[misc\]

    def use_prepared_row(mutable: SimpleNamespace, prepared_row: PreparedRow) -> None:
        # promise: PreparedRow is frozen
        mutable.status = prepared_row.status  # ok
        prepared_row.status = prepared_row.status  # ER: .*status.*PreparedRow.*\[misc\]

    def use_legacy_plan_row(mutable: SimpleNamespace, legacy_plan_row: LegacyPlanRow) -> None:
        # promise: LegacyPlanRow is frozen
        mutable.status = legacy_plan_row.status  # ok
        legacy_plan_row.status = legacy_plan_row.status  # ER: .*status.*LegacyPlanRow.*\[misc\]

    def use_unreadable_row(mutable: SimpleNamespace, unreadable_row: UnreadableRow) -> None:
        # promise: UnreadableRow is frozen
        mutable.status = unreadable_row.status  # ok
        unreadable_row.status = unreadable_row.status  # ER: .*status.*UnreadableRow.*\[misc\]
