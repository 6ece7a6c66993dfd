"""The suite for a port of the outbox and the dispatcher."""

from collections.abc import Callable, Sequence
from contextlib import closing

from barbelic._porting.conform import Conversation, Port, Report
from barbelic._porting.delivery_suite.referee import Referee, ruling
from barbelic._porting.delivery_suite.scenarios import rules


class DeliverySuite:
    noun = "scenario"

    def __init__(self, port: Port, fuzz_count: int, seed: int) -> None:
        self._port, self._fuzz_count, self._seed = port, fuzz_count, seed

    def names(self) -> list[str]:
        return [f"{name}/{each}" for name, rule in rules().items() for each in rule.scenarios]

    def run(self, names: Sequence[str], advance: Callable[[int], None]) -> Report:
        with closing(Conversation(self._port)) as conversation:
            referee = Referee(conversation)
            rulings = []
            for name in names:
                rule, scenario = name.split("/")
                if referee.gave_up:
                    rulings.append(referee.skip(name))
                else:
                    rulings.append(
                        ruling(name, rule, referee.play(rules()[rule].scenarios[scenario]))
                    )
                advance(1)
        return Report(rulings, [], self._seed, referee.problem())
