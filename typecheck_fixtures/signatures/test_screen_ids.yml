# Each id that a screen reads keeps its own type.

- case: a_draft_or_an_entry_gives_its_own_ids
  guarantee: Ids
  main: |
    from barbelic_contracts import (
        ClientMutationId, Credentials, OperationId, PendingSessionId, PlanEntry, PlannedSessionId,
        Revision, SessionId, SourceRef, UserId, WorkoutDraft, WorkoutEntry, WriteBase,
    )

    class Ids:
        user: UserId
        session: SessionId
        planned: PlannedSessionId
        operation: OperationId
        key: ClientMutationId
        source: SourceRef
        workout: SessionId | PendingSessionId
        maybe_session: SessionId | None
        maybe_planned: PlannedSessionId | None
        maybe_source: SourceRef | None
        maybe_revision: Revision | None
        maybe_base: WriteBase | PendingSessionId | None

    def drafts(to: Ids, draft: WorkoutDraft, credentials: Credentials) -> None:
        to.user = draft.user_id  # ok
        to.session = draft.user_id  # ER: .*UserId.*SessionId.*\[assignment\]
        to.operation = draft.operation_id  # ok
        to.key = draft.operation_id  # ER: .*OperationId.*ClientMutationId.*\[assignment\]
        to.maybe_base = draft.base  # ok
        to.maybe_session = draft.base  # ER: .*WriteBase.*SessionId.*\[assignment\]
        to.maybe_planned = draft.planned_session_id  # ok
        to.maybe_session = draft.planned_session_id  # ER: .*PlannedSessionId.*SessionId.*\[assignment\]
        to.user = credentials.user_id  # ok
        to.session = credentials.user_id  # ER: .*UserId.*SessionId.*\[assignment\]

    def entries(to: Ids, workout: WorkoutEntry, plan: PlanEntry) -> None:
        to.user = workout.user_id  # ok
        to.session = workout.user_id  # ER: .*UserId.*SessionId.*\[assignment\]
        to.source = workout.source_ref  # ok
        to.operation = workout.source_ref  # ER: .*SourceRef.*OperationId.*\[assignment\]
        to.maybe_revision = workout.revision  # ok
        to.maybe_source = workout.revision  # ER: .*Revision.*SourceRef.*\[assignment\]
        to.workout = workout.record_id  # ok
        to.planned = workout.record_id  # ER: .*SessionId.*PlannedSessionId.*\[assignment\]
        to.planned = plan.record_id  # ok
        to.session = plan.record_id  # ER: .*PlannedSessionId.*SessionId.*\[assignment\]

- case: an_outcome_gives_its_own_ids
  guarantee: Ids
  main: |
    from barbelic_contracts import (
        Change, ClientMutationId, Enqueued, OperationId, Queued, RecordId, SessionId, UserId,
        Waiting,
    )

    class Ids:
        user: UserId
        record: RecordId
        maybe_user: UserId | None
        maybe_session: SessionId | None
        maybe_operation: OperationId | None
        maybe_key: ClientMutationId | None
        maybe_record: RecordId | None

    def outcomes(to: Ids, queued: Queued, enqueued: Enqueued, change: Change) -> None:
        to.record = queued.record_id  # ok
        to.user = queued.record_id  # ER: .*SessionId.*UserId.*\[assignment\]
        to.maybe_record = enqueued.record_id  # ok
        to.maybe_user = enqueued.record_id  # ER: .*SessionId.*UserId.*\[assignment\]
        to.maybe_record = change.record_id  # ok
        to.maybe_user = change.record_id  # ER: .*SessionId.*UserId.*\[assignment\]

    def rows(to: Ids, row: Waiting) -> None:
        to.maybe_user = row.user_id  # ok
        to.maybe_session = row.user_id  # ER: .*UserId.*SessionId.*\[assignment\]
        to.maybe_record = row.record_id  # ok
        to.maybe_user = row.record_id  # ER: .*SessionId.*UserId.*\[assignment\]
        to.maybe_key = row.client_mutation_id  # ok
        to.maybe_operation = row.client_mutation_id  # ER: .*ClientMutationId.*OperationId.*\[assignment\]
