- case: a_request_cannot_be_changed
  guarantee: Immutability
  main: |
    from types import SimpleNamespace

    from barbelic_contracts import (
        CreatePlanRequest, CreateRequest, DeleteRequest, PendingDeleteRequest, PendingEditRequest,
        PlanDeleteRequest, PlanSaveRequest, PreparedMutation, UpdateRequest,
    )

    def requests(
        mutable: SimpleNamespace,
        create: CreateRequest,
        update: UpdateRequest,
        delete: DeleteRequest,
        plan_save: PlanSaveRequest,
        plan_delete: PlanDeleteRequest,
        create_plan: CreatePlanRequest,
        pending_edit: PendingEditRequest,
        pending_delete: PendingDeleteRequest,
    ) -> None:
        mutable.payload = create.payload  # ok
        create.payload = create.payload  # ER: .*payload.*CreateRequest.*\[misc\]
        mutable.payload = update.payload  # ok
        update.payload = update.payload  # ER: .*payload.*UpdateRequest.*\[misc\]
        mutable.payload = delete.payload  # ok
        delete.payload = delete.payload  # ER: .*payload.*DeleteRequest.*\[misc\]
        mutable.payload = plan_save.payload  # ok
        plan_save.payload = plan_save.payload  # ER: .*payload.*PlanSaveRequest.*\[misc\]
        mutable.payload = plan_delete.payload  # ok
        plan_delete.payload = plan_delete.payload  # ER: .*payload.*PlanDeleteRequest.*\[misc\]
        mutable.payload = create_plan.payload  # ok
        create_plan.payload = create_plan.payload  # ER: .*payload.*CreatePlanRequest.*\[misc\]
        mutable.payload = pending_edit.payload  # ok
        pending_edit.payload = pending_edit.payload  # ER: .*payload.*PendingEditRequest.*\[misc\]
        mutable.payload = pending_delete.payload  # ok
        pending_delete.payload = pending_delete.payload  # ER: .*payload.*PendingDeleteRequest.*\[misc\]

    def identity(mutable: SimpleNamespace, request: CreateRequest) -> None:
        mutable.kind = request.kind  # ok
        request.kind = request.kind  # ER: .*kind.*read.*only.*\[misc\]
        mutable.user_id = request.user_id  # ok
        request.user_id = request.user_id  # ER: .*user_id.*read.*only.*\[misc\]
        mutable.source_ref = request.source_ref  # ok
        request.source_ref = request.source_ref  # ER: .*source_ref.*read.*only.*\[misc\]
        mutable.client_mutation_id = request.client_mutation_id  # ok
        request.client_mutation_id = request.client_mutation_id  # ER: .*client_mutation_id.*read.*only.*\[misc\]
        mutable.request_hash = request.request_hash  # ok
        request.request_hash = request.request_hash  # ER: .*request_hash.*read.*only.*\[misc\]

    def all_the_way_down(mutable: SimpleNamespace, save: PreparedMutation[CreateRequest]) -> None:
        payload = save.request.payload
        session = payload.session
        exercise = session.exercises[0]
        first_set = exercise.sets[0]
        mutable.request = save.request  # ok
        save.request = save.request  # ER: .*request.*PreparedMutation.*\[misc\]
        mutable.count = save.attempt.count  # ok
        save.attempt.count = save.attempt.count  # ER: .*count.*Attempt.*\[misc\]
        mutable.session = payload.session  # ok
        payload.session = payload.session  # ER: .*session.*CreatePayload.*\[misc\]
        mutable.note = session.note  # ok
        session.note = session.note  # ER: .*note.*Session.*\[misc\]
        mutable.exercise_id = exercise.exercise_id  # ok
        exercise.exercise_id = exercise.exercise_id  # ER: .*exercise_id.*Exercise.*\[misc\]
        mutable.reps = first_set.reps  # ok
        first_set.reps = first_set.reps  # ER: .*reps.*WorkoutSet.*\[misc\]
        list(session.exercises).append(exercise)  # ok
        session.exercises.append(exercise)  # ER: .*Sequence.*append.*\[attr-defined\]
        list(exercise.sets).append(first_set)  # ok
        exercise.sets.append(first_set)  # ER: .*Sequence.*append.*\[attr-defined\]

- case: a_base_cannot_be_changed
  guarantee: Immutability
  main: |
    from types import SimpleNamespace

    from barbelic_contracts import PlanCopy, PlanEditIntent, SessionCopy, WriteBase, WriteSource

    def bases(mutable: SimpleNamespace, base: WriteBase, intent: PlanEditIntent) -> None:
        mutable.session_id = base.session_id  # ok
        base.session_id = base.session_id  # ER: .*session_id.*WriteBase.*\[misc\]
        mutable.source_ref = base.source_ref  # ok
        base.source_ref = base.source_ref  # ER: .*source_ref.*WriteBase.*\[misc\]
        mutable.expected_revision = base.expected_revision  # ok
        base.expected_revision = base.expected_revision  # ER: .*expected_revision.*WriteBase.*\[misc\]
        mutable.write_source = base.write_source  # ok
        base.write_source = base.write_source  # ER: .*write_source.*WriteBase.*\[misc\]
        mutable.expected_revision = intent.expected_revision  # ok
        intent.expected_revision = intent.expected_revision  # ER: .*expected_revision.*PlanEditIntent.*\[misc\]

    def copies(mutable: SimpleNamespace, workout: SessionCopy[WriteSource], plan: PlanCopy[WriteSource]) -> None:
        mutable.write_source = "detail"  # ok
        workout.write_source = "detail"  # ER: .*write_source.*read.*only.*\[misc\]
        mutable.session_id = workout.session_id  # ok
        workout.session_id = workout.session_id  # ER: .*session_id.*SessionCopy.*\[misc\]
        mutable.session_id = plan.session_id  # ok
        plan.session_id = plan.session_id  # ER: .*session_id.*PlanCopy.*\[misc\]
