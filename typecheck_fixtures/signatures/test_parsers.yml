# A parser gives its own id, or a preparation error.

- case: each_parser_gives_its_own_id
  guarantee: Ids
  main: |
    from barbelic_contracts import (
        ClientMutationId, ExerciseId, ExerciseRowId, OperationId, PendingSessionId,
        PlannedSessionId, RequestHash, Revision, SessionId, SetRowId, SourceRef, UserId,
        parse_client_mutation_id, parse_exercise_id, parse_exercise_row_id, parse_operation_id,
        parse_pending_session_id, parse_planned_session_id, parse_request_hash, parse_revision,
        parse_session_id, parse_set_row_id, parse_source_ref, parse_user_id,
    )

    class Ids:
        user: UserId
        session: SessionId
        planned: PlannedSessionId
        pending: PendingSessionId
        operation: OperationId
        key: ClientMutationId
        digest: RequestHash
        source: SourceRef
        revision: Revision
        exercise: ExerciseId
        exercise_row: ExerciseRowId
        set_row: SetRowId

    def parse(to: Ids, text: str) -> None:
        to.user = parse_user_id(text).unwrap()  # ok
        to.session = parse_user_id(text).unwrap()  # ER: .*UserId.*SessionId.*\[assignment\]
        to.session = parse_session_id(text).unwrap()  # ok
        to.planned = parse_session_id(text).unwrap()  # ER: .*SessionId.*PlannedSessionId.*\[assignment\]
        to.planned = parse_planned_session_id(text).unwrap()  # ok
        to.session = parse_planned_session_id(text).unwrap()  # ER: .*PlannedSessionId.*SessionId.*\[assignment\]
        to.pending = parse_pending_session_id(text).unwrap()  # ok
        to.session = parse_pending_session_id(text).unwrap()  # ER: .*PendingSessionId.*SessionId.*\[assignment\]
        to.operation = parse_operation_id(text).unwrap()  # ok
        to.key = parse_operation_id(text).unwrap()  # ER: .*OperationId.*ClientMutationId.*\[assignment\]
        to.key = parse_client_mutation_id(text).unwrap()  # ok
        to.operation = parse_client_mutation_id(text).unwrap()  # ER: .*ClientMutationId.*OperationId.*\[assignment\]
        to.digest = parse_request_hash(text).unwrap()  # ok
        to.key = parse_request_hash(text).unwrap()  # ER: .*RequestHash.*ClientMutationId.*\[assignment\]
        to.source = parse_source_ref(text).unwrap()  # ok
        to.operation = parse_source_ref(text).unwrap()  # ER: .*SourceRef.*OperationId.*\[assignment\]
        to.revision = parse_revision(3).unwrap()  # ok
        to.source = parse_revision(3).unwrap()  # ER: .*Revision.*SourceRef.*\[assignment\]
        to.exercise = parse_exercise_id(text).unwrap()  # ok
        to.exercise_row = parse_exercise_id(text).unwrap()  # ER: .*ExerciseId.*ExerciseRowId.*\[assignment\]
        to.exercise_row = parse_exercise_row_id(text).unwrap()  # ok
        to.set_row = parse_exercise_row_id(text).unwrap()  # ER: .*ExerciseRowId.*SetRowId.*\[assignment\]
        to.set_row = parse_set_row_id(text).unwrap()  # ok
        to.exercise_row = parse_set_row_id(text).unwrap()  # ER: .*SetRowId.*ExerciseRowId.*\[assignment\]

- case: no_parser_gives_an_enqueue_error
  guarantee: Disjoint errors
  main: |
    from barbelic_contracts import (
        OutboxEnqueueError, Result, SavePreparationError, parse_client_mutation_id,
        parse_exercise_id, parse_exercise_row_id, parse_operation_id, parse_pending_session_id,
        parse_planned_session_id, parse_request_hash, parse_revision, parse_session_id,
        parse_set_row_id, parse_source_ref, parse_user_id,
    )

    class Results:
        not_prepared: Result[object, SavePreparationError]
        not_queued: Result[object, OutboxEnqueueError]

    def parse(to: Results, text: str) -> None:
        to.not_prepared = parse_user_id(text)  # ok
        to.not_queued = parse_user_id(text)  # ER: .*InvalidInput.*IdentityConflict.*\[assignment\]
        to.not_prepared = parse_session_id(text)  # ok
        to.not_queued = parse_session_id(text)  # ER: .*InvalidInput.*IdentityConflict.*\[assignment\]
        to.not_prepared = parse_planned_session_id(text)  # ok
        to.not_queued = parse_planned_session_id(text)  # ER: .*InvalidInput.*IdentityConflict.*\[assignment\]
        to.not_prepared = parse_pending_session_id(text)  # ok
        to.not_queued = parse_pending_session_id(text)  # ER: .*InvalidInput.*IdentityConflict.*\[assignment\]
        to.not_prepared = parse_operation_id(text)  # ok
        to.not_queued = parse_operation_id(text)  # ER: .*InvalidInput.*IdentityConflict.*\[assignment\]
        to.not_prepared = parse_client_mutation_id(text)  # ok
        to.not_queued = parse_client_mutation_id(text)  # ER: .*InvalidInput.*IdentityConflict.*\[assignment\]
        to.not_prepared = parse_request_hash(text)  # ok
        to.not_queued = parse_request_hash(text)  # ER: .*InvalidInput.*IdentityConflict.*\[assignment\]
        to.not_prepared = parse_source_ref(text)  # ok
        to.not_queued = parse_source_ref(text)  # ER: .*InvalidInput.*IdentityConflict.*\[assignment\]
        to.not_prepared = parse_exercise_id(text)  # ok
        to.not_queued = parse_exercise_id(text)  # ER: .*InvalidInput.*IdentityConflict.*\[assignment\]
        to.not_prepared = parse_exercise_row_id(text)  # ok
        to.not_queued = parse_exercise_row_id(text)  # ER: .*InvalidInput.*IdentityConflict.*\[assignment\]
        to.not_prepared = parse_set_row_id(text)  # ok
        to.not_queued = parse_set_row_id(text)  # ER: .*InvalidInput.*IdentityConflict.*\[assignment\]
        to.not_prepared = parse_revision(3)  # ok
        to.not_queued = parse_revision(3)  # ER: .*RevisionMissing.*IdentityConflict.*\[assignment\]
