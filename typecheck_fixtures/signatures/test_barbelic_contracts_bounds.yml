# Written by `barbelic init` (607e95d8). Once you edit this file, it is yours.
- case: barbelic_contracts_bounds
  guarantee: Durable kinds
  main: |
    from typing import Any, Generic, Literal, TypeVar

    from barbelic_contracts import (
        DurableRequest, Exercise, ExerciseRowId, PlanCopy, PreparedMutation, Saved, SessionCopy,
        SetRowId, WorkoutSet, WriteSource,
    )

    T = TypeVar("T")

    class Expect(Generic[T]):
        def __init__(self, value: T) -> None: ...

    def use_exercise_row_co(anything: Any) -> None:
        # promise: ExerciseRow_co
        Expect[Exercise[ExerciseRowId | None, SetRowId | None]](anything)  # ok
        Expect[Exercise[str | None, SetRowId | None]](anything)  # ER: .*str.*Exercise.*ExerciseRowId.*\[type-var\]

    def use_set_row_co(anything: Any) -> None:
        # promise: SetRow_co
        Expect[WorkoutSet[SetRowId | None]](anything)  # ok
        Expect[WorkoutSet[str | None]](anything)  # ER: .*str.*WorkoutSet.*SetRowId.*\[type-var\]

    def use_copy_co(anything: Any) -> None:
        # promise: Copy_co
        Expect[Saved[SessionCopy[Literal["receipt"]] | PlanCopy[Literal["receipt"]] | None]](anything)  # ok
        Expect[Saved[bytes]](anything)  # ER: .*bytes.*Saved.*SessionCopy.*\[type-var\]

    def use_source_co(anything: Any) -> None:
        # promise: Source_co
        Expect[SessionCopy[WriteSource]](anything)  # ok
        Expect[SessionCopy[Literal["another"]]](anything)  # ER: .*Literal.*SessionCopy.*Literal.*\[type-var\]

    def use_durable_co(anything: Any) -> None:
        # promise: Durable_co
        Expect[PreparedMutation[DurableRequest]](anything)  # ok
        Expect[PreparedMutation[bytes]](anything)  # ER: .*bytes.*PreparedMutation.*CreateRequest.*\[type-var\]
