"""Lines, each command's own fields, and injected deps."""

from collections.abc import Iterator

from tests.vectors.builder import (
    ABSENT,
    BARE_SET,
    EXERCISE,
    KEY,
    NOW,
    OLD_ROWS,
    OTHER,
    PLAIN,
    SET,
    Json,
    accepted,
    command,
    failed,
    refused,
)
from tests.vectors.writer import json_text

_COMMANDS = [name for name in PLAIN if name not in OLD_ROWS]
_ERROR_OF_FIELD = {
    "userId": "id_not_uuid",
    "sessionId": "id_not_uuid",
    "pendingSessionId": "pending_id_invalid",
    "sourceRef": "source_ref_invalid",
    "expectedRevision": "revision_missing",
    "session": "CONTRACT",
    "plan": "CONTRACT",
}


def lines() -> Iterator[Json]:
    error = {"kind": "invalid_input", "code": "LG_WORKOUT_CONTRACT"}
    for name, line in {
        "cut-short": '{"command":"delete",',
        "not-json": "delete",
        "a-list": "[]",
        "null": "null",
        "a-number": "3",
        "a-string": '"delete"',
    }.items():
        yield {"name": name, "input": line, "error": error}
    for name, value in {
        "absent": ABSENT,
        "null": None,
        "unknown": "remove",
        "upper-case": "DELETE",
        "online-only": "create_plan",
        "inherited": "constructor",
        "in-a-list": ["delete"],
    }.items():
        yield refused(f"command-{name}", "delete", {"command": value})
    reordered = json_text(dict(reversed(command("delete", {}).items())))
    spaced = " " + reordered.replace(",", " ,\t").replace('":', '" : ') + " "
    yield accepted("spaces-and-key-order", "delete", {}) | {"input": spaced}


def commands() -> Iterator[Json]:
    for plain in _COMMANDS:
        yield accepted(plain, plain, {})
        yield refused(f"{plain}-unknown-field", plain, {"extra": 1})
        yield from _required_fields(plain)
    yield refused("unknown-field-holding-null", "delete", {"extra": None})
    yield refused(
        "delete-with-a-plan-field", "delete", {"expectedUpdatedAt": "2026-03-01T09:30:00Z"}
    )
    yield refused("merged_create-with-operationId", "merged_create", {"operationId": KEY})
    yield from _creates()
    yield from _bases_and_intents()
    # The key's variant digit depends on the hash, so it takes many hashes to try all sixteen.
    seen = set()
    for revision in range(1, 200):
        vector = accepted("", "delete", {"expectedRevision": revision})
        if (digit := vector["requestHash"][16]) not in seen:
            seen.add(digit)
            yield vector | {"name": f"key-from-17th-digit-{digit}"}


def _required_fields(plain: str) -> Iterator[Json]:
    fields = PLAIN[plain][0]
    inner = [f"{name}.{field}" for name in ("base", "intent") for field in fields.get(name, ())]
    for path in [*fields, *inner]:
        error = _ERROR_OF_FIELD.get(path.split(".")[-1])
        if error and (plain, path) != ("create", "sourceRef"):
            yield refused(f"{plain}-without-{path}", plain, {path: ABSENT}, error)


def _creates() -> Iterator[Json]:
    drawn = {"deps.randomUuids": [OTHER, KEY]}
    for word, nothing in (("absent", ABSENT), ("null", None)):
        yield accepted(
            f"create-operationId-and-sourceRef-{word}",
            "create",
            {"operationId": nothing, "sourceRef": nothing, **drawn},
            {"sourceRef": f"local:local-workout:{OTHER}"},
            key=OTHER,
        )
    yield accepted(
        "create-draws-its-key", "create", {"operationId": ABSENT, **drawn}, {}, key=OTHER
    )
    yield accepted("create-prefers-its-operationId", "create", drawn, {})
    yield accepted("merged_create-draws-the-first", "merged_create", drawn, {}, key=OTHER)
    for plain in ("create", "merged_create"):
        yield accepted(f"{plain}-from-a-plan", plain, {"plannedSessionId": OTHER})
        yield accepted(f"{plain}-plannedSessionId-null", plain, {"plannedSessionId": None})
        empty = {"plannedSessionId": ""}
        yield refused(f"{plain}-plannedSessionId-empty", plain, empty, "id_not_uuid")


