"""The content validator: one walk that checks every rule and builds a frozen, normalised copy."""

from collections.abc import Callable, Collection, Sequence
from typing import Any, TypeVar, get_args

from barbelic_contracts import (
    Exercise,
    ExerciseCatalog,
    ExerciseId,
    InputErrorCode,
    InvalidInput,
    Plan,
    Result,
    Session,
    SetType,
    WeightUnit,
    WorkoutSet,
    parse_exercise_row_id,
    parse_set_row_id,
)
from barbelic_contracts._describe import describe, is_storable
from barbelic_contracts._limits import (
    MAX_EXERCISES,
    MAX_NAME_LENGTH,
    MAX_NOTE_LENGTH,
    MAX_NUMBER,
    MAX_RPE,
    MAX_SETS,
    MIN_NUMBER,
)

from .deps import ANY_EXERCISE
from .instants import instant_text, optional_instant, read_day
from .refusal import PLAN, WORKOUT, Codes, expected, refusal
from .shape import Shape

_SESSION, _PLAN, _EXERCISE, _SET = map(Shape, (Session, Plan, Exercise, WorkoutSet))
_SET_TYPES: dict[str, Any] = {name: name for name in get_args(SetType)}
_UNITS: dict[str, Any] = {name: name for name in get_args(WeightUnit)}
_ChildId = TypeVar("_ChildId", bound=str)


def read_session(
    value: object,
    path: str = "session",
    catalog: ExerciseCatalog = ANY_EXERCISE,
    refuse_child_ids: InputErrorCode | None = None,
) -> Session[Any, Any]:
    day, title, note, start, end, exercises = _SESSION.read(value, path, WORKOUT)
    walk = _Walk(WORKOUT, catalog, refuse_child_ids)
    started_at = optional_instant(start, f"{path}.startedAt", WORKOUT)
    ended_at = optional_instant(end, f"{path}.endedAt", WORKOUT)
    if started_at and ended_at and ended_at < started_at:
        wanted = f"an instant not before startedAt ({instant_text(started_at)})"
        raise expected(WORKOUT.contract, f"{path}.endedAt", wanted, instant_text(ended_at))
    return Session(
        date=read_day(day, f"{path}.date", WORKOUT),
        title=walk.text(title, MAX_NAME_LENGTH, path, "title"),
        note=walk.text(note, MAX_NOTE_LENGTH, path, "note"),
        started_at=started_at,
        ended_at=ended_at,
        exercises=walk.exercises(exercises, f"{path}.exercises"),
    )


def read_plan(
    value: object,
    path: str = "plan",
    catalog: ExerciseCatalog = ANY_EXERCISE,
    refuse_child_ids: InputErrorCode | None = None,
) -> Plan[Any, Any]:
    day, title, note, exercises = _PLAN.read(value, path, PLAN)
    walk = _Walk(PLAN, catalog, refuse_child_ids)
    return Plan(
        date=read_day(day, f"{path}.date", PLAN),
        title=walk.text(title, MAX_NAME_LENGTH, path, "title"),
        note=walk.text(note, MAX_NOTE_LENGTH, path, "note"),
        exercises=walk.exercises(exercises, f"{path}.exercises"),
    )


