"""A store belongs to one server, until the app adopts another."""

from contextlib import closing

import pytest

from barbelic import ANY_EXERCISE, Client, ReferenceServer
from tests.support.apps import App, Time
from tests.support.devices import SignIn, held, notes
from tests.support.samples import USER, plan, session


@pytest.mark.parametrize("restarts", [False, True])
def test_nothing_goes_to_another_server_or_comes_from_it(app, server, tmp_path, restarts):
    app.log("mine")
    app.refresh()
    app.network.server = staging = ReferenceServer()
    with closing(App(tmp_path / "other", staging)) as other:
        other.log("of staging")
    if restarts:
        app.restart()
    assert app.log("waits").kind == "queued"
    assert "adopt_server" in app.save(app.new_plan(plan()).unwrap()).error.message
    assert (app.sync(), notes(staging)) == ("other_server", ["of staging"])
    assert sorted(app.shows()) == [("mine", "synced"), ("waits", "sync_pending")]
    app.network.server = server
    assert (app.sync(), notes(server)) == ("unsent", ["mine", "waits"])  # the plan is a draft


def test_an_adopted_server_gets_all_that_the_store_holds(app, tablet, tmp_path):
    app.log("start")
    app.rewrite("mine")
    tablet.log("only read")
    app.refresh()
    app.network.server = anew = ReferenceServer()
    with closing(App(tmp_path / "other", anew)) as other:
        for note in "abcd":  # so that its feed is past the store's cursor
            other.log(note)
    app.adopt_server().unwrap()
    app.time.passes()
    assert sorted(note for note, _ in app.shows()) == notes(anew) == [*"abcd", "mine", "only read"]
    assert (app.connectivity, ("mine", 2) in held(anew)) == ("online", True)


def test_a_server_that_does_not_answer_is_not_adopted(app, server):
    app.log("mine")
    app.network.server, app.network.up = ReferenceServer(), False
    assert app.adopt_server().error.reason == "offline"
    app.network.up = True
    assert app.sync() == "other_server"


@pytest.mark.parametrize("logs_out", [False, True])
def test_a_trial_store_moves_to_a_real_server(tmp_path, server, logs_out):
    with Client(tmp_path, auth=SignIn(), catalog=ANY_EXERCISE, timers=Time()) as trial:
        trial.save(trial.new_workout(session("workout")).unwrap())
        trial.save(trial.new_plan(plan("plan")).unwrap())
        logs_out and trial.logout(USER)
    with closing(App(tmp_path, server)) as app:
        assert (app.connectivity, held(server)) == ("other_server", [])
        app.adopt_server().unwrap()
        assert (app.sync(), notes(server)) == ("online", ["plan", "workout"])


def test_a_logout_in_the_middle_of_a_move_loses_nothing(app, tablet):
    tablet.log("only read")
    app.refresh()
    app.log("mine")
    app.network.server = anew = ReferenceServer()
    app.adopt_server().unwrap()
    app.go_offline()
    assert app.unsent() == 2
    app.logout(USER)
    app.signed_in()
    app.go_online()
    assert (notes(anew), app.unsent()) == (["mine", "only read"], 0)


def test_adopting_the_stores_own_server_queues_nothing(app):
    app.log("mine")
    app.adopt_server().unwrap()
    assert app.unsent() == 0


def test_a_wait_that_the_server_asks_for_during_a_move_holds(app):
    def meanwhile(send):
        app._syncer.caller.server.on_retry_after(USER, 20)  # as another call has heard it
        return send()

    app.log("mine")
    app.network.server = anew = ReferenceServer()
    call = app.network.call
    app.network.call = lambda *given, **named: meanwhile(lambda: call(*given, **named))
    app.adopt_server().unwrap()
    del app.network.call
    app.time.passes(19)
    assert notes(anew) == []
    app.time.passes(60)
    assert notes(anew) == ["mine"]
