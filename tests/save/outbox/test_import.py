import json

import pytest

from barbelic import encode_stored_row, prepare_command
from barbelic_contracts import Err, Failed
from tests.support.cli import ROOT
from tests.support.devices import (
    create,
    details,
    edit,
    held,
    lose_request,
    new_plan,
    pending_edit,
    plan_edit,
)
from tests.support.samples import command, content_json

LINES = (ROOT / "tests/save/prepare/reconstructed_rows.jsonl").read_text("utf-8").splitlines()
OLD_ROWS = [json.loads(line)["row"] for line in LINES]
OLD_USER = OLD_ROWS[0]["request"]["userId"]


def outcomes(device, rows):
    return [result.unwrap().outcome for result in device.outbox.import_rows(rows)]


def legacy_edit(plan_id, note):
    row = command("legacy_plan_row")["row"]
    row["request"] |= {
        "intent": {"kind": "edit", "sessionId": plan_id},
        "plan": content_json(note=note),
    }
    return row


def test_old_rows_are_sent_under_their_own_identity_and_none_is_lost(phone, server):
    assert outcomes(phone, OLD_ROWS) == ["queued"] * len(OLD_ROWS)
    assert outcomes(phone, OLD_ROWS) == ["already_queued"] * len(OLD_ROWS)
    phone.auth.become(OLD_USER)
    assert phone.flush(OLD_USER).delivered == len(details(server, OLD_USER)) == 3
    for row, sent in zip(OLD_ROWS[:7], phone.network.writes, strict=False):
        request = json.loads(sent)["p_request"]
        for name in ("clientMutationId", "requestHash", "sourceRef"):
            assert request[name] == row["request"][name]
        sent_content, stored = request["payload"].get("session"), row["request"].get("session")
        assert json.dumps(sent_content, sort_keys=True) == json.dumps(stored, sort_keys=True)
    assert phone.states() == ["gone"] * 9 + ["unreadable"] * 2
    assert [json.loads(row.original) for row in phone.outbox.rows()] == OLD_ROWS[3:]


def test_an_imported_row_may_have_been_sent_so_nothing_merges_into_it(phone, tablet, server):
    tablet.synced("first")
    outcomes(phone, [encode_stored_row(prepare_command(create("first")).unwrap())])
    assert phone.save(pending_edit("second")) == "queued"
    phone.flush()
    assert held(server) == [("second", 2)]


def test_a_legacy_plan_row_gets_its_base_once(phone, tablet, server):
    old = new_plan(server, "start")
    outcomes(phone, [legacy_edit(old["sessionId"], "mine")])
    phone.network.script(lose_request)
    phone.flush()
    tablet.save(plan_edit(old, "theirs"))
    tablet.flush()
    phone.flush()
    first, second = phone.network.writes
    assert (first, phone.states(), held(server)) == (second, ["conflict"], [("theirs", 2)])


def test_a_delivered_legacy_row_is_not_imported_again(phone, server):
    row = legacy_edit(new_plan(server, "start")["sessionId"], "mine")
    outcomes(phone, [row])
    phone.flush()
    assert (outcomes(phone, [row]), held(server)) == (["already_queued"], [("mine", 2)])


def test_a_row_that_no_server_could_store_is_parked_rather_than_sent_for_ever(phone):
    row = encode_stored_row(prepare_command(create("first")).unwrap())
    row["request"]["session"]["note"] = "\ud83d"
    outcomes(phone, [row, "{not json"])
    assert phone.states() == ["unreadable", "unreadable"]


def test_discarding_an_unreadable_row_frees_the_save_behind_it(phone, server):
    old = new_plan(server, "start")
    outcomes(phone, [legacy_edit(old["sessionId"], "lost") | {"enqueuedAt": "yesterday"}])
    phone.save(plan_edit(old, "mine"))
    assert phone.flush().delivered == 0
    phone.choose("discard")
    phone.flush()
    assert held(server) == [("mine", 2)]


@pytest.mark.parametrize("names_its_base", [False, True])
def test_a_legacy_plan_row_replaces_no_unseen_edit(phone, tablet, server, names_its_base):
    old = new_plan(server, "start")
    row = legacy_edit(old["sessionId"], "mine")
    if names_its_base:
        row["request"]["expectedUpdatedAt"] = "2026-01-01T00:00:00.000Z"
    tablet.save(plan_edit(old, "theirs"))
    tablet.flush()
    outcomes(phone, [row])
    phone.flush()
    assert (phone.states(), held(server)) == (["conflict"], [("theirs", 2)])
    phone.choose("keep_mine")
    phone.flush()
    assert held(server) == [("mine", 3)]


def test_a_kept_create_is_not_discarded_unseen_with_the_row_that_it_joins(phone, tablet, server):
    theirs = tablet.synced("theirs")
    phone.save(create("kept", 2) | {"sourceRef": theirs["sourceRef"]})
    phone.flush()
    old_row = prepare_command(edit(theirs | {"sourceRef": "another"}, "given up")).unwrap()
    outcomes(phone, [encode_stored_row(old_row)])
    phone.network.script(Failed(code="42501"))
    phone.flush()
    conflict, blocked = phone.outbox.rows()
    phone.outbox.resolve(conflict, "keep_mine").unwrap()
    assert isinstance(phone.outbox.resolve(blocked, "discard"), Err)
    assert phone.parked().mine.note == "kept"
