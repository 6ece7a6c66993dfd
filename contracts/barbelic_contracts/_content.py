"""What a lifter logs.

Content is generic over its child ids. Plain `Session` and `Plan` hold none; content read from
the server may, and so cannot reach a create, a resend or a pending edit until
`without_child_ids` has converted it.
"""

import datetime as dt
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Generic, Literal, TypeAlias, final, overload

from typing_extensions import TypeVar

from ._ids import ExerciseId, ExerciseRowId, SetRowId

SetType: TypeAlias = Literal["normal", "warmup", "dropset", "failure"]
WeightUnit: TypeAlias = Literal["kg", "lb"]
Measure: TypeAlias = Literal["weight", "reps", "durationSeconds", "distanceMeters"]

ExerciseRow_co = TypeVar("ExerciseRow_co", bound=ExerciseRowId | None, default=None, covariant=True)
SetRow_co = TypeVar("SetRow_co", bound=SetRowId | None, default=None, covariant=True)


@final
@dataclass(frozen=True, kw_only=True)
class WorkoutSet(Generic[SetRow_co]):
    """`None` is absent and zero is a value. Assistance is logged as a positive weight."""

    type: SetType = "normal"
    weight: float | None = None
    weight_unit: WeightUnit = "kg"
    reps: int | None = None
    rpe: float | None = None
    duration_seconds: int | None = None
    distance_meters: float | None = None
    note: str | None = None
    existing_set_id: SetRow_co | None = None


@final
@dataclass(frozen=True, kw_only=True)
class Exercise(Generic[ExerciseRow_co, SetRow_co]):
    exercise_id: ExerciseId
    note: str | None = None
    superset_group: int | None = None
    existing_exercise_id: ExerciseRow_co | None = None
    sets: Sequence[WorkoutSet[SetRow_co]]


@final
@dataclass(frozen=True, kw_only=True)
class Session(Generic[ExerciseRow_co, SetRow_co]):
    """A completed workout. `date` is the lifter's local day; the instants must be aware."""

    date: dt.date
    title: str | None = None
    note: str | None = None
    started_at: dt.datetime | None = None
    ended_at: dt.datetime | None = None
    exercises: Sequence[Exercise[ExerciseRow_co, SetRow_co]]


@final
@dataclass(frozen=True, kw_only=True)
class Plan(Generic[ExerciseRow_co, SetRow_co]):
    date: dt.date
    title: str | None = None
    note: str | None = None
    exercises: Sequence[Exercise[ExerciseRow_co, SetRow_co]]


SessionWithIds: TypeAlias = Session[ExerciseRowId | None, SetRowId | None]
PlanWithIds: TypeAlias = Plan[ExerciseRowId | None, SetRowId | None]


@overload
def without_child_ids(content: SessionWithIds) -> Session: ...
@overload
def without_child_ids(content: PlanWithIds) -> Plan: ...
def without_child_ids(content: SessionWithIds | PlanWithIds) -> SessionWithIds | PlanWithIds:
    exercises = tuple(
        replace(
            exercise,
            existing_exercise_id=None,
            sets=tuple(replace(each, existing_set_id=None) for each in exercise.sets),
        )
        for exercise in content.exercises
    )
    return replace(content, exercises=exercises)
