"""Generates commands. Each has at most one bad field, so that only one answer is right."""

import random
import uuid
from collections.abc import Callable, Iterator
from datetime import UTC, datetime, timedelta, timezone
from functools import partial
from typing import Any, get_args

from barbelic._porting.conform.cases import RawJson
from barbelic._save.codec import ALL_FIELDS, Field, Json, fields_of
from barbelic._save.prepare import COMMANDS
from barbelic_contracts import (
    MAX_EXERCISES,
    MAX_EXTRA_NUMBER,
    MAX_REVISION,
    MAX_SETS,
    MAX_SOURCE_REF_LENGTH,
    MIN_NUMBER,
    Measure,
    Plan,
    Session,
)

_ALPHABETS = (
    "abcdefghij KLMNO 0123456789",
    "\"\\/<>&'=%$ \b\t\n\f\r\x01\x1b\x1f\x7f",
    "\x80\x85\xa0\xa9\xdf\xe9e\u0301\u0130\u0131\u1112\u1161\ud55c\u2028\u2029\ufb01\ufeff\ufffd",
    "\U0001f4aa\U0001f3cb\u200d\ufe0f\U0010ffff\uffff",
)
_TYPOS = "0123456789-:.,+ TtZzgG\n\0\uff11"
_JUNK: tuple[object, ...] = (None, True, False, 0, 1, -1, 1.5, "", " ", "5", "null", [], [None])
_EDGES = (0.0009, 0.001, 0.5, 10, 10.5, 9_999_999.5, 10**7, 2**31, 2**53 - 1, 2**53 + 1, 1e21, -0.5)
_EXTRA_NAMES = ("a", "B", "a.b", "a-b", "a_b", "a1", "a10", "a2", "constructor", "weight", "z" * 64)
_SPARE = ("spare", "Note", "constructor", "__proto__")
_LONGEST = {f.json_name: f.at_most for f in ALL_FIELDS if f.kind in ("text", "exercise_id")}
_LONGEST["sourceRef"] = MAX_SOURCE_REF_LENGTH
_IN_CONTENT = {field.json_name for field in ALL_FIELDS}
_CHILD_IDS = {field.json_name for field in ALL_FIELDS if field.kind == "child_id"}


def generate(seed: int, index: int) -> Json:
    """Returns a random command, which depends only on the seed and the index."""
    draw = _Generator(f"{seed}/{index}")
    command = draw.command()
    if draw.chance(0.5):
        draw.corrupt(command)
    return command


def slots(value: object) -> Iterator[tuple[Any, Any]]:
    """Yields each `(holder, key)` in a JSON value, outer ones first."""
    keys = (
        range(len(value)) if isinstance(value, list) else value if isinstance(value, dict) else ()
    )
    holder: Any = value
    for key in keys:
        yield holder, key
        yield from slots(holder[key])


