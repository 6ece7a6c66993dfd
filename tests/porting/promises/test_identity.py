"""Verdicts on the versions, the limits and the hashes of fixed requests."""

import copy

import pytest

from barbelic._cli.promises import SAVE_PROMISES
from barbelic._guard.lockfile import parse_lock
from barbelic._guard.series import decide
from barbelic._porting.promises import identity
from barbelic._save.prepare.command import COMMANDS
from tests.support.cli import ROOT

VERSIONS = ["MUTATION_IDENTITY_VERSION", "REQUEST_HASH_CONTRACT_VERSION"]
LOCK = parse_lock((ROOT / "contracts/contract.lock").read_bytes(), "the lock")
OLD = LOCK | identity.constants() | identity.fixed_requests()
HASH, KEY = OLD["identities"]["delete"].split("\n")


def judged(**changes):
    new = copy.deepcopy(OLD)
    for title, facts in changes.items():
        new[title] |= facts
    findings = decide(SAVE_PROMISES.judge(OLD, new), "1", "2", has_lock=True)
    return {each.subject: each for each in findings if each.subject != "package version"}


def test_each_command_has_a_fixed_request():
    assert {name.split()[0] for name in OLD["identities"]} == {*COMMANDS, "create_plan"}
    assert all(text.startswith("hash ") for text in OLD["identities"].values())


@pytest.mark.parametrize("raised", [[], VERSIONS[:1], VERSIONS[1:], VERSIONS], ids=len)
def test_another_hash_needs_both_identity_versions_to_rise_whatever_the_series(raised):
    found = judged(identities={"delete": f"hash 0\n{KEY}"}, versions=dict.fromkeys(raised, "9"))
    assert found["fixed requests"].change == "hash differently: delete"
    assert {(f.verdict, f.allowed) for f in found.values()} == {
        ("identity changed", raised == VERSIONS)
    }


@pytest.mark.parametrize(
    ("now", "verdict", "change"),
    [
        (f"{HASH}\nkey 0", "identity changed", "get another key: delete"),
        ("refused with x", "breaking", "are now refused with x: delete"),
    ],
)
def test_a_fixed_request_that_changes(now, verdict, change):
    (finding,) = judged(identities={"delete": now}).values()
    assert (finding.verdict, finding.change) == (verdict, change)


@pytest.mark.parametrize(
    ("name", "value", "verdict"),
    [
        ("MAX_SETS", "1001", "compatible"),
        ("MAX_SETS", "999", "breaking"),
        ("MIN_NUMBER", "0.0001", "compatible"),
        ("MIN_NUMBER", "0.5", "breaking"),
        ("MAX_OTHER", "1", "breaking"),
    ],
)
def test_a_limit_may_only_ease(name, value, verdict):
    assert judged(limits={name: value})[name].verdict == verdict
    new = OLD | {"limits": OLD["limits"] | {name: value}}
    assert identity.rules_moved(OLD, new) == (verdict == "compatible")
