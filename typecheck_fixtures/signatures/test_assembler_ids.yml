# Each id argument of each assembler refuses another id.

- case: workout_assemblers_refuse_other_ids
  guarantee: Ids
  main: |
    from barbelic import prepare_completed_session_create as create
    from barbelic import prepare_completed_session_pending_delete as pending_delete
    from barbelic import prepare_completed_session_pending_edit as pending_edit
    from barbelic import prepare_completed_session_update as update
    from barbelic import prepare_completed_session_update_resend as update_resend
    from barbelic import prepare_merged_create as merged_create
    from barbelic_contracts import (
        OperationId, PendingSessionId, PlannedSessionId, Revision, Session, SessionId, SourceRef,
        UserId, WriteBase,
    )

    def assemble(
        user: UserId,
        done: SessionId,
        planned: PlannedSessionId,
        queued: PendingSessionId,
        ref: SourceRef,
        n: Revision,
        operation: OperationId,
        session: Session,
        base: WriteBase,
    ) -> None:
        create(user_id=user, session=session, operation_id=operation, source_ref=ref, planned_session_id=planned)  # ok
        create(user_id=done, session=session, operation_id=operation, source_ref=ref, planned_session_id=planned)  # ER: .*user_id.*SessionId.*UserId.*\[arg-type\]
        create(user_id=user, session=session, operation_id=ref, source_ref=ref, planned_session_id=planned)  # ER: .*operation_id.*SourceRef.*OperationId.*\[arg-type\]
        create(user_id=user, session=session, operation_id=operation, source_ref=operation, planned_session_id=planned)  # ER: .*source_ref.*OperationId.*SourceRef.*\[arg-type\]
        create(user_id=user, session=session, operation_id=operation, source_ref=ref, planned_session_id=done)  # ER: .*planned_session_id.*SessionId.*PlannedSessionId.*\[arg-type\]

        merged_create(user_id=user, session=session, source_ref=ref, planned_session_id=planned)  # ok
        merged_create(user_id=done, session=session, source_ref=ref, planned_session_id=planned)  # ER: .*user_id.*SessionId.*UserId.*\[arg-type\]
        merged_create(user_id=user, session=session, source_ref=operation, planned_session_id=planned)  # ER: .*source_ref.*OperationId.*SourceRef.*\[arg-type\]
        merged_create(user_id=user, session=session, source_ref=ref, planned_session_id=done)  # ER: .*planned_session_id.*SessionId.*PlannedSessionId.*\[arg-type\]

        update(user_id=user, session=session, base=base)  # ok
        update(user_id=done, session=session, base=base)  # ER: .*user_id.*SessionId.*UserId.*\[arg-type\]

        update_resend(user_id=user, session=session, session_id=done, source_ref=ref, expected_revision=n)  # ok
        update_resend(user_id=done, session=session, session_id=done, source_ref=ref, expected_revision=n)  # ER: .*user_id.*SessionId.*UserId.*\[arg-type\]
        update_resend(user_id=user, session=session, session_id=planned, source_ref=ref, expected_revision=n)  # ER: .*session_id.*PlannedSessionId.*SessionId.*\[arg-type\]
        update_resend(user_id=user, session=session, session_id=done, source_ref=operation, expected_revision=n)  # ER: .*source_ref.*OperationId.*SourceRef.*\[arg-type\]
        update_resend(user_id=user, session=session, session_id=done, source_ref=ref, expected_revision=3)  # ER: .*expected_revision.*int.*Revision.*\[arg-type\]

        pending_edit(user_id=user, pending_session_id=queued, source_ref=ref, session=session)  # ok
        pending_edit(user_id=done, pending_session_id=queued, source_ref=ref, session=session)  # ER: .*user_id.*SessionId.*UserId.*\[arg-type\]
        pending_edit(user_id=user, pending_session_id=done, source_ref=ref, session=session)  # ER: .*pending_session_id.*SessionId.*PendingSessionId.*\[arg-type\]
        pending_edit(user_id=user, pending_session_id=queued, source_ref=operation, session=session)  # ER: .*source_ref.*OperationId.*SourceRef.*\[arg-type\]

        pending_delete(user_id=user, pending_session_id=queued, source_ref=ref)  # ok
        pending_delete(user_id=done, pending_session_id=queued, source_ref=ref)  # ER: .*user_id.*SessionId.*UserId.*\[arg-type\]
        pending_delete(user_id=user, pending_session_id=done, source_ref=ref)  # ER: .*pending_session_id.*SessionId.*PendingSessionId.*\[arg-type\]
        pending_delete(user_id=user, pending_session_id=queued, source_ref=operation)  # ER: .*source_ref.*OperationId.*SourceRef.*\[arg-type\]

- case: plan_assemblers_refuse_other_ids
  guarantee: Ids
  main: |
    from barbelic import prepare_plan_create as plan_create
    from barbelic import prepare_plan_delete as plan_delete
    from barbelic import prepare_plan_edit as plan_edit
    from barbelic_contracts import (
        OperationId, Plan, PlanCreateIntent, PlanEditIntent, PlannedSessionId, Revision, SessionId,
        SourceRef, UserId,
    )

    def assemble(
        user: UserId,
        done: SessionId,
        planned: PlannedSessionId,
        ref: SourceRef,
        n: Revision,
        operation: OperationId,
        plan: Plan,
        edit: PlanEditIntent,
        new: PlanCreateIntent,
    ) -> None:
        plan_edit(user_id=user, plan=plan, intent=edit)  # ok
        plan_edit(user_id=done, plan=plan, intent=edit)  # ER: .*user_id.*SessionId.*UserId.*\[arg-type\]

        plan_delete(user_id=user, session_id=planned, source_ref=ref, expected_revision=n)  # ok
        plan_delete(user_id=done, session_id=planned, source_ref=ref, expected_revision=n)  # ER: .*user_id.*SessionId.*UserId.*\[arg-type\]
        plan_delete(user_id=user, session_id=done, source_ref=ref, expected_revision=n)  # ER: .*session_id.*SessionId.*PlannedSessionId.*\[arg-type\]
        plan_delete(user_id=user, session_id=planned, source_ref=operation, expected_revision=n)  # ER: .*source_ref.*OperationId.*SourceRef.*\[arg-type\]
        plan_delete(user_id=user, session_id=planned, source_ref=ref, expected_revision=3)  # ER: .*expected_revision.*int.*Revision.*\[arg-type\]

        plan_create(user_id=user, plan=plan, intent=new)  # ok
        plan_create(user_id=done, plan=plan, intent=new)  # ER: .*user_id.*SessionId.*UserId.*\[arg-type\]
