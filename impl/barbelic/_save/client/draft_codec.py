"""Writes a draft as text and reads it back, unchecked, so a half-typed one returns as it was."""

import json
from collections.abc import Mapping, Sequence
from datetime import date, datetime
from typing import Any

from barbelic_contracts import (
    Exercise,
    Plan,
    PlanDraft,
    PlanEditIntent,
    Session,
    WorkoutDraft,
    WorkoutSet,
    WriteBase,
)

# The tags are part of the stored format.
_CLASSES: dict[str, Any] = {
    "workout_draft": WorkoutDraft,
    "plan_draft": PlanDraft,
    "write_base": WriteBase,
    "plan_base": PlanEditIntent,
    "session": Session,
    "plan": Plan,
    "exercise": Exercise,
    "set": WorkoutSet,
}
_TAGS = {cls: tag for tag, cls in _CLASSES.items()}


def encode_draft(draft: WorkoutDraft | PlanDraft) -> str:
    return json.dumps(_tagged(draft), default=str)


def decode_draft(text: str) -> WorkoutDraft | PlanDraft:
    draft: WorkoutDraft | PlanDraft = _untagged(json.loads(text))
    return draft


def _tagged(value: object) -> object:
    if type(value) in _TAGS:
        fields = {name: _tagged(field) for name, field in vars(value).items() if name != "serial"}
        return [_TAGS[type(value)], fields]
    if isinstance(value, date):
        return ["instant" if isinstance(value, datetime) else "day", value.isoformat()]
    if isinstance(value, Sequence) and not isinstance(value, str):
        return ["list" if isinstance(value, list) else "tuple", [_tagged(item) for item in value]]
    return dict(value) if isinstance(value, Mapping) else value


def _untagged(value: Any) -> Any:
    if not isinstance(value, list):
        return value
    tag, body = value
    if tag in _CLASSES:
        return _CLASSES[tag](**{name: _untagged(field) for name, field in body.items()})
    if tag in ("instant", "day"):
        return (datetime if tag == "instant" else date).fromisoformat(body)
    return (list if tag == "list" else tuple)(map(_untagged, body))
