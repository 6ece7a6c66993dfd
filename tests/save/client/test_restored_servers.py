"""The server goes back to an earlier moment, or is made anew."""

from contextlib import closing

import pytest

from barbelic import ReferenceServer
from barbelic_contracts import Err, Failed
from tests.support.apps import App
from tests.support.backups import back_up_server
from tests.support.devices import held, notes
from tests.support.samples import USER, plan, session


def test_what_a_restored_server_lost_is_sent_by_a_device_that_only_read_it(app, tablet, server):
    tablet.log("start")
    app.refresh()
    restore = back_up_server(server)
    tablet.rewrite("lost edit")
    tablet.log("lost workout")
    app.refresh()
    restore()
    assert app.sync() == "online"
    assert notes(server) == ["lost edit", "lost workout"]
    app.time.passes()
    assert sorted(app.shows()) == [("lost edit", "synced"), ("lost workout", "synced")]


def test_what_a_new_plan_finds_to_be_lost_is_sent_though_reads_fail(app, server):
    restore = back_up_server(server)
    app.log("lost")
    app.refresh()
    restore()
    app.client._syncer.reading.close()
    assert app.save(app.new_plan(plan("new")).unwrap()).kind == "saved"
    app.time.passes()
    assert app.unsent() == 0


def test_a_lost_delete_is_sent_again(app, tablet, server):
    tablet.log("start")
    app.refresh()
    restore = back_up_server(server)
    tablet.delete(tablet.journal()[0])
    app.refresh()
    restore()
    app.refresh()
    assert (held(server), app.shows()) == ([], [])


def test_a_new_server_that_has_moved_past_the_cursor_is_noticed(app, tmp_path):
    app.log("mine")
    app.refresh()
    app.network.server = anew = ReferenceServer()
    with closing(App(tmp_path / "other", anew)) as other:
        for note in "abc":
            other.log(note)
    app.refresh()
    assert sorted(note for note, _ in app.shows()) == notes(anew) == ["a", "b", "c", "mine"]


@pytest.mark.parametrize("action", ["save", "delete"])
def test_a_reused_revision_hides_no_conflict(app, tablet, server, tmp_path, action):
    tablet.log("start")
    restore = back_up_server(server)
    tablet.rewrite("lost")
    app.refresh()
    app.autosave(app.reopen().with_session(session("mine")))
    app.restart()
    (entry,) = app.journal()
    restore()
    with closing(App(tmp_path / "other", server)) as other:
        other.rewrite("theirs")
    outcome = app.save(app.draft()) if action == "save" else app.delete(entry)
    assert (outcome.reason, held(server)) == ("conflict", [("theirs", 2)])


def test_a_lost_version_does_not_replace_the_edit_that_was_made_from_it(app, tablet, server):
    app.log("start")
    restore = back_up_server(server)
    app.rewrite("second")
    app.rewrite("second again")
    tablet.refresh()
    tablet.rewrite("third")
    app.refresh()
    draft = app.reopen()
    restore()
    app.save(draft.with_session(session("fourth")))
    app.refresh()
    assert notes(server) == ["fourth"]


def put_back_by_the_tablet(app, tablet, server):
    """Gives the app's editors on the lost workout, and on the one that stands for it."""
    restore = back_up_server(server)
    app.log("start")
    tablet.refresh()
    old = app.reopen()
    tablet.rewrite("theirs")
    restore()
    tablet.refresh()
    return old, app.open_workout(tablet.journal()[0].record_id).unwrap()


def test_a_workout_that_is_back_under_a_new_id_has_one_entry_and_one_order(app, tablet, server):
    old, new = put_back_by_the_tablet(app, tablet, server)
    app.refresh()
    app.save(old.with_session(session("earlier")))
    app.save(new.with_session(session("later")))
    assert app.shows() == [("earlier", "parked")]
    for _ in range(2):
        app.resolve(app.parked()[0], "keep_mine").unwrap()
    app.time.passes()
    assert (notes(server), app.shows()) == (["later"], [("later", "synced")])


def test_a_kept_save_is_not_discarded_unseen_with_the_rows_that_it_joins(app, tablet, server):
    old, new = put_back_by_the_tablet(app, tablet, server)
    app.go_offline()
    app.save(new.with_session(session("given up")))
    app.save(old.with_session(session("kept")))
    tablet.rewrite("theirs again")
    app.go_online()
    app.refresh()
    other, conflict = app.parked()
    app.resolve(conflict, "keep_mine").unwrap()
    assert isinstance(app.resolve(other, "discard"), Err)
    assert [row.mine.note for row in app.parked()] == ["kept"]


