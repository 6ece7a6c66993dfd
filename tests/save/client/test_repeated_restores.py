"""The server loses what was put back after an earlier restore."""

from contextlib import closing
from itertools import count
from uuid import UUID

import pytest

from barbelic_contracts import Err, Failed, NoReply
from tests.support.apps import App
from tests.support.backups import back_up_server
from tests.support.devices import held, lose_reply, lose_request, notes
from tests.support.samples import USER, plan, session


def test_a_second_restore_keeps_what_the_first_one_parked(app, tablet, server):
    app.log("start")
    tablet.refresh()
    restore = back_up_server(server)
    app.rewrite("mine")
    restore()
    tablet.rewrite("theirs")
    app.refresh()
    assert [row.mine.note for row in app.parked()] == ["mine"]
    restore()
    app.refresh()
    assert (notes(server), [row.mine.note for row in app.parked()]) == (["theirs"], ["mine"])


@pytest.mark.parametrize("last", ["edit", "delete"])
def test_what_another_device_had_put_back_can_be_lost_again(app, tablet, server, last):
    app.log("start")
    restore = back_up_server(server)
    app.rewrite("second")
    app.rewrite("third") if last == "edit" else app.delete(app.journal()[0])
    tablet.refresh()
    restore()
    app.refresh()
    tablet.sync()
    restore()
    tablet.refresh()
    assert (held(server), tablet.unsent()) == ([("third", 3)] if last == "edit" else [], 0)


@pytest.mark.parametrize("kind", ["workout", "plan"])
def test_a_save_that_was_put_back_with_no_reply_can_be_lost_again(app, tablet, server, kind):
    def rewrite(device, note):
        draft = getattr(device, f"open_{kind}")(record_id).unwrap()
        device.save(
            draft.with_plan(plan(note)) if kind == "plan" else draft.with_session(session(note))
        )

    app.save(
        (app.new_plan(plan("start")) if kind == "plan" else app.new_workout(session())).unwrap()
    )
    record_id, restore = app.journal()[0].record_id, back_up_server(server)
    tablet.refresh()
    call = app.network.call
    app.network.call = without_the_feed(call)
    rewrite(app, "second")
    rewrite(app, "mine")
    restore()
    lose_the_reply_to_a_write(app, b"mine")
    app.log("it finds the restore")
    app.time.passes(60)
    assert (notes(server), app.unsent()) == (["it finds the restore", "mine"], 0)
    restore()
    rewrite(tablet, "theirs")
    rewrite(tablet, "theirs again")
    app.network.call = call
    app.refresh()
    assert [row.mine.note for row in app.parked()] == ["mine"]


def without_the_feed(call):
    return lambda function, *rest, **named: (
        Failed(status=503) if function == "list_sessions_v5" else call(function, *rest, **named)
    )


def lose_the_reply_to_a_write(app, text):
    call, due = app.network.call, [NoReply(message="timed out")]

    def lossy(function, arguments, *rest, **named):
        reply = call(function, arguments, *rest, **named)
        return due.pop() if due and text in arguments else reply

    app.network.call = lossy


@pytest.mark.parametrize("restores", [1, 2, 3])
@pytest.mark.parametrize("is_back", [True, False])
def test_an_open_editor_follows_its_workout_through_each_restore(app, server, restores, is_back):
    restore = back_up_server(server)
    app.log("start")
    app.refresh()
    draft = app.reopen()
    for _ in range(restores):
        restore()
        app.refresh()
    if not is_back:
        restore()
        app.network.script(lose_request)
        app.refresh()
        assert (held(server), app.unsent()) == ([], 1)
    app.go_offline()
    app.save(draft.with_session(session("earlier")))
    app.save(draft.with_session(session("later")))
    app.go_online()
    app.time.passes()
    assert (notes(server), app.shows()) == (["later"], [("later", "synced")])


