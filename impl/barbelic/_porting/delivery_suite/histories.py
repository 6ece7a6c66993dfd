"""Generates random steps. Each is chosen from the state so far, so that most have an effect."""

from collections.abc import Callable, Iterator
from random import Random

from barbelic._porting.delivery_suite.contents import VARIANTS
from barbelic._porting.delivery_suite.player import Player
from barbelic._porting.delivery_suite.samples import is_plan
from barbelic._save.codec import Json
from barbelic._save.dispatch import REPLY_TABLE

_FEWEST_STEPS, _MOST_STEPS = 6, 18
_RECORD_SETS = (("w",), ("w",), ("p",), ("w", "v"), ("w", "p"), ("w", "v", "u", "p"))
_PARKING: tuple[Json, ...] = (
    {"status": 413},
    {"status": 400, "code": "LG422"},
    {"status": 400, "code": "LG001"},
    {"status": 400, "code": "LG404"},
    {"status": 403, "code": "42501"},
)
_ODD: tuple[Json, ...] = (
    {"body": "<html>"},
    {"body": "{}"},
    {"receiptWith": {"requestHash": "a" * 64}},
    {"receiptWith": {"sourceRef": "another"}},
    {"thenSignIn": "bob"},
    {"thenSignIn": "nobody"},
)
# No 401 or 403: a port may read a detail twice, which must not use up a scripted refresh.
_READS: tuple[Json | str, ...] = (
    "unreached",
    {"status": 500},
    {"status": 503},
    {"status": 429, "retryAfter": 600},
    {"status": 400, "code": "LG404"},
    {"status": 400, "code": "LG426"},
    {"body": "[]"},
)
# `restored` is left out, since a port may find a restore by a check or by a write.
_ERRORS = [rule for rule in REPLY_TABLE if rule.meaning != "restored"]


