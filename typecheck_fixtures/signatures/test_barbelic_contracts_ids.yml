# Written by `barbelic init` (db040a02). Once you edit this file, it is yours.
- case: barbelic_contracts_ids
  guarantee: Ids
  main: |
    from typing import Any, Generic, Literal, NoReturn, Sequence, TypeVar

    from barbelic_contracts import (
        Change, ClientMutationId, CreatePayload, CreatePlanRequest, CreateRequest, Credentials,
        DeletePayload, Draft, Enqueued, Exercise, ExerciseCatalog, ExerciseId, ExerciseReceipt,
        ExerciseRowId, InvalidInput, LegacyPlanBase, LegacyPlanRow, MutationIdentity, OperationId,
        Parked, PendingDeletePayload, PendingEditPayload, PendingSessionId, Plan, PlanCopy,
        PlanCreateIntent, PlanDeletePayload, PlanDraft, PlanEditIntent, PlanEntry, PlanSavePayload,
        PlanWithIds, PlannedSessionId, PreparedRow, Queued, Receipt, RecordId, RequestHash, Result,
        Revision, RevisionMissing, Session, SessionCopy, SessionId, SessionWithIds, SetRowId,
        SourceRef, UpdatePayload, UserId, WorkoutDraft, WorkoutEntry, WorkoutSet, WriteBase,
        WriteSource, parse_client_mutation_id, parse_exercise_id, parse_exercise_row_id,
        parse_operation_id, parse_pending_session_id, parse_planned_session_id, parse_request_hash,
        parse_revision, parse_session_id, parse_set_row_id, parse_source_ref, parse_user_id,
    )

    T = TypeVar("T")

    class Expect(Generic[T]):
        def __init__(self, value: T) -> None: ...

    def use_workout_set(workout_set_set_row_id: WorkoutSet[SetRowId | None]) -> None:
        # promise: WorkoutSet.existing_set_id
        Expect[SetRowId | None](workout_set_set_row_id.existing_set_id)  # ok
        Expect[UserId | None](workout_set_set_row_id.existing_set_id)  # ER: .*SetRowId.*UserId.*\[arg-type\]

    def use_exercise(
        exercise_exercise_row_id: Exercise[ExerciseRowId | None, SetRowId | None],
    ) -> None:
        # promise: Exercise.exercise_id
        Expect[ExerciseId](exercise_exercise_row_id.exercise_id)  # ok
        Expect[ExerciseRowId](exercise_exercise_row_id.exercise_id)  # ER: .*ExerciseId.*ExerciseRowId.*\[arg-type\]
        # promise: Exercise.existing_exercise_id
        Expect[ExerciseRowId | None](exercise_exercise_row_id.existing_exercise_id)  # ok
        Expect[SetRowId | None](exercise_exercise_row_id.existing_exercise_id)  # ER: .*ExerciseRowId.*SetRowId.*\[arg-type\]
        # promise: Exercise.sets in SetRow_co
        Expect[Sequence[WorkoutSet[SetRowId | None]]](exercise_exercise_row_id.sets)  # ok
        Expect[Sequence[WorkoutSet[NoReturn]]](exercise_exercise_row_id.sets)  # ER: .*Sequence.*Sequence.*\[arg-type\]

    def use_session(
        session_exercise_row_id: Session[ExerciseRowId | None, SetRowId | None],
    ) -> None:
        # promise: Session.exercises in ExerciseRow_co
        Expect[Sequence[Exercise[ExerciseRowId | None, SetRowId | None]]](session_exercise_row_id.exercises)  # ok
        Expect[Sequence[Exercise[NoReturn, SetRowId | None]]](session_exercise_row_id.exercises)  # ER: .*Sequence.*Sequence.*\[arg-type\]
        # promise: Session.exercises in SetRow_co
        Expect[Sequence[Exercise[ExerciseRowId | None, NoReturn]]](session_exercise_row_id.exercises)  # ER: .*Sequence.*Sequence.*\[arg-type\]

    def use_plan(plan_exercise_row_id: Plan[ExerciseRowId | None, SetRowId | None]) -> None:
        # promise: Plan.exercises in ExerciseRow_co
        Expect[Sequence[Exercise[ExerciseRowId | None, SetRowId | None]]](plan_exercise_row_id.exercises)  # ok
        Expect[Sequence[Exercise[NoReturn, SetRowId | None]]](plan_exercise_row_id.exercises)  # ER: .*Sequence.*Sequence.*\[arg-type\]
        # promise: Plan.exercises in SetRow_co
        Expect[Sequence[Exercise[ExerciseRowId | None, NoReturn]]](plan_exercise_row_id.exercises)  # ER: .*Sequence.*Sequence.*\[arg-type\]

    def use_session_with_ids(session_with_ids: SessionWithIds) -> None:
        # promise: SessionWithIds in ExerciseRowId | None
        Expect[Session[ExerciseRowId | None, SetRowId | None]](session_with_ids)  # ok
        Expect[Session[None, SetRowId | None]](session_with_ids)  # ER: .*ExerciseRowId.*Session.*\[arg-type\]
        # promise: SessionWithIds in SetRowId | None
        Expect[Session[ExerciseRowId | None, None]](session_with_ids)  # ER: .*SetRowId.*Session.*\[arg-type\]

    def use_plan_with_ids(plan_with_ids: PlanWithIds) -> None:
        # promise: PlanWithIds in ExerciseRowId | None
        Expect[Plan[ExerciseRowId | None, SetRowId | None]](plan_with_ids)  # ok
        Expect[Plan[None, SetRowId | None]](plan_with_ids)  # ER: .*ExerciseRowId.*Plan.*\[arg-type\]
        # promise: PlanWithIds in SetRowId | None
        Expect[Plan[ExerciseRowId | None, None]](plan_with_ids)  # ER: .*SetRowId.*Plan.*\[arg-type\]

    def use_draft(
        draft_plan_copy_literal_receipt: Draft[PlanCopy[Literal["receipt"]] | SessionCopy[Literal["receipt"]] | None],
    ) -> None:
        # promise: Draft.user_id
        Expect[UserId](draft_plan_copy_literal_receipt.user_id)  # ok
        Expect[SessionId](draft_plan_copy_literal_receipt.user_id)  # ER: .*UserId.*SessionId.*\[arg-type\]
        # promise: Draft.operation_id
        Expect[OperationId](draft_plan_copy_literal_receipt.operation_id)  # ok
        Expect[ClientMutationId](draft_plan_copy_literal_receipt.operation_id)  # ER: .*OperationId.*ClientMutationId.*\[arg-type\]

    def use_workout_draft(workout_draft: WorkoutDraft) -> None:
        # promise: WorkoutDraft.base
        Expect[PendingSessionId | WriteBase | None](workout_draft.base)  # ok
        Expect[OperationId | WriteBase | None](workout_draft.base)  # ER: .*PendingSessionId.*OperationId.*\[arg-type\]
        # promise: WorkoutDraft.planned_session_id
        Expect[PlannedSessionId | None](workout_draft.planned_session_id)  # ok
        Expect[PendingSessionId | None](workout_draft.planned_session_id)  # ER: .*PlannedSessionId.*PendingSessionId.*\[arg-type\]
        # promise: WorkoutDraft.record_id() result
        Expect[PendingSessionId | SessionId](workout_draft.record_id)  # ok
        Expect[OperationId | SessionId](workout_draft.record_id)  # ER: .*PendingSessionId.*OperationId.*\[arg-type\]

    def use_plan_draft(plan_draft: PlanDraft) -> None:
        # promise: PlanDraft.record_id() result
        Expect[PlannedSessionId | None](plan_draft.record_id)  # ok
        Expect[PendingSessionId | None](plan_draft.record_id)  # ER: .*PlannedSessionId.*PendingSessionId.*\[arg-type\]

    def use_queued(queued: Queued) -> None:
        # promise: Queued.record_id
        Expect[RecordId](queued.record_id)  # ok
        Expect[OperationId](queued.record_id)  # ER: .*SessionId.*OperationId.*\[arg-type\]

    def use_entry(plan_entry: PlanEntry) -> None:
        # promise: _Entry.user_id
        Expect[UserId](plan_entry.user_id)  # ok
        Expect[SessionId](plan_entry.user_id)  # ER: .*UserId.*SessionId.*\[arg-type\]
        # promise: _Entry.source_ref
        Expect[SourceRef](plan_entry.source_ref)  # ok
        Expect[ExerciseId](plan_entry.source_ref)  # ER: .*SourceRef.*ExerciseId.*\[arg-type\]
        # promise: _Entry.revision
        Expect[Revision | None](plan_entry.revision)  # ok
        Expect[bytes | None](plan_entry.revision)  # ER: .*Revision.*bytes.*\[arg-type\]

    def use_workout_entry(workout_entry: WorkoutEntry) -> None:
        # promise: WorkoutEntry.record_id
        Expect[PendingSessionId | SessionId](workout_entry.record_id)  # ok
        Expect[OperationId | SessionId](workout_entry.record_id)  # ER: .*PendingSessionId.*OperationId.*\[arg-type\]
        # promise: WorkoutEntry.planned_session_id
        Expect[PlannedSessionId | None](workout_entry.planned_session_id)  # ok
        Expect[PendingSessionId | None](workout_entry.planned_session_id)  # ER: .*PlannedSessionId.*PendingSessionId.*\[arg-type\]

    def use_plan_entry(plan_entry: PlanEntry) -> None:
        # promise: PlanEntry.record_id
        Expect[PlannedSessionId](plan_entry.record_id)  # ok
        Expect[PendingSessionId](plan_entry.record_id)  # ER: .*PlannedSessionId.*PendingSessionId.*\[arg-type\]

    def use_change(change: Change) -> None:
        # promise: Change.record_id
        Expect[RecordId | None](change.record_id)  # ok
        Expect[OperationId | None](change.record_id)  # ER: .*None.*OperationId.*\[arg-type\]
        # promise: Change.pending_id
        Expect[PendingSessionId | None](change.pending_id)  # ok
        Expect[OperationId | None](change.pending_id)  # ER: .*PendingSessionId.*OperationId.*\[arg-type\]

    def use_copy(plan_copy_write_source: PlanCopy[WriteSource]) -> None:
        # promise: _Copy.source_ref
        Expect[SourceRef](plan_copy_write_source.source_ref)  # ok
        Expect[ExerciseId](plan_copy_write_source.source_ref)  # ER: .*SourceRef.*ExerciseId.*\[arg-type\]
        # promise: _Copy.revision
        Expect[Revision](plan_copy_write_source.revision)  # ok
        Expect[bytes](plan_copy_write_source.revision)  # ER: .*Revision.*bytes.*\[arg-type\]

    def use_session_copy(session_copy_write_source: SessionCopy[WriteSource]) -> None:
        # promise: SessionCopy.session_id
        Expect[SessionId](session_copy_write_source.session_id)  # ok
        Expect[PlannedSessionId](session_copy_write_source.session_id)  # ER: .*SessionId.*PlannedSessionId.*\[arg-type\]

    def use_plan_copy(plan_copy_write_source: PlanCopy[WriteSource]) -> None:
        # promise: PlanCopy.session_id
        Expect[PlannedSessionId](plan_copy_write_source.session_id)  # ok
        Expect[PendingSessionId](plan_copy_write_source.session_id)  # ER: .*PlannedSessionId.*PendingSessionId.*\[arg-type\]

    def use_write_base(write_base: WriteBase) -> None:
        # promise: WriteBase.session_id
        Expect[SessionId](write_base.session_id)  # ok
        Expect[PlannedSessionId](write_base.session_id)  # ER: .*SessionId.*PlannedSessionId.*\[arg-type\]
        # promise: WriteBase.source_ref
        Expect[SourceRef](write_base.source_ref)  # ok
        Expect[ExerciseId](write_base.source_ref)  # ER: .*SourceRef.*ExerciseId.*\[arg-type\]
        # promise: WriteBase.expected_revision
        Expect[Revision](write_base.expected_revision)  # ok
        Expect[bytes](write_base.expected_revision)  # ER: .*Revision.*bytes.*\[arg-type\]

    def use_plan_edit_intent(plan_edit_intent: PlanEditIntent) -> None:
        # promise: PlanEditIntent.session_id
        Expect[PlannedSessionId](plan_edit_intent.session_id)  # ok
        Expect[PendingSessionId](plan_edit_intent.session_id)  # ER: .*PlannedSessionId.*PendingSessionId.*\[arg-type\]
        # promise: PlanEditIntent.source_ref
        Expect[SourceRef](plan_edit_intent.source_ref)  # ok
        Expect[ExerciseId](plan_edit_intent.source_ref)  # ER: .*SourceRef.*ExerciseId.*\[arg-type\]
        # promise: PlanEditIntent.expected_revision
        Expect[Revision](plan_edit_intent.expected_revision)  # ok
        Expect[bytes](plan_edit_intent.expected_revision)  # ER: .*Revision.*bytes.*\[arg-type\]

    def use_plan_create_intent(plan_create_intent: PlanCreateIntent) -> None:
        # promise: PlanCreateIntent.operation_id
        Expect[OperationId | None](plan_create_intent.operation_id)  # ok
        Expect[ClientMutationId | None](plan_create_intent.operation_id)  # ER: .*OperationId.*ClientMutationId.*\[arg-type\]

    def use_legacy_plan_base(legacy_plan_base: LegacyPlanBase) -> None:
        # promise: LegacyPlanBase.source_ref
        Expect[SourceRef | None](legacy_plan_base.source_ref)  # ok
        Expect[ExerciseId | None](legacy_plan_base.source_ref)  # ER: .*SourceRef.*ExerciseId.*\[arg-type\]
        # promise: LegacyPlanBase.expected_revision
        Expect[Revision | None](legacy_plan_base.expected_revision)  # ok
        Expect[bytes | None](legacy_plan_base.expected_revision)  # ER: .*Revision.*bytes.*\[arg-type\]

    def use_enqueued(enqueued: Enqueued) -> None:
        # promise: Enqueued.record_id
        Expect[RecordId | None](enqueued.record_id)  # ok
        Expect[OperationId | None](enqueued.record_id)  # ER: .*None.*OperationId.*\[arg-type\]

    def use_row(parked: Parked) -> None:
        # promise: _Row.user_id
        Expect[UserId | None](parked.user_id)  # ok
        Expect[SessionId | None](parked.user_id)  # ER: .*UserId.*SessionId.*\[arg-type\]
        # promise: _Row.record_id
        Expect[RecordId | None](parked.record_id)  # ok
        Expect[OperationId | None](parked.record_id)  # ER: .*None.*OperationId.*\[arg-type\]
        # promise: _Row.client_mutation_id
        Expect[ClientMutationId](parked.client_mutation_id)  # ok
        Expect[RequestHash](parked.client_mutation_id)  # ER: .*ClientMutationId.*RequestHash.*\[arg-type\]

    def use_user_id(user_id: UserId, some_str: str) -> None:
        # promise: UserId is an id
        Expect[UserId](user_id)  # ok
        Expect[UserId](some_str)  # ER: .*str.*UserId.*\[arg-type\]

    def use_session_id(session_id: SessionId, some_str: str) -> None:
        # promise: SessionId is an id
        Expect[SessionId](session_id)  # ok
        Expect[SessionId](some_str)  # ER: .*str.*SessionId.*\[arg-type\]

    def use_planned_session_id(planned_session_id: PlannedSessionId, some_str: str) -> None:
        # promise: PlannedSessionId is an id
        Expect[PlannedSessionId](planned_session_id)  # ok
        Expect[PlannedSessionId](some_str)  # ER: .*str.*PlannedSessionId.*\[arg-type\]

    def use_pending_session_id(pending_session_id: PendingSessionId, some_str: str) -> None:
        # promise: PendingSessionId is an id
        Expect[PendingSessionId](pending_session_id)  # ok
        Expect[PendingSessionId](some_str)  # ER: .*str.*PendingSessionId.*\[arg-type\]

    def use_record_id(record_id: RecordId) -> None:
        # promise: RecordId
        Expect[PendingSessionId | PlannedSessionId | SessionId](record_id)  # ok
        Expect[OperationId | PlannedSessionId | SessionId](record_id)  # ER: .*PendingSessionId.*OperationId.*\[arg-type\]

    def use_operation_id(operation_id: OperationId, some_str: str) -> None:
        # promise: OperationId is an id
        Expect[OperationId](operation_id)  # ok
        Expect[OperationId](some_str)  # ER: .*str.*OperationId.*\[arg-type\]

    def use_client_mutation_id(client_mutation_id: ClientMutationId, some_str: str) -> None:
        # promise: ClientMutationId is an id
        Expect[ClientMutationId](client_mutation_id)  # ok
        Expect[ClientMutationId](some_str)  # ER: .*str.*ClientMutationId.*\[arg-type\]

    def use_request_hash(request_hash: RequestHash, some_str: str) -> None:
        # promise: RequestHash is an id
        Expect[RequestHash](request_hash)  # ok
        Expect[RequestHash](some_str)  # ER: .*str.*RequestHash.*\[arg-type\]

    def use_source_ref(source_ref: SourceRef, some_str: str) -> None:
        # promise: SourceRef is an id
        Expect[SourceRef](source_ref)  # ok
        Expect[SourceRef](some_str)  # ER: .*str.*SourceRef.*\[arg-type\]

    def use_revision(revision: Revision, some_int: int) -> None:
        # promise: Revision is an id
        Expect[Revision](revision)  # ok
        Expect[Revision](some_int)  # ER: .*int.*Revision.*\[arg-type\]

    def use_exercise_id(exercise_id: ExerciseId, some_str: str) -> None:
        # promise: ExerciseId is an id
        Expect[ExerciseId](exercise_id)  # ok
        Expect[ExerciseId](some_str)  # ER: .*str.*ExerciseId.*\[arg-type\]

    def use_exercise_row_id(exercise_row_id: ExerciseRowId, some_str: str) -> None:
        # promise: ExerciseRowId is an id
        Expect[ExerciseRowId](exercise_row_id)  # ok
        Expect[ExerciseRowId](some_str)  # ER: .*str.*ExerciseRowId.*\[arg-type\]

    def use_set_row_id(set_row_id: SetRowId, some_str: str) -> None:
        # promise: SetRowId is an id
        Expect[SetRowId](set_row_id)  # ok
        Expect[SetRowId](some_str)  # ER: .*str.*SetRowId.*\[arg-type\]

    def use_parse_user_id(anything: Any) -> None:
        # promise: parse_user_id() result in UserId
        Expect[Result[UserId, InvalidInput]](parse_user_id(anything))  # ok
        Expect[Result[SessionId, InvalidInput]](parse_user_id(anything))  # ER: .*UserId.*SessionId.*\[arg-type\]

    def use_parse_session_id(anything: Any) -> None:
        # promise: parse_session_id() result in SessionId
        Expect[Result[SessionId, InvalidInput]](parse_session_id(anything))  # ok
        Expect[Result[PlannedSessionId, InvalidInput]](parse_session_id(anything))  # ER: .*SessionId.*PlannedSessionId.*\[arg-type\]

    def use_parse_planned_session_id(anything: Any) -> None:
        # promise: parse_planned_session_id() result in PlannedSessionId
        Expect[Result[PlannedSessionId, InvalidInput]](parse_planned_session_id(anything))  # ok
        Expect[Result[PendingSessionId, InvalidInput]](parse_planned_session_id(anything))  # ER: .*PlannedSessionId.*PendingSessionId.*\[arg-type\]

    def use_parse_client_mutation_id(anything: Any) -> None:
        # promise: parse_client_mutation_id() result in ClientMutationId
        Expect[Result[ClientMutationId, InvalidInput]](parse_client_mutation_id(anything))  # ok
        Expect[Result[RequestHash, InvalidInput]](parse_client_mutation_id(anything))  # ER: .*ClientMutationId.*RequestHash.*\[arg-type\]

    def use_parse_exercise_row_id(anything: Any) -> None:
        # promise: parse_exercise_row_id() result in ExerciseRowId
        Expect[Result[ExerciseRowId, InvalidInput]](parse_exercise_row_id(anything))  # ok
        Expect[Result[SetRowId, InvalidInput]](parse_exercise_row_id(anything))  # ER: .*ExerciseRowId.*SetRowId.*\[arg-type\]

    def use_parse_set_row_id(anything: Any) -> None:
        # promise: parse_set_row_id() result in SetRowId
        Expect[Result[SetRowId, InvalidInput]](parse_set_row_id(anything))  # ok
        Expect[Result[UserId, InvalidInput]](parse_set_row_id(anything))  # ER: .*SetRowId.*UserId.*\[arg-type\]

    def use_parse_operation_id(anything: Any) -> None:
        # promise: parse_operation_id() result in OperationId
        Expect[Result[OperationId, InvalidInput]](parse_operation_id(anything))  # ok
        Expect[Result[ClientMutationId, InvalidInput]](parse_operation_id(anything))  # ER: .*OperationId.*ClientMutationId.*\[arg-type\]

    def use_parse_pending_session_id(anything: Any) -> None:
        # promise: parse_pending_session_id() result in PendingSessionId
        Expect[Result[PendingSessionId, InvalidInput]](parse_pending_session_id(anything))  # ok
        Expect[Result[OperationId, InvalidInput]](parse_pending_session_id(anything))  # ER: .*PendingSessionId.*OperationId.*\[arg-type\]

    def use_parse_source_ref(anything: Any) -> None:
        # promise: parse_source_ref() result in SourceRef
        Expect[Result[SourceRef, InvalidInput]](parse_source_ref(anything))  # ok
        Expect[Result[ExerciseId, InvalidInput]](parse_source_ref(anything))  # ER: .*SourceRef.*ExerciseId.*\[arg-type\]

    def use_parse_exercise_id(anything: Any) -> None:
        # promise: parse_exercise_id() result in ExerciseId
        Expect[Result[ExerciseId, InvalidInput]](parse_exercise_id(anything))  # ok
        Expect[Result[ExerciseRowId, InvalidInput]](parse_exercise_id(anything))  # ER: .*ExerciseId.*ExerciseRowId.*\[arg-type\]

    def use_parse_request_hash(anything: Any) -> None:
        # promise: parse_request_hash() result in RequestHash
        Expect[Result[RequestHash, InvalidInput]](parse_request_hash(anything))  # ok
        Expect[Result[SourceRef, InvalidInput]](parse_request_hash(anything))  # ER: .*RequestHash.*SourceRef.*\[arg-type\]

    def use_parse_revision(anything: Any) -> None:
        # promise: parse_revision() result in Revision
        Expect[Result[Revision, RevisionMissing]](parse_revision(anything))  # ok
        Expect[Result[bytes, RevisionMissing]](parse_revision(anything))  # ER: .*Revision.*bytes.*\[arg-type\]

    def use_mutation_identity(
        mutation_identity: MutationIdentity,
        anything: Any,
        request_hash: RequestHash,
        some_str: str,
    ) -> None:
        # promise: MutationIdentity.request_hash_of() result
        Expect[RequestHash](mutation_identity.request_hash_of(anything))  # ok
        Expect[SourceRef](mutation_identity.request_hash_of(anything))  # ER: .*RequestHash.*SourceRef.*\[arg-type\]
        # promise: MutationIdentity.client_mutation_id_from_hash(request_hash)
        mutation_identity.client_mutation_id_from_hash(request_hash)  # ok
        mutation_identity.client_mutation_id_from_hash(some_str)  # ER: .*client_mutation_id_from_hash.*MutationIdentity.*str.*RequestHash.*\[arg-type\]
        # promise: MutationIdentity.client_mutation_id_from_hash() result
        Expect[ClientMutationId](mutation_identity.client_mutation_id_from_hash(request_hash))  # ok
        Expect[RequestHash](mutation_identity.client_mutation_id_from_hash(request_hash))  # ER: .*ClientMutationId.*RequestHash.*\[arg-type\]
        # promise: MutationIdentity.random_client_mutation_id() result
        Expect[ClientMutationId](mutation_identity.random_client_mutation_id())  # ok
        Expect[RequestHash](mutation_identity.random_client_mutation_id())  # ER: .*ClientMutationId.*RequestHash.*\[arg-type\]

    def use_exercise_catalog(
        exercise_catalog: ExerciseCatalog,
        exercise_id: ExerciseId,
        some_str: str,
    ) -> None:
        # promise: ExerciseCatalog.get(exercise_id)
        exercise_catalog.get(exercise_id)  # ok
        exercise_catalog.get(some_str)  # ER: .*get.*ExerciseCatalog.*str.*ExerciseId.*\[arg-type\]

    def use_credentials(credentials: Credentials) -> None:
        # promise: Credentials.user_id
        Expect[UserId](credentials.user_id)  # ok
        Expect[SessionId](credentials.user_id)  # ER: .*UserId.*SessionId.*\[arg-type\]

    def use_exercise_receipt(exercise_receipt: ExerciseReceipt) -> None:
        # promise: ExerciseReceipt.id
        Expect[ExerciseRowId](exercise_receipt.id)  # ok
        Expect[SetRowId](exercise_receipt.id)  # ER: .*ExerciseRowId.*SetRowId.*\[arg-type\]
        # promise: ExerciseReceipt.set_ids in SetRowId
        Expect[tuple[SetRowId, ...]](exercise_receipt.set_ids)  # ok
        Expect[tuple[UserId, ...]](exercise_receipt.set_ids)  # ER: .*SetRowId.*UserId.*\[arg-type\]

    def use_receipt(receipt: Receipt) -> None:
        # promise: Receipt.client_mutation_id
        Expect[ClientMutationId](receipt.client_mutation_id)  # ok
        Expect[RequestHash](receipt.client_mutation_id)  # ER: .*ClientMutationId.*RequestHash.*\[arg-type\]
        # promise: Receipt.request_hash
        Expect[RequestHash](receipt.request_hash)  # ok
        Expect[SourceRef](receipt.request_hash)  # ER: .*RequestHash.*SourceRef.*\[arg-type\]
        # promise: Receipt.session_id
        Expect[PlannedSessionId | SessionId](receipt.session_id)  # ok
        Expect[PendingSessionId | SessionId](receipt.session_id)  # ER: .*PlannedSessionId.*PendingSessionId.*\[arg-type\]
        # promise: Receipt.source_ref
        Expect[SourceRef](receipt.source_ref)  # ok
        Expect[ExerciseId](receipt.source_ref)  # ER: .*SourceRef.*ExerciseId.*\[arg-type\]
        # promise: Receipt.revision
        Expect[Revision](receipt.revision)  # ok
        Expect[bytes](receipt.revision)  # ER: .*Revision.*bytes.*\[arg-type\]

    def use_create_payload(create_payload: CreatePayload) -> None:
        # promise: CreatePayload.planned_session_id
        Expect[PlannedSessionId | None](create_payload.planned_session_id)  # ok
        Expect[PendingSessionId | None](create_payload.planned_session_id)  # ER: .*PlannedSessionId.*PendingSessionId.*\[arg-type\]

    def use_update_payload(update_payload: UpdatePayload) -> None:
        # promise: UpdatePayload.session_id
        Expect[SessionId](update_payload.session_id)  # ok
        Expect[PlannedSessionId](update_payload.session_id)  # ER: .*SessionId.*PlannedSessionId.*\[arg-type\]
        # promise: UpdatePayload.expected_revision
        Expect[Revision](update_payload.expected_revision)  # ok
        Expect[bytes](update_payload.expected_revision)  # ER: .*Revision.*bytes.*\[arg-type\]

    def use_delete_payload(delete_payload: DeletePayload) -> None:
        # promise: DeletePayload.session_id
        Expect[SessionId](delete_payload.session_id)  # ok
        Expect[PlannedSessionId](delete_payload.session_id)  # ER: .*SessionId.*PlannedSessionId.*\[arg-type\]
        # promise: DeletePayload.expected_revision
        Expect[Revision](delete_payload.expected_revision)  # ok
        Expect[bytes](delete_payload.expected_revision)  # ER: .*Revision.*bytes.*\[arg-type\]

    def use_plan_save_payload(plan_save_payload: PlanSavePayload) -> None:
        # promise: PlanSavePayload.session_id
        Expect[PlannedSessionId](plan_save_payload.session_id)  # ok
        Expect[PendingSessionId](plan_save_payload.session_id)  # ER: .*PlannedSessionId.*PendingSessionId.*\[arg-type\]
        # promise: PlanSavePayload.expected_revision
        Expect[Revision](plan_save_payload.expected_revision)  # ok
        Expect[bytes](plan_save_payload.expected_revision)  # ER: .*Revision.*bytes.*\[arg-type\]

    def use_plan_delete_payload(plan_delete_payload: PlanDeletePayload) -> None:
        # promise: PlanDeletePayload.session_id
        Expect[PlannedSessionId](plan_delete_payload.session_id)  # ok
        Expect[PendingSessionId](plan_delete_payload.session_id)  # ER: .*PlannedSessionId.*PendingSessionId.*\[arg-type\]
        # promise: PlanDeletePayload.expected_revision
        Expect[Revision](plan_delete_payload.expected_revision)  # ok
        Expect[bytes](plan_delete_payload.expected_revision)  # ER: .*Revision.*bytes.*\[arg-type\]

    def use_pending_edit_payload(pending_edit_payload: PendingEditPayload) -> None:
        # promise: PendingEditPayload.pending_session_id
        Expect[PendingSessionId](pending_edit_payload.pending_session_id)  # ok
        Expect[OperationId](pending_edit_payload.pending_session_id)  # ER: .*PendingSessionId.*OperationId.*\[arg-type\]

    def use_pending_delete_payload(pending_delete_payload: PendingDeletePayload) -> None:
        # promise: PendingDeletePayload.pending_session_id
        Expect[PendingSessionId](pending_delete_payload.pending_session_id)  # ok
        Expect[OperationId](pending_delete_payload.pending_session_id)  # ER: .*PendingSessionId.*OperationId.*\[arg-type\]

    def use_request_identity(create_plan_request: CreatePlanRequest) -> None:
        # promise: _RequestIdentity.user_id
        Expect[UserId](create_plan_request.user_id)  # ok
        Expect[SessionId](create_plan_request.user_id)  # ER: .*UserId.*SessionId.*\[arg-type\]
        # promise: _RequestIdentity.source_ref
        Expect[SourceRef](create_plan_request.source_ref)  # ok
        Expect[ExerciseId](create_plan_request.source_ref)  # ER: .*SourceRef.*ExerciseId.*\[arg-type\]
        # promise: _RequestIdentity.client_mutation_id
        Expect[ClientMutationId](create_plan_request.client_mutation_id)  # ok
        Expect[RequestHash](create_plan_request.client_mutation_id)  # ER: .*ClientMutationId.*RequestHash.*\[arg-type\]
        # promise: _RequestIdentity.request_hash
        Expect[RequestHash](create_plan_request.request_hash)  # ok
        Expect[SourceRef](create_plan_request.request_hash)  # ER: .*RequestHash.*SourceRef.*\[arg-type\]

    def use_create_request(create_request: CreateRequest) -> None:
        # promise: CreateRequest.pending_session_id() result
        Expect[PendingSessionId](create_request.pending_session_id)  # ok
        Expect[OperationId](create_request.pending_session_id)  # ER: .*PendingSessionId.*OperationId.*\[arg-type\]

    def use_prepared_row(prepared_row: PreparedRow) -> None:
        # promise: PreparedRow.user_id
        Expect[UserId](prepared_row.user_id)  # ok
        Expect[SessionId](prepared_row.user_id)  # ER: .*UserId.*SessionId.*\[arg-type\]
        # promise: PreparedRow.source_ref
        Expect[SourceRef](prepared_row.source_ref)  # ok
        Expect[ExerciseId](prepared_row.source_ref)  # ER: .*SourceRef.*ExerciseId.*\[arg-type\]
        # promise: PreparedRow.client_mutation_id
        Expect[ClientMutationId](prepared_row.client_mutation_id)  # ok
        Expect[RequestHash](prepared_row.client_mutation_id)  # ER: .*ClientMutationId.*RequestHash.*\[arg-type\]
        # promise: PreparedRow.request_hash
        Expect[RequestHash](prepared_row.request_hash)  # ok
        Expect[SourceRef](prepared_row.request_hash)  # ER: .*RequestHash.*SourceRef.*\[arg-type\]

    def use_legacy_plan_row(legacy_plan_row: LegacyPlanRow) -> None:
        # promise: LegacyPlanRow.user_id
        Expect[UserId](legacy_plan_row.user_id)  # ok
        Expect[SessionId](legacy_plan_row.user_id)  # ER: .*UserId.*SessionId.*\[arg-type\]
        # promise: LegacyPlanRow.session_id
        Expect[PlannedSessionId](legacy_plan_row.session_id)  # ok
        Expect[PendingSessionId](legacy_plan_row.session_id)  # ER: .*PlannedSessionId.*PendingSessionId.*\[arg-type\]
        # promise: LegacyPlanRow.client_mutation_id
        Expect[ClientMutationId](legacy_plan_row.client_mutation_id)  # ok
        Expect[RequestHash](legacy_plan_row.client_mutation_id)  # ER: .*ClientMutationId.*RequestHash.*\[arg-type\]
