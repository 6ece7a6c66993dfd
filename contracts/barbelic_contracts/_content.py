"""What a lifter logs.

These four classes are the one description of content. The validator, the JSON form, the schemas
and the fuzzer all follow from their fields, and from the `Rule` beside a field's type. A field
that holds its default is left out of the JSON, so a new optional field changes no save's hash.

Content is generic over its child ids. Plain `Session` and `Plan` hold none; content read from
the server may, and so cannot reach a create, a resend or a pending edit until
`without_child_ids` has converted it.
"""

import datetime as dt
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Annotated, Generic, Literal, TypeAlias, final, overload

from typing_extensions import TypeVar

from ._ids import ExerciseId, ExerciseRowId, SetRowId
from ._limits import (
    MAX_EXERCISES,
    MAX_NAME_LENGTH,
    MAX_NOTE_LENGTH,
    MAX_NUMBER,
    MAX_RPE,
    MAX_SETS,
    Rule,
)

SetType: TypeAlias = Literal["normal", "warmup", "dropset", "failure"]
"""The part that a set plays in an exercise."""
WeightUnit: TypeAlias = Literal["kg", "lb"]
"""The unit of a set's weight. A weight is never converted."""
Measure: TypeAlias = Literal["weight", "reps", "durationSeconds", "distanceMeters"]
"""What a catalog can say that an exercise records, by the JSON name of the set's field."""
Extra: TypeAlias = Mapping[str, str | float | bool]
"""An app's own fields. Barbelic stores and hashes them, and gives them no meaning."""

Whole: TypeAlias = Annotated[int, Rule(at_most=MAX_NUMBER)]
Amount: TypeAlias = Annotated[float, Rule(at_most=MAX_NUMBER)]
Rpe: TypeAlias = Annotated[float, Rule(at_most=MAX_RPE)]
Title: TypeAlias = Annotated[str, Rule(at_most=MAX_NAME_LENGTH)]
Note: TypeAlias = Annotated[str, Rule(at_most=MAX_NOTE_LENGTH)]

ExerciseRow_co = TypeVar("ExerciseRow_co", bound=ExerciseRowId | None, default=None, covariant=True)
SetRow_co = TypeVar("SetRow_co", bound=SetRowId | None, default=None, covariant=True)


@final
@dataclass(frozen=True, kw_only=True)
class WorkoutSet(Generic[SetRow_co]):
    """One set. `None` is absent and zero is a value. Assistance is logged as a positive weight."""

    type: Annotated[SetType, Rule(always_written=True)] = "normal"
    weight: Amount | None = None
    weight_unit: Annotated[WeightUnit, Rule(written_with="weight")] = "kg"
    reps: Whole | None = None
    rpe: Rpe | None = None
    duration_seconds: Whole | None = None
    distance_meters: Amount | None = None
    note: Note | None = None
    extra: Extra | None = None
    existing_set_id: SetRow_co | None = None


@final
@dataclass(frozen=True, kw_only=True)
class Exercise(Generic[ExerciseRow_co, SetRow_co]):
    """One exercise of a workout or plan, with at least one set."""

    exercise_id: ExerciseId
    note: Note | None = None
    superset_group: Whole | None = None
    extra: Extra | None = None
    existing_exercise_id: ExerciseRow_co | None = None
    sets: Annotated[Sequence[WorkoutSet[SetRow_co]], Rule(at_most=MAX_SETS)]


@final
@dataclass(frozen=True, kw_only=True)
class Session(Generic[ExerciseRow_co, SetRow_co]):
    """A completed workout. `date` is the lifter's local day; the instants must be aware."""

    date: dt.date
    title: Title | None = None
    note: Note | None = None
    started_at: dt.datetime | None = None
    ended_at: Annotated[dt.datetime, Rule(not_before="started_at")] | None = None
    extra: Extra | None = None
    exercises: Annotated[Sequence[Exercise[ExerciseRow_co, SetRow_co]], Rule(at_most=MAX_EXERCISES)]


@final
@dataclass(frozen=True, kw_only=True)
class Plan(Generic[ExerciseRow_co, SetRow_co]):
    """A workout that is planned for the day `date`, with at least one exercise."""

    date: dt.date
    title: Title | None = None
    note: Note | None = None
    extra: Extra | None = None
    exercises: Annotated[Sequence[Exercise[ExerciseRow_co, SetRow_co]], Rule(at_most=MAX_EXERCISES)]


SessionWithIds: TypeAlias = Session[ExerciseRowId | None, SetRowId | None]
"""A workout that may hold the server's ids for its exercises and sets."""
PlanWithIds: TypeAlias = Plan[ExerciseRowId | None, SetRowId | None]
"""A plan that may hold the server's ids for its exercises and sets."""


@overload
def without_child_ids(content: SessionWithIds) -> Session: ...
@overload
def without_child_ids(content: PlanWithIds) -> Plan: ...
def without_child_ids(content: SessionWithIds | PlanWithIds) -> SessionWithIds | PlanWithIds:
    """Returns the same content without the server's ids for its exercises and sets."""
    exercises = tuple(
        replace(
            exercise,
            existing_exercise_id=None,
            sets=tuple(replace(each, existing_set_id=None) for each in exercise.sets),
        )
        for exercise in content.exercises
    )
    return replace(content, exercises=exercises)
