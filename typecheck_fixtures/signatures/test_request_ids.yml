# Each id that is read from a request keeps its own type.

- case: a_request_gives_its_own_ids
  guarantee: Ids
  main: |
    from barbelic_contracts import (
        ClientMutationId, CreateRequest, DeleteRequest, OperationId, PendingDeleteRequest,
        PendingEditRequest, PendingSessionId, PlanDeleteRequest, PlanSaveRequest, PlannedSessionId,
        RequestHash, Revision, SessionId, SourceRef, UpdateRequest, UserId,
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
        maybe_session: SessionId | None
        maybe_planned: PlannedSessionId | None

    def identity(to: Ids, request: CreateRequest) -> None:
        to.user = request.user_id  # ok
        to.session = request.user_id  # ER: .*UserId.*SessionId.*\[assignment\]
        to.source = request.source_ref  # ok
        to.operation = request.source_ref  # ER: .*SourceRef.*OperationId.*\[assignment\]
        to.key = request.client_mutation_id  # ok
        to.operation = request.client_mutation_id  # ER: .*ClientMutationId.*OperationId.*\[assignment\]
        to.digest = request.request_hash  # ok
        to.key = request.request_hash  # ER: .*RequestHash.*ClientMutationId.*\[assignment\]

    def workouts(
        to: Ids,
        create: CreateRequest,
        update: UpdateRequest,
        delete: DeleteRequest,
    ) -> None:
        to.maybe_planned = create.payload.planned_session_id  # ok
        to.maybe_session = create.payload.planned_session_id  # ER: .*PlannedSessionId.*SessionId.*\[assignment\]
        to.session = update.payload.session_id  # ok
        to.planned = update.payload.session_id  # ER: .*SessionId.*PlannedSessionId.*\[assignment\]
        to.revision = update.payload.expected_revision  # ok
        to.source = update.payload.expected_revision  # ER: .*Revision.*SourceRef.*\[assignment\]
        to.session = delete.payload.session_id  # ok
        to.planned = delete.payload.session_id  # ER: .*SessionId.*PlannedSessionId.*\[assignment\]
        to.revision = delete.payload.expected_revision  # ok
        to.source = delete.payload.expected_revision  # ER: .*Revision.*SourceRef.*\[assignment\]

    def plans(to: Ids, save: PlanSaveRequest, delete: PlanDeleteRequest) -> None:
        to.planned = save.payload.session_id  # ok
        to.session = save.payload.session_id  # ER: .*PlannedSessionId.*SessionId.*\[assignment\]
        to.revision = save.payload.expected_revision  # ok
        to.source = save.payload.expected_revision  # ER: .*Revision.*SourceRef.*\[assignment\]
        to.planned = delete.payload.session_id  # ok
        to.session = delete.payload.session_id  # ER: .*PlannedSessionId.*SessionId.*\[assignment\]
        to.revision = delete.payload.expected_revision  # ok
        to.source = delete.payload.expected_revision  # ER: .*Revision.*SourceRef.*\[assignment\]

    def carriers(to: Ids, edit: PendingEditRequest, delete: PendingDeleteRequest) -> None:
        to.pending = edit.payload.pending_session_id  # ok
        to.session = edit.payload.pending_session_id  # ER: .*PendingSessionId.*SessionId.*\[assignment\]
        to.pending = delete.payload.pending_session_id  # ok
        to.session = delete.payload.pending_session_id  # ER: .*PendingSessionId.*SessionId.*\[assignment\]

- case: a_stored_row_gives_its_own_ids
  guarantee: Ids
  main: |
    from barbelic_contracts import (
        ClientMutationId, LegacyPlanRow, OperationId, PlannedSessionId, PreparedRow, RequestHash,
        SessionId, SourceRef, UserId,
    )

    class Ids:
        user: UserId
        session: SessionId
        planned: PlannedSessionId
        operation: OperationId
        key: ClientMutationId
        digest: RequestHash
        source: SourceRef

    def prepared(to: Ids, row: PreparedRow) -> None:
        to.user = row.user_id  # ok
        to.session = row.user_id  # ER: .*UserId.*SessionId.*\[assignment\]
        to.source = row.source_ref  # ok
        to.operation = row.source_ref  # ER: .*SourceRef.*OperationId.*\[assignment\]
        to.key = row.client_mutation_id  # ok
        to.operation = row.client_mutation_id  # ER: .*ClientMutationId.*OperationId.*\[assignment\]
        to.digest = row.request_hash  # ok
        to.key = row.request_hash  # ER: .*RequestHash.*ClientMutationId.*\[assignment\]

    def legacy(to: Ids, row: LegacyPlanRow) -> None:
        to.user = row.user_id  # ok
        to.session = row.user_id  # ER: .*UserId.*SessionId.*\[assignment\]
        to.planned = row.session_id  # ok
        to.session = row.session_id  # ER: .*PlannedSessionId.*SessionId.*\[assignment\]
        to.key = row.client_mutation_id  # ok
        to.operation = row.client_mutation_id  # ER: .*ClientMutationId.*OperationId.*\[assignment\]
