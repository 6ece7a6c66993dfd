import os
import re
from contextlib import closing

import pytest

from barbelic import connect, encode_stored_row, prepare_command, request_json
from barbelic._cli import demo
from barbelic._cli.main import main
from tests.support.cli import ROOT, as_lines, barbelic, json_lines
from tests.support.devices import create, details, edit, held, pending_delete, pending_edit
from tests.support.gateway import answer
from tests.support.real_data import real_data
from tests.support.samples import OTHER_USER, USER, uid

pytestmark = pytest.mark.slow


def save(store, *commands):
    return barbelic("save", "--store", store, stdin=as_lines(commands))


def sync(store, server="embedded", user=USER, **options):
    return barbelic("sync", "--store", store, "--server", server, "--user", user, **options)


def test_the_real_workouts_reach_postgres_and_read_back_digit_for_digit(tmp_path, dsn):
    assert barbelic("save", "--store", tmp_path, real_data("real-workouts.jsonl")).returncode == 0
    commands = json_lines(real_data("real-workouts.jsonl").read_text("utf-8"))
    sent = [request_json(prepare_command(each).unwrap().request) for each in commands]
    stored = {}
    with closing(connect(dsn)) as server:
        for user in {request["userId"] for request in sent}:
            assert sync(tmp_path, dsn, user).returncode == 0
            stored |= {detail["sourceRef"]: detail["session"] for detail in details(server, user)}
    assert len(stored) == 787
    for given, request in zip(commands, sent, strict=True):
        session = stored[request["sourceRef"]]
        for exercise, logged in zip(
            session["exercises"], given["session"]["exercises"], strict=True
        ):
            del exercise["existingExerciseId"]
            for each, as_logged in zip(exercise["sets"], logged["sets"], strict=True):
                del each["existingSetId"]
                assert each.get("weight") == as_logged.get("weight")
        assert session == request["payload"]["session"]


def test_save_prints_each_outcome_in_order(tmp_path):
    done = save(
        tmp_path, create("a"), create("a"), create("b"), {}, pending_edit("c"), pending_delete()
    )
    lines = json_lines(done.stdout)
    assert lines[0] == {"ok": True, "value": {"outcome": "queued", "recordId": f"pending:{uid(1)}"}}
    assert [
        line["value"]["outcome"] if line["ok"] else line["error"]["kind"] for line in lines
    ] == [
        "queued",
        "already_queued",
        "identity_conflict",
        "invalid_input",
        "merged_into_create",
        "dropped_create",
    ]
    assert (done.returncode, re.findall("^line (.)", done.stderr, re.MULTILINE)) == (1, ["3", "4"])


def test_stored_rows_are_taken_over_and_unreadable_ones_are_named(tmp_path):
    cases = json_lines((ROOT / "tests/save/prepare/reconstructed_rows.jsonl").read_text("utf-8"))
    done = barbelic(
        "save", "--store", tmp_path, "--stored-rows", stdin=as_lines(c["row"] for c in cases)
    )
    assert (done.returncode, done.stderr.count("parked as unreadable")) == (1, 2)
    assert barbelic("outbox", "--store", tmp_path).stdout.endswith("12 waiting, 2 parked\n")


def test_sync_is_0_only_when_that_user_has_nothing_left(tmp_path, gateway):
    save(tmp_path, create("mine"), create("theirs", 2, OTHER_USER))
    token = gateway.token(USER)
    environment = os.environ | {"BARBELIC_TOKEN": token, "BARBELIC_API_KEY": "project-key"}
    gateway.script(lambda exchange: exchange.send(503, b"", {"Retry-After": "600"}))
    first = sync(tmp_path, gateway.url, env=environment)
    assert (first.returncode, "HTTP 503" in first.stdout) == (1, True)
    assert sync(tmp_path, gateway.url, env=environment).returncode == 0
    assert gateway.requests[-1].headers["apikey"] == "project-key"
    [left] = json_lines(barbelic("outbox", "--store", tmp_path, "--json").stdout)
    assert left["userId"] == OTHER_USER
    assert not any(token.encode() in file.read_bytes() for file in tmp_path.iterdir())


def test_a_conflict_is_shown_with_both_versions_and_resolved(tmp_path, dsn):
    phone, tablet = tmp_path / "phone", tmp_path / "tablet"
    save(phone, create("start"))
    sync(phone, dsn)
    with closing(connect(dsn)) as server:
        [workout] = details(server)
        save(tablet, edit(workout, "theirs \x1b[2J"))
        save(phone, edit(workout, "mine \x9b"))
        assert [sync(store, dsn).returncode for store in (tablet, phone)] == [0, 1]
        shown = barbelic("outbox", "--store", phone).stdout
        assert '- note "theirs \\u001b[2J"\n    + note "mine \\u009b"' in shown
        assert re.search("--keep-mine (2@[0-9a-f]{8}) or --discard \\1", shown)
        [row] = json_lines(barbelic("outbox", "--store", phone, "--json").stdout)
        assert (row["reason"], row["theirs"]["revision"]) == ("conflict", 2)
        assert barbelic("outbox", "--store", phone, "--retry", 2).returncode == 1
        assert barbelic("outbox", "--store", phone, "--keep-mine", 2).returncode == 0
        assert (sync(phone, dsn).returncode, held(server)) == (0, [("mine \x9b", 3)])


