# Written by `barbelic init` (1b8cb8b6). Once you edit this file, it is yours.
- case: barbelic_contracts_disjoint_errors
  guarantee: Disjoint errors
  main: |
    from typing import Any, Generic, TypeVar

    from barbelic_contracts import (
        ClientMutationId, Enqueued, ExerciseId, ExerciseRowId, IdentityConflict,
        IdentityUnavailable, InvalidInput, NeedsCanonicalBase, OperationId, OutboxEnqueueError,
        OutboxFailure, OutboxPort, PendingSessionId, PlannedSessionId, Refused, RequestHash, Result,
        Revision, RevisionMissing, SavePreparationError, SavePreparationFailure, SessionId,
        SetRowId, SourceRef, StorageFailure, TargetDeleted, Unavailable, UserId,
        WriteBaseNotWritable, parse_client_mutation_id, parse_exercise_id, parse_exercise_row_id,
        parse_operation_id, parse_pending_session_id, parse_planned_session_id, parse_request_hash,
        parse_revision, parse_session_id, parse_set_row_id, parse_source_ref, parse_user_id,
    )

    T = TypeVar("T")

    class Expect(Generic[T]):
        def __init__(self, value: T) -> None: ...

    def use_refused(refused: Refused) -> None:
        # promise: Refused.error
        Expect[OutboxEnqueueError | SavePreparationError | Unavailable](refused.error)  # ok
        Expect[SavePreparationError | Unavailable](refused.error)  # ER: .*Unavailable.*Unavailable.*\[arg-type\]

    def use_save_preparation_error(
        save_preparation_error: SavePreparationError,
        identity_unavailable: IdentityUnavailable,
        invalid_input: InvalidInput,
        needs_canonical_base: NeedsCanonicalBase,
        revision_missing: RevisionMissing,
        write_base_not_writable: WriteBaseNotWritable,
    ) -> None:
        # promise: SavePreparationError has no other member
        Expect[IdentityUnavailable | InvalidInput | NeedsCanonicalBase | RevisionMissing | WriteBaseNotWritable](save_preparation_error)  # ok
        Expect[OutboxEnqueueError](save_preparation_error)  # ER: .*InvalidInput.*IdentityConflict.*\[arg-type\]
        # promise: IdentityUnavailable is only in SavePreparationError
        Expect[SavePreparationError](identity_unavailable)  # ok
        Expect[OutboxEnqueueError](identity_unavailable)  # ER: .*IdentityUnavailable.*IdentityConflict.*\[arg-type\]
        # promise: InvalidInput is only in SavePreparationError
        Expect[SavePreparationError](invalid_input)  # ok
        Expect[OutboxEnqueueError](invalid_input)  # ER: .*InvalidInput.*IdentityConflict.*\[arg-type\]
        # promise: NeedsCanonicalBase is only in SavePreparationError
        Expect[SavePreparationError](needs_canonical_base)  # ok
        Expect[OutboxEnqueueError](needs_canonical_base)  # ER: .*NeedsCanonicalBase.*IdentityConflict.*\[arg-type\]
        # promise: RevisionMissing is only in SavePreparationError
        Expect[SavePreparationError](revision_missing)  # ok
        Expect[OutboxEnqueueError](revision_missing)  # ER: .*RevisionMissing.*IdentityConflict.*\[arg-type\]
        # promise: WriteBaseNotWritable is only in SavePreparationError
        Expect[SavePreparationError](write_base_not_writable)  # ok
        Expect[OutboxEnqueueError](write_base_not_writable)  # ER: .*WriteBaseNotWritable.*IdentityConflict.*\[arg-type\]
        # promise: SavePreparationError
        Expect[IdentityUnavailable | InvalidInput | NeedsCanonicalBase | RevisionMissing | WriteBaseNotWritable](save_preparation_error)  # ok
        Expect[InvalidInput | NeedsCanonicalBase | RevisionMissing | WriteBaseNotWritable](save_preparation_error)  # ER: .*IdentityUnavailable.*InvalidInput.*\[arg-type\]

    def use_outbox_enqueue_error(
        outbox_enqueue_error: OutboxEnqueueError,
        identity_conflict: IdentityConflict,
        storage_failure: StorageFailure,
        target_deleted: TargetDeleted,
    ) -> None:
        # promise: OutboxEnqueueError has no other member
        Expect[IdentityConflict | StorageFailure | TargetDeleted](outbox_enqueue_error)  # ok
        Expect[SavePreparationError](outbox_enqueue_error)  # ER: .*IdentityConflict.*InvalidInput.*\[arg-type\]
        # promise: IdentityConflict is only in OutboxEnqueueError
        Expect[OutboxEnqueueError](identity_conflict)  # ok
        Expect[SavePreparationError](identity_conflict)  # ER: .*IdentityConflict.*InvalidInput.*\[arg-type\]
        # promise: StorageFailure is only in OutboxEnqueueError
        Expect[OutboxEnqueueError](storage_failure)  # ok
        Expect[SavePreparationError](storage_failure)  # ER: .*StorageFailure.*InvalidInput.*\[arg-type\]
        # promise: TargetDeleted is only in OutboxEnqueueError
        Expect[OutboxEnqueueError](target_deleted)  # ok
        Expect[SavePreparationError](target_deleted)  # ER: .*TargetDeleted.*InvalidInput.*\[arg-type\]
        # promise: OutboxEnqueueError
        Expect[IdentityConflict | StorageFailure | TargetDeleted](outbox_enqueue_error)  # ok
        Expect[SavePreparationError | StorageFailure | TargetDeleted](outbox_enqueue_error)  # ER: .*IdentityConflict.*StorageFailure.*\[arg-type\]

    def use_save_preparation_failure(
        save_preparation_error: SavePreparationError,
        outbox_enqueue_error: OutboxEnqueueError,
        save_preparation_failure: SavePreparationFailure,
    ) -> None:
        # promise: SavePreparationFailure.__init__(error)
        SavePreparationFailure(save_preparation_error)  # ok
        SavePreparationFailure(outbox_enqueue_error)  # ER: .*SavePreparationFailure.*IdentityConflict.*InvalidInput.*\[arg-type\]
        # promise: SavePreparationFailure.error
        Expect[SavePreparationError](save_preparation_failure.error)  # ok
        Expect[OutboxEnqueueError](save_preparation_failure.error)  # ER: .*InvalidInput.*IdentityConflict.*\[arg-type\]

    def use_outbox_failure(
        outbox_enqueue_error: OutboxEnqueueError,
        save_preparation_error: SavePreparationError,
        outbox_failure: OutboxFailure,
    ) -> None:
        # promise: OutboxFailure.__init__(error)
        OutboxFailure(outbox_enqueue_error)  # ok
        OutboxFailure(save_preparation_error)  # ER: .*OutboxFailure.*InvalidInput.*IdentityConflict.*\[arg-type\]
        # promise: OutboxFailure.error
        Expect[OutboxEnqueueError](outbox_failure.error)  # ok
        Expect[SavePreparationError](outbox_failure.error)  # ER: .*IdentityConflict.*InvalidInput.*\[arg-type\]

    def use_parse_user_id(anything: Any) -> None:
        # promise: parse_user_id() result in InvalidInput
        Expect[Result[UserId, InvalidInput]](parse_user_id(anything))  # ok
        Expect[Result[UserId, OutboxEnqueueError]](parse_user_id(anything))  # ER: .*InvalidInput.*UserId.*\[arg-type\]

    def use_parse_session_id(anything: Any) -> None:
        # promise: parse_session_id() result in InvalidInput
        Expect[Result[SessionId, InvalidInput]](parse_session_id(anything))  # ok
        Expect[Result[SessionId, OutboxEnqueueError]](parse_session_id(anything))  # ER: .*InvalidInput.*SessionId.*\[arg-type\]

    def use_parse_planned_session_id(anything: Any) -> None:
        # promise: parse_planned_session_id() result in InvalidInput
        Expect[Result[PlannedSessionId, InvalidInput]](parse_planned_session_id(anything))  # ok
        Expect[Result[PlannedSessionId, OutboxEnqueueError]](parse_planned_session_id(anything))  # ER: .*InvalidInput.*PlannedSessionId.*\[arg-type\]

    def use_parse_client_mutation_id(anything: Any) -> None:
        # promise: parse_client_mutation_id() result in InvalidInput
        Expect[Result[ClientMutationId, InvalidInput]](parse_client_mutation_id(anything))  # ok
        Expect[Result[ClientMutationId, OutboxEnqueueError]](parse_client_mutation_id(anything))  # ER: .*InvalidInput.*ClientMutationId.*\[arg-type\]

    def use_parse_exercise_row_id(anything: Any) -> None:
        # promise: parse_exercise_row_id() result in InvalidInput
        Expect[Result[ExerciseRowId, InvalidInput]](parse_exercise_row_id(anything))  # ok
        Expect[Result[ExerciseRowId, OutboxEnqueueError]](parse_exercise_row_id(anything))  # ER: .*InvalidInput.*ExerciseRowId.*\[arg-type\]

    def use_parse_set_row_id(anything: Any) -> None:
        # promise: parse_set_row_id() result in InvalidInput
        Expect[Result[SetRowId, InvalidInput]](parse_set_row_id(anything))  # ok
        Expect[Result[SetRowId, OutboxEnqueueError]](parse_set_row_id(anything))  # ER: .*InvalidInput.*SetRowId.*\[arg-type\]

    def use_parse_operation_id(anything: Any) -> None:
        # promise: parse_operation_id() result in InvalidInput
        Expect[Result[OperationId, InvalidInput]](parse_operation_id(anything))  # ok
        Expect[Result[OperationId, OutboxEnqueueError]](parse_operation_id(anything))  # ER: .*InvalidInput.*OperationId.*\[arg-type\]

    def use_parse_pending_session_id(anything: Any) -> None:
        # promise: parse_pending_session_id() result in InvalidInput
        Expect[Result[PendingSessionId, InvalidInput]](parse_pending_session_id(anything))  # ok
        Expect[Result[PendingSessionId, OutboxEnqueueError]](parse_pending_session_id(anything))  # ER: .*InvalidInput.*PendingSessionId.*\[arg-type\]

    def use_parse_source_ref(anything: Any) -> None:
        # promise: parse_source_ref() result in InvalidInput
        Expect[Result[SourceRef, InvalidInput]](parse_source_ref(anything))  # ok
        Expect[Result[SourceRef, OutboxEnqueueError]](parse_source_ref(anything))  # ER: .*InvalidInput.*SourceRef.*\[arg-type\]

    def use_parse_exercise_id(anything: Any) -> None:
        # promise: parse_exercise_id() result in InvalidInput
        Expect[Result[ExerciseId, InvalidInput]](parse_exercise_id(anything))  # ok
        Expect[Result[ExerciseId, OutboxEnqueueError]](parse_exercise_id(anything))  # ER: .*InvalidInput.*ExerciseId.*\[arg-type\]

    def use_parse_request_hash(anything: Any) -> None:
        # promise: parse_request_hash() result in InvalidInput
        Expect[Result[RequestHash, InvalidInput]](parse_request_hash(anything))  # ok
        Expect[Result[RequestHash, OutboxEnqueueError]](parse_request_hash(anything))  # ER: .*InvalidInput.*RequestHash.*\[arg-type\]

    def use_parse_revision(anything: Any) -> None:
        # promise: parse_revision() result in RevisionMissing
        Expect[Result[Revision, RevisionMissing]](parse_revision(anything))  # ok
        Expect[Result[Revision, OutboxEnqueueError]](parse_revision(anything))  # ER: .*RevisionMissing.*Revision.*\[arg-type\]

    def use_outbox_port(outbox_port: OutboxPort, anything: Any) -> None:
        # promise: OutboxPort.enqueue() result in OutboxEnqueueError
        Expect[Result[Enqueued, OutboxEnqueueError]](outbox_port.enqueue(anything))  # ok
        Expect[Result[Enqueued, SavePreparationError]](outbox_port.enqueue(anything))  # ER: .*Enqueued.*Enqueued.*\[arg-type\]
