"""Checks content in one pass, which gives a frozen copy and its JSON.

The rules here are for kinds of field. The fields themselves come from the content classes.
"""

import re
from collections.abc import Collection, Mapping, Sequence
from datetime import date, datetime
from typing import Any, get_args

from barbelic._save.codec.catalog import ANY_EXERCISE
from barbelic._save.codec.description import Field
from barbelic._save.codec.frozen_extra import FrozenExtra
from barbelic._save.codec.instants import instant_text, read_day, read_instant
from barbelic._save.codec.readers import Parts, reader_of
from barbelic._save.codec.refusal import PLAN, WORKOUT, Codes, expected, refusal
from barbelic._save.codec.shape import json_name
from barbelic_contracts import (
    EXTRA_NAME_PATTERN,
    MAX_EXTRA_NUMBER,
    MAX_NOTE_LENGTH,
    MIN_NUMBER,
    Exercise,
    ExerciseCatalog,
    ExerciseId,
    InputErrorCode,
    Measure,
    Plan,
    SavePreparationFailure,
    Session,
    describe,
    is_storable,
    parse_set_row_id,
)

_MEASURES = get_args(Measure)
_EXTRA_NAME = re.compile(EXTRA_NAME_PATTERN)


def check_session(
    value: object,
    path: str = "session",
    catalog: ExerciseCatalog = ANY_EXERCISE,
    refuse_child_ids: InputErrorCode | None = None,
) -> tuple[Session[Any, Any], dict[str, Any]]:
    [session], [out] = reader_of(Session)(
        [value], path, ContentChecker(WORKOUT, catalog, refuse_child_ids)
    )
    return session, out


def check_plan(
    value: object,
    path: str = "plan",
    catalog: ExerciseCatalog = ANY_EXERCISE,
    refuse_child_ids: InputErrorCode | None = None,
) -> tuple[Plan[Any, Any], dict[str, Any]]:
    [plan], [out] = reader_of(Plan)([value], path, ContentChecker(PLAN, catalog, refuse_child_ids))
    return plan, out


def read_session(value: object, path: str = "session") -> Session[Any, Any]:
    return check_session(value, path)[0]


def read_plan(value: object, path: str = "plan") -> Plan[Any, Any]:
    return check_plan(value, path)[0]


