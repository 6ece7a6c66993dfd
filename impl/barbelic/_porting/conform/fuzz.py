"""Compares a port with the reference on generated commands, and shrinks what differs."""

import copy
from collections.abc import Iterator
from dataclasses import replace

from barbelic._porting.conform.cases import RawJson, reference_case
from barbelic._porting.conform.compare import outcome
from barbelic._porting.conform.generate import generate, slots
from barbelic._porting.conform.port import Port
from barbelic._porting.conform.runner import BatchRunner, CaseResult
from barbelic._save.codec import Json

BATCH = 2_000
_MOST_SHRUNK, _MOST_ROUNDS, _MOST_CANDIDATES = 3, 60, 300


def fuzz(runner: BatchRunner, count: int, seed: int) -> list[CaseResult]:
    results: list[CaseResult] = []
    for start in range(0, count, BATCH):
        indexes = range(start, min(count, start + BATCH))
        if runner.gave_up:
            results += runner.skip([f"fuzz/{n}" for n in indexes])
        else:
            results += runner.run([reference_case(f"fuzz/{n}", generate(seed, n)) for n in indexes])
    # Only wrong answers are shrunk: each try at a crash or a hang would cost a run or a time-out.
    for index in [n for n, result in enumerate(results) if result.outcome][:_MOST_SHRUNK]:
        results[index] = _shrunk(runner.port, generate(seed, index), results[index])
    return results


def _shrunk(port: Port, command: Json, result: CaseResult) -> CaseResult:
    """Shrinks a command. Both sides must keep their outcomes, so that the cause stays the same."""
    for _ in range(_MOST_ROUNDS):
        wanted = _shape(outcome(reference_case("", command).answer))
        pairs = [(each, reference_case(result.name, each)) for each in _smaller(command)]
        pairs = [pair for pair in pairs if _shape(outcome(pair[1].answer)) == wanted]
        pairs.sort(key=lambda pair: len(pair[1].line))
        runner = BatchRunner(port)
        tried = zip(pairs, runner.run([case for _, case in pairs]), strict=True)
        same = [(c, r) for (c, _), r in tried if _shape(r.outcome) == _shape(result.outcome)]
        if same:
            command, result = same[0]
        if not same or runner.faults:
            break
    return replace(result, why=[*result.why, "the input is shrunk from the generated one"])


def _shape(text: str | None) -> str | None:
    """Removes list indexes from an outcome, since they change as items are dropped."""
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
