import sqlite3
from contextlib import closing
from dataclasses import replace
from datetime import date
from itertools import count
from types import SimpleNamespace

import pytest

from barbelic._save.client import journal, snapshots
from barbelic._save.outbox.receipts import StoredReceipt
from barbelic_contracts import Answered, Failed, Statistics
from tests.support.devices import Device, create, locked, lose_reply
from tests.support.samples import OTHER_USER, USER, plan, session


def test_queued_rows_show_as_sync_pending_as_soon_as_the_owner_is_known(app):
    app.log("old", day=date(2026, 1, 1))
    app.go_offline()
    app.log("new")
    app.restart()
    assert app.shows() == [("new", "sync_pending"), ("old", "synced")]
    assert {entry.write_source for entry in app.journal()} == {"display"}


def test_statistics_leave_out_queued_saves_and_plans(app):
    app.log("synced")
    app.save(app.new_plan(plan()).unwrap())
    app.go_offline()
    app.log("queued")
    assert app.statistics() == Statistics(workouts=1, sets=1)
    app.go_online()
    assert app.statistics() == Statistics(workouts=2, sets=2)


def test_pages_hold_each_record_once_newest_day_first(app):
    for number in range(12):
        if number == 7:
            app.go_offline()
        app.log(str(number), day=date(2026, 1, 1 + number % 4))
    oldest = next(entry for entry in reversed(app.journal()) if entry.sync == "synced")
    app.save(app.open_workout(oldest.record_id).unwrap().with_session(session("moved")))
    paged = list(app.journal(limit=2))
    while page := app.journal(after=paged[-1], limit=2):
        paged += page
    days = [entry.session.date for entry in paged]
    assert (len(paged), paged[0].session.note, days) == (12, "moved", sorted(days, reverse=True))
    assert tuple(paged) == app.journal()


def test_without_a_limit_no_record_is_left_out(app):
    app.go_offline()
    notes = {str(number) for number in range(230)}
    for note in notes:
        app.log(note)
    assert {entry.session.note for entry in app.journal()} == notes


def test_a_listing_lets_saves_come_between_and_loses_no_record(app, monkeypatch):
    app.go_offline()
    for number in range(120):
        app.log(str(number), day=date(2026, 1, 1 + number % 20))
    oldest, database = app.journal()[-1], app.client._database
    begin, reads = database.transaction, count()

    def moves_the_oldest_midway(**options):
        if next(reads) == 2:
            app.edit(oldest.record_id, lambda old: replace(old, date=date(2026, 2, 1)))
        return begin(**options)

    monkeypatch.setattr(database, "transaction", moves_the_oldest_midway)
    entries = app.journal()
    assert (len(entries), entries[0].record_id) == (120, oldest.record_id)


def test_a_listing_that_meets_a_logout_shows_nothing(app, monkeypatch):
    for number in range(60):
        app.log(str(number))
    monkeypatch.setattr(journal, "time", SimpleNamespace(sleep=lambda _: app.logout(USER)))
    assert app.journal() == ()


def test_a_create_whose_reply_was_lost_is_one_entry(app):
    app.network.script(lose_reply, Failed(status=500))
    app.log("once")
    app.refresh()
    assert app.shows() == [("once", "sync_pending")]


def test_another_devices_edits_and_deletes_arrive(app, tablet):
    app.log("start")
    tablet.refresh()
    tablet.rewrite("theirs")
    app.refresh()
    assert app.shows() == [("theirs", "synced")]
    tablet.delete(tablet.journal()[0])
    app.refresh()
    assert app.shows() == []


def test_a_waiting_delete_hides_its_record_and_a_parked_one_shows_it(app):
    app.log("start")
    app.go_offline()
    app.delete(app.journal()[0])
    assert app.shows() == []
    app.network.script(Failed(code="42501"))
    app.go_online()
    assert app.shows() == [("start", "parked")]


def test_what_another_process_delivered_shows_offline(app, server):
    app.go_offline()
    other = Device(app.folder, server)
    with other.outbox:
        other.synced("by the command line")
    assert app.shows() == [("by the command line", "synced")]


def snapshot_owners(app):
    with closing(sqlite3.connect(app.folder / "snapshots.sqlite3")) as db:
        return {owner for (owner,) in db.execute("SELECT owner FROM records")}


def test_logout_keeps_drafts_and_queued_rows_and_purges_only_that_owners_snapshots(app):
    for user in (OTHER_USER, USER):
        app.auth.become(user)
        app.log("synced")
        app.refresh()
    app.go_offline()
    app.log("queued")
    app.autosave(draft := app.new_workout(session("draft")).unwrap())
    app.logout(USER)
    assert (snapshot_owners(app), app.journal(), app.draft()) == ({OTHER_USER}, (), None)
    app.signed_in()
    assert app.draft() == draft
    assert ("queued", "sync_pending") in app.shows()


