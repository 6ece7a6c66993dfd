"""Ids and revisions: what lenient UUID parsers let in, letter case, and integer width."""

from collections.abc import Iterator

from tests.vectors.builder import (
    ABSENT,
    EXERCISE,
    KEY,
    OTHER,
    SET,
    Json,
    accepted,
    refused,
)
from tests.vectors.writer import RawJson

_NOT_UUIDS: Json = {
    "empty": "",
    "null": None,
    "a-number": 7,
    "in-a-list": [OTHER],
    "without-hyphens": OTHER.replace("-", ""),
    "in-braces": f"{{{OTHER}}}",
    "as-urn": f"urn:uuid:{OTHER}",
    "short-groups": "1-1-1-1-1",
    "hyphen-moved": "ddddddd-d4444-4444-8444-444444444444",
    "one-digit-short": OTHER[:-1],
    "one-digit-long": f"{OTHER}4",
    "not-hex": f"g{OTHER[1:]}",
    "signed": f"+{OTHER[1:]}",
    "full-width-digit": f"{OTHER[:-1]}\uff14",
    "leading-space": f" {OTHER}",
    "final-newline": f"{OTHER}\n",
}


def ids() -> Iterator[Json]:
    for name, value in _NOT_UUIDS.items():
        yield refused(f"uuid-{name}", "delete", {"userId": value}, "id_not_uuid")
    for name, value in {
        "nil": "00000000-0000-0000-0000-000000000000",
        "max": "ffffffff-ffff-ffff-ffff-ffffffffffff",
        "version-7": "019535d9-3df7-79fb-b466-fa907fa17f9e",
    }.items():
        yield accepted(f"uuid-{name}", "delete", {"sessionId": value})
    for plain, path in (
        ("delete", "userId"),
        ("delete", "sessionId"),
        ("create", "plannedSessionId"),
        ("update", "base.sessionId"),
        ("update", f"{EXERCISE}.existingExerciseId"),
        ("update", f"{SET}.existingSetId"),
        ("update_resend", "sessionId"),
        ("plan_edit", "intent.sessionId"),
        ("plan_delete", "sessionId"),
    ):
        name = f"{plain}-{path.split('.')[-1]}"
        yield accepted(f"{name}-in-upper-case", plain, {path: OTHER.upper()}, {path: OTHER})
        yield refused(f"{name}-is-pending", plain, {path: f"pending:{OTHER}"}, "id_not_uuid")
    yield from _operation_ids()
    upper, lower = (f"pending:{key}" for key in (OTHER.upper(), OTHER))
    for plain in ("pending_edit", "pending_delete"):
        given, written = {"pendingSessionId": upper}, {"pendingSessionId": lower}
        yield accepted(f"{plain}-in-upper-case", plain, given, written)
    for name, value in {
        "is-a-server-id": OTHER,
        "prefix-in-upper-case": f"PENDING:{OTHER}",
        "prefix-alone": "pending:",
        "prefix-twice": f"pending:{lower}",
        "final-newline": f"{lower}\n",
    }.items():
        given = {"pendingSessionId": value}
        yield refused(f"pending-{name}", "pending_delete", given, "pending_id_invalid")
    for name, value in {"a-space": " ", "upper-case": f"LOCAL:{KEY.upper()}"}.items():
        yield accepted(f"sourceRef-{name}", "delete", {"sourceRef": value})
    for name, wrong in {"empty": "", "a-number": 1, "nul": "a\0"}.items():
        yield refused(f"sourceRef-{name}", "create", {"sourceRef": wrong}, "source_ref_invalid")


def _operation_ids() -> Iterator[Json]:
    for name, prefix in {
        "alone": "",
        "usual-prefix": "local-workout:",
        "prefix-keeps-its-case": "Draft-\u0130I:",
        "prefix-is-a-colon": ":",
        "prefix-holds-a-uuid": f"{KEY.upper()}:b:",
        "prefix-holds-line-ends": "a\n\u2028b:",
    }.items():
        given = {"operationId": prefix + OTHER.upper(), "sourceRef": ABSENT}
        written = {"sourceRef": f"local:{prefix}{OTHER}"}
        yield accepted(f"operationId-{name}", "create", given, written, key=OTHER)
    for name, value in {
        "empty": "",
        "without-uuid": "local-workout:1",
        "without-colon": f"local-workout-{KEY}",
        "uuid-first": f"{KEY}:a",
        "final-newline": f"a:{KEY}\n",
        "nul": f"\0:{KEY}",
        "false": False,
    }.items():
        yield refused(f"operationId-{name}", "create", {"operationId": value}, "id_not_uuid")


def revisions() -> Iterator[Json]:
    for spelling, revision in {
        "3.0": 3,
        "3e0": 3,
        "30E-1": 3,
        "16777217": 2**24 + 1,
        "2147483648": 2**31,
        "4294967297": 2**32 + 1,
        "1e15": 10**15,
        "9007199254740991.0": 2**53 - 1,
    }.items():
        given, written = {"expectedRevision": RawJson(spelling)}, {"expectedRevision": revision}
        yield accepted(spelling, "delete", given, written)
    wrong = (
        "-0.0",
        "-1",
        "1.5",
        "9007199254740993",
        "18446744073709551617",
        "1e21",
        "true",
        "null",
    )
    others: Json = {"in-quotes": "3", "in-a-list": [3]}
    for name, value in ({spelling: RawJson(spelling) for spelling in wrong} | others).items():
        yield refused(name, "delete", {"expectedRevision": value}, "revision_missing")
    for plain, path in (
        ("update", "base.expectedRevision"),
        ("update_resend", "expectedRevision"),
        ("plan_edit", "intent.expectedRevision"),
        ("plan_delete", "expectedRevision"),
    ):
        yield accepted(f"{plain}-7.0", plain, {path: RawJson("7.0")}, {path: 7})
        yield refused(f"{plain}-0", plain, {path: 0}, "revision_missing")
