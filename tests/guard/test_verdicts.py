"""Real edits to a copy of the contract, judged by the command."""

import pytest

WRITABLE = 'Literal["detail", "receipt"]'
ENQUEUE_ERRORS = "IdentityConflict | TargetDeleted | StorageFailure"
OVERLAPPING = f"{ENQUEUE_ERRORS} | InvalidInput"
ENQUEUE_ALIAS = "\nOutboxEnqueueError: TypeAlias = "
NEW_ERROR = """
@dataclass(frozen=True, kw_only=True)
class QueueFull:
    message: str

OutboxEnqueueError: TypeAlias = QueueFull | """
FROZEN_BASE = "@dataclass(frozen=True, kw_only=True)\nclass WriteBase:"
THAWED_BASE = FROZEN_BASE.replace("frozen=True, ", "")
PENDING_ID = '"PendingSessionId", str'
HIDDEN_ID = "class DeletePayload:\n    session_id: SessionId"
HIDDEN_TEXT = HIDDEN_ID.replace("SessionId", "str")
IDENTITY = "impl/barbelic/_save/codec/identity.py"
VERSIONS = ["MUTATION_IDENTITY_VERSION", "REQUEST_HASH_CONTRACT_VERSION"]


def test_an_untouched_contract_passes(copy):
    assert copy.guard() == (0, "the contract matches contracts/contract.lock\n")


@pytest.mark.parametrize(
    ("verdict", "subject", "file", "old", "new"),
    [
        ("breaking", "Timers", "__init__.py", '    "Timers",\n', ""),
        ("breaking", "Statistics.sets", "_controller.py", "    sets: int\n", ""),
        ("breaking", "MAX_SETS", "_limits.py", "SETS: Final = 1_000", "SETS: Final = 999"),
        ("breaking", "OutboxEnqueueError", "_errors.py", ENQUEUE_ALIAS, NEW_ERROR),
        ("breaking", "InputErrorCode", "_errors.py", '"id_not_uuid",', '"id_not_uuid", "new",'),
        ("weakened", "WritableSource", "_copies.py", WRITABLE, WRITABLE[:-1] + ', "display"]'),
        ("weakened", "WritableSource", "_copies.py", WRITABLE, WRITABLE[:-1] + ', "cache"]'),
        ("weakened", "UserId", "_ids.py", 'NewType("UserId", str)', "str"),
        ("breaking", "UserId", "_ids.py", 'NewType("UserId", str)', 'NewType("UserId", object)'),
        ("weakened", "PendingSessionId", "_ids.py", PENDING_ID, PENDING_ID[:-3] + "SessionId"),
        ("weakened", "base_of(copy)", "_copies.py", "SessionCopy[WritableSource]", "SessionCopy"),
        ("breaking", "Ok", "_result.py", "(frozen=True)", "(frozen=True, eq=False)"),
        ("weakened", "PreparedMutation[T1]", "_requests.py", "bound=DurableRequest, ", ""),
        ("weakened", "WriteBase", "_copies.py", FROZEN_BASE, THAWED_BASE),
        ("weakened", "OutboxEnqueueError", "_errors.py", ENQUEUE_ERRORS, OVERLAPPING),
        ("weakened", "DeletePayload.session_id", "_requests.py", HIDDEN_ID, HIDDEN_TEXT),
    ],
    ids=lambda value: value if value.isidentifier() else "",
)  # fmt: skip
def test_a_harmful_change_is_one_finding_and_cannot_be_accepted(
    copy, verdict, subject, file, old, new
):
    lock = copy.path("contracts/contract.lock").read_bytes()
    copy.edit(file, old, new)
    report = copy.report("--accept")
    assert [(each["verdict"], each["subject"]) for each in report["findings"]] == [
        (verdict, subject)
    ]
    assert not report["ok"]
    assert copy.path("contracts/contract.lock").read_bytes() == lock


def test_a_finding_says_what_changed_who_is_hurt_and_what_to_do(copy):
    copy.edit("_copies.py", WRITABLE, 'Literal["detail", "receipt", "display"]')
    status, output = copy.guard()
    what, who, how, summary = output.splitlines()
    assert (status, what) == (1, "weakened: WritableSource gained 'display'")
    assert who.startswith("  hurts: apps that rely on the contract")
    assert "raise the version in pyproject.toml to 0.2.0" in how
    assert summary == "1 weakened: refused"


