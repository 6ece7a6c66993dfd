"""The behaviour suite, on content and reads. Each test runs against all three servers."""

import json
import random

import pytest

from barbelic import decode_plan_detail, decode_session_detail, prepare_command, request_json
from barbelic._save.codec.content import read_session
from barbelic._save.codec.identity import canonical_bytes
from barbelic._save.codec.wire import content_json as written
from barbelic._save.server.limits import MAX_CONTENT_BYTES, MAX_PAGE_BYTES
from barbelic_contracts import Err, without_child_ids
from barbelic_contracts._limits import MAX_EXTRA_ENTRIES, MAX_HASHED_BYTES
from tests.save.server.caller import body_of, code_of, new_id
from tests.support.real_data import real_data
from tests.support.samples import command, content_json


def read_back(user, content):
    detail = body_of(user.detail(user.save(user.create(content=content))))
    return written(without_child_ids(decode_session_detail(detail).unwrap().session))


def version_of(receipt):
    return {n: receipt[n] for n in ("sessionId", "sourceRef", "revision", "updatedAt", "replaces")}


def with_sets(sets):
    return content_json(exercises=[{"exerciseId": "squat", "sets": sets}])


def padded(sets, size):
    """Content with `size` characters of notes, spread over the sets."""
    share, rest = divmod(size, len(sets))
    return with_sets([s | {"note": "n" * (share + (n < rest))} for n, s in enumerate(sets)])


def test_a_detail_has_exactly_the_contracts_fields(user, kind):
    receipt = user.save(user.create(kind))
    detail = body_of(user.detail(receipt, kind))
    (decode_session_detail if kind == "session" else decode_plan_detail)(detail).unwrap()
    assert detail.pop(kind)
    assert detail == version_of(receipt)


def test_a_workouts_detail_names_its_plan(user):
    plan_id = user.save(user.create("plan"))["sessionId"]
    edited = user.save(user.edit(user.save(user.create(plannedSessionId=plan_id))))
    assert body_of(user.detail(edited))["plannedSessionId"] == edited["plannedSessionId"] == plan_id


def test_content_is_stored_in_its_normal_form(user):
    set_id = new_id()
    sets = [
        {"weight": 100.0, "reps": 5.0, "rpe": None, "existingSetId": set_id.upper()},
        {"weightUnit": "lb", "type": None, "note": "", "distanceMeters": -0.0},
    ]
    content = with_sets(sets) | {"title": None, "startedAt": "2026-03-01 18:30:00.9999+09:00"}
    receipt = user.save(user.edit(user.save(user.create()), content=content))
    (ids,) = receipt["exercises"]
    first = {
        "type": "normal",
        "weight": 100,
        "weightUnit": "kg",
        "reps": 5,
        "existingSetId": set_id,
    }
    second = {"type": "normal", "distanceMeters": 0, "existingSetId": ids["setIds"][1]}
    wanted = with_sets([first, second]) | {"startedAt": "2026-03-01T09:30:00.999Z"}
    wanted["exercises"][0]["existingExerciseId"] = ids["id"]
    stored = body_of(user.detail(receipt))["session"]
    assert json.dumps(stored, sort_keys=True) == json.dumps(wanted, sort_keys=True)


def test_numbers_read_back_digit_for_digit(user):
    draw = random.Random(1)
    numbers = [74.99999999999999, 0.1 + 0.2, 0.001, 9_999_999, 9999998.999999998, 0]
    numbers += [10 ** draw.uniform(-3, 6.99) for _ in range(994)]
    sets = read_back(user, with_sets([{"weight": each} for each in numbers]))["exercises"][0][
        "sets"
    ]
    assert [repr(each["weight"]) for each in sets] == list(map(repr, numbers))


@pytest.mark.parametrize(
    "text", [" 스쿼트 🏋️ e\u0301 ", "'); drop table x; --", '\\u0000 \\ " %s $1\r\n\t\x01\x7f\uffff']
)
def test_text_reads_back_as_typed(user, text):
    assert read_back(user, content_json(title=text))["title"] == text
    assert user.save(user.create(source_ref=text))["sourceRef"] == text


def test_text_that_postgresql_cannot_hold_is_refused(user):
    assert code_of(user.send(user.create(content=content_json(note="\\\0")))) == "22P05"


def test_a_refusal_names_the_field(user):
    for each, path in [({"reps": -1}, "reps"), ({"wieght": 1}, "wieght")]:
        reply = user.send(user.create(content=with_sets([{}, each])))
        assert code_of(reply) == "LG422"
        assert reply.message.startswith(f"payload.session.exercises[0].sets[1].{path}: ")


def test_real_workouts_read_back_equal(user):
    sessions = [
        json.loads(line)["session"]
        for line in real_data("real-workouts.jsonl").read_bytes().splitlines()
    ]
    for session in sessions[::8]:
        assert repr(read_back(user, session)) == repr(written(read_session(session)))


