"""Compares a port with the reference on generated commands, and shrinks what differs."""

import copy
from collections.abc import Iterator
from dataclasses import replace

from barbelic._porting.conform.cases import reference_case
from barbelic._porting.conform.generate import generate, slots
from barbelic._porting.conform.judge import outcome
from barbelic._porting.conform.port import Port
from barbelic._porting.conform.runner import Ruling, Runner
from barbelic._porting.kit import RawJson
from barbelic._save.codec import Json

BATCH = 2_000
_MOST_SHRUNK, _MOST_ROUNDS, _MOST_CANDIDATES = 3, 60, 300


def fuzz(runner: Runner, count: int, seed: int) -> list[Ruling]:
    rulings: list[Ruling] = []
    for start in range(0, count, BATCH):
        indexes = range(start, min(count, start + BATCH))
        if runner.gave_up:
            rulings += runner.skip([f"fuzz/{n}" for n in indexes])
        else:
            rulings += runner.run([reference_case(f"fuzz/{n}", generate(seed, n)) for n in indexes])
    # Only wrong answers are shrunk: each try at a crash or a hang would cost a run or a time-out.
    for index in [n for n, ruling in enumerate(rulings) if ruling.outcome][:_MOST_SHRUNK]:
        rulings[index] = _shrunk(runner.port, generate(seed, index), rulings[index])
    return rulings


def _shrunk(port: Port, command: Json, ruling: Ruling) -> Ruling:
    """Both sides must keep their outcomes, or a second fault could pass for the first."""
    for _ in range(_MOST_ROUNDS):
        wanted = _shape(outcome(reference_case("", command).answer))
        pairs = [(each, reference_case(ruling.name, each)) for each in _smaller(command)]
        pairs = [pair for pair in pairs if _shape(outcome(pair[1].answer)) == wanted]
        pairs.sort(key=lambda pair: len(pair[1].line))
        runner = Runner(port)
        tried = zip(pairs, runner.run([case for _, case in pairs]), strict=True)
        same = [(c, r) for (c, _), r in tried if _shape(r.outcome) == _shape(ruling.outcome)]
        if same:
            command, ruling = same[0]
        if not same or runner.faults:
            break
    return replace(ruling, why=[*ruling.why, "the input is shrunk from the generated one"])


def _shape(text: str | None) -> str | None:
    """An outcome without its list indexes, which move as items are dropped."""
    return text and "".join(character for character in text if not character.isdigit())


def _smaller(command: Json) -> Iterator[Json]:
    for number, (holder, key) in enumerate(slots(command)):
        if number == _MOST_CANDIDATES:
            return
        value = holder[key]
        if key in ("deps", "now", "randomUuids"):  # the answer must stay repeatable
            continue
        simpler: list[object] = []
        if isinstance(value, str | list) and len(value) > 1:
            half = len(value) // 2
            simpler = [value[:half], value[half:], value[1:], value[:-1]]
        elif isinstance(value, RawJson) and value.text != "1":
            simpler = [RawJson("1")]
        for holder[key] in simpler:
            yield copy.deepcopy(command)
        holder[key] = value
        without = copy.deepcopy((command, holder))
        del without[1][key]
        yield without[0]
