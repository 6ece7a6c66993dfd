import sqlite3
from contextlib import closing
from dataclasses import replace

import pytest

from barbelic import Outbox, prepare_command, prepare_plan_create
from barbelic._save.outbox import tables
from barbelic_contracts import Failed, OutboxFailure, PlanCreateIntent
from tests.support.delivery_fixtures import reference_only
from tests.support.devices import (
    Device,
    create,
    delete,
    details,
    edit,
    held,
    locked,
    lose_reply,
    lose_request,
    new_plan,
    pending_delete,
    pending_edit,
)
from tests.support.samples import OTHER_USER, USER, plan, uid

pytestmark = reference_only


def test_an_edit_folds_into_a_never_sent_create_under_a_new_key(phone, server):
    link = new_plan(server, "plan")["sessionId"]
    phone.save(create("first") | {"plannedSessionId": link})
    phone.save(create("other", 2))
    assert phone.save(pending_edit("second")) == "merged_into_create"
    assert phone.save(pending_edit("third")) == "merged_into_create"
    row = next(phone.outbox.rows())
    assert (row.record_id, row.mine.note) == (f"pending:{uid(1)}", "third")
    assert row.client_mutation_id != uid(1)
    phone.flush()
    assert held(server) == [("plan", 1), ("third", 1), ("other", 1)]
    assert link.encode() in phone.network.writes[0]


def test_a_delete_drops_a_never_sent_create_for_good(phone):
    phone.save(create("oops"))
    assert phone.save(pending_delete()) == "dropped_create"
    assert phone.save(pending_edit("late")) == "target_deleted"
    assert phone.save(create("oops")) == "already_queued"
    assert phone.states() == []


def test_edit_a_b_a_ends_as_a(phone, server):
    workout = phone.synced("start")
    phone.network.script(lose_reply)
    phone.save(edit(workout, "A"))
    phone.flush()
    assert [phone.save(edit(workout, note)) for note in "ABBA"] == [
        "already_queued",
        "queued",
        "already_queued",
        "replaced",
    ]
    phone.flush()
    assert held(server) == [("A", 3)]


def test_the_same_create_is_a_repeat_at_any_time(phone, server):
    phone.save(create("first"))
    phone.save(pending_edit("second"))
    assert phone.save(create("first")) == "already_queued"
    phone.flush()
    assert phone.save(create("first")) == "already_queued"
    assert (phone.states(), held(server)) == ([], [("second", 1)])


def test_repeating_the_edit_that_was_just_delivered_adds_no_revision(phone, server):
    workout = phone.synced("start")
    phone.save(edit(workout, "A"))
    phone.flush()
    assert phone.save(edit(workout, "A")) == "already_queued"
    assert (phone.states(), held(server)) == ([], [("A", 2)])


@pytest.mark.parametrize(
    "clash",
    [
        create("other content"),
        create("first", user=OTHER_USER),
        create("other content", 2) | {"sourceRef": f"local:{uid(1)}"},
    ],
    ids=["hash", "owner", "sourceRef"],
)
def test_an_identity_stands_for_one_save(phone, clash):
    phone.save(create("first"))
    assert phone.save(clash) == "identity_conflict"
    phone.flush()
    assert phone.save(clash) == "identity_conflict"


def test_a_stored_key_and_hash_with_another_payload_is_a_conflict(phone):
    first, other = (prepare_command(create(note)).unwrap() for note in ("first", "other"))
    phone.outbox.enqueue(first)
    forged = replace(first, request=replace(first.request, payload=other.request.payload))
    assert phone.outbox.enqueue(forged).error.kind == "identity_conflict"


def test_nothing_follows_a_delete(phone):
    workout = phone.synced("start")
    phone.save(delete(workout))
    for _ in ("queued", "delivered"):
        assert phone.save(edit(workout, "late")) == "target_deleted"
        assert phone.save(pending_edit("late")) == "target_deleted"
        assert phone.save(pending_delete()) == "already_queued"
        phone.flush()


def test_a_carrier_needs_its_own_owners_create(phone):
    assert phone.save(pending_edit("whose?")) == "target_deleted"
    phone.save(create("theirs", user=OTHER_USER))
    assert phone.save(pending_delete()) == "target_deleted"


def test_an_editor_opened_before_our_receipts_moves_over_them_without_child_ids(phone, server):
    workout = phone.synced("start")
    for note in ("one", "two", "three"):
        phone.save(edit(workout, note))
        phone.flush()
    assert held(server) == [("three", 4)]
    assert [b"existingSetId" in sent for sent in phone.network.writes[1:]] == [True, False, False]


