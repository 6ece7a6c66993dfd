# Each request, intent and stored row has exactly one tag.

- case: each_request_has_one_kind
  guarantee: Durable kinds
  main: |
    from typing import Literal

    from barbelic_contracts import (
        CreatePlanRequest, CreateRequest, DeleteRequest, PendingDeleteRequest, PendingEditRequest,
        PlanDeleteRequest, PlanSaveRequest, UpdateRequest,
    )

    class Tags:
        save_workout: Literal["save_workout"]
        update_completed_session: Literal["update_completed_session"]
        delete_completed_session: Literal["delete_completed_session"]
        save_plan: Literal["save_plan"]
        delete_planned_session: Literal["delete_planned_session"]
        pending_edit: Literal["pending_edit"]
        pending_delete: Literal["pending_delete"]
        create_plan: Literal["create_plan"]

    def tell_apart(
        to: Tags,
        create_request: CreateRequest,
        update_request: UpdateRequest,
        delete_request: DeleteRequest,
        plan_save_request: PlanSaveRequest,
        plan_delete_request: PlanDeleteRequest,
        pending_edit_request: PendingEditRequest,
        pending_delete_request: PendingDeleteRequest,
        create_plan_request: CreatePlanRequest,
    ) -> None:
        to.save_workout = create_request.kind  # ok
        to.update_completed_session = create_request.kind  # ER: .*save_workout.*update_completed_session.*\[assignment\]
        to.update_completed_session = update_request.kind  # ok
        to.delete_completed_session = update_request.kind  # ER: .*update_completed_session.*delete_completed_session.*\[assignment\]
        to.delete_completed_session = delete_request.kind  # ok
        to.save_plan = delete_request.kind  # ER: .*delete_completed_session.*save_plan.*\[assignment\]
        to.save_plan = plan_save_request.kind  # ok
        to.delete_planned_session = plan_save_request.kind  # ER: .*save_plan.*delete_planned_session.*\[assignment\]
        to.delete_planned_session = plan_delete_request.kind  # ok
        to.pending_edit = plan_delete_request.kind  # ER: .*delete_planned_session.*pending_edit.*\[assignment\]
        to.pending_edit = pending_edit_request.kind  # ok
        to.pending_delete = pending_edit_request.kind  # ER: .*pending_edit.*pending_delete.*\[assignment\]
        to.pending_delete = pending_delete_request.kind  # ok
        to.create_plan = pending_delete_request.kind  # ER: .*pending_delete.*create_plan.*\[assignment\]
        to.create_plan = create_plan_request.kind  # ok
        to.save_workout = create_plan_request.kind  # ER: .*create_plan.*save_workout.*\[assignment\]

- case: each_intent_has_one_kind
  guarantee: Durable kinds
  main: |
    from typing import Literal

    from barbelic_contracts import PlanCreateIntent, PlanEditIntent

    class Tags:
        edit: Literal["edit"]
        create: Literal["create"]

    def tell_apart(
        to: Tags,
        plan_edit_intent: PlanEditIntent,
        plan_create_intent: PlanCreateIntent,
    ) -> None:
        to.edit = plan_edit_intent.kind  # ok
        to.create = plan_edit_intent.kind  # ER: .*edit.*create.*\[assignment\]
        to.create = plan_create_intent.kind  # ok
        to.edit = plan_create_intent.kind  # ER: .*create.*edit.*\[assignment\]

- case: each_stored_row_has_one_status
  guarantee: Durable kinds
  main: |
    from typing import Literal

    from barbelic_contracts import LegacyPlanRow, PreparedRow, UnreadableRow

    class Tags:
        prepared: Literal["prepared"]
        needs_preparation: Literal["needs_preparation"]
        unreadable: Literal["unreadable"]

    def tell_apart(
        to: Tags,
        prepared_row: PreparedRow,
        legacy_plan_row: LegacyPlanRow,
        unreadable_row: UnreadableRow,
    ) -> None:
        to.prepared = prepared_row.status  # ok
        to.needs_preparation = prepared_row.status  # ER: .*prepared.*needs_preparation.*\[assignment\]
        to.needs_preparation = legacy_plan_row.status  # ok
        to.unreadable = legacy_plan_row.status  # ER: .*needs_preparation.*unreadable.*\[assignment\]
        to.unreadable = unreadable_row.status  # ok
        to.prepared = unreadable_row.status  # ER: .*unreadable.*prepared.*\[assignment\]
