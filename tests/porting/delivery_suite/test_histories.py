"""Generated histories find a mistake, shrink it, and keep one cause apart from another."""

import copy
import random

import pytest

from barbelic._porting.conform.generate import slots
from barbelic._porting.delivery_suite import ReferenceDevice, rules
from barbelic._porting.delivery_suite.fuzz import Fuzzer, seed_of
from barbelic._porting.delivery_suite.referee import Referee
from barbelic._porting.delivery_suite.suite import judge
from tests.porting.delivery_suite.wrong_outboxes import MISTAKES, WrongOutbox

NAMES = [f"{group}/{name}" for group, rule in rules().items() for name in rule.scenarios]


@pytest.mark.slow
@pytest.mark.parametrize(
    "name",
    [
        "a delivered delete is forgotten",
        "a delivered edit is no repeat",
        "a merge keeps the key",
        "a marked row is replaced",
        "a restart empties the queue",
        "a save never advances",
        "an imported row gets a new hash",
        "a refused token is sent again",
        "the wait does not grow",
        "a conflict is overwritten",
        "discard leaves the rows behind",
    ],
)
def test_a_mistake_is_found_shrunk_and_named(name):
    mistake = MISTAKES[name]
    fuzzer = Fuzzer(Referee(WrongOutbox(mistake)), ReferenceDevice())
    seed = next(seed_of(0, n) for n in range(300) if fuzzer.play(seed_of(0, n)))
    (failure,) = judge(WrongOutbox(mistake), [], 1, seed).failures
    assert failure.why[0].startswith(f"likely rule {mistake.rule}: ")
    assert len(failure.why[1:-2]) <= 6


def test_failures_are_grouped_by_their_cause_under_the_shortest():
    mistakes = (
        MISTAKES["a refused token is sent again"],
        MISTAKES["an imported row gets a new hash"],
    )
    names = [name for name in NAMES if name.startswith(("owners/", "import/", "replies/"))]
    causes = judge(WrongOutbox(*mistakes), names).causes()
    groups = [{each.name.split("/")[0] for each in group} for group in causes]
    assert {"owners", "replies"} in groups and {"import"} in groups
    assert len(causes) <= 3 and sum(map(len, causes)) >= 10
    assert all(len(group[0].why) == min(len(each.why) for each in group) for group in causes)


@pytest.mark.slow
def test_no_shape_of_a_ports_line_makes_the_runner_raise():
    junk = [None, True, -1, 2**70, 0.5, "", "\ud800", [], [[]], {}, {"title": {}}]

    class Garbled(ReferenceDevice):
        def do(self, command, ask):
            def guarded(question):
                try:
                    return ask(garbled(question))
                except Exception as fault:  # the dispatcher would take it for a lost connection
                    raised.append(fault)
                    raise

            raised = []
            answer = super().do(command, guarded)
            if raised:
                raise raised[0]
            return garbled(answer)

    def garbled(line):
        if draw.random() < 0.15:
            holder, key = draw.choice(list(slots(line := copy.deepcopy(line))))
            holder[key] = draw.choice(junk)
        return line

    draw = random.Random(1)
    names = [name for name in NAMES if not name.startswith(("retry", "discard", "keep", "save"))]
    failures = [each for name in names for each in judge(Garbled(), [name]).failures]
    assert any("broke the protocol" in each.why[0] for each in failures)
