"""The suite for a port of the outbox and the dispatcher."""

from collections.abc import Callable, Sequence
from contextlib import closing

from barbelic._porting.conform import Conversation, Port, Report, Ruling
from barbelic._porting.delivery_suite.fuzz import Fuzzer, seed_of
from barbelic._porting.delivery_suite.protocol import Device, PortDevice
from barbelic._porting.delivery_suite.referee import Referee
from barbelic._porting.delivery_suite.reference import ReferenceDevice
from barbelic._porting.delivery_suite.scenarios import rules
from barbelic._porting.delivery_suite.verdicts import Failure, rulings

_UNREACHED = ["not reached, because the port kept failing"]


class DeliverySuite:
    noun = "scenario"

    def __init__(self, port: Port, fuzz_count: int, seed: int) -> None:
        self._port, self._fuzz_count, self._seed = port, fuzz_count, seed

    def names(self) -> list[str]:
        return [f"{name}/{each}" for name, rule in rules().items() for each in rule.scenarios]

    def run(self, names: Sequence[str], advance: Callable[[int], None]) -> Report:
        with closing(Conversation(self._port)) as conversation:
            return judge(PortDevice(conversation), names, self._fuzz_count, self._seed, advance)


def judge(
    port: Device,
    names: Sequence[str],
    fuzz_count: int = 0,
    seed: int = 0,
    advance: Callable[[int], None] = lambda amount: None,
) -> Report:
    cases = [*names, *(f"fuzz/{number}" for number in range(fuzz_count))]
    referee, failures, reached = Referee(port), [], 0
    with closing(ReferenceDevice()) as reference:
        fuzzer = Fuzzer(referee, reference)
        while reached < len(cases) and not referee.gave_up:
            name = cases[reached]
            group, case = name.split("/")
            if group != "fuzz":
                if found := referee.play(rules()[group].scenarios[case]):
                    failures.append(Failure(name, group, found, found))
            elif findings := fuzzer.play(alone := seed_of(seed, int(case))):
                rerun = ["--skip", "*", "--fuzz", "1", "--seed", str(alone)]
                failures.append(Failure(name, None, *findings, rerun))
            reached += 1
            advance(1)
    failed = rulings(failures)
    ruled = [failed.get(name) or Ruling(name, "passed") for name in cases[:reached]]
    ruled += [Ruling(name, "skipped", _UNREACHED) for name in cases[reached:]]
    left = len(cases) - reached
    problem = [f"the port kept failing, so {left:,} cases were not reached"] if left else []
    return Report(ruled[: len(names)], ruled[len(names) :], seed, problem)