class _Walk:
    def __init__(
        self, codes: Codes, catalog: ExerciseCatalog, refuse_child_ids: InputErrorCode | None
    ) -> None:
        self._codes = codes
        self._catalog = catalog
        self._refuse_child_ids = refuse_child_ids
        self._child_ids: set[str] = set()
        self._set_count = 0

    def exercises(self, value: object, path: str) -> tuple[Exercise[Any, Any], ...]:
        items = self._list(value, path, "exercise")
        if len(items) > MAX_EXERCISES:
            raise expected(
                self._codes.exercises, path, f"at most {MAX_EXERCISES} exercises", len(items)
            )
        return tuple([self._exercise(item, path, index) for index, item in enumerate(items)])

    def text(self, value: object, limit: int, path: str, name: str) -> str | None:
        if value is None:
            return None
        if not isinstance(value, str):
            raise expected(self._codes.contract, f"{path}.{name}", "text", value)
        text = str.__str__(value)
        if len(text) > limit:
            raise expected(
                self._codes.text, f"{path}.{name}", f"at most {limit:,} characters", text
            )
        if not is_storable(text):
            wanted = "text without U+0000 or a lone surrogate"
            raise expected(self._codes.contract, f"{path}.{name}", wanted, text)
        return text or None

    def _exercise(self, value: object, list_path: str, index: int) -> Exercise[Any, Any]:
        path = f"{list_path}[{index}]"
        name, note, group, row_id, sets = _EXERCISE.read(value, path, self._codes)
        exercise_id = self.text(name, MAX_NAME_LENGTH, path, "exerciseId")
        if exercise_id is None:
            raise expected(self._codes.contract, f"{path}.exerciseId", "an exercise's id", name)
        items = self._list(sets, f"{path}.sets", "set")
        self._set_count += len(items)
        if self._set_count > MAX_SETS:
            problem = f"expected at most {MAX_SETS:,} sets in all, got {self._set_count:,} or more"
            raise refusal(self._codes.sets, list_path, problem)
        if row_id is not None:
            row_id = self._child_id(parse_exercise_row_id, row_id, f"{path}.existingExerciseId")
        exercise = Exercise(
            exercise_id=ExerciseId(exercise_id),
            note=self.text(note, MAX_NOTE_LENGTH, path, "note"),
            superset_group=None if group is None else self._whole(group, path, "supersetGroup"),
            existing_exercise_id=row_id,
            sets=tuple([self._set(item, f"{path}.sets[{n}]") for n, item in enumerate(items)]),
        )
        if self._catalog is not ANY_EXERCISE:
            self._check_catalog(exercise, path)
        return exercise

    def _set(self, value: object, path: str) -> WorkoutSet[Any]:
        given = _SET.read(value, path, self._codes)
        kind, weight, unit, reps, rpe, seconds, meters, note, row_id = given
        kind = self._choice("normal" if kind is None else kind, _SET_TYPES, path, "type")
        unit = self._choice("kg" if unit is None else unit, _UNITS, path, "weightUnit")
        if weight is None:
            unit = "kg"
        else:
            weight = self._number(weight, MAX_NUMBER, path, "weight")
        if reps is not None:
            reps = self._whole(reps, path, "reps")
        if rpe is not None:
            rpe = self._number(rpe, MAX_RPE, path, "rpe")
        if seconds is not None:
            seconds = self._whole(seconds, path, "durationSeconds")
        if meters is not None:
            meters = self._number(meters, MAX_NUMBER, path, "distanceMeters")
        if note is not None:
            note = self.text(note, MAX_NOTE_LENGTH, path, "note")
        if row_id is not None:
            row_id = self._child_id(parse_set_row_id, row_id, f"{path}.existingSetId")
        normalised = (kind, weight, unit, reps, rpe, seconds, meters, note, row_id)
        if type(value) is WorkoutSet and normalised == given:
            return value  # frozen and already normal; building sets is the walk's largest cost
        return WorkoutSet(
            type=kind,
            weight=weight,
            weight_unit=unit,
            reps=reps,
            rpe=rpe,
            duration_seconds=seconds,
            distance_meters=meters,
            note=note,
            existing_set_id=row_id,
        )

    def _list(self, value: object, path: str, item: str) -> Sequence[object]:
        if not isinstance(value, (list, tuple, Sequence)) or isinstance(value, (str, bytes)):
            raise expected(self._codes.contract, path, f"a list of {item}s", value)
        if not value:
            raise refusal(self._codes.contract, path, f"expected at least one {item}, got none")
        return value

    def _choice(self, value: object, choices: dict[str, Any], path: str, name: str) -> Any:
        if isinstance(value, str) and value in choices:
            return choices[value]
        raise expected(self._codes.contract, f"{path}.{name}", " or ".join(choices), value)

    def _number(self, value: object, largest: int, path: str, name: str) -> float:
        if not isinstance(value, (int, float)) or type(value) is bool:
            raise expected(self._codes.contract, f"{path}.{name}", "a number", value)
        if MIN_NUMBER <= value <= largest or value == 0:
            return value
        wanted = f"0, or a number from {MIN_NUMBER} to {largest:,}"
        raise expected(self._codes.value, f"{path}.{name}", wanted, value)

    def _whole(self, value: object, path: str, name: str) -> int:
        number = self._number(value, MAX_NUMBER, path, name)
        if number % 1:
            raise expected(self._codes.contract, f"{path}.{name}", "a whole number", value)
        return int(number)

    def _child_id(
        self, parse: Callable[[Any, str], Result[_ChildId, InvalidInput]], value: object, path: str
    ) -> _ChildId:
        if self._refuse_child_ids is not None:
            wanted = "no child id in this command (see without_child_ids)"
            raise expected(self._refuse_child_ids, path, wanted, value)
        child_id = parse(value, path).unwrap()
        if child_id in self._child_ids:
            raise expected(self._codes.contract, path, "an id that is used only once", value)
        self._child_ids.add(child_id)
        return child_id

    def _check_catalog(self, exercise: Exercise[Any, Any], path: str) -> None:
        recorded = self._measures(exercise.exercise_id)
        if recorded is None:
            wanted = "an exercise in the catalog"
            raise expected("exercise_unknown", f"{path}.exerciseId", wanted, exercise.exercise_id)
        for index, each in enumerate(exercise.sets):
            for measure, value in (
                ("weight", each.weight),
                ("reps", each.reps),
                ("durationSeconds", each.duration_seconds),
                ("distanceMeters", each.distance_meters),
            ):
                if value is not None and measure not in recorded:
                    wanted = f"no {measure}, which {describe(exercise.exercise_id)} does not record"
                    where = f"{path}.sets[{index}].{measure}"
                    raise expected(self._codes.contract, where, wanted, value)

    def _measures(self, exercise_id: ExerciseId) -> Collection[str] | None:
        try:
            recorded = self._catalog.get(exercise_id)
            return None if recorded is None else frozenset(recorded)
        except Exception as fault:
            problem = f"expected a catalog, got one that raised {type(fault).__name__}"
            raise refusal(self._codes.contract, "deps.catalog", problem) from fault