class ContentChecker:
    """Checks one content. The method for each kind of field returns a plain value, or raises.

    `None` means absent. `at` is the path of the object that holds the field.
    """

    def __init__(
        self, codes: Codes, catalog: ExerciseCatalog, refuse_child_ids: InputErrorCode | None
    ) -> None:
        self.codes = codes
        self.has_catalog = catalog is not ANY_EXERCISE
        self._catalog = catalog
        self._refuse_child_ids = refuse_child_ids
        self._child_ids: set[str] = set()
        self._counts: dict[str, int] = {}

    def amount(self, value: object, field: Field, at: str) -> float:
        if not isinstance(value, (int, float)) or type(value) is bool:
            raise self._expected(field, at, "a number", value)
        if MIN_NUMBER <= value <= field.at_most or value == 0:
            return float(value) if value % 1 else int(value)
        wanted = f"0, or a number from {MIN_NUMBER} to {field.at_most:,}"
        raise self._expected(field, at, wanted, value, self.codes.value)

    def whole(self, value: object, field: Field, at: str) -> int:
        number = self.amount(value, field, at)
        if not isinstance(number, int):
            raise self._expected(field, at, "a whole number", value)
        return number

    def text(self, value: object, field: Field, at: str) -> str | None:
        if not isinstance(value, str):
            raise self._expected(field, at, "text", value)
        text = str.__str__(value)
        if len(text) > field.at_most:
            wanted = f"at most {field.at_most:,} characters"
            raise self._expected(field, at, wanted, text, self.codes.text)
        if not is_storable(text):
            raise self._expected(field, at, "text without U+0000 or a lone surrogate", text)
        return text if text or field.required else None

    def exercise_id(self, value: object, field: Field, at: str) -> str:
        if value is not None and (text := self.text(value, field, at)):
            return text
        raise self._expected(field, at, "an exercise's id", value)

    def choice(self, value: object, field: Field, at: str) -> str:
        if isinstance(value, str) and value in field.choices:
            return field.choices[field.choices.index(value)]
        raise self._expected(field, at, " or ".join(field.choices), value)

    def day(self, value: object, field: Field, at: str) -> date:
        return read_day(value, f"{at}.{field.json_name}", self.codes)

    def instant(self, value: object, field: Field, at: str) -> datetime:
        return read_instant(value, f"{at}.{field.json_name}", self.codes)

    def child_id(self, value: Any, field: Field, at: str) -> str:
        if self._refuse_child_ids is not None:
            wanted = "no child id in this command (see without_child_ids)"
            raise self._expected(field, at, wanted, value, self._refuse_child_ids)
        child_id = parse_set_row_id(value, f"{at}.{field.json_name}").unwrap()  # all are UUIDs
        if child_id in self._child_ids:
            raise self._expected(field, at, "an id that is used only once", value)
        self._child_ids.add(child_id)
        return child_id

    def extra(self, value: object, field: Field, at: str) -> FrozenExtra | None:
        if not isinstance(value, Mapping):
            raise self._expected(field, at, "an object", value)
        if len(value) > field.at_most:
            wanted = f"at most {field.at_most} entries"
            raise self._expected(field, at, wanted, len(value), self.codes.value)
        entries = {}
        for name, given in value.items():
            if not isinstance(name, str) or not _EXTRA_NAME.fullmatch(name):
                wanted = "names of 1 to 64 ASCII letters, digits, _, . or -, with a letter first"
                raise self._expected(field, at, wanted, name)
            if given is not None:
                entry = field._replace(json_name=str.__str__(name))
                entries[entry.json_name] = self._extra_value(
                    given, entry, f"{at}.{field.json_name}"
                )
        return FrozenExtra(entries) if entries else None

    def _extra_value(self, value: object, entry: Field, at: str) -> str | float | bool:
        if isinstance(value, bool):
            return value
        if isinstance(value, str):
            return self.text(value, entry._replace(at_most=MAX_NOTE_LENGTH), at) or ""
        if not isinstance(value, (int, float)):
            raise self._expected(entry, at, "text, a number, true or false", value)
        if MIN_NUMBER <= abs(value) <= MAX_EXTRA_NUMBER or value == 0:
            return float(value) if value % 1 else int(value)
        wanted = f"0, or a number of either sign from {MIN_NUMBER} to {MAX_EXTRA_NUMBER:,}"
        raise self._expected(entry, at, wanted, value, self.codes.value)

    def parts(self, value: object, field: Field, at: str) -> Parts | None:
        name = field.json_name
        path = f"{at}.{name}"
        if type(value) is not list and (
            not isinstance(value, (tuple, Sequence)) or isinstance(value, (str, bytes))
        ):
            raise self._expected(field, at, f"a list of {name}", value)
        if not value:
            if not field.required:
                return None
            problem = f"expected at least one {name.removesuffix('s')}, got none"
            raise refusal(self.codes.contract, path, problem)
        count = self._counts[name] = self._counts.get(name, 0) + len(value)
        if count > field.at_most:
            raise self._too_many(field, path, count)
        return reader_of(field.part)(value, path, self)

    def too_early(self, value: date, start: date, field: Field, at: str) -> SavePreparationFailure:
        got, least = (
            instant_text(v) if isinstance(v, datetime) else str(v) for v in (value, start)
        )
        what = "an instant" if field.kind == "instant" else "a day"
        wanted = f"{what} not before {json_name(field.rule.not_before or '')} ({least})"
        return self._expected(field, at, wanted, got)

    def check_catalog(self, exercise: dict[str, Any], at: str) -> None:
        name = exercise["exerciseId"]
        recorded = self._measures(name)
        if recorded is None:
            wanted = "an exercise in the catalog"
            raise expected("exercise_unknown", f"{at}.exerciseId", wanted, name)
        for index, each in enumerate(exercise["sets"]):
            for measure in _MEASURES:
                if measure in each and measure not in recorded:
                    wanted = f"no {measure}, which {describe(name)} does not record"
                    path = f"{at}.sets[{index}].{measure}"
                    raise expected(self.codes.contract, path, wanted, each[measure])

    def _measures(self, exercise_id: ExerciseId) -> Collection[str] | None:
        try:
            recorded = self._catalog.get(exercise_id)
            return None if recorded is None else frozenset(recorded)
        except Exception as fault:
            problem = f"expected a catalog, got one that raised {type(fault).__name__}"
            raise refusal(self.codes.contract, "deps.catalog", problem) from fault

    def _too_many(self, field: Field, path: str, count: int) -> SavePreparationFailure:
        """Refuses a long list. Nested lists are counted together, so it names the outer one."""
        code = self.codes.exercises if field.part is Exercise else self.codes.sets
        outer, nested, _ = path.partition("[")
        wanted = f"at most {field.at_most:,} {field.json_name}"
        if nested:
            return refusal(code, outer, f"expected {wanted} in all, got {count:,} or more")
        return expected(code, path, wanted, count)

    def _expected(
        self, field: Field, at: str, wanted: str, got: object, code: InputErrorCode | None = None
    ) -> SavePreparationFailure:
        return expected(code or self.codes.contract, f"{at}.{field.json_name}", wanted, got)
