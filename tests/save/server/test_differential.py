"""Odd and malformed requests get the same verdict and stored content from both servers."""

import copy
import json
import os
import random
import re
from collections import Counter
from contextlib import closing

import pytest

from barbelic import decode_plan_detail, decode_session_detail
from barbelic._save.server.reference import ReferenceServer
from barbelic._save.transport.connect import connect
from barbelic_contracts import Failed
from tests.save.server.caller import DELETE, Caller, body_of, function_of
from tests.support.samples import uid

pytestmark = pytest.mark.slow

RANDOM_CASES = int(os.environ.get("BARBELIC_DIFFERENTIAL_CASES", 600))
ABSENT = object()
ANY = [ABSENT, None, True, False, 0, 1, "", "1", "x", [], [{}], [None], ["kg"], {}, {"a": 1}]
# A number whose digits matter is written as "#digits#", and unquoted in the JSON text.
NUMBERS = [-1, -0.0, 0.001, 0.0009999999999999998, 2.5, 10, 10.000000000000002, 1e-300, 5e-324]
NUMBERS += [
    9_999_999,
    9999999.000000002,
    1e7,
    1e308,
    2**53 - 1,
    2**53,
    2**64,
    1.0,
    74.99999999999999,
]
NUMBERS += [
    f"#{digits}#"
    for digits in (
        *("1e0", "100E-2", "1.000", "1e-400", "-1e-400", "2.4e-324", "2.5e-324", "0e99"),
        *("0.00099999999999999999999", "1.00000000000000000001", "9999999.00000000001"),
        *("0.1234567890123456789012345", "10.0000000000000001", "9007199254740991.4"),
    )
]
DAYS = ["2024-02-29", "2026-02-29", "1900-02-29", "2000-02-29", "0001-01-01", "0000-12-31"]
DAYS += ["9999-12-31", "2026-13-01", "2026-00-10", "2026-04-31", "2026-04-00", "2026-3-1", 20260301]
DAYS += ["2026-03-01\n", " 2026-03-01", "today", "\uff12026-03-01", "2026-03-01T00:00:00Z"]
INSTANTS = [f"{day}T00:00:00Z" for day in DAYS] + [
    f"2026-03-01{rest}"
    for rest in (
        *("t09:30:00z", " 09:30:00Z", "T09:30:00", "T09:30Z", "T24:00:00Z", "T09:30:60Z", ""),
        *("T09:30:00.9999999Z", "T09:30:00.5Z", "T09:30:00.Z", "T09:30:00,5Z", "T09:30:00Z\n"),
        *("T09:30:00+23:59", "T09:30:00-23:59", "T09:30:00+24:00", "T09:30:00-00:30"),
        *("T09:30:00+0900", "T09:30:00+09", "T10:30:00.0009Z", "T10:30:00.001Z", "T09:29:59.9999Z"),
    )
]
INSTANTS += ["0000-12-31T23:30:00-01:00", "0001-01-01T00:30:00+01:00", "0000-02-29T00:00:00Z"]
INSTANTS += ["9999-12-31T23:59:59.9999Z", "9999-12-31T23:30:00-01:00", "1969-12-31T23:59:59.9999Z"]
INSTANTS += ["infinity", "now"]
TEXTS = [" ", "\0", "🏋" * 200, "🏋" * 201, "e" * 256, "e" * 257, "한" * 10_000, "n" * 10_001]
IDS = [uid(1), uid(2), uid(0xABC).upper(), uid(9).replace("-", ""), f"{{{uid(9)}}}", f"{uid(9)}\n"]
HASHES = ["A" * 64, "a" * 63, "a" * 65, "g" * 64, "a" * 64 + "\n", f"#{'1' * 64}#"]
EXERCISE = {"exerciseId": "row", "sets": [{}]}
HALF = EXERCISE | {"sets": [{}] * 500}
VALUES = {
    "weight|reps|rpe|durationSeconds|distanceMeters|supersetGroup|expectedRevision": NUMBERS,
    "own": [*NUMBERS, "#-0.30000000000000004441#", -1e15, 1 - 2**53, -(2**53), *TEXTS],
    "date": DAYS,
    "startedAt|endedAt|expectedUpdatedAt|baseUpdatedAt": INSTANTS,
    "title|note|exerciseId|sourceRef": TEXTS,
    "existing.*Id|sessionId|plannedSessionId|userId|clientMutationId|saveId|serverId": IDS,
    "replaces": [["1@x"] * 64, ["1@x"] * 65, ["x" * 64], ["x" * 65], [""], [1]],
    "requestHash": HASHES,
    "type|weightUnit": ["warmup", "dropset", "failure", "Normal", "kg", "lb", "LB"],
    "kind": ["save_workout", "create_plan", "save_plan", "pending_edit", *DELETE.values()],
    "sets": [[{}] * 1000, [{}] * 1001],
    "exercises": [[EXERCISE] * 100, [EXERCISE] * 101, [HALF] * 2, [HALF, HALF, EXERCISE]],
}
# Fields that are added wherever they are missing, so that each is also tried out of place.
STRAY = ["wieght", "startedAt", "plannedSessionId", "expectedUpdatedAt", "existingSetId"]
ACTIONS = ("create", "edit", "delete", "put back", "put back a delete")
SHAPES = [(action, kind) for action in ACTIONS for kind in ("session", "plan")]


