- case: row_ids_reach_only_an_edit
  guarantee: Child ids
  main: |
    from barbelic import prepare_completed_session_create as create
    from barbelic import prepare_completed_session_pending_edit as pending_edit
    from barbelic import prepare_completed_session_update as update
    from barbelic import prepare_completed_session_update_resend as resend
    from barbelic import prepare_merged_create as merged_create
    from barbelic import prepare_plan_create as plan_create
    from barbelic import prepare_plan_edit as plan_edit
    from barbelic_contracts import (
        PendingSessionId, PlanCreateIntent, PlanEditIntent, PlanWithIds, Revision, SessionId,
        SessionWithIds, SourceRef, UserId, WriteBase, without_child_ids,
    )

    def workouts(
        user: UserId, read: SessionWithIds, base: WriteBase, queued: PendingSessionId, done: SessionId, ref: SourceRef, n: Revision
    ) -> None:
        plain = without_child_ids(read)
        update(user_id=user, session=read, base=base)
        update(user_id=user, session=plain, base=base)

        create(user_id=user, session=plain)  # ok
        create(user_id=user, session=read)  # ER: .*session.*ExerciseRowId.*SetRowId.*\[arg-type\]

        merged_create(user_id=user, source_ref=ref, session=plain)  # ok
        merged_create(user_id=user, source_ref=ref, session=read)  # ER: .*session.*ExerciseRowId.*SetRowId.*\[arg-type\]

        pending_edit(user_id=user, pending_session_id=queued, source_ref=ref, session=plain)  # ok
        pending_edit(user_id=user, pending_session_id=queued, source_ref=ref, session=read)  # ER: .*session.*ExerciseRowId.*SetRowId.*\[arg-type\]

        resend(user_id=user, session=plain, session_id=done, source_ref=ref, expected_revision=n)  # ok
        resend(user_id=user, session=read, session_id=done, source_ref=ref, expected_revision=n)  # ER: .*session.*ExerciseRowId.*SetRowId.*\[arg-type\]

    def plans(user: UserId, read: PlanWithIds, new: PlanCreateIntent, edit: PlanEditIntent) -> None:
        plan_edit(user_id=user, plan=read, intent=edit)
        plan_create(user_id=user, plan=without_child_ids(read), intent=new)  # ok
        plan_create(user_id=user, plan=read, intent=new)  # ER: .*plan.*ExerciseRowId.*SetRowId.*\[arg-type\]

- case: one_row_id_is_enough_to_be_refused
  guarantee: Child ids
  main: |
    from datetime import date

    from barbelic import prepare_completed_session_create as create
    from barbelic_contracts import Exercise, ExerciseId, ExerciseRowId, Session, SetRowId, UserId, WorkoutSet

    def written_by_hand(user: UserId, day: date, squat: ExerciseId, exercise_row: ExerciseRowId, set_row: SetRowId) -> None:
        plain = Session(date=day, exercises=[Exercise(exercise_id=squat, sets=[WorkoutSet(reps=5)])])
        with_set = Session(date=day, exercises=[Exercise(exercise_id=squat, sets=[WorkoutSet(existing_set_id=set_row)])])
        with_exercise = Session(date=day, exercises=[Exercise(exercise_id=squat, existing_exercise_id=exercise_row, sets=[WorkoutSet()])])
        create(user_id=user, session=plain)  # ok
        create(user_id=user, session=with_set)  # ER: .*session.*SetRowId.*\[arg-type\]
        create(user_id=user, session=with_exercise)  # ER: .*session.*ExerciseRowId.*\[arg-type\]

        WorkoutSet(existing_set_id=set_row)  # ok
        WorkoutSet(existing_set_id=exercise_row)  # ER: .*existing_set_id.*ExerciseRowId.*\[arg-type\]

        Exercise(exercise_id=squat, existing_exercise_id=exercise_row, sets=[WorkoutSet()])  # ok
        Exercise(exercise_id=squat, existing_exercise_id=set_row, sets=[WorkoutSet()])  # ER: .*existing_exercise_id.*SetRowId.*\[arg-type\]