def _bases_and_intents() -> Iterator[Json]:
    unwritable, not_edit = "write_base_not_writable", "plan_intent_not_edit"
    yield accepted("update-from-a-receipt", "update", {"base.writeSource": "receipt"}, {})
    time = "base.expectedUpdatedAt"
    dated = accepted("update-names-its-version", "update", {time: "2026-03-01T18:30:00+09:00"}, {})
    yield dated | {"baseUpdatedAt": NOW}
    yield refused("update-names-a-bad-time", "update", {time: "2026-03-01"})
    for name, source in {
        "display": "display",
        "absent": ABSENT,
        "null": None,
        "empty": "",
        "capitalised": "Detail",
        "true": True,
        "in-a-list": ["detail"],
    }.items():
        yield refused(f"writeSource-{name}", "update", {"base.writeSource": source}, unwritable)
    for name, kind in {"create": "create", "absent": ABSENT, "upper-case": "EDIT"}.items():
        yield refused(f"intent-kind-{name}", "plan_edit", {"intent.kind": kind}, not_edit)
    new_plan = {"intent": {"kind": "create", "operationId": KEY}}
    yield refused("intent-of-a-new-plan", "plan_edit", new_plan, not_edit, "intent.kind")
    for plain, field, error, at in (
        ("update", "base", unwritable, "base.writeSource"),
        ("plan_edit", "intent", not_edit, "intent.kind"),
    ):
        yield refused(f"{field}-absent", plain, {field: ABSENT}, error, at)
        yield refused(f"{field}-null", plain, {field: None}, error, at)
        yield refused(f"{field}-is-a-list", plain, {field: []})
        yield refused(f"{field}-unknown-field", plain, {f"{field}.extra": 1})
    for plain, path in (
        ("plan_edit", "intent.expectedUpdatedAt"),
        ("plan_delete", "expectedUpdatedAt"),
    ):
        yield accepted(f"{plain}-expectedUpdatedAt-absent", plain, {path: ABSENT}, {path: None})
        yield accepted(f"{plain}-expectedUpdatedAt-null", plain, {path: None})
        yield refused(f"{plain}-expectedUpdatedAt-empty", plain, {path: ""})


def deps() -> Iterator[Json]:
    later = {"deps.now": "2027-01-01T08:59:59.9999+09:00"}
    yield accepted("now-is-not-hashed", "delete", later, {}, enqueued_at="2026-12-31T23:59:59.999Z")
    yield accepted("null", "pending_delete", {"deps": None}, {})
    nulls = {"deps": {"now": None, "randomUuids": None, "catalog": None}}
    yield accepted("each-null", "pending_edit", nulls, {})
    yield accepted("carrier-has-no-attempt", "pending_delete", later, {})
    yield accepted("uuid-in-upper-case", "merged_create", {"deps.randomUuids": [KEY.upper()]}, {})
    yield accepted("no-uuid-and-no-draw", "create", {"deps.randomUuids": []}, {})
    broken: list[tuple[str, str, Json]] = [
        ("now-without-offset", "delete", {"deps.now": "2026-03-01T09:30:00"}),
        ("now-is-a-number", "delete", {"deps.now": 1772357400000}),
        ("unused-now-is-malformed", "pending_delete", {"deps.now": "today"}),
        ("merged_create-runs-out", "merged_create", {"deps.randomUuids": []}),
        ("create-runs-out", "create", {"operationId": ABSENT, "deps.randomUuids": []}),
        ("uuid-malformed", "merged_create", {"deps.randomUuids": ["1"]}),
        ("unused-uuid-is-malformed", "merged_create", {"deps.randomUuids": [KEY, None]}),
    ]
    for name, plain, given in broken:
        yield failed(name, plain, given, "identity_unavailable")
    yield refused("is-a-list", "delete", {"deps": []})
    yield refused("unknown-field", "plan_delete", {"deps.clock": 1})
    yield refused("uuids-not-a-list", "delete", {"deps.randomUuids": KEY})
    yield from _catalogs()


def _catalogs() -> Iterator[Json]:
    name_path, unknown = f"{EXERCISE}.exerciseId", "exercise_unknown"
    lifts = ["weight", "reps"]
    squat = {"deps.catalog": {"squat": lifts}}
    yield accepted("catalog-knows-the-exercise", "create", squat, {})
    for plain in ("create", "update", "update_resend", "pending_edit", "merged_create"):
        yield refused(f"{plain}-empty-catalog", plain, {"deps.catalog": {}}, unknown, name_path)
    for plain, plan in (("plan_edit", "plan"), ("old_edit", "row.request.plan")):
        at = f"{plan}.exercises[0]"
        empty: Json = {"deps.catalog": {}}
        yield refused(f"{plain}-empty-catalog", plain, empty, unknown, f"{at}.exerciseId")
        no_reps = {"deps.catalog": {"squat": ["weight"]}}
        yield refused(f"{plain}-measure-not-recorded", plain, no_reps, at=f"{at}.sets[0].reps")
    for name in ("Squat", "constructor", "__proto__"):
        yield refused(f"catalog-lacks-{name}", "create", {**squat, name_path: name}, unknown)
    proto = {name_path: "__proto__"}
    given = {**proto, "deps.catalog": {"__proto__": lifts}}
    yield accepted("catalog-has-__proto__", "create", given, proto)
    decomposed = {"deps.catalog": {"pli\u00e9": lifts}, name_path: "plie\u0301"}
    yield refused("catalog-compares-code-points", "create", decomposed, unknown)
    nothing: Json = {"deps.catalog": {"squat": []}}
    for measure in ("weight", "reps", "durationSeconds", "distanceMeters"):
        zero = {**nothing, SET: {measure: 0}}
        yield refused(f"zero-{measure}-not-recorded", "create", zero, at=f"{SET}.{measure}")
    unmeasured = {**nothing, SET: {"rpe": 8, "weightUnit": "lb", "reps": None}}
    yield accepted("rpe-is-no-measure", "create", unmeasured, {SET: BARE_SET | {"rpe": 8}})
    for name, catalog in {
        "is-a-list": ["squat"],
        "entry-is-text": {"squat": "reps"},
        "entry-is-null": {"squat": None},
        "lists-rpe": {"squat": ["rpe"]},
    }.items():
        yield refused(f"catalog-{name}", "delete", {"deps.catalog": catalog})
