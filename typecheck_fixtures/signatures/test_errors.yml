# Each function and outcome gives errors of its own side alone.

- case: no_assembler_gives_an_enqueue_error
  guarantee: Disjoint errors
  main: |
    from barbelic import prepare_completed_session_create as create
    from barbelic import prepare_completed_session_delete as delete
    from barbelic import prepare_completed_session_pending_delete as pending_delete
    from barbelic import prepare_completed_session_pending_edit as pending_edit
    from barbelic import prepare_completed_session_update as update
    from barbelic import prepare_completed_session_update_resend as update_resend
    from barbelic import prepare_legacy_plan_row as legacy_plan_row
    from barbelic import prepare_merged_create as merged_create
    from barbelic import prepare_plan_create as plan_create
    from barbelic import prepare_plan_delete as plan_delete
    from barbelic import prepare_plan_edit as plan_edit
    from barbelic_contracts import (
        LegacyPlanRow, OperationId, OutboxEnqueueError, PendingSessionId, Plan, PlanCreateIntent,
        PlanEditIntent, PlannedSessionId, Result, Revision, SavePreparationError, Session,
        SessionId, SourceRef, UserId, WriteBase,
    )

    class Results:
        not_prepared: Result[object, SavePreparationError]
        not_queued: Result[object, OutboxEnqueueError]

    def assemble(
        to: Results,
        user: UserId,
        done: SessionId,
        planned: PlannedSessionId,
        queued: PendingSessionId,
        ref: SourceRef,
        n: Revision,
        operation: OperationId,
        session: Session,
        plan: Plan,
        base: WriteBase,
        edit: PlanEditIntent,
        new: PlanCreateIntent,
        row: LegacyPlanRow,
    ) -> None:
        to.not_prepared = create(user_id=user, session=session, operation_id=operation, source_ref=ref, planned_session_id=planned)  # ok
        to.not_queued = create(user_id=user, session=session, operation_id=operation, source_ref=ref, planned_session_id=planned)  # ER: .*InvalidInput.*IdentityConflict.*\[assignment\]
        to.not_prepared = merged_create(user_id=user, session=session, source_ref=ref, planned_session_id=planned)  # ok
        to.not_queued = merged_create(user_id=user, session=session, source_ref=ref, planned_session_id=planned)  # ER: .*InvalidInput.*IdentityConflict.*\[assignment\]
        to.not_prepared = update(user_id=user, session=session, base=base)  # ok
        to.not_queued = update(user_id=user, session=session, base=base)  # ER: .*InvalidInput.*IdentityConflict.*\[assignment\]
        to.not_prepared = update_resend(user_id=user, session=session, session_id=done, source_ref=ref, expected_revision=n)  # ok
        to.not_queued = update_resend(user_id=user, session=session, session_id=done, source_ref=ref, expected_revision=n)  # ER: .*InvalidInput.*IdentityConflict.*\[assignment\]
        to.not_prepared = delete(user_id=user, session_id=done, source_ref=ref, expected_revision=n)  # ok
        to.not_queued = delete(user_id=user, session_id=done, source_ref=ref, expected_revision=n)  # ER: .*InvalidInput.*IdentityConflict.*\[assignment\]
        to.not_prepared = pending_edit(user_id=user, pending_session_id=queued, source_ref=ref, session=session)  # ok
        to.not_queued = pending_edit(user_id=user, pending_session_id=queued, source_ref=ref, session=session)  # ER: .*InvalidInput.*IdentityConflict.*\[assignment\]
        to.not_prepared = pending_delete(user_id=user, pending_session_id=queued, source_ref=ref)  # ok
        to.not_queued = pending_delete(user_id=user, pending_session_id=queued, source_ref=ref)  # ER: .*InvalidInput.*IdentityConflict.*\[assignment\]
        to.not_prepared = plan_edit(user_id=user, plan=plan, intent=edit)  # ok
        to.not_queued = plan_edit(user_id=user, plan=plan, intent=edit)  # ER: .*InvalidInput.*IdentityConflict.*\[assignment\]
        to.not_prepared = plan_delete(user_id=user, session_id=planned, source_ref=ref, expected_revision=n)  # ok
        to.not_queued = plan_delete(user_id=user, session_id=planned, source_ref=ref, expected_revision=n)  # ER: .*InvalidInput.*IdentityConflict.*\[assignment\]
        to.not_prepared = plan_create(user_id=user, plan=plan, intent=new)  # ok
        to.not_queued = plan_create(user_id=user, plan=plan, intent=new)  # ER: .*InvalidInput.*IdentityConflict.*\[assignment\]
        to.not_prepared = legacy_plan_row(row=row)  # ok
        to.not_queued = legacy_plan_row(row=row)  # ER: .*InvalidInput.*IdentityConflict.*\[assignment\]

- case: decoding_and_queueing_give_their_own_errors
  guarantee: Disjoint errors
  main: |
    from barbelic import (
        adopt_receipt, decode_plan_detail, decode_receipt, decode_session_detail, prepare_command,
    )
    from barbelic_contracts import (
        CreateRequest, OutboxEnqueueError, OutboxPort, PlanSaveRequest, Queueable, Receipt, Result,
        SavePreparationError,
    )

    class Results:
        not_prepared: Result[object, SavePreparationError]
        not_queued: Result[object, OutboxEnqueueError]

    def decode(to: Results, json: dict[str, object]) -> None:
        to.not_prepared = prepare_command(json)  # ok
        to.not_queued = prepare_command(json)  # ER: .*InvalidInput.*IdentityConflict.*\[assignment\]
        to.not_prepared = decode_session_detail(json)  # ok
        to.not_queued = decode_session_detail(json)  # ER: .*InvalidInput.*IdentityConflict.*\[assignment\]
        to.not_prepared = decode_plan_detail(json)  # ok
        to.not_queued = decode_plan_detail(json)  # ER: .*InvalidInput.*IdentityConflict.*\[assignment\]
        to.not_prepared = decode_receipt(json)  # ok
        to.not_queued = decode_receipt(json)  # ER: .*InvalidInput.*IdentityConflict.*\[assignment\]

    def adopt(to: Results, workout: CreateRequest, plan: PlanSaveRequest, receipt: Receipt) -> None:
        to.not_prepared = adopt_receipt(workout, receipt)  # ok
        to.not_queued = adopt_receipt(workout, receipt)  # ER: .*InvalidInput.*IdentityConflict.*\[assignment\]
        to.not_prepared = adopt_receipt(plan, receipt)  # ok
        to.not_queued = adopt_receipt(plan, receipt)  # ER: .*InvalidInput.*IdentityConflict.*\[assignment\]

    def enqueue(to: Results, outbox: OutboxPort, save: Queueable) -> None:
        to.not_queued = outbox.enqueue(save)  # ok
        to.not_prepared = outbox.enqueue(save)  # ER: .*IdentityConflict.*InvalidInput.*\[assignment\]

- case: a_refusal_may_come_from_either_side
  guarantee: Disjoint errors
  main: |
    from barbelic_contracts import OutboxEnqueueError, Refused, SavePreparationError, Unavailable

    class Screen:
        refusal: SavePreparationError | OutboxEnqueueError | Unavailable
        not_queued: OutboxEnqueueError

    def show(to: Screen, refused: Refused) -> None:
        to.refusal = refused.error  # ok
        to.not_queued = refused.error  # ER: .*InvalidInput.*IdentityConflict.*\[assignment\]
