from dataclasses import replace
from datetime import datetime

import pytest

from barbelic_contracts import Exercise, OutboxFailure, WorkoutSet
from tests.support.devices import locked
from tests.support.samples import OTHER_USER, USER, plan, session


def test_a_draft_is_written_250_ms_after_the_last_change(app):
    draft = app.new_workout(session()).unwrap()
    for note in ("h", "he"):
        app.autosave(draft.with_session(session(note)))
        app.time.passes(0.249)
    app.crash()
    assert app.draft() is None
    app.autosave(draft)
    app.time.passes(0.25)
    app.crash()
    assert app.draft() == draft


def test_draft_is_the_one_that_its_owner_changed_last(app):
    app.autosave(app.new_workout(session()).unwrap())
    app.time.passes(1)
    app.autosave(last := app.new_plan(plan()).unwrap())
    app.auth.become(OTHER_USER)
    app.autosave(theirs := app.new_workout(session("theirs")).unwrap())
    assert app.draft() == theirs
    app.auth.become(USER)
    assert app.draft() == last


def test_closing_writes_a_debounced_draft(app):
    app.autosave(draft := app.new_workout(session()).unwrap())
    app.restart()
    assert app.draft() == draft


def test_closing_says_so_if_it_cannot(impatient_locks, app):
    app.autosave(app.new_workout(session()).unwrap())
    with locked(app.folder / "outbox.sqlite3"), pytest.raises(OutboxFailure):
        app.close()


@pytest.mark.parametrize("end", ["save", "discard_draft"])
def test_a_late_autosave_cannot_revive_a_consumed_draft(app, end):
    app.autosave(draft := app.new_workout(session()).unwrap())
    getattr(app, end)(draft)
    app.time.passes(1)
    assert app.draft() is None
    app.autosave(newer := app.new_workout(session("newer")).unwrap())
    app.autosave(draft)
    app.restart()
    assert app.draft() == newer


def test_a_half_typed_edit_comes_back_as_it_was_with_its_base(app):
    app.log("start")
    draft = app.reopen()
    half = [
        Exercise(exercise_id="", sets=[]),
        Exercise(exercise_id="x", sets=[WorkoutSet(weight=1e99)]),
    ]
    content = replace(
        draft.session, note="\ud83d\0", started_at=datetime(2026, 3, 1), exercises=half
    )
    app.autosave(draft := draft.with_session(content))
    app.restart()
    assert app.draft() == draft


def test_a_consumed_draft_is_not_revived_by_another_process_either(app):
    app.save(draft := app.new_workout(session()).unwrap())
    app.restart()
    app.autosave(draft)
    assert app.draft() is None


def test_a_refused_second_save_is_a_draft_again(app):
    app.save(draft := app.new_workout(session()).unwrap())
    app.save(draft.with_session(session(reps=-1)))
    app.autosave(mended := draft.with_session(session(reps=1)))
    app.restart()
    assert app.draft() == mended


def test_a_failed_write_is_tried_again(impatient_locks, app):
    with locked(app.folder / "outbox.sqlite3"):
        app.autosave(draft := app.new_workout(session()).unwrap())
        app.time.passes(0.25)
    app.time.passes(1)
    app.crash()
    assert app.draft() == draft


def test_a_closed_client_takes_no_draft(app):
    draft = app.new_workout(session()).unwrap()
    app.close()
    with pytest.raises(OutboxFailure, match="closed"):
        app.autosave(draft)


@pytest.mark.parametrize("changes", [10, 17, 40])
def test_steady_typing_is_written_at_least_once_a_second(app, changes):
    draft = app.new_workout(session()).unwrap()
    for number in range(changes):
        app.autosave(draft.with_session(session(str(number))))
        app.time.passes(0.1)
    app.crash()
    assert int(app.draft().session.note) >= changes - 10


def test_each_record_keeps_its_own_draft(app):
    app.log("synced")
    app.autosave(app.reopen().with_session(session("first try")))
    app.autosave(workout := app.new_workout(session("half typed")).unwrap())
    app.time.passes(1)
    app.autosave(edit := app.reopen().with_session(session("second try")))
    app.autosave(planned := app.new_plan(plan()).unwrap())
    assert app.drafts() == (planned, edit, workout)
    app.save(planned)
    app.restart()
    assert (app.drafts(), app.draft(), app.unsent()) == ((edit, workout), edit, 2)


def test_a_damaged_draft_is_reported_once_and_costs_no_other(app):
    app.autosave(whole := app.new_workout(session("whole")).unwrap())
    app.autosave(app.new_workout(session("damaged")).unwrap())
    app.time.passes(1)
    with app._database.transaction() as db:
        db.execute("UPDATE drafts SET body = replace(body, 'damaged', 'dbmaged')")
    with pytest.raises(OutboxFailure, match="damaged"):
        app.draft()
    assert app.drafts() == (whole,)


def test_what_is_typed_after_a_save_is_kept_and_saves_without_a_conflict(app):
    draft = app.new_workout(session("saved")).unwrap()
    app.save(draft)
    app.autosave(draft.with_session(session("typed after")))
    app.restart()
    assert app.save(app.reopen()).copy.session.note == "typed after"
    assert (app.drafts(), len(app.journal())) == ((), 1)


def test_unsent_counts_the_work_of_whoever_was_signed_in(app):
    app.go_offline()
    app.log("queued")
    app.autosave(app.new_workout(session("typed")).unwrap())
    app.auth.become(None)
    assert (app.journal(), app.unsent()) == ((), 2)


def test_a_discard_spares_what_another_editor_has_typed_since(app):
    app.log("start")
    first = app.reopen().with_session(session("one"))
    app.autosave(first)
    second = app.reopen()
    app.autosave(first.with_session(session("one two")))
    app.discard_draft(second)
    assert [draft.session.note for draft in app.drafts()] == ["one two"]


def test_a_synced_exercise_can_be_repeated(app):
    record = app.log("start").copy.session_id
    saved = app.edit(record, lambda old: replace(old, exercises=[*old.exercises] * 2))
    assert len({each.existing_exercise_id for each in saved.copy.session.exercises}) == 2


def test_an_empty_operation_id_is_refused(app):
    assert app.save(app.new_workout(session("once"), operation_id="").unwrap()).kind == "refused"
