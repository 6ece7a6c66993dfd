# Content keeps each child id apart, at every depth.

- case: content_gives_its_own_child_ids
  guarantee: Child ids
  main: |
    from barbelic_contracts import ExerciseId, ExerciseRowId, PlanWithIds, SessionWithIds, SetRowId

    class Ids:
        exercise: ExerciseId
        exercise_row: ExerciseRowId
        maybe_exercise_row: ExerciseRowId | None
        maybe_set_row: SetRowId | None

    def workouts(to: Ids, session: SessionWithIds) -> None:
        to.exercise = session.exercises[0].exercise_id  # ok
        to.exercise_row = session.exercises[0].exercise_id  # ER: .*ExerciseId.*ExerciseRowId.*\[assignment\]
        to.maybe_exercise_row = session.exercises[0].existing_exercise_id  # ok
        to.maybe_set_row = session.exercises[0].existing_exercise_id  # ER: .*ExerciseRowId.*SetRowId.*\[assignment\]
        to.maybe_set_row = session.exercises[0].sets[0].existing_set_id  # ok
        to.maybe_exercise_row = session.exercises[0].sets[0].existing_set_id  # ER: .*SetRowId.*ExerciseRowId.*\[assignment\]

    def plans(to: Ids, plan: PlanWithIds) -> None:
        to.maybe_exercise_row = plan.exercises[0].existing_exercise_id  # ok
        to.maybe_set_row = plan.exercises[0].existing_exercise_id  # ER: .*ExerciseRowId.*SetRowId.*\[assignment\]
        to.maybe_set_row = plan.exercises[0].sets[0].existing_set_id  # ok
        to.maybe_exercise_row = plan.exercises[0].sets[0].existing_set_id  # ER: .*SetRowId.*ExerciseRowId.*\[assignment\]

- case: content_takes_only_its_own_child_ids
  guarantee: Child ids
  main: |
    from barbelic_contracts import Exercise, ExerciseId, ExerciseRowId, SetRowId, WorkoutSet

    def build(squat: ExerciseId, exercise_row: ExerciseRowId, set_row: SetRowId) -> None:
        WorkoutSet(existing_set_id=set_row)  # ok
        WorkoutSet(existing_set_id=exercise_row)  # ER: .*existing_set_id.*ExerciseRowId.*\[arg-type\]

        Exercise(exercise_id=squat, existing_exercise_id=exercise_row, sets=[WorkoutSet()])  # ok
        Exercise(exercise_id=squat, existing_exercise_id=set_row, sets=[WorkoutSet()])  # ER: .*existing_exercise_id.*SetRowId.*\[arg-type\]