class History:
    """Yields the steps of one history. `player` must play each before the next is drawn."""

    def __init__(self, seed: int, player: Player) -> None:
        self._random = Random(seed)
        self._player = player
        self._records = list(self._random.choice(_RECORD_SETS))
        self._variant = self._random.choice(sorted(VARIANTS.keys() - {"end", "large"}))
        self._read_share = 0.15
        self._started: set[str] = set()
        self._looked_at: list[Json] = []

    def __iter__(self) -> Iterator[Json]:
        for _ in range(self._random.randint(_FEWEST_STEPS, _MOST_STEPS)):
            yield self._step()
        yield {"do": "flush"}

    def _step(self) -> Json:
        rows = self._player.rows
        parked = any(row["kind"] == "parked" for row in rows)
        waiting = any(row["kind"] == "waiting" for row in rows)
        weights: dict[Callable[[], Json], int] = {
            self._change: 40,
            self._flush: 35 if waiting else 2,
            self._choose: 20 * parked + 3 * bool(self._looked_at),
            self._look: 7 * parked,
            self._elsewhere: 9,
            self._import: 5,
            self._sign_in: 2 if self._player.signed_in == "ann" else 25,
            lambda: {"do": "restart"}: 2,
        }
        return self._random.choices(list(weights), list(weights.values()))[0]()

    def _change(self) -> Json:
        record = self._random.choice(self._records)
        revision = self._revision(record)
        if not revision and (is_plan(record) or record not in self._started):
            if is_plan(record) or self._chance(0.3):
                return self._elsewhere(record)
            if self._chance(0.95):
                return self._save(record)
        if not is_plan(record) and self._chance(0.12):
            return self._save(record)
        step: Json = {"do": "delete" if self._chance(0.15) else "edit", "record": record}
        if revision and (is_plan(record) or record not in self._started or self._chance(0.5)):
            step["base"] = revision
        if step["do"] == "edit":
            step |= self._text() | self._maybe(0.2 * ("base" in step), childIds=True)
        return step | self._maybe(0.02, user="bob")

    def _save(self, record: str) -> Json:
        self._started.add(record)
        step = {"do": "save", "record": record, **self._text("AAAAB")}
        twin = self._maybe(0.2 * (record != "w"), sourceOf="w")
        return step | twin | self._maybe(0.1, planned=True) | self._maybe(0.03, user="bob")

    def _elsewhere(self, record: str | None = None) -> Json:
        record = record or self._random.choice(self._records)
        step = {"do": "elsewhere", "action": self._action(record), "record": record}
        return step if step["action"] == "delete" else step | self._text("XYA")

    def _import(self) -> Json:
        if self._chance(0.05):
            return {"do": "import", "form": "junk"}
        record = self._random.choice(self._records)
        if is_plan(record) and not self._player.server.newest(record):
            return self._elsewhere(record)
        step: Json = {"do": "import", "action": self._action(record), "record": record}
        if step["action"] == "save":
            self._started.add(record)
        else:
            step["base"] = self._revision(record)
        if step["action"] != "delete":
            step |= self._text()
        if is_plan(record) and self._chance(0.5):
            if self._chance(0.5):
                del step["base"]
                self._read_share = 0  # which read of that plan is the needed one cannot be told
            return step | {"form": "unhashed"}
        return step | (self._maybe(0.15, form="unknown_kind") or self._maybe(0.3, applied=True))

    def _flush(self) -> Json:
        step: Json = {"do": "flush"}
        if self._chance(0.04):  # the server is down
            step["replies"] = [{"status": 502}] * 4
        elif self._chance(0.65):
            step["replies"] = [self._reply() for _ in range(self._random.choice((1, 1, 2, 3, 4)))]
            if any(isinstance(r, dict) and r.get("status") in (401, 403) for r in step["replies"]):
                refreshes = self._random.choices(("ann", "bob", "nobody", "nobody", "fault"), k=2)
                step |= self._maybe(0.4, refreshes=refreshes)
        return step | self._maybe(self._read_share, reads=self._random.choice(_READS))

    def _reply(self) -> Json | str:
        pick = self._random.choice
        plain = pick(("ok", "ok", "lost", "lost", "lost", "unreached", "crash"))
        common = pick(({"status": 500}, {"status": 500}, {"status": 401}, {"status": 403}))
        kinds: list[Json | str] = [plain, pick(_PARKING), common, self._error(), pick(_ODD)]
        return self._random.choices(kinds, (45, 18, 16, 15, 6))[0]

    def _error(self) -> Json:
        """Draws a code and a status from two lines of the reply table, to test the lines' order."""
        pick = self._random.choice
        error: Json = {"status": pick(pick(_ERRORS).statuses or (400, 404, 500, 502))}
        if codes := pick(_ERRORS).codes:
            error["code"] = pick(codes).replace("?", pick("013"))
            if self._chance(0.2):
                del error["status"]
        return error | self._maybe(0.15, retryAfter=600)

    def _look(self) -> Json:
        self._looked_at = [row for row in self._player.rows if row["kind"] == "parked"]
        return {"do": "look"}

    def _choose(self) -> Json:
        parked = [row for row in self._player.rows if row["kind"] == "parked"]
        stale = bool(self._looked_at) and (not parked or self._chance(0.5))
        row = self._random.choice(self._looked_at if stale else parked)
        keeps = [choice for choice in row["choices"] if choice != "discard"]
        choices = ("retry", "keep_mine") if self._chance(0.05) else (*keeps, *keeps, "discard")
        step: Json = {"do": "choose", "choice": self._random.choice(choices)}
        if record := self._player.lines.record_of(row):
            step["record"] = record
        if record and step["choice"] == "save_as_new":
            step["as"] = f"{record[0]}{len(self._records) + 1}"
            self._records.append(step["as"])
            self._started.add(step["as"])
            if is_plan(record):
                step |= self._maybe(0.4, replies=[self._random.choice(("lost", {"status": 500}))])
        return step | ({"stale": True} if stale else {})

    def _sign_in(self) -> Json:
        away = self._player.signed_in != "ann"
        return {"do": "sign_in", "user": "ann" if away else self._random.choice(("bob", "nobody"))}

    def _action(self, record: str) -> str:
        if not self._player.server.newest(record):
            return "save"
        return "delete" if self._chance(0.25) else "edit"

    def _revision(self, record: str) -> int:
        newest = self._player.server.newest(record)
        return self._random.randint(1, newest) if newest and self._chance(0.4) else newest

    def _text(self, among: str = "ABC") -> Json:
        variant = f"~{self._variant}" if self._chance(0.25) else ""
        return {"text": self._random.choice(among) + variant}

    def _chance(self, share: float) -> bool:
        return self._random.random() < share

    def _maybe(self, share: float, **fields: object) -> Json:
        return fields if self._chance(share) else {}
