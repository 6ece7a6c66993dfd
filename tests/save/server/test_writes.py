"""The behaviour suite, on writes. Each test runs against the reference, PostgreSQL and HTTP."""

import json
import re
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from barbelic import (
    adopt_receipt,
    decode_receipt,
    decode_session_detail,
    prepare_command,
    request_json,
)
from barbelic_contracts import Answered
from tests.save.server.caller import DELETE, EDIT, body_of, code_of, conflict, new_id
from tests.support.samples import command, content_json

OTHER = {"session": "plan", "plan": "session"}


def all_at_once(user, requests):
    start = threading.Barrier(len(requests))

    def send(request):
        start.wait()
        return user.send(request)

    with ThreadPoolExecutor(len(requests)) as pool:
        return list(pool.map(send, requests))


def test_a_receipt_gives_the_same_copy_as_the_detail(user):
    request = prepare_command(command("create", userId=user.user_id)).unwrap().request
    receipt = user.save(request_json(request))
    adopted = adopt_receipt(request, decode_receipt(receipt).unwrap()).unwrap()
    read = decode_session_detail(body_of(user.detail(receipt))).unwrap()
    assert vars(adopted) == vars(read) | {"write_source": "receipt"}


def test_a_receipt_has_exactly_the_contracts_fields(user, kind):
    request = user.create(kind)
    receipt = user.save(request)
    assert re.fullmatch(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z", receipt.pop("updatedAt"))
    assert receipt.pop("sessionId") and receipt.pop("exercises")
    echoed = ("kind", "clientMutationId", "requestHash", "sourceRef")
    assert receipt == {name: request[name] for name in echoed} | {
        "guarded": True,
        "revision": 1,
        "replaces": [],
        "statsGeneration": 1,
    }


def test_each_write_adds_one_revision_and_one_generation(user, kind):
    user.save(user.create())
    created = user.save(user.create(kind))
    edited = user.save(user.edit(created, kind))
    deleted = user.save(user.delete(edited, kind))
    counts = [(each["revision"], each["statsGeneration"]) for each in (created, edited, deleted)]
    assert counts == [(1, 2), (2, 3), (3, 4)]
    assert deleted["exercises"] == []


def test_a_replay_gets_the_first_receipt_whatever_happened_since(user, kind):
    create = user.create(kind)
    created = user.send(create)
    edit = user.edit(body_of(created), kind)
    edited = user.send(edit)
    delete = user.delete(body_of(edited), kind)
    deleted = user.send(delete)
    assert [user.send(each) for each in (create, edit, delete)] == [created, edited, deleted]
    assert user.page()["next"] == 3


def test_a_key_with_another_hash_is_lg001(user):
    request = user.create()
    user.save(request)
    assert code_of(user.send(request | {"requestHash": "0" * 64})) == "LG001"


def test_ids_and_hashes_may_come_in_either_case(user):
    request = user.create()
    upper = {name: request[name].upper() for name in ("userId", "clientMutationId", "requestHash")}
    receipt = user.save(request | upper)
    assert receipt["requestHash"] == request["requestHash"]
    assert user.save(request) == receipt
    assert user.save(user.edit(receipt, sessionId=receipt["sessionId"].upper()))["revision"] == 2


def test_a_refused_request_uses_up_neither_its_key_nor_a_generation(user):
    request = user.create()
    assert code_of(user.send(request | {"payload": {}})) == "LG422"
    assert user.save(request)["statsGeneration"] == 1


@pytest.mark.parametrize("revision", [1, 3])
def test_another_revision_is_lg409_with_the_current_one(user, kind, revision):
    current = user.save(user.edit(user.save(user.create(kind)), kind))
    for build in (user.edit, user.delete):
        reply = user.send(build(current, kind, expectedRevision=revision))
        assert (code_of(reply), json.loads(reply.details)) == ("LG409", conflict(current))


def test_a_plans_updated_at_is_checked_where_given(user):
    plan = user.save(user.create("plan"))
    for build in (user.edit, user.delete):
        reply = user.send(build(plan, "plan", expectedUpdatedAt="2020-01-01T00:00:00.000Z"))
        assert (code_of(reply), json.loads(reply.details)) == ("LG409", conflict(plan))
    longer = plan["updatedAt"].replace("Z", "999+00:00")
    plan = user.save(user.edit(plan, "plan", expectedUpdatedAt=longer))
    plan = user.save(user.edit(plan, "plan", expectedUpdatedAt=None))
    assert (
        user.save(user.delete(plan, "plan", expectedUpdatedAt=plan["updatedAt"]))["revision"] == 4
    )


def test_a_second_create_is_lg409_and_after_a_delete_lg404(user, kind):
    first = user.save(user.create(kind))
    again = user.create(kind, source_ref=first["sourceRef"])
    reply = user.send(again)
    assert (code_of(reply), json.loads(reply.details)) == ("LG409", conflict(first))
    user.save(user.delete(first, kind))
    assert code_of(user.send(again)) == "LG404"


def test_a_plan_and_a_workout_may_share_a_source_ref(user, kind):
    first = user.save(user.create(kind))
    second = user.save(user.create(OTHER[kind], source_ref=first["sourceRef"]))
    assert second["sessionId"] != first["sessionId"]


def test_a_receipts_source_ref_is_the_records(user):
    created = user.save(user.create())
    edited = user.save(user.edit(created) | {"sourceRef": "another"})
    assert edited["sourceRef"] == created["sourceRef"]


def test_deleting_a_deleted_record_succeeds_and_changes_nothing(user, kind):
    created = user.save(user.create(kind))
    deleted = user.save(user.delete(created, kind))
    again = user.save(user.delete(created, kind, expectedRevision=7))
    for name in ("sessionId", "revision", "updatedAt", "statsGeneration", "exercises"):
        assert again[name] == deleted[name]
    assert code_of(user.send(user.edit(deleted, kind))) == "LG404"


def test_an_unknown_foreign_or_other_kind_id_gets_one_and_the_same_answer(user, kind):
    stranger = user.stranger()
    theirs = stranger.save(stranger.create(kind))
    gone = stranger.save(stranger.delete(stranger.save(stranger.create(kind)), kind))
    before = stranger.page()
    targets = [theirs | {"sessionId": new_id()}, theirs, gone, user.save(user.create(OTHER[kind]))]
    targets.append(theirs | {"revision": 9})
    replies = {
        user.send(build(each, kind)) for each in targets for build in (user.edit, user.delete)
    }
    targets.append(user.save(user.delete(user.save(user.create(kind)), kind)))
    replies |= {user.detail(each, kind) for each in targets}
    assert [code_of(reply) for reply in replies] == ["LG404"]
    assert stranger.page() == before


def test_another_users_key_source_ref_and_child_ids_mean_nothing(user):
    stranger = user.stranger()
    request = stranger.create()
    theirs = stranger.save(request)
    before = body_of(stranger.detail(theirs))
    mine = user.save(request | {"userId": user.user_id})
    assert mine["sessionId"] != theirs["sessionId"] and mine["statsGeneration"] == 1
    edited = user.save(user.edit(mine, content=before["session"] | {"note": "mine"}))
    assert edited["exercises"] == theirs["exercises"]
    assert body_of(stranger.detail(theirs)) == before
    assert [item["sessionId"] for item in user.page()["items"]] == [mine["sessionId"]]


def test_a_request_for_another_user_is_42501_even_as_a_replay(user):
    stranger = user.stranger()
    request = stranger.create()
    assert code_of(user.send(request)) == "42501"
    stranger.save(request)
    assert code_of(user.send(request)) == "42501"


def test_an_edit_keeps_the_child_ids_it_sends_and_gets_new_ones_for_the_rest(user, kind):
    created = user.save(user.create(kind))
    content = body_of(user.detail(created, kind))[kind]
    content["exercises"][0]["sets"].insert(0, {"reps": 1})
    content["exercises"].insert(0, {"exerciseId": "row", "sets": [{}]})
    edited = user.save(user.edit(created, kind, content))
    (old,), (added, kept) = created["exercises"], edited["exercises"]
    assert (kept["id"], kept["setIds"][1:]) == (old["id"], old["setIds"])
    assert len({added["id"], *added["setIds"], kept["id"], *kept["setIds"]}) == 5
    assert edited["exercises"] == [
        {"id": each["existingExerciseId"], "setIds": [s["existingSetId"] for s in each["sets"]]}
        for each in body_of(user.detail(created, kind))[kind]["exercises"]
    ]


def test_a_create_may_not_carry_child_ids(user, kind):
    for ids in ({"existingExerciseId": new_id()}, {"sets": [{"existingSetId": new_id()}]}):
        content = content_json(exercises=[{"exerciseId": "squat", "sets": [{}]} | ids])
        assert code_of(user.send(user.create(kind, content))) == "LG422"


def test_a_workout_whose_plan_is_gone_is_still_saved(user):
    assert user.save(user.create(plannedSessionId=new_id()))["revision"] == 1


def test_each_function_takes_its_own_kinds_only(user):
    created = user.save(user.create())
    carrier = user.request("pending_edit", {"pendingSessionId": f"pending:{new_id()}"})
    for function, request in [
        ("save_session_v5", user.delete(created)),
        ("delete_session_v5", user.edit(created)),
        ("save_session_v5", carrier),
        ("delete_session_v5", carrier),
    ]:
        assert code_of(user.call(function, p_request=request)) == "LG422"


@pytest.mark.parametrize("name", ["save_workout", EDIT["session"], DELETE["session"]])
def test_the_v4_functions_ask_for_an_upgrade(user, name):
    assert code_of(user.call(f"{name}_v4", p_request=user.create())) == "LG426"


def test_an_unknown_function_or_argument_is_said_to_be_one(user):
    for function, named in [
        ("save_session_v6", {"p_request": {}}),
        ("save_session_v5", {"request": {}}),
        ("save_session_v5", {}),
        ("list_sessions_v5", {'x"); select 1; --': 1}),
    ]:
        assert code_of(user.call(function, **named)) in ("42883", "PGRST202")


@pytest.mark.parametrize("arguments", [b"", b"[]", b"{", b'{"p_request": "\\ud800"}', b"\xff"])
def test_arguments_that_are_no_json_object_are_refused(user, arguments):
    assert code_of(user.call_raw("save_session_v5", arguments)) in ("22P02", "PGRST102")


def test_eight_callers_with_one_key_get_one_row_and_equal_receipts(user):
    for count in range(1, 6):  # the first round also races to make the owner's row
        replies = all_at_once(user, [user.create()] * 8)
        assert isinstance(replies[0], Answered) and replies == [replies[0]] * 8
        assert len(user.page()["items"]) == count


def test_eight_edits_of_one_revision_have_one_winner(user):
    current = user.save(user.create())
    for _ in range(5):
        edits = [user.edit(current, content=content_json(note=str(n))) for n in range(8)]
        replies = all_at_once(user, edits)
        (winner,) = [n for n, reply in enumerate(replies) if isinstance(reply, Answered)]
        current = body_of(replies.pop(winner))
        assert [json.loads(reply.details) for reply in replies] == [conflict(current)] * 7
        assert body_of(user.detail(current))["session"]["note"] == str(winner)


def test_eight_creates_of_one_source_ref_make_one_record(user):
    replies = all_at_once(user, [user.create(source_ref="same") for _ in range(8)])
    assert sorted(getattr(reply, "code", "saved") for reply in replies) == ["LG409"] * 7 + ["saved"]


def test_eight_records_written_at_once_get_a_generation_each(user):
    replies = all_at_once(user, [user.create() for _ in range(8)])
    assert sorted(body_of(reply)["statsGeneration"] for reply in replies) == list(range(1, 9))
