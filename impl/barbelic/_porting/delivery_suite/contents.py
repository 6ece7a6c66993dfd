"""Makes the content that a step's `text` stands for, and finds the `text` of some content.

Two letters differ in every field, so a port that mixes two saves is noticed. `A~reps` differs from
`A` in that one point, so a port that compares only part of two saves is noticed.
"""

import json
from collections.abc import Callable

from barbelic._porting.delivery_suite.protocol import field
from barbelic._save.codec import Json

_CHILD_IDS = ("existingExerciseId", "existingSetId")
_SPECIAL_CHARACTERS = 'Grüße 🏋 e\u0301 "\\\n\u2028 '


def _last_set(content: Json) -> Json:
    last: Json = content["exercises"][-1]["sets"][-1]
    return last


VARIANTS: dict[str, Callable[[Json], object]] = {
    "title": lambda c: c.update(title=f"{c['title']} "),
    "date": lambda c: c.update(date="2025-12-31"),
    "note": lambda c: c.pop("note"),
    "extra": lambda c: c["extra"].update(indoors=1),
    "exercise": lambda c: c["exercises"][-1].update(exerciseId="dip"),
    "order": lambda c: c["exercises"].reverse(),
    "superset": lambda c: c["exercises"][-1].update(supersetGroup=0),
    "sets": lambda c: c["exercises"][-1]["sets"].append(dict(_last_set(c))),
    "reps": lambda c: _last_set(c).update(reps=0),
    "weight": lambda c: _last_set(c).update(weight=_last_set(c)["weight"] + 1e-9),
    "unit": lambda c: _last_set(c).update(weightUnit="lb"),
    "end": lambda c: c.update(endedAt="2026-12-31T00:00:00.001Z"),  # a workout only
    "large": lambda c: c["exercises"][0].update(
        sets=[{"type": "normal", "note": "é" * 5_000} for _ in range(60)]
    ),
}


def content(text: str, *, plan: bool, child_ids: bool = False) -> Json:
    """Returns the content that `text` stands for, in its normal form."""
    title, _, variant = text.partition("~")
    n = ord(title[0]) - ord("A") + 1
    day = f"2026-03-{n:02}"
    timed = {"type": "warmup", "durationSeconds": 30 * n, "distanceMeters": n + 0.5, "note": title}
    lift = {"type": "normal", "weight": n + 1 / 3, "weightUnit": "kg", "reps": n, "rpe": n % 10}
    first = {"exerciseId": f"row-{title}", "note": _SPECIAL_CHARACTERS + title, "sets": [timed]}
    second = {"exerciseId": "squat", "extra": {"bar": -n}, "sets": [lift | {"extra": {"n": n}}]}
    exercises = [first, *[{"exerciseId": "plank", "sets": [{"type": "failure"}]}] * (n % 2), second]
    made: Json = {"date": day, "title": title, "note": f"Day {n}", "exercises": exercises}
    made["extra"] = {"indoors": True, f"only{title}": ""}
    if not plan:
        made |= {"startedAt": f"{day}T09:00:00.000Z", "endedAt": f"{day}T10:00:00.{n:03}Z"}
    if variant:
        VARIANTS[variant](made)
    if child_ids:
        made["exercises"][-1]["existingExerciseId"] = "cccccccc-1111-4111-8111-111111111111"
        _last_set(made)["existingSetId"] = "cccccccc-2222-4222-8222-222222222222"
    return made


class ContentNames:
    """Names the content that a port shows or sends, by the steps that have been played."""

    def __init__(self) -> None:
        self._names: dict[str, str] = {}
        self._learnt: set[tuple[str, bool]] = set()

    def learn(self, text: str, *, plan: bool) -> None:
        if (text, plan) not in self._learnt:
            self._learnt.add((text, plan))
            self._names[_normal(content(text, plan=plan))] = text

    def name(self, given: object, *, child_ids_matter: bool = True) -> str:
        if given is None:
            return ""
        title = field(given, "title", str, type(None)) or "untitled"
        known = self._names.get(_normal(given), f"{title} with changed content")
        has_ids = child_ids_matter and any(f'"{name}"' in json.dumps(given) for name in _CHILD_IDS)
        return f"{known}+ids" if has_ids else known


def _normal(value: object) -> str:
    """Writes content without child ids, for comparing. `1` equals `1.0`, but not `true`."""
    plain = json.loads(
        json.dumps(value),
        parse_int=float,
        object_hook=lambda fields: {key: fields[key] for key in fields if key not in _CHILD_IDS},
    )
    return json.dumps(plain, sort_keys=True)