def test_a_wrong_token_parks_nothing_and_blocked_rows_are_retried_together(tmp_path, gateway):
    save(tmp_path, create("one"), create("two", 2))
    wrong, right = (os.environ | {"BARBELIC_TOKEN": gateway.token(u)} for u in (OTHER_USER, USER))
    assert "0 parked, 2 left" in sync(tmp_path, gateway.url, env=wrong).stdout
    gateway.script(answer, *[lambda exchange: exchange.send(403, b'{"code": "42501"}')] * 2)
    assert "2 parked" in sync(tmp_path, gateway.url, env=right).stdout
    barbelic("outbox", "--store", tmp_path, "--retry", "all")
    assert sync(tmp_path, gateway.url, env=right).returncode == 0


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["sync", "--store", "typo", "--server", "embedded", "--user", USER], "no store at typo"),
        (["sync", "--store", "empty", "--server", "embedded", "--user", "me"], "expected a UUID"),
        (
            ["sync", "--store", "empty", "--server", "http://127.0.0.1:1", "--user", USER],
            "BARBELIC_TOKEN",
        ),
        (["sync", "--store", "empty", "--server", "nonsense", "--user", USER], "URL"),
        (["outbox", "--store", "empty", "--discard", "7"], "no parked row is numbered 7"),
        (["outbox", "--store", "."], "no store at ."),
        (["outbox", "--store", "broken"], "not a database"),
        (["save", "--store", "broken/outbox.sqlite3"], "storage"),
    ],
)
def test_what_cannot_run_is_exit_2_with_its_cause(tmp_path, words, cause):
    (tmp_path / "empty").mkdir()
    (tmp_path / "broken").mkdir()
    (tmp_path / "broken" / "outbox.sqlite3").write_text("plain text, " * 100)
    done = barbelic(*words, cwd=tmp_path)
    assert (done.returncode, cause in done.stderr) == (2, True), done.stderr


def test_a_trial_store_moves_to_a_real_server_only_when_it_is_told_to(tmp_path, dsn):
    save(tmp_path, create("trial"))
    assert sync(tmp_path).returncode == 0
    save(tmp_path, create("waiting", 2))
    with closing(connect(dsn)) as server:
        refused = sync(tmp_path, dsn)
        assert (refused.returncode, held(server)) == (1, [])
        assert "--adopt-server" in refused.stdout
        arguments = ("--store", tmp_path, "--server", dsn, "--user", USER)
        assert barbelic("sync", *arguments, "--adopt-server").returncode == 0
        assert sorted(held(server)) == [("trial", 1), ("waiting", 1)]
    assert sync(tmp_path).returncode == 1


def test_saves_that_wait_for_a_real_server_never_go_to_the_embedded_one(tmp_path):
    save(tmp_path, create("one"))
    assert sync(tmp_path, f"host={tmp_path}").returncode == 1
    assert (
        sync(tmp_path).returncode,
        barbelic("outbox", "--store", tmp_path).stdout.count("1 waiting, 0"),
    ) == (2, 1)


def test_sync_says_when_only_other_users_have_rows(tmp_path):
    save(tmp_path, create("one"))
    done = sync(tmp_path, user=OTHER_USER)
    assert (done.returncode, "Other users do" in done.stdout) == (0, True)


def test_a_row_that_is_parked_for_unstorable_text_is_named_too(tmp_path):
    row = encode_stored_row(prepare_command(create("first")).unwrap())
    row["request"]["session"]["note"] = "\ud83d"
    done = barbelic("save", "--store", tmp_path, "--stored-rows", stdin=as_lines([row]))
    assert (done.returncode, "parked as unreadable" in done.stderr) == (1, True)


def test_a_stored_row_is_kept_as_it_was_written(tmp_path):
    row = '{"kind" : 1e999, "count": 123456789012345678901234567890}'
    barbelic("save", "--store", tmp_path, "--stored-rows", stdin=row + "\r\n")
    assert (
        json_lines(barbelic("outbox", "--store", tmp_path, "--json").stdout)[0]["original"] == row
    )


def test_the_demo_runs_on_postgres_again_and_again(dsn):
    for _ in range(2):
        done = barbelic("demo", "--server", dsn, "--json")
        assert done.returncode == 0
        assert "revision 4" in json_lines(done.stdout)[-2]["seen"]


def test_the_demo_says_when_the_server_is_not_installed(empty_dsn):
    done = barbelic("demo", "--server", empty_dsn)
    assert (done.returncode, "that is installed" in done.stderr) == (2, True)


def test_the_demo_fails_when_the_server_is_not_what_was_meant(monkeypatch, capsys):
    monkeypatch.setattr(demo.Client, "parked", lambda client: ())
    assert main(["demo"]) == 1
    assert "IS NOT" in capsys.readouterr().out
