"""--against, --accept, the way through for a breaking change, and what cannot be judged."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import typing_extensions

import barbelic
import barbelic_contracts
from barbelic._guard.fixed_requests import identities
from barbelic._guard.lockfile import CannotJudge, parse_lock, section
from barbelic._guard.verdicts import compare
from barbelic._save.prepare.command import COMMANDS
from tests.support import cli

LOCK = "contracts/contract.lock"


def remove_a_field(copy):
    copy.edit("_controller.py", "    sets: int\n", "")


def test_the_lock_covers_every_export_and_every_command(locked_project):
    lock = parse_lock((locked_project / LOCK).read_bytes(), LOCK)
    for package in (barbelic, barbelic_contracts):
        locked = {
            n for n, f in section(lock, "name").items() if package.__name__ in f["from"].split(", ")
        }
        assert {name.removeprefix("barbelic.") for name in locked} == set(package.__all__)
    assert {name.split()[0] for name in identities()} == {*COMMANDS, "create_plan"}
    assert all(text.startswith("hash ") for text in lock["identities"].values())


def test_a_change_cannot_approve_itself(copy):
    copy.commit()
    remove_a_field(copy)
    copy.path(LOCK).unlink()
    assert copy.guard("--accept")[0] == 0
    status, output = copy.guard("--against", "HEAD")
    assert status == 1
    assert "breaking: Statistics.sets was removed" in output


def test_against_a_ref_the_lock_must_be_current_too(copy):
    copy.commit()
    copy.edit("_limits.py", "MAX_SETS: Final = ", "MAX_SETS: Final = 1 + ")
    status, output = copy.guard("--against", "HEAD")
    assert (status, "--accept" in output) == (1, True)
    assert copy.guard("--accept")[0] == copy.guard("--against", "HEAD")[0] == 0


def test_a_new_series_lets_one_release_break_things(copy):
    copy.commit()
    remove_a_field(copy)
    copy.release("0.2.0")
    assert copy.guard()[0] == 1
    assert copy.guard("--accept")[0] == 0
    copy.edit("_controller.py", "    workouts: int\n", "")
    assert copy.guard("--accept")[0] == 1
    assert copy.guard("--accept", "--against", "HEAD")[0] == 0
    assert copy.guard("--against", "HEAD")[0] == 0


@pytest.mark.parametrize(
    ("old", "new", "allowed"),
    [("0.1", "0.1", False), ("0.9", "0.10", True), ("0.9", "1", True), ("2", "1", False)],
)
def test_only_a_higher_series_allows_a_breaking_change(locked_project, old, new, allowed):
    before, after = (parse_lock((locked_project / LOCK).read_bytes(), LOCK) for _ in range(2))
    before["lock"]["series"], after["lock"]["series"] = old, new
    after["limits"]["MIN_NUMBER"] = "0.5"
    assert all(finding.allowed for finding in compare(before, after)) == allowed


def test_a_patch_or_minor_release_after_1_0_is_no_new_series(copy):
    copy.release("1.0.0")
    assert copy.guard("--accept")[0] == 0
    copy.release("1.4.2")
    remove_a_field(copy)
    (finding,) = copy.report()["findings"]
    assert not finding["allowed"]
    assert "2.0.0" in finding["remedy"]


def test_what_cannot_be_judged_is_never_a_pass(copy):
    def refusal(*words):
        status, output = copy.guard(*words)
        assert status == 2
        return output

    assert "needs a git repository" in refusal("--against", "HEAD")
    lock = copy.path(LOCK).rename(copy.root.parent / "lock")
    assert "--accept` writes it" in refusal()
    copy.commit()
    lock.rename(copy.path(LOCK))
    assert f"HEAD has no {LOCK}" in refusal("--against", "HEAD")
    for ref in ("no-such-branch", " ", "--all"):
        assert "git knows no commit" in refusal(f"--against={ref}")
    assert "leave out --accept" in refusal("--mutate", "--accept")
    copy.edit(LOCK, "MAX_SETS: 1000", "MAX_SETS: many")
    assert "Restore the lock" in refusal()
    copy.append("_ids.py", "import no_such_module")
    assert "no_such_module" in refusal("--accept")


def test_a_lock_reads_the_same_with_a_bom_and_crlf(locked_project):
    data = (locked_project / LOCK).read_bytes()
    assert parse_lock(b"\xef\xbb\xbf" + data.replace(b"\n", b"\r\n"), "") == parse_lock(data, "")


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda data: b"", "empty"),
        (lambda data: data.decode().encode("utf-16"), "UTF-8"),
        (lambda data: data.replace(b"limits", b"<<<<<<< HEAD\nlimits", 1), "merge conflict"),
        (lambda data: data.replace(b"format: 1", b"format: 2"), "has format 2"),
    ],
)
def test_a_damaged_lock_is_refused_with_its_cause(locked_project, spoil, cause):
    with pytest.raises(CannotJudge, match=cause):
        parse_lock(spoil((locked_project / LOCK).read_bytes()), LOCK)


def test_an_install_is_compared_with_the_lock_that_came_with_it(copy, tmp_path):
    copy.release(cli.barbelic("--version").stdout.split()[1])
    copy.guard("--accept")
    site = tmp_path / "site"
    shutil.copytree(copy.root / "impl", site)
    shutil.copytree(copy.path("contracts/barbelic_contracts"), site / "barbelic_contracts")
    (site / "barbelic/_shipped/contracts").mkdir(parents=True)
    shutil.copy(copy.path(LOCK), site / "barbelic/_shipped/contracts")
    installed = {"cwd": tmp_path, "env": os.environ | {"PYTHONPATH": str(site)}}
    done = cli.barbelic("guard", **installed)
    assert (done.returncode, "installed contract matches" in done.stdout) == (0, True)
    done = cli.barbelic("guard", "--accept", **installed)
    assert (done.returncode, "in a checkout" in done.stderr) == (2, True)


def test_the_lock_is_the_same_on_another_python(copy, tmp_path):
    """The other Python has no packages, so it is lent typing_extensions and a plain orjson."""
    wanted = "python3.13" if sys.version_info[:2] == (3, 11) else "python3.11"
    pyenv = (Path.home() / ".pyenv/versions").glob(f"*/bin/{wanted}")
    other = next(pyenv, None) or shutil.which(wanted)
    if other is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{wanted} is not installed")
    lent = tmp_path / "lent"
    lent.mkdir()
    shutil.copy(typing_extensions.__file__, lent)
    (lent / "orjson.py").write_text(
        "import json\n"
        "from json import JSONDecodeError, loads\n"
        "OPT_SORT_KEYS = 1\n"
        "def dumps(value, option=0):\n"
        "    style = dict(sort_keys=True, ensure_ascii=False, separators=(',', ':'))\n"
        "    return json.dumps(value, **style).encode()\n"
    )
    folders = os.pathsep.join(map(str, [copy.root / "contracts", copy.root / "impl", lent]))
    command = [other, "-m", "barbelic._guard.snapshot", copy.root, "0.1.0"]
    done = subprocess.run(command, env=os.environ | {"PYTHONPATH": folders}, capture_output=True)
    assert done.stdout == copy.path(LOCK).read_bytes(), done.stderr.decode()
