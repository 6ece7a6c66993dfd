# Written by `barbelic init` (2b86a7f5). Once you edit this file, it is yours.
- case: barbelic_disjoint_errors
  guarantee: Disjoint errors
  main: |
    from typing import Any, Generic, Literal, TypeVar

    from barbelic import (
        AsyncClient, Client, Dispatcher, Outbox, adopt_receipt, decode_plan_detail, decode_receipt,
        decode_session_detail, prepare_command, prepare_completed_session_create,
        prepare_completed_session_delete, prepare_completed_session_pending_delete,
        prepare_completed_session_pending_edit, prepare_completed_session_update,
        prepare_completed_session_update_resend, prepare_legacy_plan_row, prepare_merged_create,
        prepare_plan_create, prepare_plan_delete, prepare_plan_edit,
    )
    from barbelic_contracts import (
        Choice, CreatePlanRequest, CreateRequest, DeleteRequest, Enqueued, OutboxEnqueueError,
        PendingDeleteRequest, PendingEditRequest, PendingSessionId, PlanCopy, PlanDeleteRequest,
        PlanDraft, PlanSaveRequest, PlannedSessionId, PreparedMutation, Queueable, Receipt,
        RecordId, Result, Revision, SavePreparationError, SessionCopy, SessionId, SourceRef,
        StorageFailure, Unavailable, UpdateRequest, UserId, WorkoutDraft,
    )

    T = TypeVar("T")

    class Expect(Generic[T]):
        def __init__(self, value: T) -> None: ...

    async def use_async_client(
        async_client: AsyncClient,
        pending_session_id_or_session: PendingSessionId | SessionId,
        planned_session_id: PlannedSessionId,
        anything: Any,
        choice: Choice,
    ) -> None:
        # promise: AsyncClient.open_workout() result in StorageFailure | Unavailable
        Expect[Result[WorkoutDraft, StorageFailure | Unavailable]](await async_client.open_workout(pending_session_id_or_session))  # ok
        Expect[Result[WorkoutDraft, SavePreparationError | Unavailable]](await async_client.open_workout(pending_session_id_or_session))  # ER: .*StorageFailure.*WorkoutDraft.*\[arg-type\]
        # promise: AsyncClient.open_plan() result in StorageFailure | Unavailable
        Expect[Result[PlanDraft, StorageFailure | Unavailable]](await async_client.open_plan(planned_session_id))  # ok
        Expect[Result[PlanDraft, SavePreparationError | Unavailable]](await async_client.open_plan(planned_session_id))  # ER: .*StorageFailure.*PlanDraft.*\[arg-type\]
        # promise: AsyncClient.resolve() result in StorageFailure | Unavailable
        Expect[Result[RecordId | None, StorageFailure | Unavailable]](await async_client.resolve(anything, choice))  # ok
        Expect[Result[RecordId | None, SavePreparationError | Unavailable]](await async_client.resolve(anything, choice))  # ER: .*StorageFailure.*None.*\[arg-type\]
        # promise: AsyncClient.adopt_server() result in StorageFailure | Unavailable
        Expect[Result[None, StorageFailure | Unavailable]](await async_client.adopt_server())  # ok
        Expect[Result[None, SavePreparationError | Unavailable]](await async_client.adopt_server())  # ER: .*StorageFailure.*None.*\[arg-type\]

    def use_client(
        client: Client,
        pending_session_id_or_session: PendingSessionId | SessionId,
        planned_session_id: PlannedSessionId,
        anything: Any,
        choice: Choice,
    ) -> None:
        # promise: Client.open_workout() result in StorageFailure | Unavailable
        Expect[Result[WorkoutDraft, StorageFailure | Unavailable]](client.open_workout(pending_session_id_or_session))  # ok
        Expect[Result[WorkoutDraft, SavePreparationError | Unavailable]](client.open_workout(pending_session_id_or_session))  # ER: .*StorageFailure.*WorkoutDraft.*\[arg-type\]
        # promise: Client.open_plan() result in StorageFailure | Unavailable
        Expect[Result[PlanDraft, StorageFailure | Unavailable]](client.open_plan(planned_session_id))  # ok
        Expect[Result[PlanDraft, SavePreparationError | Unavailable]](client.open_plan(planned_session_id))  # ER: .*StorageFailure.*PlanDraft.*\[arg-type\]
        # promise: Client.resolve() result in StorageFailure | Unavailable
        Expect[Result[RecordId | None, StorageFailure | Unavailable]](client.resolve(anything, choice))  # ok
        Expect[Result[RecordId | None, SavePreparationError | Unavailable]](client.resolve(anything, choice))  # ER: .*StorageFailure.*None.*\[arg-type\]
        # promise: Client.adopt_server() result in StorageFailure | Unavailable
        Expect[Result[None, StorageFailure | Unavailable]](client.adopt_server())  # ok
        Expect[Result[None, SavePreparationError | Unavailable]](client.adopt_server())  # ER: .*StorageFailure.*None.*\[arg-type\]

    def use_decode_session_detail(anything: Any) -> None:
        # promise: decode_session_detail() result in SavePreparationError
        Expect[Result[SessionCopy[Literal["detail"]], SavePreparationError]](decode_session_detail(anything))  # ok
        Expect[Result[SessionCopy[Literal["detail"]], OutboxEnqueueError]](decode_session_detail(anything))  # ER: .*SessionCopy.*SessionCopy.*\[arg-type\]

    def use_decode_plan_detail(anything: Any) -> None:
        # promise: decode_plan_detail() result in SavePreparationError
        Expect[Result[PlanCopy[Literal["detail"]], SavePreparationError]](decode_plan_detail(anything))  # ok
        Expect[Result[PlanCopy[Literal["detail"]], OutboxEnqueueError]](decode_plan_detail(anything))  # ER: .*PlanCopy.*PlanCopy.*\[arg-type\]

    def use_decode_receipt(anything: Any) -> None:
        # promise: decode_receipt() result in SavePreparationError
        Expect[Result[Receipt, SavePreparationError]](decode_receipt(anything))  # ok
        Expect[Result[Receipt, OutboxEnqueueError]](decode_receipt(anything))  # ER: .*Receipt.*Receipt.*\[arg-type\]

    def use_adopt_receipt(
        create_request_or_update_request: CreateRequest | UpdateRequest,
        receipt: Receipt,
        create_plan_request_or_plan: CreatePlanRequest | PlanSaveRequest,
    ) -> None:
        # promise: adopt_receipt() result in SavePreparationError
        Expect[Result[SessionCopy[Literal["receipt"]], SavePreparationError]](adopt_receipt(create_request_or_update_request, receipt))  # ok
        Expect[Result[SessionCopy[Literal["receipt"]], OutboxEnqueueError]](adopt_receipt(create_request_or_update_request, receipt))  # ER: .*SessionCopy.*SessionCopy.*\[arg-type\]
        # promise: adopt_receipt() result in SavePreparationError (2)
        Expect[Result[PlanCopy[Literal["receipt"]], SavePreparationError]](adopt_receipt(create_plan_request_or_plan, receipt))  # ok
        Expect[Result[PlanCopy[Literal["receipt"]], OutboxEnqueueError]](adopt_receipt(create_plan_request_or_plan, receipt))  # ER: .*PlanCopy.*PlanCopy.*\[arg-type\]

    def use_dispatcher(
        dispatcher: Dispatcher,
        anything: Any,
        choice: Choice,
        user_id: UserId,
    ) -> None:
        # promise: Dispatcher.resolve() result in StorageFailure | Unavailable
        Expect[Result[RecordId | None, StorageFailure | Unavailable]](dispatcher.resolve(anything, choice))  # ok
        Expect[Result[RecordId | None, SavePreparationError | Unavailable]](dispatcher.resolve(anything, choice))  # ER: .*StorageFailure.*None.*\[arg-type\]
        # promise: Dispatcher.adopt_server() result in StorageFailure | Unavailable
        Expect[Result[None, StorageFailure | Unavailable]](dispatcher.adopt_server(user_id))  # ok
        Expect[Result[None, SavePreparationError | Unavailable]](dispatcher.adopt_server(user_id))  # ER: .*StorageFailure.*None.*\[arg-type\]

    def use_outbox(outbox: Outbox, anything: Any, choice: Choice) -> None:
        # promise: Outbox.enqueue() result in OutboxEnqueueError
        Expect[Result[Enqueued, OutboxEnqueueError]](outbox.enqueue(anything))  # ok
        Expect[Result[Enqueued, SavePreparationError]](outbox.enqueue(anything))  # ER: .*Enqueued.*Enqueued.*\[arg-type\]
        # promise: Outbox.enqueue_all() result in OutboxEnqueueError
        Expect[list[Result[Enqueued, OutboxEnqueueError]]](outbox.enqueue_all(anything))  # ok
        Expect[list[Result[Enqueued, SavePreparationError]]](outbox.enqueue_all(anything))  # ER: .*list.*list.*\[arg-type\]
        # promise: Outbox.import_rows() result in OutboxEnqueueError
        Expect[list[Result[Enqueued, OutboxEnqueueError]]](outbox.import_rows(anything))  # ok
        Expect[list[Result[Enqueued, SavePreparationError]]](outbox.import_rows(anything))  # ER: .*list.*list.*\[arg-type\]
        # promise: Outbox.resolve() result in StorageFailure | Unavailable
        Expect[Result[RecordId | None, StorageFailure | Unavailable]](outbox.resolve(anything, choice))  # ok
        Expect[Result[RecordId | None, SavePreparationError | Unavailable]](outbox.resolve(anything, choice))  # ER: .*StorageFailure.*None.*\[arg-type\]

    def use_prepare_command(anything: Any) -> None:
        # promise: prepare_command() result in SavePreparationError
        Expect[Result[Queueable, SavePreparationError]](prepare_command(anything))  # ok
        Expect[Result[Queueable, OutboxEnqueueError]](prepare_command(anything))  # ER: .*Ok.*Ok.*\[arg-type\]

    def use_prepare_plan_edit(user_id: UserId, anything: Any) -> None:
        # promise: prepare_plan_edit() result in SavePreparationError
        Expect[Result[PreparedMutation[PlanSaveRequest], SavePreparationError]](prepare_plan_edit(user_id=user_id, plan=anything, intent=anything))  # ok
        Expect[Result[PreparedMutation[PlanSaveRequest], OutboxEnqueueError]](prepare_plan_edit(user_id=user_id, plan=anything, intent=anything))  # ER: .*PreparedMutation.*PreparedMutation.*\[arg-type\]

    def use_prepare_plan_delete(
        user_id: UserId,
        planned_session_id: PlannedSessionId,
        source_ref: SourceRef,
        revision: Revision,
    ) -> None:
        # promise: prepare_plan_delete() result in SavePreparationError
        Expect[Result[PreparedMutation[PlanDeleteRequest], SavePreparationError]](prepare_plan_delete(user_id=user_id, session_id=planned_session_id, source_ref=source_ref, expected_revision=revision))  # ok
        Expect[Result[PreparedMutation[PlanDeleteRequest], OutboxEnqueueError]](prepare_plan_delete(user_id=user_id, session_id=planned_session_id, source_ref=source_ref, expected_revision=revision))  # ER: .*PreparedMutation.*PreparedMutation.*\[arg-type\]

    def use_prepare_plan_create(user_id: UserId, anything: Any) -> None:
        # promise: prepare_plan_create() result in SavePreparationError
        Expect[Result[CreatePlanRequest, SavePreparationError]](prepare_plan_create(user_id=user_id, plan=anything, intent=anything))  # ok
        Expect[Result[CreatePlanRequest, OutboxEnqueueError]](prepare_plan_create(user_id=user_id, plan=anything, intent=anything))  # ER: .*CreatePlanRequest.*CreatePlanRequest.*\[arg-type\]

    def use_prepare_legacy_plan_row(anything: Any) -> None:
        # promise: prepare_legacy_plan_row() result in SavePreparationError
        Expect[Result[PreparedMutation[PlanDeleteRequest | PlanSaveRequest], SavePreparationError]](prepare_legacy_plan_row(row=anything))  # ok
        Expect[Result[PreparedMutation[PlanDeleteRequest | PlanSaveRequest], OutboxEnqueueError]](prepare_legacy_plan_row(row=anything))  # ER: .*PreparedMutation.*PreparedMutation.*\[arg-type\]

    def use_prepare_completed_session_create(user_id: UserId, anything: Any) -> None:
        # promise: prepare_completed_session_create() result in SavePreparationError
        Expect[Result[PreparedMutation[CreateRequest], SavePreparationError]](prepare_completed_session_create(user_id=user_id, session=anything))  # ok
        Expect[Result[PreparedMutation[CreateRequest], OutboxEnqueueError]](prepare_completed_session_create(user_id=user_id, session=anything))  # ER: .*PreparedMutation.*PreparedMutation.*\[arg-type\]

    def use_prepare_merged_create(user_id: UserId, source_ref: SourceRef, anything: Any) -> None:
        # promise: prepare_merged_create() result in SavePreparationError
        Expect[Result[PreparedMutation[CreateRequest], SavePreparationError]](prepare_merged_create(user_id=user_id, source_ref=source_ref, session=anything))  # ok
        Expect[Result[PreparedMutation[CreateRequest], OutboxEnqueueError]](prepare_merged_create(user_id=user_id, source_ref=source_ref, session=anything))  # ER: .*PreparedMutation.*PreparedMutation.*\[arg-type\]

    def use_prepare_completed_session_update(user_id: UserId, anything: Any) -> None:
        # promise: prepare_completed_session_update() result in SavePreparationError
        Expect[Result[PreparedMutation[UpdateRequest], SavePreparationError]](prepare_completed_session_update(user_id=user_id, session=anything, base=anything))  # ok
        Expect[Result[PreparedMutation[UpdateRequest], OutboxEnqueueError]](prepare_completed_session_update(user_id=user_id, session=anything, base=anything))  # ER: .*PreparedMutation.*PreparedMutation.*\[arg-type\]

    def use_prepare_completed_session_update_resend(
        user_id: UserId,
        anything: Any,
        session_id: SessionId,
        source_ref: SourceRef,
        revision: Revision,
    ) -> None:
        # promise: prepare_completed_session_update_resend() result in SavePreparationError
        Expect[Result[PreparedMutation[UpdateRequest], SavePreparationError]](prepare_completed_session_update_resend(user_id=user_id, session=anything, session_id=session_id, source_ref=source_ref, expected_revision=revision))  # ok
        Expect[Result[PreparedMutation[UpdateRequest], OutboxEnqueueError]](prepare_completed_session_update_resend(user_id=user_id, session=anything, session_id=session_id, source_ref=source_ref, expected_revision=revision))  # ER: .*PreparedMutation.*PreparedMutation.*\[arg-type\]

    def use_prepare_completed_session_delete(
        user_id: UserId,
        session_id: SessionId,
        source_ref: SourceRef,
        revision: Revision,
    ) -> None:
        # promise: prepare_completed_session_delete() result in SavePreparationError
        Expect[Result[PreparedMutation[DeleteRequest], SavePreparationError]](prepare_completed_session_delete(user_id=user_id, session_id=session_id, source_ref=source_ref, expected_revision=revision))  # ok
        Expect[Result[PreparedMutation[DeleteRequest], OutboxEnqueueError]](prepare_completed_session_delete(user_id=user_id, session_id=session_id, source_ref=source_ref, expected_revision=revision))  # ER: .*PreparedMutation.*PreparedMutation.*\[arg-type\]

    def use_prepare_completed_session_pending_edit(
        user_id: UserId,
        pending_session_id: PendingSessionId,
        source_ref: SourceRef,
        anything: Any,
    ) -> None:
        # promise: prepare_completed_session_pending_edit() result in SavePreparationError
        Expect[Result[PendingEditRequest, SavePreparationError]](prepare_completed_session_pending_edit(user_id=user_id, pending_session_id=pending_session_id, source_ref=source_ref, session=anything))  # ok
        Expect[Result[PendingEditRequest, OutboxEnqueueError]](prepare_completed_session_pending_edit(user_id=user_id, pending_session_id=pending_session_id, source_ref=source_ref, session=anything))  # ER: .*PendingEditRequest.*PendingEditRequest.*\[arg-type\]

    def use_prepare_completed_session_pending_delete(
        user_id: UserId,
        pending_session_id: PendingSessionId,
        source_ref: SourceRef,
    ) -> None:
        # promise: prepare_completed_session_pending_delete() result in SavePreparationError
        Expect[Result[PendingDeleteRequest, SavePreparationError]](prepare_completed_session_pending_delete(user_id=user_id, pending_session_id=pending_session_id, source_ref=source_ref))  # ok
        Expect[Result[PendingDeleteRequest, OutboxEnqueueError]](prepare_completed_session_pending_delete(user_id=user_id, pending_session_id=pending_session_id, source_ref=source_ref))  # ER: .*PendingDeleteRequest.*PendingDeleteRequest.*\[arg-type\]