def full_content(kind, with_ids):
    each = {"type": "warmup", "weight": 60.5, "weightUnit": "lb", "reps": 5, "rpe": 7.5}
    each |= {"durationSeconds": 30, "distanceMeters": 1.5, "note": "n", "extra": {"own": 1}}
    exercise = {"exerciseId": "squat", "note": "n", "supersetGroup": 1, "sets": [each]}
    each["existingSetId"], exercise["existingExerciseId"] = (
        (uid(1), uid(2)) if with_ids else (None, None)
    )
    content = {"date": "2026-03-01", "title": "t", "note": "n", "exercises": [exercise]}
    if kind == "session":
        content |= {"startedAt": "2026-03-01T09:30:00Z", "endedAt": "2026-03-01T10:30:00Z"}
    return content


def valid_request(user, action, kind):
    if action == "create":
        return user.create(kind, full_content(kind, False))
    target = user.save(user.create(kind)) if user.transport else {"sessionId": "", "sourceRef": ""}
    target["revision"] = 1
    guards = {"saveId": uid(4), "serverId": None, "bySourceRef": False}
    if action.startswith("put back"):
        guards["baseUpdatedAt"] = "2026-03-01T09:30:00Z"
        guards["putBack"] = {"replaces": [f"1@{target.get('updatedAt')}"]}
    if action.endswith("delete"):
        return user.delete(target, kind) | guards
    return user.edit(target, kind, full_content(kind, True)) | guards


def paths(value, path=()):
    if isinstance(value, dict):
        for name in dict.fromkeys([*value, *STRAY]):
            yield (*path, name)
            yield from paths(value.get(name), (*path, name))
    elif isinstance(value, list):
        yield (*path, 0)
        yield from paths(value[0], (*path, 0))


def values_for(name):
    return next((some for names, some in VALUES.items() if re.fullmatch(names, str(name))), [])


def changes_to(action, kind):
    request = valid_request(Caller(None), action, kind)
    for path in paths(request):
        holder = walk(request, path[:-1])
        is_stray = path[-1] in STRAY and path[-1] not in holder and path[:-1] != ("payload",)
        for value in [None, uid(3)] if is_stray else ANY + values_for(path[-1]):
            yield path, value


def walk(value, path):
    for step in path:
        value = value[step]
    return value


def outcome(server, action, kind, changes):
    user = server.stranger()
    request = valid_request(user, action, kind)
    function = function_of(request)
    for path, value in sorted(changes, key=lambda change: -len(change[0])):
        holder = walk(request, path[:-1])
        holder[path[-1]] = copy.deepcopy(value)
        if value is ABSENT:
            del holder[path[-1]]
    text = re.sub('"#(.*?)#"', r"\1", json.dumps({"p_request": request}))
    reply = user.call_raw(function, text.encode())
    if isinstance(reply, Failed):
        return reply.code, None
    page = user.page()
    for item in page["items"]:
        (decode_plan_detail if "plan" in item else decode_session_detail)(item).unwrap()
    stored = [item.get("plan") or item["session"] for item in page["items"]]
    seen = json.dumps([body_of(reply)["revision"], stored, page["next"]], sort_keys=True)
    made_by_the_server = '"(?!00000000)[0-9a-f-]{36}"'
    return "saved", re.sub(made_by_the_server, "ID", seen)


@pytest.fixture
def compare(shared_dsn):
    reference = Caller(ReferenceServer())
    with closing(connect(shared_dsn)) as transport:

        def verdict(action, kind, changes):
            wanted = outcome(reference, action, kind, changes)
            got = outcome(Caller(transport), action, kind, changes)
            assert got == wanted, f"{action} {kind}: {str(changes)[:500]}"
            return got[0]

        yield verdict


@pytest.mark.parametrize(("action", "kind"), [("edit", "session"), ("put back a delete", "plan")])
def test_every_single_change(compare, action, kind):
    verdicts = Counter(compare(action, kind, [change]) for change in changes_to(action, kind))
    assert {"saved", "LG422", "LG404", "LG409", "LG412", "42501", "22P05"} == set(verdicts)


def test_seeded_mixes_of_changes(compare):
    draw = random.Random(5)
    changes = {shape: list(changes_to(*shape)) for shape in SHAPES}
    verdicts = Counter()
    for _ in range(RANDOM_CASES):
        shape = draw.choice(SHAPES)
        chosen = dict(draw.sample(changes[shape], draw.choice([1, 1, 2, 3])))
        verdicts[compare(*shape, list(chosen.items()))] += 1
    assert min(verdicts["saved"], verdicts["LG422"]) > RANDOM_CASES // 20
