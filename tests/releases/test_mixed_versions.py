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
from tests.support.devices import held
from tests.support.postgres import sql

RELEASES = {"0.1.0": "df019bb", "0.1.1": "7735d4b"}


@pytest.mark.parametrize("migration", [3, 4])
def test_this_client_keeps_its_saves_until_the_server_is_upgraded(empty_dsn, tmp_path, migration):
    for each in migrations()[:migration]:
        sql(empty_dsn, each.sql)
    with closing(connect(empty_dsn)) as server, closing(App(tmp_path, server)) as phone:
        assert (phone.log("waits").kind, phone.sync()) == ("queued", "upgrade_required")
        assert (phone.unsent(), held(server)) == (1, [])
        install(empty_dsn)
        assert (phone.sync(), held(server)) == ("online", [("waits", 1)])


@pytest.mark.parametrize("commit", RELEASES.values(), ids=RELEASES)
def test_an_old_client_plays_its_demo_on_this_server(dsn, tmp_path, commit):
    git = ["git", "-C", ROOT, "archive", commit, "impl", "contracts"]
    source = subprocess.run(git, capture_output=True)
    if source.returncode:
        pytest.skip(f"this checkout's history lacks {commit}")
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
