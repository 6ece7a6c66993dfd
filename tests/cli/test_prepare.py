import json
import os
import pty
import subprocess
from importlib.metadata import version

import pytest

from barbelic._cli.main import _SUBCOMMANDS
from tests.support.cli import BARBELIC, as_lines, barbelic, json_lines
from tests.support.real_data import real_data
from tests.support.samples import COMMAND_NAMES, KEY, NOW_TEXT, command, content_json

GOOD = json.dumps(command("delete", deps={"now": NOW_TEXT})).encode()


def test_the_real_workouts_get_their_expected_keys_and_hashes():
    done = barbelic("prepare", real_data("real-workouts.jsonl"))
    got = [
        f"{r['value']['clientMutationId']}\t{r['value']['requestHash']}"
        for r in json_lines(done.stdout)
    ]
    assert (done.returncode, len(got)) == (0, 787)
    assert got == (real_data("real-workouts.expected.tsv")).read_text().splitlines()


def test_every_command_gives_one_line_in_order():
    done = barbelic("prepare", stdin=as_lines(command(name) for name in COMMAND_NAMES))
    assert (done.returncode, done.stderr) == (0, "")
    assert [
        (line["value"]["kind"], "attempt" in line["value"]) for line in json_lines(done.stdout)
    ] == [
        ("save_workout", True),
        ("update_completed_session", True),
        ("update_completed_session", True),
        ("delete_completed_session", True),
        ("pending_edit", False),
        ("pending_delete", False),
        ("save_workout", True),
        ("save_plan", True),
        ("delete_planned_session", True),
        ("save_plan", True),
    ]


def test_a_bom_crlf_and_blank_lines_change_nothing():
    clean = barbelic("prepare", stdin=GOOD + b"\n" + GOOD + b"\n")
    typed = barbelic("prepare", stdin=b"\xef\xbb\xbf" + GOOD + b"\r\n\r\n \t\n" + GOOD)
    assert (typed.returncode, typed.stdout) == (0, clean.stdout)


def test_lines_are_split_at_lf_alone():
    note = "a\u2028b\x85c"
    line = json.dumps(command("create", session=content_json(note=note)), ensure_ascii=False)
    [result] = json_lines(barbelic("prepare", stdin=line.replace(", ", ",\r")).stdout)
    assert result["value"]["payload"]["session"]["note"] == note


BAD_LINES = {
    "not JSON at column 2": b"{oops",
    "longer than 8 MiB": b'{"note": "' + b"x" * 9 * 2**20 + b'"}',
    "nested too deeply": b"[" * 1_000_000,
    "not UTF-8": b'{"note": "\xe9"}',
    '"command" is given twice': b'{"command": "create", "command": "delete"}',
    "NaN is not a number": b'{"weight": NaN}',
    'got "creat"': b'{"command": "creat"}',
    "got a list": b"[]",
}


def test_a_bad_line_is_one_refusal_that_names_it_and_later_lines_still_run():
    done = barbelic("prepare", stdin=b"\n".join([b"", *BAD_LINES.values(), GOOD]))
    *refused, last = json_lines(done.stdout)
    assert (done.returncode, last["ok"]) == (1, True)
    for number, (cause, result) in enumerate(zip(BAD_LINES, refused, strict=True), 2):
        assert result["error"]["code"] == "LG_WORKOUT_CONTRACT"
        assert result["error"]["message"].startswith(f"line {number}: ")
        assert cause in result["error"]["message"]


def test_a_line_of_exactly_the_limit_is_read():
    padded = GOOD.ljust(8 * 2**20)
    done = barbelic("prepare", stdin=padded + b"\r\n" + padded + b" \n" + GOOD)
    assert [line["ok"] for line in json_lines(done.stdout)] == [True, False, True]


@pytest.mark.parametrize(
    ("document", "count"), [(command("delete"), 1), ([command("delete")] * 3, 3)]
)
def test_a_json_file_holds_one_command_or_an_array(tmp_path, document, count):
    (tmp_path / "in.JSON").write_text(json.dumps(document, indent=2), "utf-8-sig")
    done = barbelic("prepare", tmp_path / "in.JSON")
    assert [line["ok"] for line in json_lines(done.stdout)] == [True] * count


def test_json_lines_in_a_json_file_are_told_the_cause(tmp_path):
    (tmp_path / "in.json").write_bytes(GOOD + b"\n" + GOOD)
    done = barbelic("prepare", tmp_path / "in.json")
    assert done.returncode == 1
    assert "line 2" in done.stderr
    assert ".jsonl" in done.stderr


@pytest.mark.parametrize("name", ["missing.jsonl", "."])
def test_an_unreadable_file_is_exit_2_before_any_output(tmp_path, name):
    (tmp_path / "good.jsonl").write_bytes(GOOD)
    done = barbelic("prepare", "good.jsonl", name, cwd=tmp_path)
    assert (done.returncode, done.stdout) == (2, "")
    assert f"cannot read {name}" in done.stderr


def test_each_answer_comes_before_the_next_line_is_read():
    with subprocess.Popen(
        [*BARBELIC, "prepare"], stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as port:
        port.stdin.write(GOOD + b"\n")
        port.stdin.flush()
        assert json.loads(port.stdout.readline())["ok"]


def in_a_terminal(*words):
    ours, theirs = pty.openpty()
    environment = os.environ | {"TERM": "xterm"}
    process = subprocess.Popen([*BARBELIC, *words], stdout=theirs, stderr=theirs, env=environment)
    os.close(theirs)
    shown = b""
    with open(ours, "rb", buffering=0) as screen, pytest.raises(OSError):
        while True:
            shown += screen.read(65536)
    process.wait()
    return shown.decode()


def test_a_terminal_gets_readable_lines_and_none_of_the_users_escapes(tmp_path):
    hostile = command("create", **{"\x1b]0;title\x07": 1})
    (tmp_path / "in.jsonl").write_text(as_lines([command("create"), hostile]))
    shown = in_a_terminal("prepare", tmp_path / "in.jsonl")
    assert f"line 1: save_workout  key {KEY}" in shown
    assert "1 prepared, 1 refused" in shown
    assert "\x1b]" not in shown
    assert "Preparing" not in shown


def test_long_input_shows_progress_in_a_terminal(tmp_path):
    (tmp_path / "in.jsonl").write_bytes(GOOD.ljust(2**20) + b"\n" + GOOD)
    shown = in_a_terminal("prepare", tmp_path / "in.jsonl")
    assert "Preparing" in shown
    assert "2 prepared" in shown


def test_the_version_is_the_packages():
    assert barbelic("--version").stdout == f"barbelic {version('barbelic')}\n"


@pytest.mark.parametrize("name", _SUBCOMMANDS)
def test_each_subcommand_has_help(name):
    done = barbelic(name, "--help")
    assert (done.returncode, done.stdout.split()[:3]) == (0, ["usage:", "barbelic", name])


@pytest.mark.parametrize("words", [[], ["nonsense"], ["prepare", "--nonsense"]])
def test_a_wrong_call_is_exit_2(words):
    assert barbelic(*words).returncode == 2


@pytest.mark.parametrize("closed", ["<&-", ">&-"])
def test_a_closed_standard_stream_is_exit_2(closed):
    done = subprocess.run(
        ["sh", "-c", f'"$@" {closed}', "sh", *BARBELIC, "prepare"], capture_output=True
    )
    assert (done.returncode, b"is closed" in done.stderr) == (2, True)
