"""Compares a port with the reference on generated histories, and shrinks what differs."""

import math
from collections.abc import Iterable, Iterator, Sequence

from barbelic._porting.delivery_suite.failures import Mismatch, PortError, ScriptFailure, symptom
from barbelic._porting.delivery_suite.histories import History
from barbelic._porting.delivery_suite.player import Player
from barbelic._porting.delivery_suite.runner import ScriptRunner
from barbelic._porting.delivery_suite.scenarios import actions
from barbelic._save.codec import Json

_SEED_STRIDE = 10**9
_MOST_SHRUNK = 20
_TRIES_AT_A_MISMATCH, _TRIES_AT_A_CRASH = 400, 40  # the latter each cost a start of the port
_OPTIONAL_FIELDS = (
    "replies",
    "reads",
    "refreshes",
    "planned",
    "childIds",
    "applied",
    "user",
    "sourceOf",
)


def seed_of(seed: int, number: int) -> int:
    """Returns the seed whose first history is this one, so that it can be run again alone."""
    return (seed + number * _SEED_STRIDE) % 2**53


def generated(reference: ScriptRunner, seed: int) -> list[Json]:
    """Generates a history, as a script that expects what the reference did."""
    player = reference.player()
    return _recorded(player, History(seed, player))


class Fuzzer:
    def __init__(self, port: ScriptRunner, reference: ScriptRunner) -> None:
        self._port, self._reference = port, reference
        self._shrunk: dict[object, ScriptFailure] = {}  # by the symptom before shrinking

    def play(self, seed: int) -> tuple[ScriptFailure, ScriptFailure] | None:
        """Plays a history. Returns its failure, and the shortest one with the same symptom."""
        found = self._port.play(generated(self._reference, seed))
        if found is None:
            return None
        if (seen := symptom(found)) in self._shrunk:
            return found, self._shrunk[seen]
        if len(self._shrunk) < _MOST_SHRUNK and not self._port.gave_up:
            found = self._shrunk[seen] = self._shrink(found)
        return found, found

    def _shrink(self, found: ScriptFailure) -> ScriptFailure:
        if isinstance(found, PortError) and found.fault.verdict == "timed_out":
            return found  # each try would cost a time-out
        tries = _TRIES_AT_A_CRASH if isinstance(found, PortError) else _TRIES_AT_A_MISMATCH
        candidates = _smaller(found.steps)
        for _ in range(tries):
            if (steps := next(candidates, None)) is None or self._port.gave_up:
                break
            script = _recorded(self._reference.player(), steps)
            again = self._port.play(script, crash_expected=isinstance(found, PortError))
            if again and _has_same_cause(again, found):
                found, candidates = again, _smaller(again.steps)
        return found


def _recorded(player: Player, steps: Iterable[Json]) -> list[Json]:
    script = []
    for step in steps:
        if "crash" in step.get("replies", ()) and len(player.rows) != 1:
            # After a crash, a port that lets rows share a commit may have marked the others too.
            step = step | {"replies": ["lost" if r == "crash" else r for r in step["replies"]]}
        seen: Json = player.play(step) | {"queue": player.queue()}
        if wait := seen.get("retryIn"):
            seen["retryIn"] = _waits_like(wait)
        script.append(step | seen)
    return script


def _waits_like(wait: float) -> list[float]:
    """Returns the range of back-off that this wait is in. Over 300 s, it is a `Retry-After`."""
    if wait > 128:
        return [wait, wait] if wait > 300 else [128, 300]
    most = 2 ** max(0, math.ceil(math.log2(wait)))
    return [most / 2, most]


def _has_same_cause(one: ScriptFailure, other: ScriptFailure) -> bool:
    """Tests that shrinking has not replaced the failure with another one."""
    if isinstance(one, Mismatch) and isinstance(other, Mismatch):
        return one.subject == other.subject
    return symptom(one) == symptom(other)


def _smaller(script: Sequence[Json]) -> Iterator[list[Json]]:
    steps = [actions(step) for step in script]
    last = len(steps) - 1
    for record in dict.fromkeys(step["record"] for step in steps if "record" in step):
        yield [step for step in steps if step.get("record") != record]
    for size in (4, 2, 1):
        for start in range(last - size, -1, -size):
            yield steps[:start] + steps[start + size :]
    for index, step in enumerate(steps):
        for simpler in _simpler(step):
            yield [*steps[:index], *simpler, *steps[index + 1 :]]
    for first in range(last):  # such as a save and its flush, of which neither can go alone
        for second in range(first + 1, last):
            yield [step for index, step in enumerate(steps) if index not in (first, second)]


def _simpler(step: Json) -> Iterator[list[Json]]:
    for name in _OPTIONAL_FIELDS:
        if name in step and step["do"] != "sign_in":
            yield [{other: step[other] for other in step if other != name}]
    if len(replies := step.get("replies", ())) > 1:
        for index in range(len(replies)):
            yield [step | {"replies": replies[:index] + replies[index + 1 :]}]
    elif replies and replies != ["lost"]:
        yield [step | {"replies": ["lost"]}]
    if "~" in step.get("text", ""):
        yield [step | {"text": step["text"][0]}]
    if step.get("base", 1) > 1:
        yield [step | {"base": step["base"] - 1}]
    if step["do"] == "import" and "form" not in step:  # it may matter only as a marked save
        plain: Json = {name: step[name] for name in ("record", "base", "text") if name in step}
        yield [{"do": step["action"], **plain}]
        yield [{"do": step["action"], **plain}, {"do": "flush", "replies": ["lost"]}]