def test_a_version_that_was_only_read_does_not_undo_a_delete(app, tablet, server):
    tablet.log("start")
    app.refresh()
    restore = back_up_server(server)
    call = app.network.call
    app.delete(app.journal()[0])
    restore()
    tablet.rewrite("second")
    tablet.rewrite("third")
    assert not app.client._syncer.feed.advance(USER, patient=False).more
    tablet.delete(tablet.journal()[0])
    app.network.call = without_the_feed(call)
    app.log("it finds the restore, and the workout gone")
    app.time.passes(60)
    assert app.unsent() == 0
    restore()
    app.network.call = call
    app.refresh()
    assert "third" not in notes(server)
    assert [(row.reason, row.mine.note) for row in app.parked()] == [("gone", "third")]


@pytest.mark.parametrize("choice", ["keep_mine", "discard"])
def test_each_lost_version_of_unknown_order_gets_a_choice_of_its_own(app, tablet, server, choice):
    app.log("start")
    tablet.refresh()
    restore = back_up_server(server)
    for lost, kept in (("older", "newer"), (None, "theirs")):
        if lost:
            app.rewrite(lost)
        restore()
        with closing(App(app.folder.parent / kept, server)) as other:
            other.rewrite(kept)
        app.refresh()
    shown = []
    while parked := app.parked():
        shown.append(parked[0].mine.note)
        app.resolve(parked[0], choice if len(shown) == 1 else "discard").unwrap()
        app.refresh()
    assert shown == ["newer", "older"]
    assert notes(server) == ["newer" if choice == "keep_mine" else "theirs"]


def test_a_version_that_was_read_after_a_loss_does_not_stand_for_the_lost_save(app, tablet, server):
    app.log("start")
    app.refresh()
    tablet.refresh()
    restore = back_up_server(server)
    app.rewrite("mine")
    app.client._syncer.sending.close()  # so that the lost save is still waiting at the next restore
    restore()
    tablet.rewrite("theirs")
    tablet.rewrite("theirs again")
    app.refresh()
    restore()
    app.refresh()
    app.restart()
    app.time.passes()
    assert [row.mine.note for row in app.parked()] == ["mine"]


@pytest.mark.parametrize("is_sent", [True, False])
def test_saving_a_plan_as_new_again_spares_later_edits_of_the_new_plan(
    app, tablet, server, is_sent
):
    app.save(app.new_plan(plan("start")).unwrap())
    old = app.open_plan(app.journal()[0].record_id).unwrap()
    tablet.refresh()
    tablet.delete(tablet.journal()[0])
    parked = app.save(old.with_plan(plan("first")))
    app.network.script(lose_reply)
    assert isinstance(app.resolve(parked, "save_as_new"), Err)
    app.save(old.with_plan(plan("earlier")))
    app.refresh()
    (made,) = (entry for entry in app.journal() if entry.sync == "synced")
    if not is_sent:
        app.network.script(Failed(status=500))
    app.save(app.open_plan(made.record_id).unwrap().with_plan(plan("later")))
    app.resolve(*app.parked(), "save_as_new")
    app.time.passes(60)
    assert (notes(server), [row.mine.note for row in app.parked()]) == (["later"], ["earlier"])


def test_a_kept_version_and_a_save_of_the_other_side_each_get_a_choice(app, tablet, server):
    app.log("start")
    restore = back_up_server(server)
    app.rewrite("lost")
    restore()
    tablet.refresh()
    tablet.rewrite("theirs")
    app.save(app.reopen().with_session(session("made from theirs")))
    tablet.rewrite("theirs again")
    shown = []
    for choice in "keep_mine", "discard", "discard":
        for row in app.parked():
            shown.append(row.mine.note)
            app.resolve(row, choice).unwrap()
        app.time.passes()
    assert shown == ["lost", "lost", "made from theirs"]


def test_a_version_that_is_put_back_twice_has_a_new_mark_each_time(app, tablet, server, tmp_path):
    numbers = count(1)  # records are put back in the order of their ids
    server._new_id = lambda: UUID(int=next(numbers), version=4)
    restore = back_up_server(server)
    tablet.log("put back")
    restore()
    with closing(App(tmp_path / "first", server)) as other:
        other.log("lost with the second restore")
    tablet.refresh()
    app.refresh()
    restore()
    with closing(App(tmp_path / "second", server)) as other:
        other.log("takes its generation")
    tablet.refresh()
    app.refresh()
    assert len(notes(server)) == len(app.shows()) == 3
