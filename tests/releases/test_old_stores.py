"""Each folder here is a dump of what a release stored. None is ever edited or made again."""

import hashlib
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from barbelic import ANY_EXERCISE, Client, FixedAuth, Outbox, ReferenceServer
from tests.support.apps import App, Time
from tests.support.cli import ROOT
from tests.support.devices import held, notes
from tests.support.samples import NOW, OTHER_USER, USER

RELEASES = sorted(Path(__file__).parent.glob("[0-9]*"))
each_release = pytest.mark.parametrize("release", RELEASES, ids=lambda folder: folder.name)


def load(dumps, folder):
    for dump in dumps.glob("*.sql"):
        with closing(sqlite3.connect(folder / f"{dump.stem}.sqlite3")) as db:
            db.executescript(dump.read_text())


@each_release
def test_a_store_opens_whole_and_finishes_its_work(release, tmp_path):
    load(release, tmp_path)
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


@pytest.mark.parametrize("release", RELEASES[1:], ids=lambda folder: folder.name)
def test_a_store_in_the_middle_of_a_restore_finishes_it(release, tmp_path):
    load(release / "restoring", tmp_path)
    server = ReferenceServer(tmp_path / "embedded-server.sqlite3")
    with closing(server), closing(App(tmp_path, server)) as app:
        [parked] = app.parked()
        assert (parked.mine.note, parked.theirs.session.note) == ("lost, and diverged", "theirs")
        app.resolve(parked, "keep_mine").unwrap()
        app.refresh()
        assert app.unsent() == 0
        assert (
            sorted(note for note, _ in app.shows())
            == notes(server)
            == [
                "edited behind a lost workout",
                "lost edit",
                "lost edit of the tablet",
                "lost plan",
                "lost workout of the tablet",
                "lost, and diverged",
            ]
        )


def forget_receipts(folder):
    """Leaves a device that has only read."""
    with closing(sqlite3.connect(folder / "outbox.sqlite3")) as db, db:
        db.execute("DELETE FROM receipts")


@each_release
def test_an_old_store_that_has_only_read_knows_its_server(release, tmp_path):
    load(release, tmp_path)
    forget_receipts(tmp_path)
    server = ReferenceServer(tmp_path / "embedded-server.sqlite3")
    with closing(server), closing(App(tmp_path, server)) as app:
        assert (app.sync(), "never sent" in notes(server)) == ("unsent", True)  # it has drafts


@each_release
@pytest.mark.parametrize("first_user", [USER, OTHER_USER])
@pytest.mark.parametrize("has_receipts", [True, False])
def test_an_old_store_sends_nothing_to_another_server(release, tmp_path, first_user, has_receipts):
    load(release, tmp_path)
    if not has_receipts:
        forget_receipts(tmp_path)
    with closing(App(tmp_path, staging := ReferenceServer(), first_user)) as app:
        app.auth.become(USER)
        assert (app.sync(), app.network.writes, len(app.journal())) == ("other_server", [], 6)
        app.adopt_server().unwrap()
        app.refresh()
    assert {"from the tablet", "never sent"} <= set(notes(staging))


@each_release
def test_a_released_migration_is_never_edited(release):
    for line in (release / "migrations.sha256").read_text().splitlines():
        digest, name = line.split()
        script = (ROOT / "impl/barbelic/_save/server/migrations" / name).read_text("utf-8")
        assert hashlib.sha256(script.encode()).hexdigest() == digest, name