def test_two_devices_that_save_one_lost_plan_as_new_are_asked_which_to_keep(app, tablet, server):
    app.save(app.new_plan(plan("start")).unwrap())
    tablet.refresh()
    plan_id = app.journal()[0].record_id
    drafts = {device: device.open_plan(plan_id).unwrap() for device in (app, tablet)}
    with closing(App(app.folder.parent / "other", server)) as other:
        other.delete(other.journal()[0])
    for (device, draft), note in zip(drafts.items(), "ab", strict=True):
        device.save(draft.with_plan(plan("the same edit, so the same key")))
        device.save(draft.with_plan(plan(note)))
        device.resolve(*device.parked(), "save_as_new").unwrap()
        device.time.passes()
    (parked,) = tablet.parked()
    assert (notes(server), parked.reason, parked.mine.note) == (["a"], "conflict", "b")


def test_a_record_that_a_restore_moves_behind_an_unfinished_reading_is_read(app, tablet, server):
    tablet.log("first")
    first = tablet.reopen()
    tablet.log("second")
    restore = back_up_server(server)
    tablet.save(first.with_session(session("lost")))
    app.client._syncer.feed._sizes[USER].records = 1
    assert app.client._syncer.feed.advance(USER, patient=False).more
    restore()
    app.restart()
    app.time.passes()
    assert sorted(note for note, _ in app.shows()) == ["first", "second"]


def test_a_server_whose_revisions_do_not_add_up_is_read_again_only_once(app, tablet, server):
    tablet.log("erased by hand")
    tablet.log("kept")
    server._tables._db.execute("DELETE FROM records WHERE generation = 1")
    app.restart()
    app.time.passes()
    app.network.calls.clear()
    app.restart()
    app.time.passes()
    assert (app.shows(), len(app.network.calls)) == ([("kept", "synced")], 1)


@pytest.mark.parametrize("failure", [Failed(status=500), Failed(code="LG422", status=400)])
def test_an_earlier_save_does_not_hide_one_under_the_new_id(app, tablet, server, failure):
    restore = back_up_server(server)
    app.log("start")
    old = app.reopen()
    tablet.refresh()
    restore()
    tablet.refresh()
    new = app.open_workout(tablet.journal()[0].record_id).unwrap()
    app.go_offline()
    app.log("it finds the restore")
    app.save(old.with_session(session("earlier")))
    app.save(new.with_session(session("later")))
    call, failures = app.network.call, [failure]

    def fails_once(function, arguments, *rest, **named):
        is_due = failures and b"later" in arguments
        return failures.pop() if is_due else call(function, arguments, *rest, **named)

    app.network.call = fails_once
    app.go_online()
    app.time.passes(60)
    assert notes(server) == ["earlier", "it finds the restore"]
    assert [row.mine.note for row in app.parked()] == ["later"]
    assert ("later", "parked") in app.shows()


@pytest.mark.parametrize("first", ["app", "tablet"])
@pytest.mark.parametrize(("choice", "left"), [("keep_mine", []), ("discard", ["start"])])
@pytest.mark.parametrize("kind", ["workout", "plan"])
def test_a_deleted_record_that_is_put_back_is_asked_about(
    app, tablet, server, first, choice, left, kind
):
    restore = back_up_server(server)
    app.log("start") if kind == "workout" else app.save(app.new_plan(plan("start")).unwrap())
    tablet.refresh()
    app.delete(app.journal()[0])
    restore()
    if first == "app":
        app.refresh()
    tablet.refresh()
    app.refresh()
    (row,) = app.parked()
    assert (row.reason, row.mine, notes(server)) == ("conflict", None, ["start"])
    app.resolve(row, choice).unwrap()
    app.restart()
    app.refresh()
    assert (notes(server), app.unsent()) == (left, 0)


@pytest.mark.parametrize("action", ["save", "delete"])
@pytest.mark.parametrize("is_first", [True, False])
def test_a_save_that_finds_its_workout_lost_is_told_of_its_receipt(app, server, action, is_first):
    restore = back_up_server(server)
    app.log("start")
    app.refresh()
    if not is_first:
        app.rewrite("second")
    draft = app.reopen().with_session(session("mine"))
    restore()
    assert getattr(app, action)(draft).kind == "saved"
    assert (notes(server), app.drafts()) == (["mine"] if action == "save" else [], ())
