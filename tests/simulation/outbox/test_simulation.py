"""Processes that share a store, killed at any step. For more: --level outbox of the long run."""

from typing import get_args

import pytest

from barbelic._save.dispatch import caller
from barbelic._save.outbox import rules, sending
from barbelic_contracts import Choice, DurableKind
from barbelic_contracts._delivery import EnqueueOutcome, FlushStop, ParkReason
from tests.simulation.outbox.history import open_world, play
from tests.simulation.outbox.network import FALSE_REPLIES
from tests.simulation.outbox.oracle import Broken

pytestmark = pytest.mark.slow

SEEDS = range(600)
PAUSES = ("a transaction", "the sign-in", "a request", "a reply", "an unacknowledged save")
EVERYTHING = {
    *get_args(EnqueueOutcome),
    *("identity_conflict", "target_deleted", "storage"),
    *(*get_args(DurableKind), "pending_edit", "pending_delete"),
    *(f"parked {reason}" for reason in get_args(ParkReason)),
    *(f"{choice} {kind}" for choice in get_args(Choice) for kind in ("workout", "plan")),
    "edit of a rejected row",
    *(f"stop {stop}" for stop in get_args(FlushStop) if stop != "other_server"),
    *(f"crash at {pause}" for pause in PAUSES),
    *FALSE_REPLIES,
    *("request was lost", "request arrived", "late request", "user switch"),
}


@pytest.fixture
def world():
    with open_world() as opened:
        yield opened


def test_the_promise_holds_in_histories_that_reach_everything(world):
    for seed in SEEDS:
        play(world, seed)
    assert EVERYTHING - set(world.reached) == set()


def test_a_seed_gives_the_same_history_whatever_ran_before(world):
    traces = []
    for seed in (*range(20), *reversed(range(20))):
        play(world, seed)
        traces.append(world.trace)
    assert traces == traces[::-1]
    assert traces[0] != traces[1]


def never_mark(monkeypatch):
    monkeypatch.setattr(sending, "_mark", lambda db, row: row)


def advance_over_gaps(monkeypatch):
    def newest(record, revision, updated_at=None):
        return next((done for done in record.applied[::-1] if done.revision > revision), None)

    monkeypatch.setattr(rules, "own_successor", newest)


def never_advance(monkeypatch):
    monkeypatch.setattr(rules, "own_successor", lambda *version: None)


def repeat_of_any_row(monkeypatch):
    is_repeat = rules.is_repeat

    def anywhere(record, save):
        return is_repeat(record, save) or save.submitted in [row.submitted for row in record.rows]

    monkeypatch.setattr(rules, "is_repeat", anywhere)


def never_a_repeat(monkeypatch):
    monkeypatch.setattr(rules, "is_repeat", lambda record, save: False)


def send_as_anyone(monkeypatch):
    monkeypatch.setattr(caller, "_of_owner", lambda given, owner: given or caller.SIGNED_OUT)


@pytest.mark.parametrize(
    ("switch_off", "promise"),
    [
        pytest.param(never_mark, "replayed byte for byte", id="rule 2: bytes change"),
        pytest.param(never_mark, "applied or parked", id="rule 2: a save is lost"),
        pytest.param(advance_over_gaps, "never overwritten unasked", id="rule 5: over gaps"),
        pytest.param(never_advance, "no conflict with oneself", id="rule 5: never"),
        pytest.param(repeat_of_any_row, "applied or parked", id="rule 6: any row"),
        pytest.param(never_a_repeat, "applied once, in order", id="rule 6: never"),
        pytest.param(send_as_anyone, "the owner's credentials", id="no owner check"),
    ],
)
def test_the_promise_breaks_with_a_rule_switched_off(world, monkeypatch, switch_off, promise):
    switch_off(monkeypatch)
    for seed in SEEDS:
        try:
            play(world, seed)
        except Broken as broken:
            if broken.promise == promise:
                (report,) = broken.__notes__
                assert f"--first {seed} " in report and " saves " in report
                return
    pytest.fail(f"no history broke '{promise}'")