def test_a_revision_does_not_move_over_a_gap(phone, tablet, server):
    stale = phone.synced("start")
    tablet.save(edit(stale, "theirs"))
    tablet.flush()
    phone.save(edit(details(server)[0], "mine, after reading theirs"))
    phone.flush()
    phone.save(edit(stale, "from an old editor"))
    phone.flush()
    assert (phone.states(), held(server)) == (["conflict"], [("mine, after reading theirs", 3)])


def test_an_edit_by_server_id_waits_behind_the_create_whose_reply_was_lost(phone, server):
    phone.network.script(lose_reply)
    phone.synced("first")
    phone.save(pending_edit("second"))
    assert phone.save(edit(details(server)[0], "third")) == "replaced"
    phone.flush()
    assert (phone.states(), held(server)) == ([], [("third", 2)])


def test_a_row_is_marked_before_it_is_sent_and_replayed_byte_for_byte(phone):
    def look(send):
        with Outbox(phone.folder) as other_process:
            marks.append(next(other_process.rows()).maybe_sent)
        return lose_request(send)

    marks = []
    phone.save(create("first"))
    phone.network.script(look)
    phone.flush()
    phone.flush()
    first, second = phone.network.writes
    assert (marks, first) == ([True], second)


def test_editing_a_rejected_row_replaces_its_record_and_inherits_the_mark(phone, server):
    phone.network.script(Failed(code="LG422"))
    phone.save(create("refused"))
    phone.flush()
    assert phone.save(pending_edit("mended")) == "merged_into_create"
    assert [(row.kind, row.maybe_sent) for row in phone.outbox.rows()] == [("waiting", True)]
    phone.flush()
    assert held(server) == [("mended", 1)]


def test_a_delete_waits_behind_a_rejected_row(phone):
    phone.network.script(Failed(code="LG422"))
    phone.save(create("refused"))
    phone.flush()
    assert phone.save(pending_delete()) == "queued"
    assert phone.states() == ["rejected", "waiting"]


def test_a_batch_gives_each_save_its_own_result(phone):
    batch = [create("a"), create("b"), pending_edit("c"), pending_delete(2)]
    results = phone.outbox.enqueue_all(prepare_command(each).unwrap() for each in batch)
    assert [r.value.outcome if hasattr(r, "value") else r.error.kind for r in results] == [
        "queued",
        "identity_conflict",
        "merged_into_create",
        "target_deleted",
    ]


def test_the_short_path_of_a_new_workout_stores_what_the_rules_would(tmp_path, server, monkeypatch):
    saves = [
        create("first"),
        create("first"),
        create("another content"),
        create("another owner", user=OTHER_USER),
        create("second", 2),
        pending_delete(2),
        create("second", 2),
        create("third", 3),
    ]

    def outcomes_and_store(name):
        device = Device(tmp_path / name, server)
        outcomes = [device.save(save) for save in saves]
        device.outbox.close()
        with closing(sqlite3.connect(device.folder / "outbox.sqlite3")) as db:
            return outcomes, list(db.iterdump())

    short = outcomes_and_store("short")
    monkeypatch.setattr(tables, "append_if_new_workout", lambda db, save: False)
    assert short == outcomes_and_store("rules")


def test_a_locked_store_is_storage_and_the_retry_succeeds(impatient_locks, phone):
    with locked(phone.folder / "outbox.sqlite3"):
        assert phone.save(create("first")) == "storage"
    assert phone.save(create("first")) == "queued"


def test_a_new_plan_cannot_be_queued(phone):
    request = prepare_plan_create(user_id=USER, plan=plan(), intent=PlanCreateIntent()).unwrap()
    with pytest.raises(TypeError):
        phone.outbox.enqueue(request)


def test_the_store_is_wal_and_fully_synchronous(phone):
    with phone.outbox._database.transaction(write=False) as db:
        modes = [
            db.execute(f"PRAGMA {name}").fetchone()[0] for name in ("journal_mode", "synchronous")
        ]
    assert modes == ["wal", 2]


def test_a_newer_store_is_refused_untouched(tmp_path, server):
    path = tmp_path / "outbox.sqlite3"
    with closing(sqlite3.connect(path)) as future:
        future.execute("PRAGMA user_version = 99")
    before = path.read_bytes()
    with pytest.raises(OutboxFailure, match="format 99 is newer"):
        Outbox(tmp_path)
    assert (path.read_bytes(), list(tmp_path.iterdir())) == (before, [path])
