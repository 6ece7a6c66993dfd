"""Reading, sending and each row fail by themselves."""

import threading
from contextlib import suppress
from types import SimpleNamespace

import pytest

from barbelic import ANY_EXERCISE, Client, FixedAuth
from barbelic._save.client.snapshots import Snapshot
from barbelic_contracts import Answered, Failed, NoReply
from tests.support.devices import WRITES, held
from tests.support.samples import USER, plan, session

READ_ONLY = Failed(code="25006", status=405)


def answering(server, reply_to):
    """`reply_to(function, arguments)` gives a false reply, or None for the server's own."""

    def call(function, arguments, *rest, **options):
        return reply_to(function, arguments) or server.call(function, arguments, *rest, **options)

    return SimpleNamespace(call=call)


def slow(server, bytes_a_second, timeouts):
    def call(*arguments, timeout):
        reply = server.call(*arguments, timeout=timeout)
        if isinstance(reply, Answered) and len(reply.body) > bytes_a_second * timeout:
            timeouts.append(timeout)
            return NoReply(message="timed out")
        return reply

    return SimpleNamespace(call=call)


@pytest.mark.parametrize("reply", [READ_ONLY, NoReply(message="timed out"), Failed(code="42883")])
def test_saves_are_sent_while_every_read_fails(app, server, reply):
    app.go_offline()
    app.log("queued")
    app.network.server = answering(server, lambda name, _: None if name in WRITES else reply)
    app.go_online()
    assert app.log("fresh").kind == ("queued" if isinstance(reply, NoReply) else "saved")
    app.time.passes()
    assert held(server) == [("queued", 1), ("fresh", 1)]
    assert app.connectivity in ("degraded", "upgrade_required")
    app.network.server = server
    app.time.passes(300)
    assert app.connectivity == "online"


def test_a_read_that_hangs_holds_up_no_save_and_gathers_no_threads(tmp_path, server):
    def hang(function, _):
        if function == "list_sessions_v5":
            reading.set()
            release.wait(30)

    reading, release = threading.Event(), threading.Event()
    options = {"auth": FixedAuth(USER), "catalog": ANY_EXERCISE}
    with Client(tmp_path, transport=answering(server, hang), **options) as client:
        reading.wait(30)
        before = set(threading.enumerate())
        for _ in range(30):
            client.resume()
        assert client.save(client.new_workout(session()).unwrap()).kind == "saved"
        while started := set(threading.enumerate()) - before:
            with suppress(RuntimeError):  # it is listed before it can be joined
                (thread := started.pop()).join(5)
                assert not thread.is_alive()
        release.set()


def test_a_retry_after_on_a_read_holds_for_saves_too(app, server):
    app.network.server = answering(server, lambda *_: Failed(status=503, retry_after=60))
    app.refresh()
    app.network.server = server
    app.network.calls.clear()
    assert (app.log("one").kind, app.sync()) == ("queued", "degraded")
    app.time.passes(59)
    assert app.network.calls == []
    app.time.passes(1)
    assert (held(server), app.connectivity) == ([("one", 1)], "online")


def test_a_retry_after_on_a_choice_holds_for_saves_too(app, tablet, server):
    app.save(app.new_plan(plan("start")).unwrap())
    draft = app.open_plan(app.journal()[0].record_id).unwrap()
    tablet.refresh()
    tablet.delete(tablet.journal()[0])
    parked = app.save(draft.with_plan(plan("mine")))
    app.network.script(Failed(status=429, retry_after=60))
    assert app.resolve(parked, "save_as_new").error.reason == "offline"
    app.network.calls.clear()
    assert app.log("one").kind == "queued"
    app.time.passes(59)
    assert app.network.calls == []
    app.time.passes(1)
    assert held(server) == [("one", 1)]


