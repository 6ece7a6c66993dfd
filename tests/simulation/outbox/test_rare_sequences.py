"""Rare sequences that lost, repeated or reordered a save, each in its shortest form."""

import json
import re

import pytest

from barbelic_contracts import Failed
from tests.support.devices import (
    create,
    delete,
    details,
    edit,
    held,
    lose_reply,
    new_plan,
    pending_edit,
    plan_edit,
)
from tests.support.samples import USER, command, content_json, uid

REJECTED = Failed(code="LG422")
BLOCKED = Failed(code="42501")


def import_junk(device, detail):
    junk = {"request": {"userId": USER, "sessionId": detail["sessionId"]}}
    device.outbox.import_rows([json.dumps(junk)])[0].unwrap()


def reply_lost_then(device, reply):
    device.network.script(lose_reply, reply)
    device.flush()
    device.flush()


@pytest.mark.parametrize("delivered_first", [False, True])
def test_an_unreadable_row_does_not_hide_a_repeat(phone, server, delivered_first):
    detail = phone.synced("old")
    phone.save(edit(detail, "A"))
    import_junk(phone, detail)
    if delivered_first:
        phone.flush()
    assert phone.save(edit(detail, "A")) == "already_queued"
    phone.choose("discard")
    phone.flush()
    assert held(server) == [("A", 2)]


def test_a_save_whose_row_was_damaged_can_be_saved_again(phone, server):
    detail = phone.synced("old")
    phone.save(edit(detail, "A"))
    with phone.outbox._database.transaction() as db:
        db.execute("UPDATE queue SET body = x'00'")
    phone.flush()
    assert phone.save(edit(detail, "A")) == "queued"
    phone.choose("discard")
    phone.flush()
    assert held(server) == [("A", 2)]


def test_editing_a_rejected_row_keeps_the_unreadable_row_behind_it(phone, server):
    detail = phone.synced("old")
    phone.save(edit(detail, "A"))
    import_junk(phone, detail)
    phone.network.script(REJECTED)
    phone.flush()
    assert phone.save(edit(detail, "B")) == "replaced"
    phone.flush()
    assert (held(server), phone.states()) == ([("B", 2)], ["unreadable"])


@pytest.mark.parametrize("newer", [lambda detail: edit(detail, "B"), delete])
def test_discard_spares_a_save_that_the_user_was_not_shown(phone, newer):
    detail = phone.synced("old")
    phone.save(edit(detail, "A"))
    phone.network.script(BLOCKED)
    phone.flush()
    shown = phone.parked()
    phone.save(newer(detail))
    assert "newer save" in phone.outbox.resolve(shown, "discard").error.message
    assert phone.states() == ["blocked", "waiting"]
    phone.choose("discard")
    assert phone.states() == []


def test_save_as_new_makes_one_plan_with_an_edit_after_a_lost_reply(phone, tablet, server):
    new_plan(server, "old")
    (detail,) = details(server)
    named = {name: detail[name] for name in ("sessionId", "sourceRef")}
    tablet.save(command("plan_delete", expectedRevision=1, **named))
    tablet.flush()
    phone.save(plan_edit(detail, "A"))
    phone.flush()
    phone.network.script(lose_reply)
    assert phone.dispatcher.resolve(phone.parked(), "save_as_new").error.reason == "offline"
    phone.save(plan_edit(detail, "B"))
    assert phone.choose("save_as_new") == details(server)[0]["sessionId"]
    phone.flush()
    assert (held(server), phone.states()) == ([("B", 2)], [])


def test_saves_keep_their_order_across_a_pending_id_and_a_server_id(phone, server):
    phone.save(create("new"))
    reply_lost_then(phone, BLOCKED)
    phone.choose("discard")
    (detail,) = details(server)
    for save in edit(detail, "A"), create("new"), pending_edit("B"), edit(detail, "C"):
        phone.save(save)
    phone.flush()
    assert (held(server)[0][0], phone.states()) == ("C", [])


def test_a_carrier_does_not_borrow_the_base_of_an_edit_that_it_replaces(phone, tablet, server):
    phone.save(create("new"))
    reply_lost_then(phone, REJECTED)
    tablet.save(edit(details(server)[0], "theirs"))
    tablet.flush()
    phone.save(edit(details(server)[0], "A"))
    phone.network.script(REJECTED)
    phone.flush()
    phone.save(pending_edit("from an editor that never showed theirs"))
    phone.flush()
    assert (held(server), phone.states()) == ([("theirs", 2)], ["conflict"])


def test_an_edit_that_equals_a_discarded_one_is_a_conflict_after_a_change(phone, server):
    first = phone.synced("old")
    phone.save(edit(first, "A"))
    reply_lost_then(phone, BLOCKED)
    phone.choose("discard")
    phone.save(edit(details(server)[0], "B"))
    phone.flush()
    phone.save(edit(first, "A"))  # it has the key of revision 2
    phone.flush()
    assert (held(server), phone.states()) == ([("B", 3)], ["conflict"])


def test_a_sequence_number_is_never_used_twice(phone):
    numbers = []
    for workout in 1, 2, 3:
        phone.save(create("new", workout))
        numbers += [row.sequence for row in phone.outbox.rows()]
        phone.flush()
    assert numbers == [1, 2, 3]


@pytest.mark.parametrize("source_ref", [f"local:{uid(1)}", "imported:7"])
def test_a_source_ref_is_known_whether_or_not_it_ends_in_the_key(phone, source_ref):
    phone.save(create("first") | {"sourceRef": source_ref})
    assert phone.save(create("second", 2) | {"sourceRef": source_ref}) == "identity_conflict"


@pytest.mark.parametrize("plan", [False, True])
def test_one_key_has_one_spelling_whether_it_was_prepared_or_moved_on(phone, server, plan):
    new_plan(server, "old") if plan else phone.synced("old")
    change, (first,) = plan_edit if plan else edit, details(server)
    phone.save(change(first, "A"))
    phone.flush()
    second = first | {name: details(server)[0][name] for name in ("revision", "updatedAt")}
    for editor in second, first:
        phone.save(without_ids(change(editor, "B")))
        phone.network.script(REJECTED)
        phone.flush()
    guards = b',"baseUpdatedAt"|,"lastReceipt"'  # beside the request, and not part of it
    prepared, moved_on = (re.split(guards, x)[0] for x in phone.network.writes[-2:])
    assert prepared == moved_on


def without_ids(save):
    return save | {"session": content_json(note="B")} if "session" in save else save
