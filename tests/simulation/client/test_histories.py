"""A quick share of histories. For more: python -m tests.simulation --seconds 600"""

import pytest

from tests.simulation.client.history import HARSH, play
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
    *("delayed row", "hidden record", "stale save", "repeat", "migration 3"),
}


def test_the_promise_holds(world):
    for seed in range(120):
        play(world, seed)


@pytest.mark.slow
def test_the_promise_holds_in_histories_that_reach_everything(world):
    for seed in range(120, 1000):
        play(world, seed)
    assert EVERYTHING - set(+world.reached) == set()


@pytest.mark.parametrize("seed", [6639, 14175, 17407, 18079])
def test_the_promise_holds_in_rare_histories_of_a_server_without_marks(world, seed):
    play(world, seed)


def test_the_promise_holds_where_a_kept_save_joins_parked_rows(world):
    play(world, 19254)


def test_a_discard_spares_a_newer_save_that_is_parked_apart(world):
    play(world, 25116)


@pytest.mark.parametrize("seed", [57664, 62558, 76142, 125453])
def test_no_old_save_rides_over_another_devices_that_was_put_back(world, seed):
    play(world, seed)


@pytest.mark.parametrize("seed", [47840, 55356])
def test_the_promise_holds_where_an_edit_and_a_delete_are_both_kept(world, seed):
    play(world, seed)


@pytest.mark.parametrize("seed", [121172, 123139])
def test_the_promise_holds_where_another_devices_lost_delete_is_kept(world, seed):
    play(world, seed)


@pytest.mark.parametrize("seed", [56764, 71943])
def test_a_damaged_snapshot_under_a_parked_row_is_read_again(world, seed):
    play(world, seed)


@pytest.mark.parametrize("seed", [60143, 65492, 101855, 105003, 107408, 110397, 121735, 181902])
def test_the_promise_holds_in_rare_mixes_of_restores_and_damage(world, seed):
    play(world, seed)


@pytest.mark.parametrize("offset", [340, 7269, 10736, 20263, 38350, 42900, 51998, 55150, 61233])
def test_the_promise_holds_through_many_restores(world, offset):
    play(world, HARSH + offset)


def test_a_seed_gives_the_same_history_whatever_ran_before(world):
    traces = []
    for seed in (*range(5), *reversed(range(5))):
        play(world, seed)
        traces.append(world.trace)
    assert traces == traces[::-1]
    assert traces[0] != traces[1]
