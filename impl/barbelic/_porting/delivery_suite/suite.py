"""The suite for a port of the outbox and the dispatcher."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import closing

from barbelic._porting.conform import CaseResult, InteractivePort, Port, SuiteReport
from barbelic._porting.delivery_suite.explain import FailedCase, explain
from barbelic._porting.delivery_suite.failures import ScriptFailure
from barbelic._porting.delivery_suite.fuzz import Fuzzer, seed_of
from barbelic._porting.delivery_suite.protocol import Device, PortDevice
from barbelic._porting.delivery_suite.reference import ReferenceDevice
from barbelic._porting.delivery_suite.runner import STORES_PER_PROCESS, ScriptRunner
from barbelic._porting.delivery_suite.scenarios import Scenario, scenarios

_UNREACHED = ["not reached, because the port kept failing"]


class DeliverySuite:
    noun = "scenario"

    def __init__(self, port: Port, fuzz_count: int, seed: int) -> None:
        self._port, self._fuzz_count, self._seed = port, fuzz_count, seed

    def names(self) -> list[str]:
        return list(scenarios())

    def run(self, names: Sequence[str], advance: Callable[[int], None]) -> SuiteReport:
        port = PortDevice(InteractivePort(self._port))
        return run_suite(port, names, self._fuzz_count, self._seed, advance)


def run_suite(
    port: Device,
    names: Sequence[str],
    fuzz_count: int = 0,
    seed: int = 0,
    advance: Callable[[int], None] = lambda amount: None,
) -> SuiteReport:
    cases = [*names, *(f"fuzz/{number}" for number in range(fuzz_count))]
    failures, reached = [], set()
    with closing(ScriptRunner(port)) as runner, closing(ScriptRunner(ReferenceDevice())) as model:
        for name, found in _play_scenarios(runner, {name: scenarios()[name] for name in names}):
            if found:
                failures.append(FailedCase(name, scenarios()[name].rule, found, found))
            reached.add(name)
            advance(1)
        fuzzer = Fuzzer(runner, model)
        for number, name in enumerate(cases[len(names) :]):
            if runner.gave_up:
                break
            if findings := fuzzer.play(alone := seed_of(seed, number)):
                rerun = ["--skip", "*", "--fuzz", "1", "--seed", str(alone)]
                failures.append(FailedCase(name, None, *findings, rerun))
            reached.add(name)
            advance(1)
        failed = explain(failures, model)
    case_results = [
        failed.get(name, CaseResult(name, "passed"))
        if name in reached
        else CaseResult(name, "skipped", _UNREACHED)
        for name in cases
    ]
    left = len(cases) - len(reached)
    problem = [f"the port kept failing, so {left:,} cases were not reached"] if left else []
    return SuiteReport(case_results[: len(names)], case_results[len(names) :], seed, problem)


def _play_scenarios(
    runner: ScriptRunner, chosen: dict[str, Scenario]
) -> Iterator[tuple[str, ScriptFailure | None]]:
    """Plays each as it is written, and those that pass once more with restarts."""
    names = list(chosen)
    for start in range(0, len(names), STORES_PER_PROCESS):
        again = {}
        for name in names[start : start + STORES_PER_PROCESS]:
            if runner.gave_up:
                return
            found = runner.play(chosen[name].steps)
            if found or chosen[name].played_once:
                yield name, found
            else:
                again[name] = chosen[name].steps
        if not runner.gave_up:
            yield from runner.play_with_restarts(again).items()
