"""Two versions of a workout or plan, as lines marked `-`, `+` or neither."""

import json
from collections.abc import Iterator
from difflib import SequenceMatcher
from itertools import zip_longest

from barbelic._save.codec import Json, content_json
from barbelic_contracts import PlanWithIds, SessionWithIds, without_child_ids

_Content = SessionWithIds | PlanWithIds


def diff_lines(before: _Content, after: _Content | None) -> Iterator[str]:
    """Yields a diff that pairs lines by position. `ndiff` tries every pair, which is cubic."""
    old, new = _lines(before), _lines(after) if after else ["deleted"]
    for _, old_start, old_end, new_start, new_end in SequenceMatcher(None, old, new).get_opcodes():
        for was, now in zip_longest(old[old_start:old_end], new[new_start:new_end]):
            marked = [(" ", was)] if was == now else [("-", was), ("+", now)]
            yield from (f"{mark} {line}" for mark, line in marked if line is not None)


def _lines(content: _Content) -> list[str]:
    fields = content_json(without_child_ids(content))
    exercises = fields.pop("exercises")
    lines = [_pairs({name: value}) for name, value in fields.items()]
    for exercise in exercises:
        sets = exercise.pop("sets")
        lines += [_pairs(exercise), *(f"  {_pairs(each)}" for each in sets)]
    return lines


def _pairs(fields: Json) -> str:
    return ", ".join(f"{name} {json.dumps(v, ensure_ascii=False)}" for name, v in fields.items())
