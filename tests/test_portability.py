"""A short use of every command and of the client, in folders with awkward names.

.ci/windows-check runs this file on Windows' CPython, so it needs only pytest and no shell.
"""

import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

pytestmark = pytest.mark.slow

USER = "11111111-1111-4111-8111-111111111111"
SESSION = {
    "date": "2026-03-01",
    "note": "스쿼트",
    "exercises": [{"exerciseId": "squat", "sets": [{"reps": 5}]}],
}
SHOP = """\
from typing import NewType
OrderId = NewType("OrderId", str)
BuyerId = NewType("BuyerId", str)
def größe(order: OrderId) -> None: ...
"""
APP = "from shop import *\ndef f(order: OrderId, buyer: BuyerId) -> None: größe({})\n"
SAVING = f"""
import asyncio, datetime, os, sys
from barbelic import ANY_EXERCISE, AsyncClient, FixedAuth
from barbelic_contracts import Exercise, Session, WorkoutSet

async def main():
    squat = Exercise(exercise_id="squat", sets=[WorkoutSet(reps=5)])
    session = Session(date=datetime.date(2026, 3, 1), exercises=[squat])
    async with AsyncClient("störe", auth=FixedAuth("{USER}"), catalog=ANY_EXERCISE) as client:
        for _ in range(int(sys.argv[1])):
            outcome = await client.save((await client.new_workout(session)).unwrap())
            assert outcome.kind in ("saved", "queued"), outcome
        if sys.argv[1] != "0":
            os._exit(0)
        await client.sync()
        print(len(await client.journal()))

asyncio.run(main())
"""


@pytest.fixture(scope="module", autouse=True)
def awkward_temporary_folder(tmp_path_factory):
    folder = str(tmp_path_factory.mktemp("tëmp dir"))
    with pytest.MonkeyPatch.context() as patch:
        for name in ("TMPDIR", "TEMP", "TMP"):
            patch.setenv(name, folder)
        yield


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    (tmp_path / "my prøject").mkdir()
    monkeypatch.chdir(tmp_path / "my prøject")
    return tmp_path / "my prøject"


def run(*words, status=0):
    done = subprocess.run(list(map(str, words)), input=b"", capture_output=True)
    said = done.stdout.decode("utf-8")
    assert done.returncode == status, said + done.stderr.decode(errors="replace")
    return said


def barbelic(*words, status=0):
    return run(sys.executable, "-m", "barbelic", *words, status=status)


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, "utf-8")


def test_the_guarantees_hold():
    assert "Passed" in barbelic("check")
    assert "Fix" in barbelic("explain", "cast")


def test_a_project_is_described_gated_and_guarded(folder):
    write(folder / "pyproject.toml", '[project]\nname = "shop"\nversion = "1.0.0"\n')
    write(folder / "src/shop/__init__.py", SHOP)
    barbelic("init")
    barbelic("guard", "--mutate", "größe")
    app = folder / "src/app.py"
    write(app, APP.format("order"))
    barbelic("check", "src")

    before = app.stat()
    write(app, APP.format("buyer"))  # of the same size, and given the same time
    os.utime(app, ns=(before.st_atime_ns, before.st_mtime_ns))
    (finding,) = json.loads(barbelic("check", "src", "--json", status=1))["findings"]
    assert (finding["path"], finding["line"]) == ("src/app.py", 2)
    barbelic("check", "src", "--write-baseline")
    barbelic("check", "src")

    barbelic("guard")
    write(folder / "src/shop/__init__.py", SHOP.replace("order: OrderId", "order: str"))
    assert "größe" in barbelic("guard", "--format", "markdown", status=1)


def test_a_save_is_prepared_queued_and_delivered(folder):
    command = {"command": "create", "userId": USER, "session": SESSION}
    write(folder / "workout.jsonl", json.dumps(command, ensure_ascii=False) + "\n")
    assert "스쿼트" in barbelic("prepare", "--json", "workout.jsonl")
    barbelic("save", "--store", "phone", "workout.jsonl")
    assert "스쿼트" in barbelic("outbox", "--store", "phone", "--json")
    barbelic("sync", "--store", "phone", "--server", "embedded", "--user", USER)
    assert barbelic("outbox", "--store", "phone", "--json") == ""
    barbelic("demo")


def test_processes_that_share_a_store_and_die_lose_no_save():
    with ThreadPoolExecutor() as pool:
        list(pool.map(lambda count: run(sys.executable, "-c", SAVING, count), [3, 4]))
    assert run(sys.executable, "-c", SAVING, 0).strip() == "7"


def test_a_port_may_be_a_script(folder):
    port = folder / ("port.cmd" if os.name == "nt" else "port")
    start, words = ("@", "%*") if os.name == "nt" else ("#!/bin/sh\nexec ", '"$@"')
    write(port, f'{start}"{sys.executable}" -m barbelic {words}\n')
    port.chmod(0o755)
    command = ["--timeout", "60", "--", os.path.join(".", port.name)]
    barbelic("conform", "--only", "text/*", *command, "prepare")
    barbelic("conform", "--suite", "delivery", "--only", "order/*", *command, "delivery-port")


def test_the_kit_and_the_server_are_written_and_tested(folder):
    barbelic("kit", "kit")
    barbelic("kit", "--check", "kit")
    barbelic("server", "export", "migrations")
    assert b"\r" not in next((folder / "migrations").iterdir()).read_bytes()
    barbelic("conform", "--suite", "server", "--server", "embedded", "--timeout", "60")
    case = "len('')  # barbelic: ok\nlen(1)  # barbelic: forbidden\n"
    write(folder / "cases/ids_text_as_user.py", case)
    options = ["--suite", "types", "--cases", "cases", "--only", "ids_text_as_user"]
    barbelic("conform", *options, "--", sys.executable, "{file}")