def test_a_new_optional_field_passes_once_it_is_accepted(copy):
    copy.edit("_controller.py", "    sets: int\n", "    sets: int\n    plans: int = 0\n")
    status, output = copy.guard()
    assert status == 1
    assert "compatible: Statistics.plans is a new optional field" in output
    assert "barbelic guard --accept" in output
    assert copy.guard("--accept")[0] == 0
    assert copy.verdicts() == set()


def test_an_inherited_field_is_judged_in_each_class_that_has_it(copy):
    copy.edit("_copies.py", "    revision: Revision", "    revision: int")
    assert copy.verdicts() == {
        ("weakened", "PlanCopy.revision"),
        ("weakened", "SessionCopy.revision"),
    }


def test_edits_that_users_cannot_see_leave_the_lock_as_it_is(copy):
    copy.edit("_copies.py", WRITABLE, 'Literal["receipt", "detail"]')
    copy.edit("_errors.py", ENQUEUE_ERRORS, "StorageFailure | TargetDeleted | IdentityConflict")
    copy.edit("_copies.py", "What an edit of a workout starts from.", "Other words.")
    statistics = "    workouts: int\n    sets: int\n"
    copy.edit("_controller.py", "class Statistics:", "class _Unused:")
    header = "from dataclasses import dataclass\nfrom typing import final\n"
    moved = f"@final\n@dataclass(frozen=True, kw_only=True)\nclass Statistics:\n{statistics}"
    copy.append("_totals.py", header + moved)
    copy.edit("__init__.py", "    Statistics,\n", "")
    copy.append("__init__.py", "from ._totals import Statistics")
    result = copy.path("_result.py")
    result.write_text(result.read_text().replace("T_co", "Value_co"))
    copy.edit(
        "_replies.py",
        "\nfrom dataclasses",
        "\nfrom __future__ import annotations\nfrom dataclasses",
    )
    assert copy.report("--accept") == {
        "ok": True,
        "lockIsCurrent": True,
        "lockWritten": False,
        "findings": [],
    }


@pytest.mark.parametrize("raised", [[], VERSIONS[:1], VERSIONS[1:], VERSIONS], ids=len)
def test_a_changed_envelope_needs_both_identity_versions_to_rise(copy, raised):
    copy.edit(IDENTITY, '"userId": user_id', '"ownerId": user_id')
    copy.release("9.0.0")
    for name in raised:
        copy.edit("_limits.py", f"{name}: Final = ", f"{name}: Final = 1 + ")
    report = copy.report("--accept")
    findings = {each["subject"]: each for each in report["findings"]}
    assert findings["fixed requests"]["verdict"] == "identity changed"
    assert findings["fixed requests"]["change"] == "hash differently: all"
    assert report["ok"] == report["lockWritten"] == (raised == VERSIONS)


def test_one_identity_version_cannot_rise_alone(copy):
    copy.edit("_limits.py", f"{VERSIONS[0]}: Final = ", f"{VERSIONS[0]}: Final = 1 + ")
    assert copy.verdicts("--accept") == {("identity changed", VERSIONS[0])}
    assert copy.guard()[0] == 1


def test_a_new_key_rule_changes_identity(copy):
    copy.edit(IDENTITY, "-5{h[13:16]}", "-4{h[13:16]}")
    (finding,) = copy.report()["findings"]
    assert finding["verdict"] == "identity changed"
    assert finding["change"].startswith("get another key: update, ")


def test_respelling_one_optional_field_changes_identity(copy):
    respelt = "lambda *parts, plain=canonical_bytes: plain(*parts).replace(b'rpe', b'RPE')"
    copy.append(IDENTITY, f"canonical_bytes = {respelt}")
    (finding,) = copy.report()["findings"]
    assert finding["verdict"] == "identity changed"
    assert finding["change"].startswith("hash differently: create in full, ")


def test_a_fixed_request_that_is_now_refused_is_breaking(copy):
    copy.edit("_parsers.py", 'f"pending:{UUID_PATTERN}"', 'f"queued:{UUID_PATTERN}"')
    (finding,) = copy.report()["findings"]
    assert (finding["verdict"], finding["change"]) == (
        "breaking",
        "are now refused with pending_id_invalid: pending_edit, pending_delete",
    )
