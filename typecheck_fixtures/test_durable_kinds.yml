- case: only_five_kinds_are_durable
  guarantee: Durable kinds
  main: |
    from barbelic_contracts import (
        Attempt, CreatePlanRequest, CreateRequest, DeleteRequest, DurableKind, PendingDeleteRequest,
        PendingEditRequest, PlanDeleteRequest, PlanSaveRequest, PreparedMutation, UpdateRequest,
    )

    def store(kind: DurableKind) -> None: ...

    def kinds() -> None:
        store("save_workout")
        store("update_completed_session")
        store("delete_completed_session")
        store("delete_planned_session")
        store("save_plan")  # ok
        store("create_plan")  # ER: .*store.*create_plan.*\[arg-type\]
        store("pending_edit")  # ER: .*store.*pending_edit.*\[arg-type\]
        store("pending_delete")  # ER: .*store.*pending_delete.*\[arg-type\]

    def spell_out(saves: list[object]) -> None:
        saves += list[PreparedMutation[PlanSaveRequest]]()  # ok
        saves += list[PreparedMutation[CreatePlanRequest]]()  # ER: .*CreatePlanRequest.*PreparedMutation.*\[type-var\]
        saves += list[PreparedMutation[PendingEditRequest]]()  # ER: .*PendingEditRequest.*PreparedMutation.*\[type-var\]
        saves += list[PreparedMutation[PendingDeleteRequest]]()  # ER: .*PendingDeleteRequest.*PreparedMutation.*\[type-var\]

    def build(
        attempt: Attempt,
        create: CreateRequest,
        update: UpdateRequest,
        delete: DeleteRequest,
        plan_save: PlanSaveRequest,
        plan_delete: PlanDeleteRequest,
        create_plan: CreatePlanRequest,
        pending_edit: PendingEditRequest,
        pending_delete: PendingDeleteRequest,
    ) -> None:
        PreparedMutation(request=create, attempt=attempt)
        PreparedMutation(request=update, attempt=attempt)
        PreparedMutation(request=delete, attempt=attempt)
        PreparedMutation(request=plan_save, attempt=attempt)
        PreparedMutation(request=plan_delete, attempt=attempt)  # ok
        PreparedMutation(request=create_plan, attempt=attempt)  # ER: .*PreparedMutation.*CreatePlanRequest.*\[type-var\]
        PreparedMutation(request=pending_edit, attempt=attempt)  # ER: .*PreparedMutation.*PendingEditRequest.*\[type-var\]
        PreparedMutation(request=pending_delete, attempt=attempt)  # ER: .*PreparedMutation.*PendingDeleteRequest.*\[type-var\]

- case: a_new_plan_is_never_a_durable_save
  guarantee: Durable kinds
  main: |
    from barbelic import prepare_plan_create, prepare_plan_edit
    from barbelic_contracts import (
        DurableRequest, Plan, PlanCreateIntent, PlanEditIntent, PreparedMutation, UserId,
    )

    def keep(save: PreparedMutation[DurableRequest]) -> None: ...

    def plans(user: UserId, plan: Plan, edit: PlanEditIntent, create: PlanCreateIntent) -> None:
        edited = prepare_plan_edit(user_id=user, plan=plan, intent=edit)  # ok
        edited = prepare_plan_edit(user_id=user, plan=plan, intent=create)  # ER: .*intent.*PlanCreateIntent.*PlanEditIntent.*\[arg-type\]

        created = prepare_plan_create(user_id=user, plan=plan, intent=create)  # ok
        created = prepare_plan_create(user_id=user, plan=plan, intent=edit)  # ER: .*intent.*PlanEditIntent.*PlanCreateIntent.*\[arg-type\]

        keep(edited.unwrap())  # ok
        keep(created.unwrap())  # ER: .*keep.*CreatePlanRequest.*PreparedMutation.*\[arg-type\]

- case: one_kind_is_not_another
  guarantee: Durable kinds
  main: |
    from barbelic_contracts import (
        CreateRequest, DeleteRequest, PlanDeleteRequest, PlanSaveRequest, PreparedMutation,
        UpdateRequest,
    )

    class Saves:
        create: PreparedMutation[CreateRequest]
        update: PreparedMutation[UpdateRequest]
        delete: PreparedMutation[DeleteRequest]
        plan_save: PreparedMutation[PlanSaveRequest]
        plan_delete: PreparedMutation[PlanDeleteRequest]

    def as_create(to: Saves, of: Saves) -> None:
        to.create = of.create  # ok
        to.create = of.update  # ER: .*UpdateRequest.*CreateRequest.*\[assignment\]
        to.create = of.delete  # ER: .*DeleteRequest.*CreateRequest.*\[assignment\]
        to.create = of.plan_save  # ER: .*PlanSaveRequest.*CreateRequest.*\[assignment\]
        to.create = of.plan_delete  # ER: .*PlanDeleteRequest.*CreateRequest.*\[assignment\]

    def as_update(to: Saves, of: Saves) -> None:
        to.update = of.update  # ok
        to.update = of.create  # ER: .*CreateRequest.*UpdateRequest.*\[assignment\]
        to.update = of.delete  # ER: .*DeleteRequest.*UpdateRequest.*\[assignment\]
        to.update = of.plan_save  # ER: .*PlanSaveRequest.*UpdateRequest.*\[assignment\]
        to.update = of.plan_delete  # ER: .*PlanDeleteRequest.*UpdateRequest.*\[assignment\]

    def as_delete(to: Saves, of: Saves) -> None:
        to.delete = of.delete  # ok
        to.delete = of.create  # ER: .*CreateRequest.*DeleteRequest.*\[assignment\]
        to.delete = of.update  # ER: .*UpdateRequest.*DeleteRequest.*\[assignment\]
        to.delete = of.plan_save  # ER: .*PlanSaveRequest.*DeleteRequest.*\[assignment\]
        to.delete = of.plan_delete  # ER: .*PlanDeleteRequest.*DeleteRequest.*\[assignment\]

    def as_plan_save(to: Saves, of: Saves) -> None:
        to.plan_save = of.plan_save  # ok
        to.plan_save = of.create  # ER: .*CreateRequest.*PlanSaveRequest.*\[assignment\]
        to.plan_save = of.update  # ER: .*UpdateRequest.*PlanSaveRequest.*\[assignment\]
        to.plan_save = of.delete  # ER: .*DeleteRequest.*PlanSaveRequest.*\[assignment\]
        to.plan_save = of.plan_delete  # ER: .*PlanDeleteRequest.*PlanSaveRequest.*\[assignment\]

    def as_plan_delete(to: Saves, of: Saves) -> None:
        to.plan_delete = of.plan_delete  # ok
        to.plan_delete = of.create  # ER: .*CreateRequest.*PlanDeleteRequest.*\[assignment\]
        to.plan_delete = of.update  # ER: .*UpdateRequest.*PlanDeleteRequest.*\[assignment\]
        to.plan_delete = of.delete  # ER: .*DeleteRequest.*PlanDeleteRequest.*\[assignment\]
        to.plan_delete = of.plan_save  # ER: .*PlanSaveRequest.*PlanDeleteRequest.*\[assignment\]
