import logging
import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from barbelic import ANY_EXERCISE, Client, FixedAuth, Outbox
from barbelic_contracts import Failed
from tests.support.devices import details, held, locked, lose_reply
from tests.support.samples import OTHER_USER, USER, plan, session, uid


def test_online_a_save_ends_as_saved_with_a_receipt_copy(app, server):
    copy = app.log("heavy").copy
    assert (copy.write_source, copy.revision, copy.session.note) == ("receipt", 1, "heavy")
    assert held(server) == [("heavy", 1)]


def test_the_row_is_queued_and_its_draft_consumed_before_anything_is_sent(app):
    def look(send):
        with Outbox(app.folder) as other_process:
            seen.append((other_process.count(USER), app.draft()))
        return send()

    seen, draft = [], app.new_workout(session()).unwrap()
    app.autosave(draft)
    app.time.passes(1)
    app.network.script(look)
    app.save(draft)
    assert seen == [(1, None)]


def test_the_detail_is_reread_in_the_background(app):
    app.log("heavy")
    assert "get_completed_session_detail" not in dict(app.network.calls)
    app.time.passes()
    assert "get_completed_session_detail" in dict(app.network.calls)


def test_offline_change_the_note_reopen_change_the_reps_and_both_arrive(app, server):
    app.log("start")
    app.go_offline()
    app.restart()
    assert app.rewrite("new note").kind == "queued"
    draft = app.reopen()
    app.save(draft.with_session(replace(draft.session, exercises=session(reps=8).exercises)))
    app.go_online()
    [detail] = details(server)
    assert (detail["session"]["note"], detail["session"]["exercises"][0]["sets"][0]["reps"]) == (
        "new note",
        8,
    )


def test_reopening_gives_queued_content_with_its_own_base_never_a_newer_revision(app, tablet):
    app.log("start")
    stale = app.reopen()
    tablet.refresh()
    tablet.rewrite("theirs")
    assert app.save(stale.with_session(session("mine"))).reason == "conflict"
    draft = app.reopen()
    assert (draft.session.note, draft.base.expected_revision) == ("mine", 1)


def test_a_conflict_is_parked_and_the_user_resolves_it(app, tablet, server):
    app.log("start")
    app.go_offline()
    app.rewrite("mine")
    tablet.refresh()
    tablet.rewrite("theirs")
    app.go_online()
    assert (app.shows(), held(server)) == ([("mine", "parked")], [("theirs", 2)])
    app.resolve(app.parked()[0], "keep_mine").unwrap()
    app.time.passes()
    assert (app.shows(), held(server)) == ([("mine", "synced")], [("mine", 3)])


def test_a_refused_save_keeps_its_draft(app):
    draft = app.new_workout(session(reps=-1)).unwrap()
    assert app.save(draft).error.code == "LG_WORKOUT_VALUE_LIMIT"
    app.crash()
    assert (app.draft(), app.journal()) == (draft, ())


def test_a_failed_store_write_keeps_the_draft_and_its_identity(impatient_locks, app, server):
    draft = app.new_workout(session("heavy")).unwrap()
    with locked(app.folder / "outbox.sqlite3"):
        assert app.save(draft).error.kind == "storage"
        assert app.draft() == draft
    assert app.save(app.draft()).copy.source_ref == f"local:{draft.operation_id}"
    assert (app.draft(), held(server)) == (None, [("heavy", 1)])


def test_a_crash_between_queueing_and_closing_gives_one_workout_and_no_draft(app, server):
    def die(send):
        send()
        raise SystemExit

    draft = app.new_workout(session("heavy")).unwrap()
    app.autosave(draft)
    app.time.passes(1)
    app.network.script(die)
    with pytest.raises(SystemExit):
        app.save(draft)
    app.crash()
    app.time.passes()
    assert (app.draft(), app.shows(), held(server)) == (None, [("heavy", "synced")], [("heavy", 1)])


@pytest.mark.parametrize("kind", ["workout", "plan"])
def test_a_double_click_from_two_threads_sends_once(app, server, kind):
    draft = (app.new_workout(session()) if kind == "workout" else app.new_plan(plan())).unwrap()
    together = threading.Barrier(2)

    def click(_):
        together.wait()
        return app.save(draft)

    with ThreadPoolExecutor(2) as pool:
        one, other = pool.map(click, range(2))
    assert (one.kind, one, len(app.network.writes)) == ("saved", other, 1)


def test_saving_one_draft_again_edits_the_workout_that_it_made(app, server):
    draft = app.new_workout(session("A")).unwrap()
    for note in "ABA":
        app.save(draft.with_session(session(note)))
    assert held(server) == [("A", 3)]


def test_signed_out_it_queues_nothing_and_keeps_the_draft(app):
    draft = app.new_workout(session()).unwrap()
    for user in (None, OTHER_USER):
        app.auth.become(user)
        assert app.save(draft).error.reason == "signed_out"
        assert app.draft() is None
    app.auth.become(USER)
    assert (app.draft(), app.journal()) == (draft, ())


