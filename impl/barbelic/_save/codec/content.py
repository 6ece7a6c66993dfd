"""The content codec: one walk that checks every rule, and yields a frozen copy and its JSON.

Every save passes through here, so the common case is tested inline, a path is spelt out only for
a refusal, and copies are filled in directly: a frozen dataclass's `__init__` would cost more than
the rest of the walk. A field that is left out reads as the class's default.
"""

from collections.abc import Callable, Collection, Sequence
from typing import Any, get_args

from barbelic._save.codec.catalog import ANY_EXERCISE
from barbelic._save.codec.instants import instant_text, read_day, read_instant
from barbelic._save.codec.refusal import PLAN, WORKOUT, Codes, expected, refusal
from barbelic._save.codec.shape import Shape
from barbelic_contracts import (
    Exercise,
    ExerciseCatalog,
    ExerciseId,
    InputErrorCode,
    InvalidInput,
    Measure,
    Plan,
    Result,
    SavePreparationFailure,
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

_SESSION, _PLAN, _EXERCISE, _SET = map(Shape, (Session, Plan, Exercise, WorkoutSet))
_SET_TYPES, _UNITS, _MEASURES = map(get_args, (SetType, WeightUnit, Measure))
_SMALLEST, _LARGEST = float(MIN_NUMBER), float(MAX_NUMBER)
_blank = object.__new__


def check_session(
    value: object,
    path: str = "session",
    catalog: ExerciseCatalog = ANY_EXERCISE,
    refuse_child_ids: InputErrorCode | None = None,
) -> tuple[Session[Any, Any], dict[str, Any]]:
    day, title, note, start, end, exercises = _SESSION.read(value, path, WORKOUT)
    session = _blank(Session)
    fields = vars(session)
    out = _Walk(path, WORKOUT, catalog, refuse_child_ids).content(
        fields, day, title, note, exercises
    )
    if start is not None:
        fields["started_at"] = start = read_instant(start, f"{path}.startedAt", WORKOUT)
        out["startedAt"] = instant_text(start)
    if end is not None:
        fields["ended_at"] = end = read_instant(end, f"{path}.endedAt", WORKOUT)
        out["endedAt"] = instant_text(end)
        if start is not None and end < start:
            wanted = f"an instant not before startedAt ({out['startedAt']})"
            raise expected(WORKOUT.contract, f"{path}.endedAt", wanted, out["endedAt"])
    return session, out


def check_plan(
    value: object,
    path: str = "plan",
    catalog: ExerciseCatalog = ANY_EXERCISE,
    refuse_child_ids: InputErrorCode | None = None,
) -> tuple[Plan[Any, Any], dict[str, Any]]:
    plan = _blank(Plan)
    walk = _Walk(path, PLAN, catalog, refuse_child_ids)
    return plan, walk.content(vars(plan), *_PLAN.read(value, path, PLAN))


def read_session(value: object, path: str = "session") -> Session[Any, Any]:
    return check_session(value, path)[0]


def read_plan(value: object, path: str = "plan") -> Plan[Any, Any]:
    return check_plan(value, path)[0]


class _Walk:
    def __init__(
        self,
        path: str,
        codes: Codes,
        catalog: ExerciseCatalog,
        refuse_child_ids: InputErrorCode | None,
    ) -> None:
        self._root = path
        self._codes = codes
        self._catalog = catalog
        self._refuse_child_ids = refuse_child_ids
        self._child_ids: set[str] = set()
        self._set_count = 0
        self._exercise_at: int | None = None
        self._set_at: int | None = None

    def content(
        self, fields: dict[str, Any], day: Any, title: Any, note: Any, items: Any
    ) -> dict[str, Any]:
        fields["date"] = day = read_day(day, f"{self._root}.date", self._codes)
        out: dict[str, Any] = {"date": day.isoformat()}
        if title is not None and (title := self._text(title, MAX_NAME_LENGTH, "title")):
            fields["title"] = out["title"] = title
        if note is not None and (note := self._text(note, MAX_NOTE_LENGTH, "note")):
            fields["note"] = out["note"] = note
        self._check_list(items, "exercises")
        if len(items) > MAX_EXERCISES:
            wanted = f"at most {MAX_EXERCISES} exercises"
            raise self._expected("exercises", wanted, len(items), self._codes.exercises)
        exercises, out["exercises"] = [], (written := [])
        for self._exercise_at, item in enumerate(items):
            exercise = _blank(Exercise)
            written.append(self._exercise(item, exercise.__dict__))
            exercises.append(exercise)
        fields["exercises"] = tuple(exercises)
        return out

    def _exercise(self, value: object, fields: dict[str, Any]) -> dict[str, Any]:
        name, note, group, row_id, items = _EXERCISE.quick(value) or self._read(_EXERCISE, value)
        exercise_id = name is not None and self._text(name, MAX_NAME_LENGTH, "exerciseId")
        if not exercise_id:
            raise self._expected("exerciseId", "an exercise's id", name)
        fields["exercise_id"] = exercise_id
        out: dict[str, Any] = {"exerciseId": exercise_id}
        if note is not None and (note := self._text(note, MAX_NOTE_LENGTH, "note")):
            fields["note"] = out["note"] = note
        if group is not None:
            fields["superset_group"] = out["supersetGroup"] = self._whole(group, "supersetGroup")
        if row_id is not None:
            row_id = self._child_id(parse_exercise_row_id, row_id, "existingExerciseId")
            fields["existing_exercise_id"] = out["existingExerciseId"] = row_id
        if type(items) not in (list, tuple) or not items:
            self._check_list(items, "sets")
        self._set_count += len(items)
        if self._set_count > MAX_SETS:
            problem = f"expected at most {MAX_SETS:,} sets in all, got {self._set_count:,} or more"
            raise refusal(self._codes.sets, f"{self._root}.exercises", problem)
        fields["sets"], out["sets"] = self._sets(items)
        if self._catalog is not ANY_EXERCISE:
            self._check_catalog(ExerciseId(exercise_id), out["sets"])
        return out

    def _sets(self, items: Sequence[object]) -> tuple[tuple[Any, ...], list[dict[str, Any]]]:
        copies, written = [], []
        for self._set_at, value in enumerate(items):
            given = _SET.quick(value) or self._read(_SET, value)
            kind, weight, unit, reps, rpe, seconds, meters, note, row_id = given
            copy = _blank(WorkoutSet)
            fields = copy.__dict__
            out: dict[str, Any] = {"type": "normal"}
            if kind is not None and (type(kind) is not str or kind != "normal"):
                fields["type"] = out["type"] = self._choice(kind, _SET_TYPES, "type")
            if unit is not None and (type(unit) is not str or unit != "kg"):
                unit = self._choice(unit, _UNITS, "weightUnit")
                if weight is not None:
                    fields["weight_unit"] = unit
            if weight is not None:
                if type(weight) is float and _SMALLEST <= weight <= _LARGEST:
                    weight = int(weight) if weight.is_integer() else weight
                elif type(weight) is not int or not 0 <= weight <= MAX_NUMBER:
                    weight = self._number(weight, "weight")
                fields["weight"] = out["weight"] = weight
                out["weightUnit"] = unit or "kg"
            if reps is not None:
                if type(reps) is not int or not 0 <= reps <= MAX_NUMBER:
                    reps = self._whole(reps, "reps")
                fields["reps"] = out["reps"] = reps
            if rpe is not None:
                fields["rpe"] = out["rpe"] = self._number(rpe, "rpe", MAX_RPE)
            if seconds is not None:
                seconds = self._whole(seconds, "durationSeconds")
                fields["duration_seconds"] = out["durationSeconds"] = seconds
            if meters is not None:
                meters = self._number(meters, "distanceMeters")
                fields["distance_meters"] = out["distanceMeters"] = meters
            if note is not None and (note := self._text(note, MAX_NOTE_LENGTH, "note")):
                fields["note"] = out["note"] = note
            if row_id is not None:
                row_id = self._child_id(parse_set_row_id, row_id, "existingSetId")
                fields["existing_set_id"] = out["existingSetId"] = row_id
            copies.append(copy)
            written.append(out)
        self._set_at = None
        return tuple(copies), written

    def _read(self, shape: Shape, value: object) -> tuple[Any, ...]:
        return shape.read(value, self._path(), self._codes)

    def _check_list(self, value: object, name: str) -> None:
        if not isinstance(value, (list, tuple, Sequence)) or isinstance(value, (str, bytes)):
            raise self._expected(name, f"a list of {name}", value)
        if not value:
            problem = f"expected at least one {name[:-1]}, got none"
            raise refusal(self._codes.contract, f"{self._path()}.{name}", problem)

    def _text(self, value: object, limit: int, name: str) -> str:
        if type(value) is not str:
            if not isinstance(value, str):
                raise self._expected(name, "text", value)
            value = str.__str__(value)
        if len(value) > limit:
            raise self._expected(name, f"at most {limit:,} characters", value, self._codes.text)
        if not (value.isprintable() or is_storable(value)):
            raise self._expected(name, "text without U+0000 or a lone surrogate", value)
        return value

    def _choice(self, value: object, choices: tuple[str, ...], name: str) -> str:
        if isinstance(value, str) and value in choices:
            return choices[choices.index(value)]
        raise self._expected(name, " or ".join(choices), value)

    def _number(self, value: object, name: str, largest: int = MAX_NUMBER) -> float:
        """As RFC 8785 writes it: `100.0` is `100`, and `-0.0` is `0`."""
        if not isinstance(value, (int, float)) or type(value) is bool:
            raise self._expected(name, "a number", value)
        if MIN_NUMBER <= value <= largest or value == 0:
            return float(value) if value % 1 else int(value)
        wanted = f"0, or a number from {MIN_NUMBER} to {largest:,}"
        raise self._expected(name, wanted, value, self._codes.value)

    def _whole(self, value: object, name: str) -> int:
        number = self._number(value, name)
        if not isinstance(number, int):
            raise self._expected(name, "a whole number", value)
        return number

    def _child_id(
        self, parse: Callable[[Any, str], Result[str, InvalidInput]], value: object, name: str
    ) -> str:
        if self._refuse_child_ids is not None:
            wanted = "no child id in this command (see without_child_ids)"
            raise self._expected(name, wanted, value, self._refuse_child_ids)
        child_id = parse(value, f"{self._path()}.{name}").unwrap()
        if child_id in self._child_ids:
            raise self._expected(name, "an id that is used only once", value)
        self._child_ids.add(child_id)
        return child_id

    def _check_catalog(self, exercise_id: ExerciseId, sets: list[dict[str, Any]]) -> None:
        recorded = self._measures(exercise_id)
        if recorded is None:
            wanted = "an exercise in the catalog"
            raise self._expected("exerciseId", wanted, exercise_id, "exercise_unknown")
        for index, each in enumerate(sets):
            for measure in _MEASURES:
                if measure in each and measure not in recorded:
                    wanted = f"no {measure}, which {describe(exercise_id)} does not record"
                    raise self._expected(f"sets[{index}].{measure}", wanted, each[measure])

    def _measures(self, exercise_id: ExerciseId) -> Collection[str] | None:
        try:
            recorded = self._catalog.get(exercise_id)
            return None if recorded is None else frozenset(recorded)
        except Exception as fault:
            problem = f"expected a catalog, got one that raised {type(fault).__name__}"
            raise refusal(self._codes.contract, "deps.catalog", problem) from fault

    def _path(self) -> str:
        exercise = "" if self._exercise_at is None else f".exercises[{self._exercise_at}]"
        return self._root + exercise + ("" if self._set_at is None else f".sets[{self._set_at}]")

    def _expected(
        self, name: str, wanted: str, got: object, code: InputErrorCode | None = None
    ) -> SavePreparationFailure:
        return expected(code or self._codes.contract, f"{self._path()}.{name}", wanted, got)