def test_logout_purges_also_after_the_app_has_dropped_its_session(app):
    app.log("synced")
    app.refresh()
    app.auth.become(None)
    assert (app.journal(), snapshot_owners(app)) == ((), {USER})
    app.logout(USER)
    assert snapshot_owners(app) == set()


def test_a_reply_that_arrives_after_logout_refills_nothing(app, tablet, server):
    class LogsOutMidCall:
        def call(self, *arguments, **options):
            reply = server.call(*arguments, **options)
            app.logout(USER)
            return reply

    tablet.log("private")
    app.network.server = LogsOutMidCall()
    app.refresh()
    assert snapshot_owners(app) == set()


def garbage(path):
    path.write_bytes(b"not a database" * 100)


def a_folder(path):
    path.unlink()
    path.mkdir()


def a_newer_format(path):
    with closing(sqlite3.connect(path)) as db:
        db.execute("PRAGMA user_version = 99")


def a_damaged_record(path):
    with closing(sqlite3.connect(path)) as db, db:
        db.execute("UPDATE records SET detail = '{'")


@pytest.mark.parametrize("damage", [garbage, a_folder, a_newer_format, a_damaged_record])
def test_a_broken_snapshot_file_never_stops_a_save(app, tablet, server, damage):
    tablet.log("old", day=date(2026, 1, 1))
    app.refresh()
    app.close()
    damage(app.folder / "snapshots.sqlite3")
    app.start()
    assert app.log("new").kind == "saved"
    app.journal()
    app.time.passes()
    assert app.shows() == [("new", "synced"), ("old", "synced")]


def test_snapshots_are_rebuilt_without_touching_the_write_store(impatient_locks, app, tablet):
    tablet.log("old")
    app.close()
    garbage(app.folder / "snapshots.sqlite3")
    app.start()
    with locked(app.folder / "outbox.sqlite3"):
        app.time.passes()
        assert (app.shows(), snapshot_owners(app)) == ([("old", "synced")], {USER})


def test_a_long_list_is_read_page_by_page(app, tablet):
    for _ in range(101):
        tablet.log("one of many")
    app.refresh()
    assert app.statistics().workouts == 101


def test_a_record_that_this_version_cannot_read_holds_nothing_up(app, tablet, server):
    def with_a_new_field(*arguments, **options):
        body = server.call(*arguments, **options).body
        return Answered(body=body.replace(b'"note": "newer"', b'"tempo": "3-1-1"'))

    tablet.log("newer")
    app.network.server = SimpleNamespace(call=with_a_new_field)
    app.restart()
    assert app.log("mine").kind == "saved"
    app.time.passes()
    assert (app.shows(), app.hidden()) == ([("mine", "synced")], 1)
    app.network.server = server
    app.restart()
    app.time.passes()
    assert (len(app.shows()), app.hidden()) == (2, 0)


def test_a_hidden_record_shows_after_an_upgrade_with_no_network(app, tablet, monkeypatch):
    record = tablet.log("older").copy.session_id
    app.refresh()
    tablet.rewrite("newer")
    with monkeypatch.context() as old_version:
        old_version.setattr(snapshots.Snapshot, "copy", lambda version: None)
        app.refresh()
        app.go_offline()
        assert (app.shows(), app.hidden(), app.statistics().workouts) == ([], 1, 0)
        assert "newer version" in app.open_workout(record).error.message
    app.restart()
    assert (app.shows(), app.hidden()) == ([("newer", "synced")], 0)


def test_the_first_page_after_an_import_decodes_only_what_it_shows(app, server, monkeypatch):
    app.go_offline()
    other = Device(app.folder, server)
    with other.outbox:
        for number in range(40):
            other.save(create("imported", number))
        other.flush()
    decoded, copy = [], StoredReceipt.copy
    monkeypatch.setattr(StoredReceipt, "copy", lambda self: decoded.append(self) or copy(self))
    assert (len(app.journal(limit=5)), app.statistics().sets, len(decoded)) == (5, 40, 5)


def test_logout_leaves_no_text_in_the_snapshot_files_and_nothing_comes_back_offline(app):
    app.log("private note")
    assert app.shows() == [("private note", "synced")]
    app.go_offline()
    app.logout(USER)
    assert not any(b"private note" in f.read_bytes() for f in app.folder.glob("snapshots.*"))
    app.signed_in()
    assert app.shows() == []


def test_a_page_that_was_asked_for_before_a_purge_skips_nothing(app, tablet, server):
    def purges_mid_call(*arguments, **options):
        app.network.server = server
        app.logout(USER)
        app.signed_in()
        return server.call(*arguments, **options)

    tablet.log("older")
    app.refresh()
    tablet.log("newer")
    app.network.server = SimpleNamespace(call=purges_mid_call)
    app.refresh()
    assert sorted(app.shows()) == [("newer", "synced"), ("older", "synced")]
