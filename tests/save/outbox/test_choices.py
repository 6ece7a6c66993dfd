from barbelic_contracts import Failed
from tests.support.devices import (
    create,
    delete,
    details,
    edit,
    held,
    lose_reply,
    new_plan,
    pending_delete,
    pending_edit,
    plan_edit,
)
from tests.support.samples import command


def elsewhere(tablet, given):
    tablet.save(given)
    assert tablet.flush().delivered == 1


def in_conflict(phone, tablet):
    workout = phone.synced("start")
    elsewhere(tablet, edit(workout, "theirs"))
    phone.save(edit(workout, "mine"))
    phone.flush()
    return workout


def test_keep_mine_sends_the_records_newest_save(phone, tablet, server):
    workout = in_conflict(phone, tablet)
    phone.save(edit(workout, "mine, newer"))
    assert (phone.parked().mine.note, phone.parked().theirs.session.note) == (
        "mine, newer",
        "theirs",
    )
    phone.choose("keep_mine")
    assert phone.states() == ["waiting"]
    phone.flush()
    assert held(server) == [("mine, newer", 3)]


def test_keep_mine_overwrites_only_the_version_that_was_shown(phone, tablet, server):
    in_conflict(phone, tablet)
    elsewhere(tablet, edit(details(server)[0], "theirs again"))
    phone.choose("keep_mine")
    phone.flush()
    assert (phone.parked().theirs.session.note, held(server)) == (
        "theirs again",
        [("theirs again", 3)],
    )


def test_keep_mine_can_be_a_delete(phone, tablet, server):
    phone.save(delete(in_conflict(phone, tablet)))
    phone.choose("keep_mine")
    phone.flush()
    assert (phone.states(), held(server)) == ([], [])


def test_keep_mine_turns_a_second_create_into_an_update(phone, tablet, server):
    elsewhere(tablet, create("theirs", 2) | {"sourceRef": "import:1"})
    phone.save(create("mine") | {"sourceRef": "import:1"})
    phone.flush()
    phone.choose("keep_mine")
    phone.flush()
    assert held(server) == [("mine", 2)]
    phone.save(pending_delete())
    phone.flush()
    assert held(server) == []


def test_discard_removes_all_the_records_rows_and_undoes_nothing(phone, tablet, server):
    phone.save(edit(in_conflict(phone, tablet), "mine, newer"))
    phone.save(create("unrelated", 2))
    assert phone.choose("discard") is None
    assert (phone.states(), held(server)) == (["waiting"], [("theirs", 2)])


def test_a_discarded_create_can_be_saved_again_and_is_still_one_workout(phone, server):
    phone.network.script(lose_reply, Failed(code="42501"))
    phone.synced("first")
    phone.flush()
    phone.choose("discard")
    assert phone.save(create("first")) == "queued"
    assert phone.save(pending_edit("second")) == "queued"
    phone.flush()
    assert held(server) == [("second", 2)]


def test_a_workout_that_is_gone_is_saved_as_new(phone, tablet, server):
    workout = phone.synced("start")
    elsewhere(tablet, delete(workout))
    phone.save(edit(workout, "mine"))
    phone.flush()
    assert phone.choose("save_as_new").startswith("pending:")
    phone.flush()
    assert (phone.states(), held(server)) == ([], [("mine", 1)])
    assert details(server)[0]["sourceRef"] != workout["sourceRef"]


def test_a_plan_that_is_gone_is_saved_as_new_online_and_once(phone, tablet, server):
    old = new_plan(server, "start")
    elsewhere(tablet, command("plan_delete", sessionId=old["sessionId"], expectedRevision=1))
    phone.save(plan_edit(old, "mine"))
    phone.flush()
    assert phone.outbox.resolve(phone.parked(), "save_as_new").error.reason == "offline"
    phone.network.script(lose_reply)
    assert phone.dispatcher.resolve(phone.parked(), "save_as_new").error.reason == "offline"
    assert phone.choose("save_as_new") == details(server)[0]["sessionId"]
    assert (phone.states(), held(server)) == ([], [("mine", 1)])


def test_a_choice_must_be_on_offer_and_holds_only_once(phone, tablet):
    in_conflict(phone, tablet)
    seen = phone.parked()
    assert phone.outbox.resolve(seen, "retry").error.reason == "rejected"
    phone.outbox.resolve(seen, "keep_mine").unwrap()
    assert phone.outbox.resolve(seen, "discard").error.reason == "not_found"
    assert phone.states() == ["waiting"]
