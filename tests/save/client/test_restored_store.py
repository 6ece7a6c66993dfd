"""The store, or one of its files, goes back to an earlier moment."""

import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from tests.support.backups import back_up, back_up_server
from tests.support.devices import held, notes
from tests.support.samples import plan, session


def test_a_workout_deleted_in_a_restored_store_stays_deleted(app, server):
    app.go_offline()
    app.log("oops")
    restore = back_up(app)
    app.go_online()
    app.go_offline()
    restore()
    app.delete(app.journal()[0])
    app.go_online()
    assert (app.shows(), held(server)) == ([], [])


def test_a_restored_draft_that_is_saved_and_deleted_offline_stays_deleted(app, server):
    app.autosave(draft := app.new_workout(session("half")).unwrap())
    restore = back_up(app)
    app.save(draft)
    app.go_offline()
    restore()
    app.set_network(available=False)
    app.save(app.draft().with_session(session("finished")))
    app.delete(app.journal()[0])
    app.go_online()
    assert (app.shows(), held(server)) == ([], [])


def test_a_new_workout_that_is_deleted_offline_sends_nothing(app):
    app.go_offline()
    app.log("oops")
    app.delete(app.journal()[0])
    app.network.calls.clear()
    app.go_online()
    assert app.network.writes == []


def test_a_restored_draft_that_had_been_saved_can_be_finished(app, server):
    app.autosave(draft := app.new_workout(session("half")).unwrap())
    restore = back_up(app)
    app.save(draft.with_session(session("finished once")))
    restore()
    parked = app.save(app.draft().with_session(session("finished again")))
    assert (parked.reason, parked.theirs.session.note) == ("conflict", "finished once")
    app.resolve(parked, "keep_mine").unwrap()
    app.time.passes()
    assert (app.shows(), notes(server)) == ([("finished again", "synced")], ["finished again"])


@pytest.mark.parametrize("file", ["outbox.sqlite3", "snapshots.sqlite3"])
def test_the_files_may_come_from_different_moments(app, server, file):
    app.go_offline()
    app.log("first")
    restore = back_up(app, file)
    app.go_online()
    app.log("second")
    app.refresh()
    app.go_offline()
    restore()
    assert sorted(note for note, _ in app.shows()) == ["first", "second"]
    app.go_online()
    app.log("third")
    app.go_offline()
    assert sorted(app.shows()) == [(note, "synced") for note in notes(server)]
    assert len(held(server)) == 3


def test_snapshots_of_release_0_1_0_open_offline_and_what_they_skipped_is_read(app, tablet):
    tablet.log("skipped")
    app.go_offline()
    app.close()
    (app.folder / "snapshots.sqlite3").unlink()
    dump = Path(__file__).parents[2] / "releases/0.1.0/snapshots.sql"
    with closing(sqlite3.connect(app.folder / "snapshots.sqlite3")) as db:
        db.executescript(dump.read_text())
    app.start()
    opened = [getattr(app, f"open_{x.kind}")(x.record_id).unwrap() for x in app.journal()]
    assert [draft.base.expected_revision for draft in opened] == [1, 2, 1, 1]
    app.go_online()
    assert ("skipped", "synced") in app.shows()


def test_a_restored_plan_draft_spares_an_edit_that_was_put_back(app, tablet, server):
    restore_server = back_up_server(server)
    app.autosave(draft := app.new_plan(plan("half")).unwrap())
    restore_store = back_up(app)
    app.save(draft)
    tablet.refresh()
    tablet.save(tablet.open_plan(tablet.journal()[0].record_id).unwrap().with_plan(plan("theirs")))
    restore_server()
    tablet.refresh()
    restore_store()
    parked = app.save(app.draft().with_plan(plan("finished")))
    assert (parked.reason, held(server)) == ("conflict", [("theirs", 2)])


def test_a_plan_that_is_saved_as_new_again_after_a_store_restore_is_not_made_twice(
    app, tablet, server
):
    app.save(app.new_plan(plan("start")).unwrap())
    draft = app.open_plan(app.journal()[0].record_id).unwrap()
    tablet.refresh()
    tablet.delete(tablet.journal()[0])
    app.save(draft.with_plan(plan("mine")))
    restore = back_up(app)
    app.resolve(*app.parked(), "save_as_new").unwrap()
    restore()
    app.resolve(*app.parked(), "save_as_new").unwrap()
    app.time.passes()
    assert held(server) == [("mine", 1)]


@pytest.mark.parametrize("restarts", [False, True])
def test_a_dropped_create_that_is_put_back_stays_deleted(app, tablet, server, restarts):
    restore_server = back_up_server(server)
    app.go_offline()
    app.log("deleted")
    restore_store = back_up(app)
    app.go_online()
    tablet.refresh()
    restore_server()
    app.go_offline()
    restore_store()
    app.delete(app.journal()[0])
    app.go_online()
    app.refresh()
    assert (held(server), app.unsent()) == ([], 0)
    if restarts:
        app.restart()
    tablet.refresh()
    app.refresh()
    assert (held(server), app.unsent()) == ([], 0)