class _Generator(random.Random):
    def chance(self, odds: float) -> bool:
        return self.random() < odds

    def fields(self, required: Json, **optional: Callable[[], object]) -> Json:
        fields = list(required.items())
        for name, make in optional.items():
            if self.chance(0.5):
                fields.append((name, None if self.chance(0.15) else make()))
        self.shuffle(fields)
        return dict(fields)

    def command(self) -> Json:
        name = self.choice(list(COMMANDS))
        self.catalog: Json = {}
        self.ids_allowed = name in ("update", "plan_edit", "legacy_plan_row")
        who = {"userId": self.uuid(), "sourceRef": self.text(1)}
        version = {"sessionId": self.uuid(), "expectedRevision": self.revision()}
        dated = self.fields({}, expectedUpdatedAt=self.instant)
        pending = who | {"pendingSessionId": f"pending:{self.uuid()}"}
        target = version | {"sourceRef": who["sourceRef"]}
        owner = {"userId": who["userId"]}
        source = {"writeSource": self.choice(("detail", "receipt"))}
        fields = {
            "create": lambda: self.fields(
                owner,
                operationId=lambda: self.choice(("", f"{self.text(0)}:")) + self.uuid(),
                sourceRef=lambda: self.text(1),
                plannedSessionId=self.uuid,
            ),
            "update": lambda: owner | {"base": target | source | dated},
            "update_resend": lambda: who | version,
            "delete": lambda: who | version,
            "pending_edit": lambda: pending,
            "pending_delete": lambda: pending,
            "merged_create": lambda: self.fields(who, plannedSessionId=self.uuid),
            "plan_edit": lambda: owner | {"intent": {"kind": "edit"} | target | dated},
            "plan_delete": lambda: who | version | dated,
            "legacy_plan_row": self.old_row,
        }[name]()
        for root, cls in (("session", Session), ("plan", Plan)):
            if root in COMMANDS[name].fields:
                fields = fields | {root: self.content(cls)}
        deps: Json = {"now": self.instant(), "randomUuids": [self.uuid(), self.uuid()]}
        if self.chance(0.2):
            deps["catalog"] = self.catalog
        return self.fields({"command": name, **fields, "deps": deps})

    def old_row(self) -> Json:
        body: Json = {"userId": self.uuid()}
        row = {"clientMutationId": self.uuid(), "enqueuedAt": self.instant(), "request": body}
        if self.chance(0.5):
            row["kind"] = "save_plan"
            body["intent"] = {"kind": "edit", "sessionId": self.uuid()}
            body["plan"] = self.content(Plan)
        else:
            row["kind"], body["sessionId"] = "delete_planned_session", self.uuid()
        makers: Json = {
            "sourceRef": lambda: self.text(1),
            "expectedRevision": self.revision,
            "expectedUpdatedAt": self.instant,
        }
        body |= self.fields({}, **makers)
        needed = {name: make() for name, make in makers.items() if body.get(name) is None}
        return {"row": row, "base": self.fields({}, **makers) | needed}

    def content(self, cls: type) -> Json:
        """Generates an object with the fields that the class describes."""
        required, optional = {}, {}
        moment = self.moment()
        for field in fields_of(cls):
            if field.rule.not_before:
                moment += timedelta(microseconds=self.choice((0, 1, 999, 10**3, 10**10)))
            if field.required:
                required[field.json_name] = self.value(field, moment)
            elif field.kind != "child_id" or self.ids_allowed:
                optional[field.json_name] = partial(self.value, field, moment)
        return self.fields(required, **optional)

    def value(self, field: Field, moment: datetime) -> object:
        match field.kind:
            case "whole":
                return self.number(
                    self.randint(0, min(field.at_most, self.choice((3, 100, 10**9))))
                )
            case "amount":
                return self.amount(field.at_most)
            case "text":
                return self.text()[: field.at_most]
            case "exercise_id":
                name = self.choice(("squat", "constructor", self.text(1)))
                self.catalog[name] = list(get_args(Measure))
                return name
            case "choice":
                return self.choice(field.choices)
            case "day":
                return moment.date().isoformat()
            case "instant":
                return self.instant(moment)
            case "child_id":
                return self.uuid()
            case "extra":
                names = self.sample(_EXTRA_NAMES, self.randint(0, 4))
                return {name: self.extra_value() for name in names}
            case "parts":
                return [self.content(field.part) for _ in range(self.randint(1, 3))]

    def extra_value(self) -> object:
        size = self.amount(MAX_EXTRA_NUMBER).text.removeprefix("-")
        return self.choice((self.text(), True, False, None, RawJson(size), RawJson(f"-{size}")))

    def uuid(self) -> str:
        text = str(uuid.UUID(int=self.getrandbits(128)))
        return text.upper() if self.chance(0.2) else text

    def text(self, shortest: int = 0) -> str:
        length = self.randint(shortest, 8)
        if self.chance(0.1):
            ranges = ((1, 0xD7FF), (0xE000, 0x10FFFF))
            return "".join(chr(self.randint(*self.choice(ranges))) for _ in range(length))
        return "".join(self.choices(self.choice(_ALPHABETS), k=length))

    def number(self, number: float) -> RawJson:
        if number == 0:
            return RawJson(self.choice(("0", "-0", "0.0", "-0.0", "0e0")))
        return RawJson(self.choice((repr(number), repr(float(number)), f"{number:.17e}")))

    def revision(self) -> RawJson:
        return self.number(self.randint(1, self.choice((9, 2**33, MAX_REVISION))))

    def amount(self, most: int) -> RawJson:
        number = MIN_NUMBER * (most / MIN_NUMBER) ** self.random()
        return self.number(min(most, round(number, self.choice((0, 1, 2, 3, 20)))))

    def moment(self) -> datetime:
        year = self.choice((self.randint(2, 9998), self.randint(1969, 2040)))
        return datetime(year, 1, 1, tzinfo=UTC) + timedelta(days=self.uniform(0, 365))

    def instant(self, moment: datetime | None = None) -> str:
        minutes = self.choice((0, 540, -210, self.randint(-1439, 1439)))
        local = (moment or self.moment()).astimezone(timezone(timedelta(minutes=minutes)))
        spec = "microseconds" if moment else self.choice(("seconds", "milliseconds", "auto"))
        text = local.isoformat(self.choice("TTt "), spec)
        return text.replace("+00:00", self.choice(("Z", "z", "+00:00", "-00:00")))

    def corrupt(self, command: Json) -> None:
        """Changes one field. The command may happen to stay valid."""
        candidates = [slot for slot in slots(command) if _may_corrupt(command, *slot)]
        if self.chance(0.2):  # or else the many fields of content would crowd out the rest
            candidates = [slot for slot in candidates if slot[1] not in _IN_CONTENT]
        holder, key = self.choice(candidates)
        value = holder[key]
        way = self.random()
        if key in _LONGEST and holder is not self.catalog and way < 0.4:
            holder[key] = self.choice("a\ud55c\U0001f4aa") * (_LONGEST[key] + self.randint(0, 1))
        elif key in _CHILD_IDS and way < 0.5:
            holder[key] = self.choice([h[k] for h, k in slots(command) if k in _CHILD_IDS])
        elif key in ("exercises", "sets") and way < 0.02:
            most = MAX_SETS if key == "sets" else MAX_EXERCISES
            item = {} if key == "sets" else {"exerciseId": value[0]["exerciseId"], "sets": [{}]}
            holder[key] = [dict(item) for _ in range(most + self.randint(0, 1))]
        elif key == "sets" and way < 0.4:
            value.append({"existingSetId": self.uuid()})
        elif isinstance(value, str) and way < 0.7:
            at = self.randint(0, len(value))
            holder[key] = value[:at] + self.choice(("", *_TYPOS)) + value[at + self.randint(0, 1) :]
        elif isinstance(value, RawJson) and way < 0.7:
            holder[key] = self.choice(_EDGES)
        elif isinstance(value, dict) and way < 0.5:
            value[self.choice(_SPARE)] = self.choice((None, 1))
        elif self.chance(0.25) and _may_be_absent(key):
            del holder[key]
        else:
            holder[key] = self.choice([j for j in _JUNK if j is not None or _may_be_absent(key)])


def _may_corrupt(command: Json, holder: object, key: object) -> bool:
    """Allows a bad catalog only with one set, since it would make every set bad at once."""
    catalog = command["deps"].get("catalog", {})
    if holder is not catalog and not any(holder is entry for entry in catalog.values()):
        return True
    return sum(len(h[k]) for h, k in slots(command) if k == "sets") <= 1


def _may_be_absent(key: object) -> bool:
    """Keeps the fields without which the answer would depend on the clock or on chance."""
    return key not in ("deps", "now", "randomUuids")
