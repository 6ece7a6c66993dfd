import threading
from dataclasses import replace
from types import SimpleNamespace

import pytest

from barbelic import ANY_EXERCISE, Client, FixedAuth
from barbelic._save.client import syncer
from barbelic._save.client.drafts import Drafts
from barbelic_contracts import Credentials, Failed
from tests.support.apps import Time
from tests.support.devices import Network, held, lose_request
from tests.support.samples import OTHER_USER, USER, session

EXPIRED = Failed(code="PGRST303", status=401)


def functions(app):
    return [function for function, _ in app.network.calls]


def test_after_one_transient_failure_the_queue_drains_by_itself(app, server):
    app.network.script(Failed(status=503))
    assert app.log("one").kind == "queued"
    assert (app.connectivity, app.log("two").kind) == ("degraded", "queued")
    app.network.calls.clear()
    app.time.passes(1)
    assert functions(app)[:3] == ["save_session_v5", "save_session_v5", "list_sessions_v5"]
    assert (app.connectivity, held(server)) == ("online", [("one", 1), ("two", 1)])


def test_a_server_that_is_down_is_not_hammered(app, server):
    app.network.script(lose_request)
    app.log("one")
    app.network.up = False
    app.network.calls.clear()
    app.refresh()
    app.time.passes(3600)
    assert app.connectivity == "offline"
    assert 10 < len(app.network.calls) < 45
    app.network.up = True
    app.time.passes(300)
    assert held(server) == [("one", 1)]


def test_with_no_network_nothing_is_tried_and_going_online_flushes(app, server):
    app.go_offline()
    app.network.calls.clear()
    app.log("one")
    app.refresh()
    app.time.passes(3600)
    assert app.network.calls == []
    app.go_online()
    assert held(server) == [("one", 1)]


def test_app_start_flushes(app, server):
    app.go_offline()
    app.log("one")
    app.network.up = True
    app.restart()
    assert (app.connectivity, held(server)) == ("starting", [])
    app.time.passes()
    assert held(server) == [("one", 1)]


def test_screen_re_entry_flushes_without_waiting_for_the_timer(app, server):
    app.network.script(Failed(status=500))
    app.log("one")
    app.refresh()
    assert held(server) == [("one", 1)]


def test_retry_after_outlasts_screen_re_entry(app, server):
    app.network.script(Failed(status=503, retry_after=60))
    app.log("one")
    app.refresh()
    app.time.passes(59)
    assert held(server) == []
    app.time.passes(1)
    assert held(server) == [("one", 1)]


def test_a_server_that_wants_an_upgrade_is_a_state_and_is_asked_again_slowly(app):
    app.network.script(Failed(code="LG426"))
    assert app.log("one").kind == "queued"
    app.time.passes(299)
    assert (len(app.network.writes), app.connectivity) == (1, "upgrade_required")
    app.time.passes(1)
    assert app.shows() == [("one", "synced")]


def test_an_expired_token_is_refreshed_unseen(app):
    app.network.script(EXPIRED)
    app.auth.refreshes.append(Credentials(user_id=USER, token="fresh"))
    assert app.log("one").kind == "saved"


def test_an_ended_session_signs_out_purges_nothing_and_resumes_on_sign_in(app, tablet, server):
    tablet.log("old")
    app.refresh()
    app.network.script(EXPIRED)
    app.auth.refreshes.extend([None, None])
    assert app.log("new").kind == "queued"
    assert (app.changes[-1].kind, app.journal()) == ("signed_out", ())
    app.auth.become(USER, "after signing in again")
    assert sorted(app.shows()) == [("new", "sync_pending"), ("old", "synced")]
    app.time.passes()
    assert held(server) == [("old", 1), ("new", 1)]


def test_another_user_sees_sends_and_resolves_none_of_the_owners_rows(app, server):
    app.network.script(Failed(code="LG422"))
    parked = app.log("refused")
    app.go_offline()
    app.log("waiting")
    app.auth.become(OTHER_USER)
    app.go_online()
    assert (app.journal(), app.parked(), held(server)) == ((), (), [])
    assert app.resolve(parked, "discard").error.reason == "signed_out"


def test_a_screen_hears_of_each_change_in_order(app):
    app.network.script(Failed(status=503), Failed(code="LG422"))
    app.log("one")
    app.log("two")
    app.time.passes(1)
    app.logout(USER)
    assert [(change.kind, change.connectivity) for change in app.changes] == [
        ("queued", "online"),
        ("connectivity", "degraded"),
        ("queued", "degraded"),
        ("connectivity", "online"),
        ("parked", "online"),
        ("delivered", "online"),
        ("journal", "online"),
        ("connectivity", "starting"),
        ("signed_out", "starting"),
    ]


def test_a_listener_may_call_the_client_and_unsubscribe(app, server):
    def listener(change):
        if change.kind == "delivered":
            unsubscribe()
            app.log("from the listener")

    unsubscribe = app.subscribe(listener)
    app.log("one")
    app.time.passes()
    assert held(server) == [("one", 1), ("from the listener", 1)]


def test_sync_works_in_the_callers_thread_and_a_client_can_start_without_a_network(
    tmp_path, server
):
    network = Network(server)
    options = {
        "auth": FixedAuth(USER),
        "catalog": ANY_EXERCISE,
        "transport": network,
        "timers": Time(),
    }
    with Client(tmp_path, network_available=False, **options) as client:
        client.save(client.new_workout(session("one")).unwrap())
        assert (client.sync(), network.calls) == ("offline", [])
        client.set_network(available=True)
        assert (client.sync(), held(server)) == ("online", [("one", 1)])


