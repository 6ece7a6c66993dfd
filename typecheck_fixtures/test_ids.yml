- case: no_id_stands_in_for_another
  guarantee: Ids
  main: |
    from barbelic_contracts import (
        ClientMutationId, ExerciseId, ExerciseRowId, OperationId, PendingSessionId, PlannedSessionId,
        RequestHash, Revision, SessionId, SetRowId, SourceRef, UserId,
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
        text: str
        number: int

    def as_user(to: Ids, of: Ids) -> None:
        to.user = of.user  # ok
        to.user = of.text  # ER: .*str.*UserId.*\[assignment\]
        to.user = of.session  # ER: .*SessionId.*UserId.*\[assignment\]
        to.user = of.planned  # ER: .*PlannedSessionId.*UserId.*\[assignment\]
        to.user = of.pending  # ER: .*PendingSessionId.*UserId.*\[assignment\]
        to.user = of.operation  # ER: .*OperationId.*UserId.*\[assignment\]
        to.user = of.key  # ER: .*ClientMutationId.*UserId.*\[assignment\]
        to.user = of.digest  # ER: .*RequestHash.*UserId.*\[assignment\]
        to.user = of.source  # ER: .*SourceRef.*UserId.*\[assignment\]
        to.user = of.revision  # ER: .*Revision.*UserId.*\[assignment\]
        to.user = of.exercise  # ER: .*ExerciseId.*UserId.*\[assignment\]
        to.user = of.exercise_row  # ER: .*ExerciseRowId.*UserId.*\[assignment\]
        to.user = of.set_row  # ER: .*SetRowId.*UserId.*\[assignment\]

    def as_session(to: Ids, of: Ids) -> None:
        to.session = of.session  # ok
        to.session = of.text  # ER: .*str.*SessionId.*\[assignment\]
        to.session = of.user  # ER: .*UserId.*SessionId.*\[assignment\]
        to.session = of.planned  # ER: .*PlannedSessionId.*SessionId.*\[assignment\]
        to.session = of.pending  # ER: .*PendingSessionId.*SessionId.*\[assignment\]
        to.session = of.operation  # ER: .*OperationId.*SessionId.*\[assignment\]
        to.session = of.key  # ER: .*ClientMutationId.*SessionId.*\[assignment\]
        to.session = of.digest  # ER: .*RequestHash.*SessionId.*\[assignment\]
        to.session = of.source  # ER: .*SourceRef.*SessionId.*\[assignment\]
        to.session = of.revision  # ER: .*Revision.*SessionId.*\[assignment\]
        to.session = of.exercise  # ER: .*ExerciseId.*SessionId.*\[assignment\]
        to.session = of.exercise_row  # ER: .*ExerciseRowId.*SessionId.*\[assignment\]
        to.session = of.set_row  # ER: .*SetRowId.*SessionId.*\[assignment\]

    def as_planned(to: Ids, of: Ids) -> None:
        to.planned = of.planned  # ok
        to.planned = of.text  # ER: .*str.*PlannedSessionId.*\[assignment\]
        to.planned = of.user  # ER: .*UserId.*PlannedSessionId.*\[assignment\]
        to.planned = of.session  # ER: .*SessionId.*PlannedSessionId.*\[assignment\]
        to.planned = of.pending  # ER: .*PendingSessionId.*PlannedSessionId.*\[assignment\]
        to.planned = of.operation  # ER: .*OperationId.*PlannedSessionId.*\[assignment\]
        to.planned = of.key  # ER: .*ClientMutationId.*PlannedSessionId.*\[assignment\]
        to.planned = of.digest  # ER: .*RequestHash.*PlannedSessionId.*\[assignment\]
        to.planned = of.source  # ER: .*SourceRef.*PlannedSessionId.*\[assignment\]
        to.planned = of.revision  # ER: .*Revision.*PlannedSessionId.*\[assignment\]
        to.planned = of.exercise  # ER: .*ExerciseId.*PlannedSessionId.*\[assignment\]
        to.planned = of.exercise_row  # ER: .*ExerciseRowId.*PlannedSessionId.*\[assignment\]
        to.planned = of.set_row  # ER: .*SetRowId.*PlannedSessionId.*\[assignment\]

    def as_pending(to: Ids, of: Ids) -> None:
        to.pending = of.pending  # ok
        to.pending = of.text  # ER: .*str.*PendingSessionId.*\[assignment\]
        to.pending = of.user  # ER: .*UserId.*PendingSessionId.*\[assignment\]
        to.pending = of.session  # ER: .*SessionId.*PendingSessionId.*\[assignment\]
        to.pending = of.planned  # ER: .*PlannedSessionId.*PendingSessionId.*\[assignment\]
        to.pending = of.operation  # ER: .*OperationId.*PendingSessionId.*\[assignment\]
        to.pending = of.key  # ER: .*ClientMutationId.*PendingSessionId.*\[assignment\]
        to.pending = of.digest  # ER: .*RequestHash.*PendingSessionId.*\[assignment\]
        to.pending = of.source  # ER: .*SourceRef.*PendingSessionId.*\[assignment\]
        to.pending = of.revision  # ER: .*Revision.*PendingSessionId.*\[assignment\]
        to.pending = of.exercise  # ER: .*ExerciseId.*PendingSessionId.*\[assignment\]
        to.pending = of.exercise_row  # ER: .*ExerciseRowId.*PendingSessionId.*\[assignment\]
        to.pending = of.set_row  # ER: .*SetRowId.*PendingSessionId.*\[assignment\]

    def as_operation(to: Ids, of: Ids) -> None:
        to.operation = of.operation  # ok
        to.operation = of.text  # ER: .*str.*OperationId.*\[assignment\]
        to.operation = of.user  # ER: .*UserId.*OperationId.*\[assignment\]
        to.operation = of.session  # ER: .*SessionId.*OperationId.*\[assignment\]
        to.operation = of.planned  # ER: .*PlannedSessionId.*OperationId.*\[assignment\]
        to.operation = of.pending  # ER: .*PendingSessionId.*OperationId.*\[assignment\]
        to.operation = of.key  # ER: .*ClientMutationId.*OperationId.*\[assignment\]
        to.operation = of.digest  # ER: .*RequestHash.*OperationId.*\[assignment\]
        to.operation = of.source  # ER: .*SourceRef.*OperationId.*\[assignment\]
        to.operation = of.revision  # ER: .*Revision.*OperationId.*\[assignment\]
        to.operation = of.exercise  # ER: .*ExerciseId.*OperationId.*\[assignment\]
        to.operation = of.exercise_row  # ER: .*ExerciseRowId.*OperationId.*\[assignment\]
        to.operation = of.set_row  # ER: .*SetRowId.*OperationId.*\[assignment\]

    def as_key(to: Ids, of: Ids) -> None:
        to.key = of.key  # ok
        to.key = of.text  # ER: .*str.*ClientMutationId.*\[assignment\]
        to.key = of.user  # ER: .*UserId.*ClientMutationId.*\[assignment\]
        to.key = of.session  # ER: .*SessionId.*ClientMutationId.*\[assignment\]
        to.key = of.planned  # ER: .*PlannedSessionId.*ClientMutationId.*\[assignment\]
        to.key = of.pending  # ER: .*PendingSessionId.*ClientMutationId.*\[assignment\]
        to.key = of.operation  # ER: .*OperationId.*ClientMutationId.*\[assignment\]
        to.key = of.digest  # ER: .*RequestHash.*ClientMutationId.*\[assignment\]
        to.key = of.source  # ER: .*SourceRef.*ClientMutationId.*\[assignment\]
        to.key = of.revision  # ER: .*Revision.*ClientMutationId.*\[assignment\]
        to.key = of.exercise  # ER: .*ExerciseId.*ClientMutationId.*\[assignment\]
        to.key = of.exercise_row  # ER: .*ExerciseRowId.*ClientMutationId.*\[assignment\]
        to.key = of.set_row  # ER: .*SetRowId.*ClientMutationId.*\[assignment\]

    def as_digest(to: Ids, of: Ids) -> None:
        to.digest = of.digest  # ok
        to.digest = of.text  # ER: .*str.*RequestHash.*\[assignment\]
        to.digest = of.user  # ER: .*UserId.*RequestHash.*\[assignment\]
        to.digest = of.session  # ER: .*SessionId.*RequestHash.*\[assignment\]
        to.digest = of.planned  # ER: .*PlannedSessionId.*RequestHash.*\[assignment\]
        to.digest = of.pending  # ER: .*PendingSessionId.*RequestHash.*\[assignment\]
        to.digest = of.operation  # ER: .*OperationId.*RequestHash.*\[assignment\]
        to.digest = of.key  # ER: .*ClientMutationId.*RequestHash.*\[assignment\]
        to.digest = of.source  # ER: .*SourceRef.*RequestHash.*\[assignment\]
        to.digest = of.revision  # ER: .*Revision.*RequestHash.*\[assignment\]
        to.digest = of.exercise  # ER: .*ExerciseId.*RequestHash.*\[assignment\]
        to.digest = of.exercise_row  # ER: .*ExerciseRowId.*RequestHash.*\[assignment\]
        to.digest = of.set_row  # ER: .*SetRowId.*RequestHash.*\[assignment\]

    def as_source(to: Ids, of: Ids) -> None:
        to.source = of.source  # ok
        to.source = of.text  # ER: .*str.*SourceRef.*\[assignment\]
        to.source = of.user  # ER: .*UserId.*SourceRef.*\[assignment\]
        to.source = of.session  # ER: .*SessionId.*SourceRef.*\[assignment\]
        to.source = of.planned  # ER: .*PlannedSessionId.*SourceRef.*\[assignment\]
        to.source = of.pending  # ER: .*PendingSessionId.*SourceRef.*\[assignment\]
        to.source = of.operation  # ER: .*OperationId.*SourceRef.*\[assignment\]
        to.source = of.key  # ER: .*ClientMutationId.*SourceRef.*\[assignment\]
        to.source = of.digest  # ER: .*RequestHash.*SourceRef.*\[assignment\]
        to.source = of.revision  # ER: .*Revision.*SourceRef.*\[assignment\]
        to.source = of.exercise  # ER: .*ExerciseId.*SourceRef.*\[assignment\]
        to.source = of.exercise_row  # ER: .*ExerciseRowId.*SourceRef.*\[assignment\]
        to.source = of.set_row  # ER: .*SetRowId.*SourceRef.*\[assignment\]

    def as_revision(to: Ids, of: Ids) -> None:
        to.revision = of.revision  # ok
        to.revision = of.number  # ER: .*int.*Revision.*\[assignment\]
        to.revision = of.user  # ER: .*UserId.*Revision.*\[assignment\]
        to.revision = of.session  # ER: .*SessionId.*Revision.*\[assignment\]
        to.revision = of.planned  # ER: .*PlannedSessionId.*Revision.*\[assignment\]
        to.revision = of.pending  # ER: .*PendingSessionId.*Revision.*\[assignment\]
        to.revision = of.operation  # ER: .*OperationId.*Revision.*\[assignment\]
        to.revision = of.key  # ER: .*ClientMutationId.*Revision.*\[assignment\]
        to.revision = of.digest  # ER: .*RequestHash.*Revision.*\[assignment\]
        to.revision = of.source  # ER: .*SourceRef.*Revision.*\[assignment\]
        to.revision = of.exercise  # ER: .*ExerciseId.*Revision.*\[assignment\]
        to.revision = of.exercise_row  # ER: .*ExerciseRowId.*Revision.*\[assignment\]
        to.revision = of.set_row  # ER: .*SetRowId.*Revision.*\[assignment\]

    def as_exercise(to: Ids, of: Ids) -> None:
        to.exercise = of.exercise  # ok
        to.exercise = of.text  # ER: .*str.*ExerciseId.*\[assignment\]
        to.exercise = of.user  # ER: .*UserId.*ExerciseId.*\[assignment\]
        to.exercise = of.session  # ER: .*SessionId.*ExerciseId.*\[assignment\]
        to.exercise = of.planned  # ER: .*PlannedSessionId.*ExerciseId.*\[assignment\]
        to.exercise = of.pending  # ER: .*PendingSessionId.*ExerciseId.*\[assignment\]
        to.exercise = of.operation  # ER: .*OperationId.*ExerciseId.*\[assignment\]
        to.exercise = of.key  # ER: .*ClientMutationId.*ExerciseId.*\[assignment\]
        to.exercise = of.digest  # ER: .*RequestHash.*ExerciseId.*\[assignment\]
        to.exercise = of.source  # ER: .*SourceRef.*ExerciseId.*\[assignment\]
        to.exercise = of.revision  # ER: .*Revision.*ExerciseId.*\[assignment\]
        to.exercise = of.exercise_row  # ER: .*ExerciseRowId.*ExerciseId.*\[assignment\]
        to.exercise = of.set_row  # ER: .*SetRowId.*ExerciseId.*\[assignment\]

    def as_exercise_row(to: Ids, of: Ids) -> None:
        to.exercise_row = of.exercise_row  # ok
        to.exercise_row = of.text  # ER: .*str.*ExerciseRowId.*\[assignment\]
        to.exercise_row = of.user  # ER: .*UserId.*ExerciseRowId.*\[assignment\]
        to.exercise_row = of.session  # ER: .*SessionId.*ExerciseRowId.*\[assignment\]
        to.exercise_row = of.planned  # ER: .*PlannedSessionId.*ExerciseRowId.*\[assignment\]
        to.exercise_row = of.pending  # ER: .*PendingSessionId.*ExerciseRowId.*\[assignment\]
        to.exercise_row = of.operation  # ER: .*OperationId.*ExerciseRowId.*\[assignment\]
        to.exercise_row = of.key  # ER: .*ClientMutationId.*ExerciseRowId.*\[assignment\]
        to.exercise_row = of.digest  # ER: .*RequestHash.*ExerciseRowId.*\[assignment\]
        to.exercise_row = of.source  # ER: .*SourceRef.*ExerciseRowId.*\[assignment\]
        to.exercise_row = of.revision  # ER: .*Revision.*ExerciseRowId.*\[assignment\]
        to.exercise_row = of.exercise  # ER: .*ExerciseId.*ExerciseRowId.*\[assignment\]
        to.exercise_row = of.set_row  # ER: .*SetRowId.*ExerciseRowId.*\[assignment\]

    def as_set_row(to: Ids, of: Ids) -> None:
        to.set_row = of.set_row  # ok
        to.set_row = of.text  # ER: .*str.*SetRowId.*\[assignment\]
        to.set_row = of.user  # ER: .*UserId.*SetRowId.*\[assignment\]
        to.set_row = of.session  # ER: .*SessionId.*SetRowId.*\[assignment\]
        to.set_row = of.planned  # ER: .*PlannedSessionId.*SetRowId.*\[assignment\]
        to.set_row = of.pending  # ER: .*PendingSessionId.*SetRowId.*\[assignment\]
        to.set_row = of.operation  # ER: .*OperationId.*SetRowId.*\[assignment\]
        to.set_row = of.key  # ER: .*ClientMutationId.*SetRowId.*\[assignment\]
        to.set_row = of.digest  # ER: .*RequestHash.*SetRowId.*\[assignment\]
        to.set_row = of.source  # ER: .*SourceRef.*SetRowId.*\[assignment\]
        to.set_row = of.revision  # ER: .*Revision.*SetRowId.*\[assignment\]
        to.set_row = of.exercise  # ER: .*ExerciseId.*SetRowId.*\[assignment\]
        to.set_row = of.exercise_row  # ER: .*ExerciseRowId.*SetRowId.*\[assignment\]

- case: assemblers_take_only_their_own_ids
  guarantee: Ids
  main: |
    from barbelic import prepare_completed_session_delete as delete
    from barbelic import prepare_completed_session_pending_delete as pending_delete
    from barbelic import prepare_plan_delete as plan_delete
    from barbelic_contracts import PendingSessionId, PlannedSessionId, Revision, SessionId, SourceRef, UserId

    def deletes(user: UserId, done: SessionId, plan: PlannedSessionId, queued: PendingSessionId, ref: SourceRef, n: Revision) -> None:
        delete(user_id=user, session_id=done, source_ref=ref, expected_revision=n)  # ok
        delete(user_id=done, session_id=done, source_ref=ref, expected_revision=n)  # ER: .*user_id.*SessionId.*UserId.*\[arg-type\]
        delete(user_id="me", session_id=done, source_ref=ref, expected_revision=n)  # ER: .*user_id.*str.*UserId.*\[arg-type\]
        delete(user_id=user, session_id=queued, source_ref=ref, expected_revision=n)  # ER: .*session_id.*PendingSessionId.*SessionId.*\[arg-type\]
        delete(user_id=user, session_id=plan, source_ref=ref, expected_revision=n)  # ER: .*session_id.*PlannedSessionId.*SessionId.*\[arg-type\]
        delete(user_id=user, session_id=done, source_ref="local:a", expected_revision=n)  # ER: .*source_ref.*str.*SourceRef.*\[arg-type\]
        delete(user_id=user, session_id=done, source_ref=ref, expected_revision=3)  # ER: .*expected_revision.*int.*Revision.*\[arg-type\]
        delete(user_id=user, session_id=done, source_ref=ref, expected_revision=n + 1)  # ER: .*expected_revision.*int.*Revision.*\[arg-type\]
        delete(user_id=user, session_id=done, source_ref=ref, expected_revision=None)  # ER: .*expected_revision.*None.*Revision.*\[arg-type\]

        plan_delete(user_id=user, session_id=plan, source_ref=ref, expected_revision=n)  # ok
        plan_delete(user_id=user, session_id=done, source_ref=ref, expected_revision=n)  # ER: .*session_id.*SessionId.*PlannedSessionId.*\[arg-type\]

        pending_delete(user_id=user, pending_session_id=queued, source_ref=ref)  # ok
        pending_delete(user_id=user, pending_session_id=done, source_ref=ref)  # ER: .*pending_session_id.*SessionId.*PendingSessionId.*\[arg-type\]

- case: a_parser_gives_its_own_id
  guarantee: Ids
  main: |
    from barbelic_contracts import (
        CreateRequest, PendingSessionId, SessionId, UserId, parse_session_id, parse_user_id,
    )

    def sign_in(user: UserId) -> None: ...
    def open_workout(workout: SessionId) -> None: ...
    def open_queued(workout: PendingSessionId) -> None: ...

    def parse(text: str, request: CreateRequest) -> None:
        sign_in(parse_user_id(text).unwrap())  # ok
        sign_in(parse_session_id(text).unwrap())  # ER: .*sign_in.*SessionId.*UserId.*\[arg-type\]

        open_queued(request.pending_session_id)  # ok
        open_workout(request.pending_session_id)  # ER: .*open_workout.*PendingSessionId.*SessionId.*\[arg-type\]
