from types import SimpleNamespace

import pytest

from tests.support.devices import held
from tests.support.samples import OTHER_USER, USER, plan, session, uid


def test_only_a_draft_can_be_saved(app):
    app.log("heavy")
    with pytest.raises(TypeError, match="WorkoutEntry"):
        app.save(app.journal()[0])


def test_whatever_has_synced_is_edited_offline_after_a_restart(app, tablet, server):
    tablet.log("workout")
    tablet.save(tablet.new_plan(plan("plan")).unwrap())
    app.refresh()
    app.go_offline()
    app.restart()
    planned, done = app.journal()
    draft = app.open_workout(done.record_id).unwrap()
    assert (draft.session, draft.base.write_source) == (done.session, "detail")
    app.save(draft.with_session(session("edited")))
    app.save(app.open_plan(planned.record_id).unwrap().with_plan(plan("replanned")))
    app.go_online()
    assert held(server) == [("edited", 2), ("replanned", 2)]


def test_an_edit_of_a_stale_snapshot_is_a_conflict(app, tablet, server):
    tablet.log("start")
    app.refresh()
    app.go_offline()
    tablet.rewrite("theirs")
    app.rewrite("mine")
    app.go_online()
    assert (app.parked()[0].reason, held(server)) == ("conflict", [("theirs", 2)])


def test_a_detail_that_is_ahead_of_the_journal_opens_offline(app, tablet):
    tablet.log("start")
    app.refresh()
    tablet.rewrite("theirs")
    assert app.reopen().session.note == "theirs"
    app.go_offline()
    assert app.reopen().session.note == "theirs"


def test_a_flipped_bit_in_a_snapshot_is_never_edited_and_costs_that_record(app, tablet):
    damaged = tablet.log("damaged").copy.session_id
    tablet.log("whole")
    app.refresh()
    app.go_offline()
    flip = "UPDATE records SET detail = replace(detail, ':100', ':900') WHERE id = ?"
    app._syncer.snapshots.file.write(lambda db: db.execute(flip, (damaged,)))
    assert app.open_workout(damaged).error.reason == "offline"
    assert app.shows() == [("whole", "synced")]
    app.go_online()
    assert [entry.session.exercises[0].sets[0].weight for entry in app.journal()] == [100, 100]


def test_a_newer_snapshot_is_opened_rather_than_this_devices_receipt(app, tablet):
    app.log("start")
    app.time.passes()
    tablet.refresh()
    tablet.rewrite("theirs")
    app.refresh()
    app.go_offline()
    assert app.reopen().session.note == "theirs"


def test_an_id_of_another_kind_or_of_nothing_is_not_found(app):
    workout_id = app.log("heavy").copy.session_id
    assert app.open_plan(workout_id).error.reason == "not_found"
    assert app.open_workout(uid(7)).error.reason == "not_found"
    assert app.open_workout(f"pending:{uid(7)}").error.reason == "not_found"


def test_a_record_that_is_known_to_be_deleted_is_not_found_offline(app, tablet):
    workout_id = app.log("start").copy.session_id
    tablet.refresh()
    tablet.delete(tablet.journal()[0])
    app.refresh()
    app.go_offline()
    assert app.open_workout(workout_id).error.reason == "not_found"


def test_a_detail_that_arrives_after_a_user_switch_is_not_shown(app, server):
    def switches_mid_call(*arguments, **options):
        app.auth.become(OTHER_USER)
        return server.call(*arguments, **options)

    workout_id = app.log("private").copy.session_id
    app.network.server = SimpleNamespace(call=switches_mid_call)
    assert app.open_workout(workout_id).error.reason == "signed_out"


def test_logout_forgets_the_details_that_were_read(app, tablet):
    workout_id = tablet.log("private").copy.session_id
    app.open_workout(workout_id).unwrap()
    app.go_offline()
    app.logout(USER)
    app.signed_in()
    assert app.open_workout(workout_id).error.reason == "offline"
