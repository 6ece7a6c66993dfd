"""The server, the store, or one of the store's files goes back to an earlier moment."""

import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from barbelic import ReferenceServer
from barbelic_contracts import Err
from tests.support.apps import App
from tests.support.devices import held
from tests.support.samples import USER, plan, session


def back_up_server(server):
    image = server._tables._db.serialize()
    return lambda: server._tables._db.deserialize(image)


def back_up(app, files="*.sqlite3"):
    app.close()
    images = {file: file.read_bytes() for file in app.folder.glob(files)}
    app.start()

    def restore():
        app.close()
        for file, image in images.items():
            file.write_bytes(image)
        app.start()

    return restore


def notes(server):
    return sorted(note for note, _ in held(server))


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
    assert app.shows() == [("later", "parked")]
    app.resolve(*app.parked(), "keep_mine").unwrap()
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
    assert [row.reason for row in tablet.parked()] == ["conflict"]
    tablet.resolve(tablet.parked()[0], "discard").unwrap()
    assert tablet.shows() == [("start", "synced")]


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


def test_a_new_workout_that_is_deleted_offline_starts_no_search(app):
    app.go_offline()
    app.log("oops")
    app.delete(app.journal()[0])
    app.network.calls.clear()
    app.go_online()
    assert len(app.network.calls) == 1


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


def test_a_restored_plan_draft_spares_an_edit_that_was_put_back_as_revision_1(app, tablet, server):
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
    assert (parked.reason, held(server)) == ("conflict", [("theirs", 1)])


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
    server._tables._db.execute("DELETE FROM records")
    tablet.log("kept")
    app.restart()
    app.time.passes()
    app.network.calls.clear()
    app.restart()
    app.time.passes()
    assert (app.shows(), len(app.network.calls)) == ([("kept", "synced")], 1)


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


def test_a_damaged_note_of_a_dropped_create_ends_its_search(app):
    with app.client._database.transaction() as db:
        db.execute("INSERT INTO dropped VALUES (?, CAST(x'6cff' AS TEXT), 0)", [USER])
    call = app.network.call
    app.network.call = lambda *a, **k: call(*a, **k) if len(app.network.calls) < 50 else None
    assert app.sync() == "online"
