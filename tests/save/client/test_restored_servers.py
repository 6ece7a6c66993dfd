"""The server goes back to an earlier moment."""

from contextlib import closing

import pytest

from tests.support.apps import App
from tests.support.backups import back_up_server
from tests.support.devices import details, held, notes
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


@pytest.mark.parametrize("kind", ["workout", "plan"])
def test_a_lost_record_comes_back_as_it_was(app, tablet, server, kind):
    restore = back_up_server(server)
    app.log("start") if kind == "workout" else app.save(app.new_plan(plan("start")).unwrap())
    if kind == "workout":
        app.rewrite("second")
    tablet.refresh()
    [before] = details(server)
    restore()
    tablet.refresh()
    [after] = details(server)
    names = ("sessionId", "sourceRef", "revision", "updatedAt", "replaces")
    assert [after[name] for name in names] == [before[name] for name in names]
    app.refresh()
    assert (details(server), app.unsent()) == ([after], 0)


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


@pytest.mark.parametrize("first", ["app", "tablet"])
@pytest.mark.parametrize("kind", ["workout", "plan"])
def test_a_lost_delete_replaces_the_version_that_another_device_puts_back(
    app, tablet, server, first, kind
):
    restore = back_up_server(server)
    app.log("start") if kind == "workout" else app.save(app.new_plan(plan("start")).unwrap())
    tablet.refresh()
    app.delete(app.journal()[0])
    restore()
    for device in (app, tablet, app, tablet)[first == "tablet" :]:
        device.refresh()
    assert (held(server), app.shows(), tablet.shows()) == ([], [], [])
    assert (app.unsent(), tablet.unsent()) == (0, 0)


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


def test_an_editor_does_not_open_a_lost_version_that_our_own_write_has_replaced(app, server):
    restore = back_up_server(server)
    app.log("start")
    app.refresh()
    app.rewrite("second")
    restore()
    while app.client._syncer.feed.advance(USER, patient=False).more:
        pass
    app.go_offline()  # before the receipts are checked
    assert app.reopen().session.note == "second"
    app.go_online()
    assert held(server) == [("second", 2)]
