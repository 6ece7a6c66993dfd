"""The catalog that checks nothing."""

from collections.abc import Collection
from typing import Final, get_args

from barbelic_contracts import ExerciseCatalog, ExerciseId, Measure


class _AnyExercise:
    def get(self, exercise_id: ExerciseId, /) -> Collection[Measure]:
        return get_args(Measure)

    def __repr__(self) -> str:
        return "ANY_EXERCISE"


ANY_EXERCISE: Final[ExerciseCatalog] = _AnyExercise()
"""A catalog that knows every exercise, and lets each record every measure."""