def test_the_largest_pending_edit_fits_once_it_has_become_an_update(user):
    measures = dict.fromkeys(["weight", "reps", "rpe", "durationSeconds", "distanceMeters"], 1)
    measures["extra"] = extra = {f"n{n}": 1 for n in range(MAX_EXTRA_ENTRIES)}

    def pending_edit(size):
        sets = padded([measures] * 1000, size)["exercises"][0]["sets"]
        exercises = [
            {"exerciseId": "e", "note": "n", "supersetGroup": 1, "extra": extra}
            | {"sets": sets[n : n + 10]}
            for n in range(0, 1000, 10)
        ]
        return prepare_command(command("pending_edit", session=content_json(exercises=exercises)))

    small = pending_edit(1000).unwrap()
    payload = {"pendingSessionId": small.payload.pending_session_id}
    payload["session"] = written(small.payload.session)
    room = MAX_HASHED_BYTES - len(
        canonical_bytes(small.kind, small.user_id, small.source_ref, payload)
    )
    assert isinstance(pending_edit(1000 + room + 1), Err)
    largest = written(pending_edit(1000 + room).unwrap().payload.session)
    assert user.save(user.edit(user.save(user.create()), content=largest))["revision"] == 2


def test_the_size_limit_is_the_same_to_the_byte(user):
    sets = [{"type": "normal", "rpe": 7.5}] * 120
    awkward = {"title": '스"\\\n\x01\x7f'}
    used = len(json.dumps(padded(sets, 120) | awkward, ensure_ascii=False).encode()) - 120
    largest = MAX_CONTENT_BYTES - used
    assert user.save(user.create(content=padded(sets, largest) | awkward))["revision"] == 1
    assert code_of(user.send(user.create(content=padded(sets, largest + 1) | awkward))) == "LG422"


def test_a_line_of_barbelic_prepare_can_be_sent_as_it_is(user):
    request = prepare_command(command("create", userId=user.user_id)).unwrap().request
    assert user.save(request_json(request) | {"attempt": {"count": 0}})["revision"] == 1


def test_the_list_is_a_change_feed(user):
    def page(**arguments):
        return {k: v for k, v in user.page(**arguments).items() if k not in marks}

    marks = {"mark": None, "nextMark": None, "head": 0, "headMark": None}
    marks["serverId"] = user.page()["serverId"]
    assert user.page() == {"items": [], "deleted": [], "next": 0, "more": False} | marks
    edited, gone = user.save(user.create()), user.save(user.create())
    plan = user.save(user.create("plan"))
    deleted = [version_of(user.save(user.delete(gone))) | {"kind": "session"}]
    user.save(user.edit(edited))
    details = [body_of(user.detail(plan, "plan")), body_of(user.detail(edited))]
    assert page() == {"items": details, "deleted": deleted, "next": 5, "more": False}
    assert page(p_limit=3) == page()
    first = page(p_limit=2)
    assert first == {"items": details[:1], "deleted": deleted, "next": 4, "more": True}
    assert page(p_after=4) == {"items": details[1:], "deleted": [], "next": 5, "more": False}
    assert page(p_after=9) == {"items": [], "deleted": [], "next": 9, "more": False}


def test_a_page_holds_100_records_unless_told_otherwise(user):
    for _ in range(101):
        user.save(user.create())
    assert (len(user.page()["items"]), user.page()["more"]) == (100, True)
    assert (len(user.page(p_limit=500)["items"]), user.page(p_limit=500)["more"]) == (101, False)


def test_a_page_of_large_records_ends_early(user):
    for _ in range(5):
        user.save(user.create(content=padded([{}] * 110, 1_000_000)))
    reply = user.call("list_sessions_v5")
    assert len(reply.body) < MAX_PAGE_BYTES
    assert (body_of(reply)["next"], body_of(reply)["more"]) == (4, True)
    assert len(user.page(p_after=4)["items"]) == 1


@pytest.mark.parametrize(
    ("named", "code"),
    [
        ({"p_limit": 0}, "LG422"),
        ({"p_limit": 501}, "LG422"),
        ({"p_limit": None}, "LG422"),
        ({"p_after": -1}, "LG422"),
        ({"p_after": None}, "LG422"),
        ({"p_after": 1.5}, "22P02"),
        ({"p_after": True}, "22P02"),
        ({"p_limit": "ten"}, "22P02"),
        ({"p_limit": 2**31}, "22003"),
        ({"p_after": 2**63}, "22003"),
    ],
)
def test_a_bad_cursor_or_limit_is_refused(user, named, code):
    assert code_of(user.call("list_sessions_v5", **named)) == code


@pytest.mark.parametrize(("value", "code"), [(None, "LG404"), ("pending:1", "22P02"), (7, "22P02")])
def test_a_detail_needs_an_id(user, value, code):
    assert code_of(user.detail({"sessionId": value})) == code
