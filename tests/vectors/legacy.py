"""Old plan rows: they keep their key, and nothing that they lack is guessed."""

from collections.abc import Iterator

from tests.vectors.builder import (
    ABSENT,
    KEY,
    NOW,
    OTHER,
    RECORD,
    USER,
    Json,
    accepted,
    failed,
    refused,
)

_BODY = "row.request"
_SOURCE, _REVISION, _UPDATED = _FIELDS = ("sourceRef", "expectedRevision", "expectedUpdatedAt")


def legacy() -> Iterator[Json]:
    yield from _prepared()
    yield from _lacking()
    yield from _wrong_rows()
    for field, value, error in (
        (_SOURCE, "", "source_ref_invalid"),
        (_REVISION, 0, "revision_missing"),
        (_UPDATED, "yesterday", "CONTRACT"),
    ):
        yield refused(f"bad-{field}-in-base", "old_edit", {f"base.{field}": value}, error)
        yield refused(f"bad-{field}-in-row", "old_edit", {f"{_BODY}.{field}": value}, error)
    yield refused("base-is-a-list", "old_delete", {"base": []})
    yield refused("base-unknown-field", "old_edit", {"base.sessionId": RECORD})
    yield refused("command-with-userId", "old_delete", {"userId": USER})
    yield refused("unknown-field-in-plan", "old_edit", {f"{_BODY}.plan.colour": "red"})
    reps = {f"{_BODY}.plan.exercises[0].sets[0].reps": -1}
    yield refused("plan-past-a-limit", "old_edit", reps, "VALUE_LIMIT")


def _prepared() -> Iterator[Json]:
    yield accepted("edit", "old_edit", {})
    yield accepted("delete", "old_delete", {})
    yield accepted("base-null", "old_delete", {"base": None}, {})
    yield accepted("clock-is-not-used", "old_edit", {"deps.now": NOW}, {})
    local = {"row.enqueuedAt": "2026-03-01T18:30:00+09:00"}
    yield accepted("enqueuedAt-in-utc", "old_edit", local, {}, enqueued_at=NOW)
    upper = {
        "row.clientMutationId": KEY.upper(),
        f"{_BODY}.userId": USER.upper(),
        f"{_BODY}.intent.sessionId": RECORD.upper(),
    }
    yield accepted("ids-in-upper-case", "old_edit", upper, {})
    yield accepted("key-repeated", "old_edit", {f"{_BODY}.clientMutationId": KEY.upper()}, {})
    yield accepted("hash-null", "old_edit", {f"{_BODY}.requestHash": None}, {})
    extra = dict.fromkeys(("row.attempts", f"{_BODY}.client", f"{_BODY}.intent.screen"), 2)
    yield accepted("unknown-fields-are-ignored", "old_edit", extra, {})
    sets = f"{_BODY}.plan.exercises[0].sets"
    written = {sets: [{"type": "normal", "existingSetId": OTHER}]}
    yield accepted("plan-is-normalised", "old_edit", {sets: [{"existingSetId": OTHER}]}, written)
    for field, value in ((_SOURCE, "local:b"), (_REVISION, 9), (_UPDATED, NOW)):
        yield accepted(f"{field}-of-the-row-wins", "old_edit", {f"{_BODY}.{field}": value})
        given = {f"{_BODY}.{field}": None, f"base.{field}": value}
        yield accepted(f"{field}-null-falls-to-base", "old_delete", given, {field: value})
    yield accepted("unused-base-is-not-checked", "old_delete", {f"base.{_REVISION}": 0}, {})
    undated = {f"{_BODY}.{_UPDATED}": ABSENT}
    yield accepted("delete-without-expectedUpdatedAt", "old_delete", undated, {_UPDATED: None})


def _lacking() -> Iterator[Json]:
    kind = "needs_canonical_base"
    yield failed("edit-without-base", "old_edit", {"base": ABSENT}, kind, missing=list(_FIELDS))
    for field in _FIELDS:
        yield failed(
            f"edit-lacks-{field}", "old_edit", {f"base.{field}": None}, kind, missing=[field]
        )
    bare = {f"{_BODY}.{field}": ABSENT for field in _FIELDS}
    yield failed("delete-lacks-all", "old_delete", bare, kind, missing=[_SOURCE, _REVISION])


def _wrong_rows() -> Iterator[Json]:
    wrong: list[tuple[str, str, object]] = [
        ("absent", "row", ABSENT),
        ("is-text", "row", "{}"),
        ("of-a-workout", "row.kind", "save_workout"),
        ("of-a-new-plan", "row.kind", "create_plan"),
        ("without-key", "row.clientMutationId", ABSENT),
        ("with-a-bad-enqueuedAt", "row.enqueuedAt", "2026-02-01"),
        ("without-request", _BODY, ABSENT),
        ("already-hashed", f"{_BODY}.requestHash", "ab" * 32),
        ("with-an-empty-hash", f"{_BODY}.requestHash", ""),
        ("with-two-keys", f"{_BODY}.clientMutationId", OTHER),
        ("with-a-bad-userId", f"{_BODY}.userId", "me"),
        ("with-a-create-intent", f"{_BODY}.intent.kind", "create"),
        ("without-sessionId", f"{_BODY}.intent.sessionId", ABSENT),
        ("without-plan", f"{_BODY}.plan", ABSENT),
    ]
    for name, path, value in wrong:
        yield refused(f"row-{name}", "old_edit", {path: value}, at="row")
    yield refused("row-with-a-bad-sessionId", "old_delete", {f"{_BODY}.sessionId": "1"}, at="row")
    hashed = {f"{_BODY}.requestHash": "ab" * 32}
    yield refused("row-of-a-prepared-delete", "old_delete", hashed, at="row")
