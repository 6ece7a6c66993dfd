"""A client and a server are upgraded at different times."""

import os
import subprocess
import sys
from contextlib import closing

import pytest

from barbelic import connect
from barbelic._save.server.install import install
from barbelic._save.server.migration_files import migrations
from tests.support.apps import App
from tests.support.cli import ROOT
from tests.support.devices import Device, create, held, lose_reply
from tests.support.postgres import sql

FIRST_RELEASE = "df019bb"


@pytest.fixture
def old_server(empty_dsn):
    for migration in migrations()[:3]:
        sql(empty_dsn, migration.sql)
    with closing(connect(empty_dsn)) as server:
        yield server


@pytest.mark.parametrize("upgraded_midway", [False, True])
def test_this_client_works_against_migration_3(old_server, empty_dsn, tmp_path, upgraded_midway):
    phone, tablet = App(tmp_path / "phone", old_server), App(tmp_path / "tablet", old_server)
    with phone.client, tablet.client:
        phone.log("start")
        tablet.refresh()
        stale = tablet.reopen()
        phone.network.script(lose_reply)
        assert phone.rewrite("edited").kind == "queued"
        if upgraded_midway:
            assert install(empty_dsn) == [each.name for each in migrations()[3:]]
        assert (phone.sync(), held(old_server)) == ("online", [("edited", 2)])
        assert tablet.save(stale.with_session(stale.session)).reason == "conflict"
        tablet.resolve(*tablet.parked(), "keep_mine").unwrap()
        assert (tablet.sync(), phone.sync()) == ("online", "online")
        assert (held(old_server), phone.shows()) == ([("start", 3)], [("start", "synced")])


def test_a_restored_server_at_migration_3_gets_back_what_it_lost(old_server, empty_dsn, tmp_path):
    phone = Device(tmp_path, old_server)
    with phone.outbox:
        phone.synced("lost")
        sql(
            empty_dsn,
            "truncate barbelic.records, barbelic.workout_mutation_receipts, barbelic.owners",
        )
        phone.save(create("next", 2))
        assert phone.flush().stop == "drained"
    assert sorted(held(old_server)) == [("lost", 1), ("next", 1)]


def test_the_first_releases_client_plays_its_demo_on_this_server(dsn, tmp_path):
    git = ["git", "-C", ROOT, "archive", FIRST_RELEASE, "impl", "contracts"]
    source = subprocess.run(git, capture_output=True)
    if source.returncode:
        pytest.skip(f"this checkout's history lacks {FIRST_RELEASE}")
    subprocess.run(["tar", "-x", "-C", tmp_path], input=source.stdout, check=True)
    program = (
        "import barbelic, runpy, sys; assert barbelic.__file__.startswith(sys.argv.pop(1));"
        "runpy.run_module('barbelic', run_name='__main__')"
    )
    done = subprocess.run(
        [sys.executable, "-c", program, tmp_path, "demo", "--server", dsn],
        env=os.environ | {"PYTHONPATH": f"{tmp_path / 'impl'}{os.pathsep}{tmp_path / 'contracts'}"},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout + done.stderr
    assert sql(dsn, "select from barbelic.records")
