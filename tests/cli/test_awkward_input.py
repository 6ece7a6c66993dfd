"""The delivery commands on input that is huge, odd, or written to steer a CI log."""

import json
import re
import resource
import sys
from contextlib import closing

import pytest

from barbelic import ReferenceServer
from tests.support.cli import as_lines, barbelic, json_lines
from tests.support.devices import Device, create, edit, pending_edit
from tests.support.samples import content_json

pytestmark = pytest.mark.slow

COMMANDS = "::error::boom ##[error]boom\n::warning file=a::boom"


@pytest.fixture
def devices(tmp_path):
    with closing(ReferenceServer()) as server:
        phone, tablet = (Device(tmp_path / name, server) for name in ("phone", "tablet"))
        with phone.outbox, tablet.outbox:
            yield phone, tablet


def conflict(phone, tablet, mine, theirs):
    start = phone.synced("start")
    for device, fields in ((tablet, theirs), (phone, mine)):
        device.save(edit(start, None) | {"session": content_json(**fields)})
        device.flush()
    return start


def listing(phone, *words):
    return barbelic("outbox", "--store", phone.folder, *words, timeout=60)


def test_the_printed_discard_spares_a_save_that_joined_since(devices):
    phone, _ = devices
    start = conflict(*devices, {"note": "mine"}, {"note": "theirs"})
    [shown] = re.findall(r"--discard (\S+)", listing(phone).stdout)
    phone.save(edit(start, "joined later"))
    for name in shown, shown.partition("@")[0]:
        refused = listing(phone, "--discard", name)
        assert (refused.returncode, phone.parked().mine.note) == (1, "joined later")
    [shown] = re.findall(r"--discard (\S+)", listing(phone).stdout)
    assert (listing(phone, "--discard", shown).returncode, phone.states()) == (0, [])


def test_a_conflict_of_many_sets_is_listed(devices):
    def exercises(reps):
        sets = [{"weight": 100, "reps": reps + number % 2} for number in range(100)]
        return {"exercises": [{"exerciseId": "squat", "sets": sets}] * 10}

    conflict(*devices, exercises(5), exercises(7))
    assert listing(devices[0]).stdout.endswith("0 waiting, 1 parked\n")


@pytest.mark.parametrize("form", [[], ["--json"]])
def test_users_text_is_no_command_in_a_ci_log(devices, form):
    phone, _ = devices
    conflict(*devices, {"title": COMMANDS, "note": COMMANDS}, {"note": COMMANDS[1:]})
    lines = as_lines([create(COMMANDS), create("a") | {COMMANDS: 1}, pending_edit(COMMANDS, 9)])
    port = [sys.executable, "-c", f"import sys; print({COMMANDS!r}); sys.exit({COMMANDS!r})"]
    for done in (
        listing(phone, *form),
        barbelic("prepare", *form, stdin=lines),
        barbelic("save", "--store", phone.folder, *form, stdin=lines),
        barbelic("conform", "--only", "text/copyright-sign", *form, "--", *port),
    ):
        printed = done.stdout + done.stderr
        assert "boom" in printed and not re.search(r"::(error|warning)|##\[", printed), printed
    assert json_lines(listing(phone, "--json").stdout)[0]["mine"]["note"] == COMMANDS


@pytest.mark.parametrize("form", [[], ["--json"]])
def test_an_imported_row_with_a_lone_surrogate_is_listed(devices, form):
    phone, _ = devices
    row = json.dumps({"kind": "save_workout", "request": {"userId": "\ud800", "note": "\udfff"}})
    barbelic("save", "--store", phone.folder, "--stored-rows", stdin=row)
    done = listing(phone, *form)
    assert (done.returncode, "unreadable" in done.stdout) == (0, True)


@pytest.mark.parametrize("form", [[], ["--stored-rows"]])
def test_save_holds_few_huge_lines_at_once(tmp_path, form):
    huge = json.dumps(create("a") | {"session": {"exercises": [["x" * 20] * 4] * 70_000}})
    (tmp_path / "huge.jsonl").write_text(f"{huge}\n" * 25)
    cap = 300 * 2**20
    done = barbelic(
        *("save", "--store", tmp_path / "phone", *form, tmp_path / "huge.jsonl"),
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (cap, cap)),
    )
    assert (done.returncode, done.stderr.count("huge.jsonl, line ")) == (1, 25)
