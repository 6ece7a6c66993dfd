"""Each folder here is a dump of what a release stored. None is ever edited or made again."""

import hashlib
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from barbelic import ANY_EXERCISE, Client, FixedAuth, Outbox, ReferenceServer
from tests.support.apps import Time
from tests.support.cli import ROOT
from tests.support.devices import held
from tests.support.samples import NOW, USER

RELEASES = sorted(Path(__file__).parent.glob("[0-9]*"))
each_release = pytest.mark.parametrize("release", RELEASES, ids=lambda folder: folder.name)


@each_release
def test_a_store_opens_whole_and_finishes_its_work(release, tmp_path):
    for dump in release.glob("*.sql"):
        with closing(sqlite3.connect(tmp_path / f"{dump.stem}.sqlite3")) as db:
            db.executescript(dump.read_text())
    options = {"auth": FixedAuth(USER), "catalog": ANY_EXERCISE, "timers": Time()}
    with Client(tmp_path, network_available=False, **options) as client:
        states = " ".join(entry.sync for entry in client.journal())
        assert states == "sync_pending sync_pending synced parked sync_pending synced"
        draft = client.draft()
        assert (draft.session.note, draft.session.started_at) == ("half typed", NOW)
        client.save(draft)
        client.resolve(*client.parked(), "keep_mine").unwrap()
        client.set_network(available=True)
        client.sync()
    with Outbox(tmp_path) as outbox:
        assert [row.original for row in outbox.rows()] == ["{not json"]
    with closing(ReferenceServer(tmp_path / "embedded-server.sqlite3")) as server:
        assert dict(held(server)) == {
            "half typed": 2,
            "old plan row": 2,
            "in conflict": 3,
            "from the tablet": 1,
            "edited behind it": 2,
            "never sent": 1,
        }


@each_release
def test_a_released_migration_is_never_edited(release):
    for line in (release / "migrations.sha256").read_text().splitlines():
        digest, name = line.split()
        script = (ROOT / "impl/barbelic/_save/server/migrations" / name).read_text("utf-8")
        assert hashlib.sha256(script.encode()).hexdigest() == digest, name
