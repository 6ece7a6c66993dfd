"""Sequences that have lost or duplicated writes in other offline queues."""

import sqlite3
from contextlib import ExitStack, closing

import pytest

from barbelic import Dispatcher, Outbox, connect, prepare_command
from barbelic_contracts import Credentials, Failed
from tests.support import gateway as http
from tests.support.devices import (
    SignIn,
    create,
    delete,
    details,
    edit,
    held,
    locked,
    lose_reply,
    new_plan,
    pending_delete,
    pending_edit,
    plan_edit,
)
from tests.support.samples import OTHER_USER, USER


def meanwhile(action):
    def step(send):
        reply = send()
        action()
        return reply

    return step


def test_an_edit_during_a_slow_upload(phone, server):
    phone.save(create("first"))
    phone.network.script(meanwhile(lambda: phone.save(pending_edit("second"))))
    phone.flush()
    assert (phone.states(), held(server)) == ([], [("second", 2)])


def test_an_edit_after_a_creates_reply_was_lost(phone, server):
    phone.network.script(lose_reply)
    phone.synced("first")
    assert phone.save(pending_edit("second")) == "queued"
    phone.flush()
    assert (phone.states(), held(server)) == ([], [("second", 2)])


def test_a_delete_after_a_creates_reply_was_lost(phone, server):
    phone.network.script(lose_reply)
    phone.synced("first")
    assert phone.save(pending_delete()) == "queued"
    phone.flush()
    assert (phone.states(), held(server)) == ([], [])


@pytest.mark.parametrize(("edit_was_sent", "outcome"), [(False, "replaced"), (True, "queued")])
def test_a_delete_straight_after_an_edit(phone, server, edit_was_sent, outcome):
    workout = phone.synced("start")
    phone.save(edit(workout, "edited"))
    if edit_was_sent:
        phone.network.script(lose_reply)
        phone.flush()
    assert phone.save(delete(workout)) == outcome
    phone.flush()
    assert (phone.states(), held(server)) == ([], [])


def test_an_offline_edit_against_another_devices(phone, tablet, server):
    workout = phone.synced("start")
    phone.save(edit(workout, "mine"))
    tablet.save(edit(workout, "theirs"))
    tablet.flush()
    phone.flush()
    parked = phone.parked()
    assert (parked.reason, parked.mine.note, parked.theirs.session.note) == (
        "conflict",
        "mine",
        "theirs",
    )
    assert held(server) == [("theirs", 2)]


def test_one_users_rows_while_another_is_signed_in(phone, server):
    phone.save(create("mine"))
    phone.save(create("theirs", 2, OTHER_USER))
    phone.auth.become(OTHER_USER)
    assert phone.flush(USER).stop == "signed_out"
    assert phone.flush(OTHER_USER).delivered == 1
    assert [(row.user_id, row.maybe_sent) for row in phone.outbox.rows()] == [(USER, False)]
    assert (held(server), held(server, OTHER_USER)) == ([], [("theirs", 1)])


def test_a_user_switch_during_a_flush(phone):
    phone.save(create("one"))
    phone.save(create("two", 2))
    phone.network.script(meanwhile(lambda: phone.auth.become(OTHER_USER)))
    report = phone.flush()
    assert (report.stop, report.delivered, len(phone.network.writes)) == ("signed_out", 1, 1)


def test_an_unreadable_first_row(phone, server):
    phone.save(create("damaged"))
    phone.save(create("fine", 2))
    with closing(sqlite3.connect(phone.folder / "outbox.sqlite3")) as db, db:
        db.execute("UPDATE queue SET body = x'7b22' WHERE sequence = 1")
    assert phone.flush().parked == 1
    assert (phone.states(), held(server)) == (["unreadable"], [("fine", 1)])


def test_a_refused_first_row(phone, server):
    phone.save(create("refused"))
    phone.save(create("fine", 2))
    phone.network.script(Failed(code="LG422", status=400))
    phone.flush()
    assert (phone.states(), held(server)) == (["rejected"], [("fine", 1)])
    phone.choose("retry")
    phone.flush()
    assert held(server) == [("fine", 1), ("refused", 1)]


def test_a_locked_store_just_as_the_receipt_arrives(impatient_locks, phone, server):
    phone.save(create("first"))
    with ExitStack() as locks:
        path = phone.folder / "outbox.sqlite3"
        phone.network.script(meanwhile(lambda: locks.enter_context(locked(path))))
        assert phone.flush().stop == "storage"
    assert phone.flush().delivered == 1
    assert (phone.states(), held(server)) == ([], [("first", 1)])


def test_enqueueing_during_a_flush(phone, server):
    phone.save(create("first"))
    phone.network.script(meanwhile(lambda: phone.save(create("second", 2))))
    assert phone.flush().delivered == 2
    assert held(server) == [("first", 1), ("second", 1)]


def test_two_plan_edits_in_a_row(phone, server):
    plan = new_plan(server, "start")
    phone.save(plan_edit(plan, "one"))
    phone.network.script(meanwhile(lambda: phone.save(plan_edit(plan, "two"))))
    phone.flush()
    assert (phone.states(), held(server)) == ([], [("two", 3)])


@pytest.fixture
def over_http(tmp_path, gateway, dsn):
    """One queued create, its sign-in, `flush()`, and what PostgreSQL holds."""
    auth = SignIn()
    auth.become(USER, gateway.token(USER))
    with (
        Outbox(tmp_path) as outbox,
        closing(connect(gateway.url)) as web,
        closing(connect(dsn)) as db,
    ):
        dispatcher = Dispatcher(outbox, web, auth, deadline=1.5)
        dispatcher.flush(USER)  # it checks the server, so the next call is the write
        outbox.enqueue(prepare_command(create("first")).unwrap())
        yield auth, lambda: dispatcher.flush(USER), lambda: held(db)


def test_a_token_that_expires_offline(over_http, gateway):
    auth, flush, on_server = over_http
    gateway.expire(auth.current().token)
    auth.refreshes.append(Credentials(user_id=USER, token=gateway.token(USER)))
    assert (flush().delivered, on_server()) == (1, [("first", 1)])


@pytest.mark.parametrize(
    "reply",
    [http.respond(500), http.LOGIN_PAGE, http.drop_reply, http.drip_body],
    ids=["a_500", "a_wifi_login_page", "a_dropped_connection", "a_reply_that_drips_for_ever"],
)
def test_a_reply_that_is_no_receipt(over_http, gateway, reply):
    _, flush, on_server = over_http
    gateway.script(reply)
    assert flush().stop == "transient"
    assert (flush().delivered, on_server()) == (1, [("first", 1)])


@pytest.mark.parametrize(("who", "states"), [("phone", []), ("tablet", ["conflict"])])
def test_an_old_receipt_goes_to_its_own_save_and_not_to_an_equal_one(
    phone, tablet, server, who, states
):
    start = phone.synced("start")
    phone.save(edit(start, "equal"))
    phone.network.script(lose_reply)
    phone.flush()
    tablet.save(edit(details(server)[0], "later"))
    tablet.flush()
    device = {"phone": phone, "tablet": tablet}[who]
    device.save(edit(start, "equal"))
    device.flush()
    assert (device.states(), held(server)) == (states, [("later", 3)])
