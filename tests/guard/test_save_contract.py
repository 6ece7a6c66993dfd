"""The command on a copy of Barbelic's own contract, and on the lock that 0.1.0 wrote."""

import os
import re
import shutil
from pathlib import Path

import pytest

from tests.support import cli

pytestmark = pytest.mark.slow
LOCK = "contracts/contract.lock"
TYPES = "contracts/barbelic_contracts"
HARM = {
    ("breaking", "Timers"): ("__init__.py", '    "Timers",\n', ""),
    ("breaking", "Statistics.sets"): ("_controller.py", "    sets: int\n", ""),
    ("breaking", "MAX_SETS"): ("_limits.py", "SETS: Final = 1_000", "SETS: Final = 999"),
    ("breaking", "InputErrorCode"): ("_errors.py", '"id_not_uuid",', '"id_not_uuid", "new",'),
    ("breaking", "Ok"): ("_result.py", "(frozen=True)", "(frozen=True, eq=False)"),
    ("weakened", "WritableSource"): (
        "_copies.py",
        '"detail", "receipt"]',
        '"detail", "receipt", "display"]',
    ),
    ("weakened", "SetRowId"): ("_ids.py", 'NewType("SetRowId", str)', "str"),
    ("weakened", "PendingSessionId"): (
        "_ids.py",
        '"PendingSessionId", str',
        '"PendingSessionId", SessionId',
    ),
    ("weakened", "PreparedMutation[T1]"): ("_requests.py", "bound=DurableRequest, ", ""),
    ("weakened", "OutboxEnqueueError"): (
        "_errors.py",
        "| TargetDeleted |",
        "| TargetDeleted | InvalidInput |",
    ),
    ("weakened", "SessionCopy.revision"): (
        "_copies.py",
        "    revision: Revision",
        "    revision: int",
    ),
}


def test_the_first_releases_lock_is_read_and_must_follow_the_contract(copy):
    shutil.copy(Path(__file__).with_name("0.1.0.lock"), copy.root / LOCK)
    copy.commit()
    assert not copy.report("--against", "HEAD")["lockIsCurrent"]
    findings = copy.report("--accept")["findings"]
    assert all(each["allowed"] for each in findings)  # by the version's rise
    unchanged = ("UserId", "SessionId", "Ok", "Err", "MAX_SETS", "Statistics", "PreparedMutation")
    assert [each for each in findings if each["subject"] in unchanged] == []
    assert copy.guard() == (0, f"the contract matches {LOCK}\n")


def test_each_harmful_change_is_one_finding_about_types(copy):
    for file, old, new in HARM.values():
        copy.edit(f"{TYPES}/{file}", old, new)
    findings = [
        each
        for each in copy.report("--accept")["findings"]
        if not (each["allowed"] or re.search(r"^scenario |[.-]json", each["subject"]))  # knock-ons
    ]
    found = [(each["verdict"], each["subject"]) for each in findings]
    also = [("weakened", "PlanCopy.revision"), ("breaking", "Exercise.sets")]  # at most MAX_SETS
    assert sorted(found) == sorted([*HARM, *also])
    unproved = {each["subject"] for each in findings if not each["witness"]}
    assert unproved == {"MAX_SETS", "Exercise.sets", "Ok"}


def test_another_envelope_changes_identity(copy):
    file = copy.root / "impl/barbelic/_save/codec/identity.py"
    file.write_text(re.sub('"userId"', '"ownerId"', file.read_text("utf-8")), "utf-8")
    finding = copy.report()["findings"][0]
    assert (finding["verdict"], finding["change"]) == ("identity changed", "hash differently: all")


def test_an_install_is_compared_with_the_lock_that_came_with_it(copy, tmp_path):
    copy.guard("--accept")
    site = shutil.copytree(copy.root / "impl", tmp_path / "site")
    shutil.copytree(copy.root / TYPES, site / "barbelic_contracts")
    shutil.copytree(copy.root / "contracts", site / "barbelic/_shipped/contracts")
    installed = {"cwd": tmp_path, "env": os.environ | {"PYTHONPATH": str(site)}}
    done = cli.barbelic("guard", **installed)
    assert (done.returncode, "installed contract matches" in done.stdout) == (0, True), done
    done = cli.barbelic("guard", "--accept", **installed)
    assert (done.returncode, "in a checkout" in done.stderr) == (2, True)
