"""What an assembler is given besides its input, and the defaults."""

from collections.abc import Collection
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Final, final, get_args

from barbelic_contracts import (
    ExerciseCatalog,
    ExerciseId,
    Measure,
    MutationIdentity,
    PreparationClock,
)

from .identity import StandardIdentity


class SystemClock:
    def now(self) -> datetime:
        return datetime.now(UTC)


class _AnyExercise:
    def get(self, exercise_id: ExerciseId, /) -> Collection[Measure]:
        return get_args(Measure)

    def __repr__(self) -> str:
        return "ANY_EXERCISE"


ANY_EXERCISE: Final[ExerciseCatalog] = _AnyExercise()


@final
@dataclass(frozen=True, kw_only=True)
class Deps:
    identity: MutationIdentity = field(default_factory=StandardIdentity)
    clock: PreparationClock = field(default_factory=SystemClock)
    catalog: ExerciseCatalog = ANY_EXERCISE


DEFAULT_DEPS: Final = Deps()