@pytest.mark.parametrize("token", ["secret-token", "a new one"])
def test_a_verdict_on_an_old_session_does_not_end_the_next_sign_in(app, server, token):
    def signs_in_meanwhile():
        app.auth.become(USER, token)
        app.signed_in()

    app.network.script(EXPIRED)
    app.auth.refreshes.extend([None, signs_in_meanwhile])
    app.log("one")
    app.time.passes(1)
    assert held(server) == [("one", 1)]


def test_a_logout_during_a_token_refresh_stands(app):
    def logs_out_meanwhile():
        app.logout(USER)
        return Credentials(user_id=USER, token="fresh")

    app.network.script(EXPIRED)
    app.auth.refreshes.append(logs_out_meanwhile)
    app.log("one")
    app.time.passes(3600)
    assert (app.journal(), len(app.network.writes)) == ((), 1)


@pytest.mark.parametrize("restart", [False, True])
def test_the_queue_outlives_an_auth_that_raises_for_a_while(app, server, restart):
    app.auth.current = lambda: 1 / 0
    assert app.log("one").kind == "queued"
    if restart:
        app.restart()
    app.time.passes(10)
    del app.auth.current
    app.time.passes(300)
    assert held(server) == [("one", 1)]


def test_the_app_is_never_called_under_one_of_our_locks(app):
    def unlocked(answer):
        def check(*arguments):
            held_locks.extend(lock for lock in locks if lock._is_owned())
            return answer(*arguments)

        return check

    held_locks, locks = [], []
    app.catalog = SimpleNamespace(get=unlocked(ANY_EXERCISE.get))
    app.auth.current = unlocked(app.auth.current)
    app.restart()
    locks += [app._syncer._owner_lock, app._database._file.lock, app._syncer.snapshots.file._lock]
    assert app.log("one").kind == "saved"
    app.refresh()
    app.logout(USER)
    assert held_locks == []


def queue_offline(app, count):
    app.go_offline()
    for number in range(count):
        app.log(str(number))


def test_losing_the_network_stops_a_flush(app):
    queue_offline(app, 3)
    app.subscribe(lambda change: change.kind == "delivered" and app.set_network(available=False))
    app.go_online()
    assert len(app.network.writes) == 1


def test_behind_a_long_queue_a_save_stops_waiting_at_the_deadline(app, server, monkeypatch):
    queue_offline(app, 30)
    app.network.up = True
    app.restart()
    monkeypatch.setattr(syncer, "time", SimpleNamespace(monotonic=lambda: len(app.network.writes)))
    assert (app.log("last").kind, len(held(server))) == ("queued", 11)
    app.time.passes()
    assert len(held(server)) == 31


def test_closing_waits_for_the_send_in_flight_and_starts_no_other(app):
    def closes_meanwhile(send):
        closer.start()
        while not app._syncer._closed:
            closer.join(0.001)
        closer.join(0.05)
        return send()

    queue_offline(app, 2)
    closer = threading.Thread(target=app.close)
    app.network.script(closes_meanwhile)
    app.go_online()
    closer.join()
    app.start()
    assert sorted(app.shows()) == [("0", "synced"), ("1", "sync_pending")]


@pytest.mark.parametrize("first", ["open", "save"])
def test_after_one_call_has_had_no_reply_no_screen_waits_for_another(app, first):
    record = app.log("start").copy.session_id
    app.time.passes()
    app.network.up = False
    app.network.calls.clear()
    app.reopen() if first == "open" else app.log("unanswered")
    assert app.rewrite("edited").kind == app.edit(record, lambda same: same).kind == "queued"
    assert len(app.network.calls) == 1


def test_sync_says_online_only_when_the_server_has_all_of_the_users_work(app):
    app.log("one")
    first, second = app.reopen(), app.reopen()
    app.autosave(first := first.with_session(replace(first.session, note="first")))
    assert (app.sync(), app.connectivity) == ("unsent", "online")
    app.save(first)
    assert app.sync() == "online"
    parked = app.save(second.with_session(replace(second.session, note="second")))
    assert (parked.kind, app.sync()) == ("parked", "unsent")
    app.resolve(parked, "keep_mine").unwrap()
    assert app.sync() == "online"


def test_another_users_work_does_not_keep_sync_from_online(tmp_path, server):
    options = {"catalog": ANY_EXERCISE, "transport": server, "timers": Time()}
    with Client(tmp_path, auth=FixedAuth(USER), network_available=False, **options) as client:
        client.save(client.new_workout(session("queued")).unwrap())
        client.autosave(client.new_workout(session("typed")).unwrap())
    with Client(tmp_path, auth=FixedAuth(OTHER_USER), **options) as client:
        assert (client.sync(), client.unsent()) == ("online", 2)


def test_a_draft_that_is_saved_while_they_are_counted_is_not_missed(app, monkeypatch):
    app.go_offline()
    app.autosave(draft := app.new_workout(session("typed")).unwrap())
    owners = Drafts.owners
    monkeypatch.setattr(Drafts, "owners", lambda self: app.save(draft) and owners(self))
    assert app.unsent() == 1
