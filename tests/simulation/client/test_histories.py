"""A quick share of histories. For more: python -m tests.simulation --seconds 600"""

import pytest

from tests.simulation.client.history import play
from tests.simulation.client.network import PASSING_FAULTS

EVERYTHING = {
    *PASSING_FAULTS,
    *("saved", "queued", "parked", "storage", "unavailable", "target_deleted"),
    *("parked conflict", "parked gone", "parked rejected", "parked unreadable"),
    *("retry", "discard", "keep_mine", "save_as_new", "import", "purge"),
    *("crash", "crash in a call", "crash while typing", "full disk", "clock jump"),
    *("damaged snapshot", "damaged weight", "damaged id", "emptied outbox"),
    *("slow link", "outage", "late request", "action during a call"),
    *("server restored", "server made anew", "store restored", "one file restored"),
    *("delayed row", "hidden record", "stale save", "repeat", "adoption"),
}


def test_the_promise_holds(world):
    for seed in range(120):
        play(world, seed)


@pytest.mark.slow
def test_the_promise_holds_in_histories_that_reach_everything(world):
    for seed in range(120, 1000):
        play(world, seed)
    assert EVERYTHING - set(+world.reached) == set()


def test_a_seed_gives_the_same_history_whatever_ran_before(world):
    traces = []
    for seed in (*range(5), *reversed(range(5))):
        play(world, seed)
        traces.append(world.trace)
    assert traces == traces[::-1]
    assert traces[0] != traces[1]