def test_free_input_under_an_empty_catalog_stays_a_draft(app, server):
    app.catalog = {}
    app.restart()
    assert app.log("free input").error.code == "exercise_unknown"
    app.catalog["squat"] = {"weight", "reps"}
    app.save(app.draft())
    assert held(server) == [("free input", 1)]


def test_a_catalog_must_be_named(tmp_path):
    with pytest.raises(TypeError, match="catalog"):
        Client(tmp_path, auth=FixedAuth(USER))


def test_a_new_plan_is_online_only_and_has_one_key(app, server):
    draft = app.new_plan(plan("push")).unwrap()
    app.go_offline()
    assert app.save(draft).error.reason == "offline"
    assert (app.journal(), app.draft()) == ((), draft)
    app.go_online()
    app.network.script(lose_reply)
    assert app.save(draft).error.reason == "offline"
    app.go_online()
    assert app.save(draft).copy.plan.note == "push"
    assert (app.draft(), held(server), len(set(app.network.writes))) == (None, [("push", 1)], 1)


def test_a_new_plan_that_is_changed_after_a_lost_reply_is_still_one_plan(app, server):
    draft = app.new_plan(plan("push")).unwrap()
    app.network.script(lose_reply)
    app.save(draft)
    app.go_online()
    assert app.save(draft.with_plan(plan("pull"))).kind == "saved"
    assert held(server) == [("pull", 2)]


def test_a_plan_is_edited_and_deleted_offline(app, server):
    plan_id = app.save(app.new_plan(plan("push")).unwrap()).copy.session_id
    app.go_offline()
    for note in ("pull", "legs"):
        assert app.save(app.open_plan(plan_id).unwrap().with_plan(plan(note))).kind == "queued"
    app.go_online()
    assert held(server) == [("legs", 2)]
    app.go_offline()
    app.delete(app.journal()[0])
    app.go_online()
    assert held(server) == []


@pytest.mark.parametrize("online", [True, False])
@pytest.mark.parametrize("target", ["entry", "draft"])
def test_a_workout_is_deleted_by_its_entry_or_its_draft(app, server, online, target):
    if not online:
        app.go_offline()
    app.log("oops")
    [entry] = app.journal()
    assert app.delete(entry if target == "entry" else app.reopen()).kind == "saved"
    app.go_online()
    assert (app.journal(), held(server)) == ((), [])
    assert app.open_workout(entry.record_id).error.reason == "not_found"


def test_only_a_draft_can_be_saved(app):
    app.log("heavy")
    with pytest.raises(TypeError, match="WorkoutEntry"):
        app.save(app.journal()[0])


def test_a_snapshot_alone_cannot_be_opened_for_editing(app, tablet):
    tablet.log("from the tablet")
    app.refresh()
    [entry] = app.journal()
    app.go_offline()
    assert app.open_workout(entry.record_id).error.reason == "offline"
    app.go_online()
    app.reopen()
    app.go_offline()
    assert app.reopen().base.write_source == "detail"


def test_a_copy_that_is_known_to_be_stale_is_not_opened(app, tablet):
    app.log("start")
    app.time.passes()
    tablet.refresh()
    tablet.rewrite("theirs")
    app.refresh()
    app.go_offline()
    assert app.open_workout(app.journal()[0].record_id).error.reason == "offline"


def test_an_id_of_another_kind_or_of_nothing_is_not_found(app):
    workout_id = app.log("heavy").copy.session_id
    assert app.open_plan(workout_id).error.reason == "not_found"
    assert app.open_workout(uid(7)).error.reason == "not_found"
    assert app.open_workout(f"pending:{uid(7)}").error.reason == "not_found"


def test_logs_and_files_hold_no_token_and_logs_no_note(app, caplog):
    caplog.set_level(logging.DEBUG)
    app.subscribe(lambda change: {}["private note"])
    app.log("private note")
    app.network.script(Failed(code="LG422", message='got "private note"'), lose_reply)
    app.log("private note")
    app.log("private note")
    assert all(word in caplog.text for word in ("delivered", "parked", "offline", "KeyError"))
    assert "private" not in caplog.text
    assert "secret-token" not in caplog.text
    assert not any(b"secret-token" in file.read_bytes() for file in app.folder.iterdir())


def test_with_its_defaults_a_client_saves_to_a_lasting_embedded_server(tmp_path):
    def start():
        return Client(tmp_path, auth=FixedAuth(USER), catalog=ANY_EXERCISE)

    with start() as client, ThreadPoolExecutor(8) as pool:
        drafts = [client.new_workout(session(str(n))).unwrap() for n in range(24)]
        copies = [outcome.copy for outcome in pool.map(client.save, drafts)]
    with start() as client:
        assert len(client.journal()) == 24
        assert client.open_workout(copies[0].session_id).unwrap().base.write_source == "detail"
