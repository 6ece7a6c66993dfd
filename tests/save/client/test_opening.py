from types import SimpleNamespace

import pytest

from tests.support.samples import OTHER_USER, USER, uid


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
