import pytest

from tests.support.devices import held, lose_reply
from tests.support.samples import plan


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


def test_saving_a_new_plans_draft_again_edits_that_plan(app, server):
    draft = app.new_plan(plan()).unwrap()
    assert app.delete(draft).error.reason == "not_found"
    for note in "AABA":
        assert app.save(draft.with_plan(plan(note))).copy.plan.note == note
    assert held(server) == [("A", 3)]
    assert app.delete(draft).kind == "saved"
    assert app.save(draft.with_plan(plan("A"))).error.kind == "target_deleted"


@pytest.mark.parametrize("action", ["save", "delete"])
def test_a_new_plan_that_another_editor_has_made_is_not_overwritten(app, server, action):
    first = app.new_plan(plan("typed")).unwrap()
    app.autosave(first)
    app.save(app.draft().with_plan(plan("second editor")))
    outcome = getattr(app, action)(first.with_plan(plan("first editor")))
    assert (outcome.kind, held(server)) == ("parked", [("second editor", 1)])


def test_a_new_plan_whose_reply_another_editor_lost_is_not_overwritten(app, server):
    first = app.new_plan(plan("typed")).unwrap()
    app.autosave(first)
    app.network.script(lose_reply)
    app.save(app.draft().with_plan(plan("second editor")))
    app.restart()
    outcome = app.save(first.with_plan(plan("first editor")))
    assert (outcome.kind, held(server)) == ("parked", [("second editor", 1)])


def test_a_new_plan_whose_operation_another_device_used_is_a_conflict(app, tablet, server):
    first = tablet.new_plan(plan("theirs")).unwrap()
    tablet.save(first)
    outcome = app.save(app.new_plan(plan("mine"), operation_id=first.operation_id).unwrap())
    assert (outcome.kind, held(server)) == ("parked", [("theirs", 1)])


def test_a_new_plan_that_is_resumed_after_a_lost_reply_meets_no_conflict(app, server):
    draft = app.new_plan(plan("push")).unwrap()
    app.network.script(lose_reply)
    app.save(draft)
    app.autosave(draft.with_plan(plan("pull")))
    app.restart()
    assert (app.save(app.draft()).kind, held(server)) == ("saved", [("pull", 2)])


def test_repeating_a_new_plan_does_not_undo_its_editors_later_save(app, server):
    first = app.new_plan(plan("first")).unwrap()
    app.save(first)
    app.save(first.with_plan(plan("later")))
    app.save(first)
    assert held(server) == [("later", 2)]
