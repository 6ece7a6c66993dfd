# What goes into a request, and what it holds, cannot be changed.

- case: no_payload_can_be_changed
  guarantee: Immutability
  main: |
    from types import SimpleNamespace

    from barbelic_contracts import (
        CreatePlanRequest, DeleteRequest, PendingDeleteRequest, PendingEditRequest,
        PlanDeleteRequest, PlanSaveRequest, UpdateRequest,
    )

    def workouts(mutable: SimpleNamespace, update: UpdateRequest, delete: DeleteRequest) -> None:
        mutable.session_id = update.payload.session_id  # ok
        update.payload.session_id = update.payload.session_id  # ER: .*session_id.*UpdatePayload.*\[misc\]
        mutable.session_id = delete.payload.session_id  # ok
        delete.payload.session_id = delete.payload.session_id  # ER: .*session_id.*DeletePayload.*\[misc\]

    def plans(
        mutable: SimpleNamespace,
        save: PlanSaveRequest,
        delete: PlanDeleteRequest,
        create: CreatePlanRequest,
    ) -> None:
        mutable.plan = save.payload.plan  # ok
        save.payload.plan = save.payload.plan  # ER: .*plan.*PlanSavePayload.*\[misc\]
        mutable.session_id = delete.payload.session_id  # ok
        delete.payload.session_id = delete.payload.session_id  # ER: .*session_id.*PlanDeletePayload.*\[misc\]
        mutable.plan = create.payload.plan  # ok
        create.payload.plan = create.payload.plan  # ER: .*plan.*CreatePlanPayload.*\[misc\]
        mutable.note = create.payload.plan.note  # ok
        create.payload.plan.note = create.payload.plan.note  # ER: .*note.*Plan.*\[misc\]

    def carriers(
        mutable: SimpleNamespace,
        edit: PendingEditRequest,
        delete: PendingDeleteRequest,
    ) -> None:
        mutable.session = edit.payload.session  # ok
        edit.payload.session = edit.payload.session  # ER: .*session.*PendingEditPayload.*\[misc\]
        mutable.pending_session_id = delete.payload.pending_session_id  # ok
        delete.payload.pending_session_id = delete.payload.pending_session_id  # ER: .*pending_session_id.*PendingDeletePayload.*\[misc\]

- case: no_input_or_stored_row_can_be_changed
  guarantee: Immutability
  main: |
    from types import SimpleNamespace

    from barbelic import Deps, FixedAuth
    from barbelic_contracts import (
        Credentials, LegacyPlanBase, LegacyPlanRow, PlanCreateIntent, PreparedRow, UnreadableRow,
        WorkoutDraft,
    )

    def inputs(
        mutable: SimpleNamespace,
        plan_create_intent: PlanCreateIntent,
        legacy_plan_base: LegacyPlanBase,
        deps: Deps,
        fixed_auth: FixedAuth,
        credentials: Credentials,
        workout_draft: WorkoutDraft,
    ) -> None:
        mutable.operation_id = plan_create_intent.operation_id  # ok
        plan_create_intent.operation_id = plan_create_intent.operation_id  # ER: .*operation_id.*PlanCreateIntent.*\[misc\]
        mutable.source_ref = legacy_plan_base.source_ref  # ok
        legacy_plan_base.source_ref = legacy_plan_base.source_ref  # ER: .*source_ref.*LegacyPlanBase.*\[misc\]
        mutable.clock = deps.clock  # ok
        deps.clock = deps.clock  # ER: .*clock.*Deps.*\[misc\]
        mutable.user_id = fixed_auth.user_id  # ok
        fixed_auth.user_id = fixed_auth.user_id  # ER: .*user_id.*FixedAuth.*\[misc\]
        mutable.user_id = credentials.user_id  # ok
        credentials.user_id = credentials.user_id  # ER: .*user_id.*Credentials.*\[misc\]
        mutable.session = workout_draft.session  # ok
        workout_draft.session = workout_draft.session  # ER: .*session.*WorkoutDraft.*\[misc\]

    def rows(
        mutable: SimpleNamespace,
        prepared_row: PreparedRow,
        legacy_plan_row: LegacyPlanRow,
        unreadable_row: UnreadableRow,
    ) -> None:
        mutable.request_hash = prepared_row.request_hash  # ok
        prepared_row.request_hash = prepared_row.request_hash  # ER: .*request_hash.*PreparedRow.*\[misc\]
        mutable.client_mutation_id = legacy_plan_row.client_mutation_id  # ok
        legacy_plan_row.client_mutation_id = legacy_plan_row.client_mutation_id  # ER: .*client_mutation_id.*LegacyPlanRow.*\[misc\]
        mutable.original = unreadable_row.original  # ok
        unreadable_row.original = unreadable_row.original  # ER: .*original.*UnreadableRow.*\[misc\]
