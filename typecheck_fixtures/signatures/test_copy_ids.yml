# Each id that is read from a copy, a base or a receipt keeps its own type.

- case: a_copy_or_a_base_gives_its_own_ids
  guarantee: Ids
  main: |
    from barbelic_contracts import (
        ClientMutationId, LegacyPlanBase, OperationId, PlanCopy, PlanCreateIntent, PlanEditIntent,
        PlannedSessionId, Revision, SessionCopy, SessionId, SourceRef, WriteBase, WriteSource,
    )

    class Ids:
        session: SessionId
        planned: PlannedSessionId
        operation: OperationId
        source: SourceRef
        revision: Revision
        maybe_operation: OperationId | None
        maybe_key: ClientMutationId | None
        maybe_source: SourceRef | None
        maybe_revision: Revision | None

    def copies(to: Ids, workout: SessionCopy[WriteSource], plan: PlanCopy[WriteSource]) -> None:
        to.session = workout.session_id  # ok
        to.planned = workout.session_id  # ER: .*SessionId.*PlannedSessionId.*\[assignment\]
        to.source = workout.source_ref  # ok
        to.operation = workout.source_ref  # ER: .*SourceRef.*OperationId.*\[assignment\]
        to.revision = workout.revision  # ok
        to.source = workout.revision  # ER: .*Revision.*SourceRef.*\[assignment\]
        to.planned = plan.session_id  # ok
        to.session = plan.session_id  # ER: .*PlannedSessionId.*SessionId.*\[assignment\]

    def bases(to: Ids, base: WriteBase, legacy: LegacyPlanBase) -> None:
        to.session = base.session_id  # ok
        to.planned = base.session_id  # ER: .*SessionId.*PlannedSessionId.*\[assignment\]
        to.source = base.source_ref  # ok
        to.operation = base.source_ref  # ER: .*SourceRef.*OperationId.*\[assignment\]
        to.revision = base.expected_revision  # ok
        to.source = base.expected_revision  # ER: .*Revision.*SourceRef.*\[assignment\]
        to.maybe_source = legacy.source_ref  # ok
        to.maybe_operation = legacy.source_ref  # ER: .*SourceRef.*OperationId.*\[assignment\]
        to.maybe_revision = legacy.expected_revision  # ok
        to.maybe_source = legacy.expected_revision  # ER: .*Revision.*SourceRef.*\[assignment\]

    def intents(to: Ids, edit: PlanEditIntent, create: PlanCreateIntent) -> None:
        to.planned = edit.session_id  # ok
        to.session = edit.session_id  # ER: .*PlannedSessionId.*SessionId.*\[assignment\]
        to.source = edit.source_ref  # ok
        to.operation = edit.source_ref  # ER: .*SourceRef.*OperationId.*\[assignment\]
        to.revision = edit.expected_revision  # ok
        to.source = edit.expected_revision  # ER: .*Revision.*SourceRef.*\[assignment\]
        to.maybe_operation = create.operation_id  # ok
        to.maybe_key = create.operation_id  # ER: .*OperationId.*ClientMutationId.*\[assignment\]

- case: a_receipt_gives_its_own_ids
  guarantee: Ids
  main: |
    from barbelic_contracts import (
        ClientMutationId, ExerciseRowId, OperationId, PendingSessionId, PlannedSessionId, Receipt,
        RequestHash, Revision, SessionId, SetRowId, SourceRef,
    )

    class Ids:
        pending: PendingSessionId
        operation: OperationId
        key: ClientMutationId
        digest: RequestHash
        source: SourceRef
        revision: Revision
        exercise_row: ExerciseRowId
        set_row: SetRowId
        server: SessionId | PlannedSessionId

    def receipts(to: Ids, receipt: Receipt) -> None:
        to.key = receipt.client_mutation_id  # ok
        to.operation = receipt.client_mutation_id  # ER: .*ClientMutationId.*OperationId.*\[assignment\]
        to.digest = receipt.request_hash  # ok
        to.key = receipt.request_hash  # ER: .*RequestHash.*ClientMutationId.*\[assignment\]
        to.server = receipt.session_id  # ok
        to.pending = receipt.session_id  # ER: .*SessionId.*PendingSessionId.*\[assignment\]
        to.source = receipt.source_ref  # ok
        to.operation = receipt.source_ref  # ER: .*SourceRef.*OperationId.*\[assignment\]
        to.revision = receipt.revision  # ok
        to.source = receipt.revision  # ER: .*Revision.*SourceRef.*\[assignment\]
        to.exercise_row = receipt.exercises[0].id  # ok
        to.set_row = receipt.exercises[0].id  # ER: .*ExerciseRowId.*SetRowId.*\[assignment\]
        to.set_row = receipt.exercises[0].set_ids[0]  # ok
        to.exercise_row = receipt.exercises[0].set_ids[0]  # ER: .*SetRowId.*ExerciseRowId.*\[assignment\]
