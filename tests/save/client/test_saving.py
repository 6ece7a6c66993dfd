import logging
import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from uuid import UUID

import pytest

from barbelic import ANY_EXERCISE, Client, FixedAuth, Outbox
from barbelic_contracts import Failed, parse_user_id
from tests.support.devices import details, held, locked, lose_reply
from tests.support.samples import OTHER_USER, USER, plan, session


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


def test_a_store_of_a_real_server_refuses_the_embedded_one(app):
    options = {"auth": FixedAuth(USER), "catalog": ANY_EXERCISE}
    with pytest.raises(ValueError, match="for a real server"):
        Client(app.folder, **options)


@pytest.mark.parametrize(
    "wrong", [{"transport": "https://"}, {"auth": USER}, {"deadline": float("inf")}]
)
def test_a_wrong_argument_is_named_before_the_store_is_made(tmp_path, wrong):
    with pytest.raises((TypeError, ValueError), match=next(iter(wrong))):
        Client(tmp_path, **{"auth": FixedAuth(USER), "catalog": ANY_EXERCISE} | wrong)
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("user", [UUID(USER), parse_user_id(USER), None])
def test_a_fixed_sign_in_needs_a_parsed_user_id(user):
    with pytest.raises(TypeError, match="user_id"):
        FixedAuth(user)


@pytest.mark.parametrize("action", ["save", "delete"])
def test_what_was_discarded_while_it_waited_is_not_called_saved(app, action):
    app.log("start")
    draft = app.reopen().with_session(session("edited"))
    app.subscribe(
        lambda change: change.kind == "parked" and app.resolve(app.parked()[0], "discard")
    )
    app.network.script(Failed(code="42501"))
    assert getattr(app, action)(draft).error.reason == "not_found"


def test_a_draft_whose_create_was_discarded_is_saved_as_a_new_workout(app, server):
    draft = app.new_workout(session("refused")).unwrap()
    app.network.script(Failed(code="LG422"))
    app.resolve(app.save(draft), "discard").unwrap()
    for note in ("mended", "mended again"):
        assert app.save(draft.with_session(session(note))).kind == "saved"
    assert held(server) == [("mended again", 2)]


def test_a_refusal_is_logged_without_its_content(app, caplog):
    assert "private" in app.log("heavy", reps="private").error.message
    assert "LG_WORKOUT_CONTRACT" in caplog.text and "private" not in caplog.text
