"""Generated histories find a mistake, shrink it, and keep one cause apart from another."""

import copy
import random
from contextlib import closing

import pytest

from barbelic._porting.conform.generate import slots
from barbelic._porting.delivery_suite import ReferenceDevice, ScriptRunner, scenarios
from barbelic._porting.delivery_suite.fuzz import generated, seed_of
from barbelic._porting.delivery_suite.suite import run_suite
from tests.porting.delivery_suite.wrong_outboxes import MISTAKES, WrongOutbox

NAMES = [name for name in scenarios() if not name.startswith("long/")]


@pytest.mark.slow
@pytest.mark.parametrize(
    "name",
    [
        "a delivered delete is forgotten",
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
    port, reference = ScriptRunner(WrongOutbox(mistake)), ScriptRunner(ReferenceDevice())
    with closing(port), closing(reference):
        seeds = (seed_of(0, n) for n in range(300))
        seed = next(seed for seed in seeds if port.play(generated(reference, seed)))
    (failure,) = run_suite(WrongOutbox(mistake), [], 1, seed).failures
    assert failure.why[0].startswith(f"likely rule {mistake.rule}: ")
    assert sum("{do: " in line for line in failure.why) <= 6


def test_failures_are_grouped_by_their_cause_under_the_shortest():
    mistakes = (
        MISTAKES["a refused token is sent again"],
        MISTAKES["an imported row gets a new hash"],
    )
    names = [name for name in NAMES if name.startswith(("owners/", "import/", "replies/"))]
    causes = run_suite(WrongOutbox(*mistakes), names).causes()
    groups = [{each.name.split("/")[0] for each in group} for group in causes]
    assert {"owners", "replies"} in groups and {"import"} in groups
    assert len(causes) <= 3 and sum(map(len, causes)) >= 10
    lengths = [[str(each.why).count("{do: ") for each in group] for group in causes]
    assert all(group[0] == min(group) for group in lengths)


@pytest.mark.slow
def test_a_port_may_read_a_detail_whenever_it_likes():
    class Curious(ReferenceDevice):
        """Before each write to a record it reads that record, and heeds a `Retry-After`."""

        def do(self, command, ask):
            def reading_first(question):
                request = question.get("arguments", {}).get("p_request", {})
                if request.get("kind") == "update_completed_session":
                    arguments = {"p_session_id": request["payload"].get("sessionId")}
                    read = {"function": "get_completed_session_detail", "arguments": arguments}
                    if (heard := ask(question | read))["reply"].get("retryAfter"):
                        return heard
                return ask(question)

            return super().do(command, reading_first)

    steps = [
        {"do": "elsewhere", "action": "save", "record": "w", "text": "X"},
        {"do": "edit", "record": "w", "base": 1, "text": "A"},
        {"do": "flush", "reads": {"status": 429, "retryAfter": 600}, "stop": "drained"},
    ]
    with closing(ScriptRunner(Curious())) as runner:
        assert runner.play(steps) is None
    assert run_suite(Curious(), [], 40).ok


@pytest.mark.slow
def test_a_port_may_check_the_server_at_the_start_of_each_flush():
    class Wary(ReferenceDevice):
        def do(self, command, ask):
            if command["do"] == "flush":
                self._dispatcher._caller.server.id = None
            return super().do(command, ask)

    names = [name for name in NAMES if name.startswith(("alike", "other-", "server-"))]
    assert [each.why for each in run_suite(Wary(), names, 40).failures] == []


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
        if line and draw.random() < 0.15:
            holder, key = draw.choice(list(slots(line := copy.deepcopy(line))))
            holder[key] = draw.choice(junk)
        return line

    draw = random.Random(1)
    names = [name for name in NAMES if not name.startswith(("retry", "discard", "keep", "save"))]
    failures = [each for name in names for each in run_suite(Garbled(), [name]).failures]
    assert any("broke the protocol" in each.why[0] for each in failures)