def test_a_retry_after_on_a_read_of_a_hidden_record_holds_too(app, tablet, server, monkeypatch):
    tablet.log("start")
    monkeypatch.setattr(Snapshot, "copy", lambda version: None)
    app.refresh()
    app.go_offline()
    busy = Failed(status=429, retry_after=60)
    app.network.server = answering(server, lambda name, _: busy if "detail" in name else None)
    app.network.up = True
    app.restart()
    app.time.passes()
    app.log("next")
    app.time.passes(59)
    assert ("detail" in app.network.calls[-1][0], app.network.writes) == (True, [])


@pytest.mark.parametrize("reply", [Failed(status=500), Failed(code="57014"), Failed(status=403)])
def test_a_row_that_always_fails_is_shown_and_backs_off_alone(app, server, reply):
    app.auth.refresh = app.auth.current
    app.network.server = answering(server, lambda _, sent: reply if b"cursed" in sent else None)
    assert (app.log("cursed").kind, app.log("next").kind) == ("queued", "saved")
    app.time.passes(3600)
    (delayed,) = app.delayed()
    assert (delayed.mine.note, app.connectivity, app.parked()) == ("cursed", "online", ())
    assert 10 < delayed.failures < 35
    app.network.server = server
    app.time.passes(300)
    assert (app.delayed(), len(held(server))) == ((), 2)


def fill(tablet, count):
    for _ in range(count):
        tablet.log("x" * 5000)


def test_a_slow_link_reads_the_whole_history_with_few_timeouts(app, tablet, server):
    fill(tablet, 80)
    app.network.server = slow(server, 5_000, timeouts := [])
    app.refresh()
    app.time.passes(60)
    assert (app.statistics().workouts, app.connectivity) == (80, "online")
    assert len(timeouts) <= 5


def test_a_program_that_syncs_once_a_run_gets_through_a_slow_link(app, tablet, server):
    fill(tablet, 30)
    app.network.server = slow(server, 5_000, [])
    for _ in range(5):
        app.restart()
        app.sync()
    assert app.statistics().workouts == 30


def test_a_record_that_is_too_large_for_the_deadline_gets_longer(app, tablet, server):
    fill(tablet, 2)
    app.network.server = slow(server, 200, [])
    app.refresh()
    app.time.passes(600)
    assert app.statistics().workouts == 2


def test_pages_grow_again_after_an_outage(app, tablet):
    app.network.up = False
    app.refresh()
    app.time.passes(600)
    fill(tablet, 60)
    app.network.calls.clear()
    app.go_online()
    assert (app.statistics().workouts, len(app.network.calls) < 10) == (60, True)


def test_a_read_that_is_under_way_makes_no_further_call_once_the_server_asks_to_wait(app, server):
    app.log("earlier")
    calls = []

    def reply_to(function, arguments):
        calls.append(function)
        if len(calls) == 1:
            assert app.log("meanwhile").kind == "queued"
        return Failed(code="PT429", status=429, retry_after=20) if function in WRITES else None

    app.network.server = answering(server, reply_to)
    app.sync()
    app.time.passes(19)
    assert calls == ["list_sessions_v5", "save_session_v5"]


def test_a_damaged_row_is_shown_while_every_read_fails(app, server):
    app.go_offline()
    app.log("rots")
    with app.client._database.transaction() as db:
        db.execute("UPDATE queue SET sendable = 0, record = 'q'")
    app.network.server = answering(server, lambda name, _: None if name in WRITES else READ_ONLY)
    app.go_online()
    assert [row.reason for row in app.parked()] == ["unreadable"]


def test_a_listener_that_syncs_leaves_a_failed_row_its_timer(app, server):
    app.go_offline()
    app.log("fails once")
    app.log("other")
    replies = [Failed(status=500)]
    app.network.server = answering(
        server, lambda name, _: (replies and replies.pop()) if name in WRITES else READ_ONLY
    )
    app.subscribe(lambda change: change.kind == "delivered" and app.sync())
    app.go_online()
    app.time.passes(60)
    assert held(server) == [("other", 1), ("fails once", 1)]
