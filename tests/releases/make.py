"""Adds what this version stores to tests/releases: python -m tests.releases.make VERSION"""

import hashlib
import sqlite3
import sys
import tempfile
from contextlib import closing
from dataclasses import replace
from datetime import date
from pathlib import Path

from barbelic import Outbox, ReferenceServer
from barbelic._save.server.migration_files import migrations
from tests.releases import project
from tests.support.apps import App
from tests.support.backups import back_up_server
from tests.support.cli import BARBELIC
from tests.support.devices import lose_reply, lose_request
from tests.support.samples import NOW, command, content_json, plan, session


def on(day, note):
    return session(note, day=date(2026, 3, day))


def opened(app, day):
    [entry] = [e for e in app.journal() if e.kind == "workout" and e.session.date.day == day]
    return app.open_workout(entry.record_id).unwrap()


def leave_work_in_every_state(phone, tablet):
    phone.save(phone.new_workout(on(1, "synced")).unwrap())
    plan_id = phone.save(phone.new_plan(plan("planned")).unwrap()).copy.session_id
    phone.save(phone.new_workout(on(3, "start")).unwrap())
    stale = opened(phone, 3)
    tablet.refresh()
    tablet.save(opened(tablet, 3).with_session(on(3, "theirs")))
    tablet.save(tablet.new_workout(on(4, "from the tablet")).unwrap())
    phone.save(stale.with_session(on(3, "in conflict")))
    phone.refresh()
    phone.network.script(lose_reply)
    phone.save(phone.new_workout(on(5, "reply lost")).unwrap())
    phone.go_offline()
    phone.save(opened(phone, 5).with_session(on(5, "edited behind it")))
    phone.save(phone.new_workout(on(6, "never sent")).unwrap())
    phone.autosave(opened(phone, 1).with_session(replace(on(1, "half typed"), started_at=NOW)))
    row = command("legacy_plan_row")["row"]
    row["request"]["intent"]["sessionId"] = plan_id
    row["request"]["plan"] = content_json(date="2026-03-02", note="old plan row")
    with Outbox(phone.folder) as outbox:
        assert all(each.unwrap() for each in outbox.import_rows([row, "{not json"]))


def dump(file, target):
    with closing(sqlite3.connect(file)) as db:
        head = [
            f"PRAGMA {name} = {db.execute(f'PRAGMA {name}').fetchone()[0]};"
            for name in ("application_id", "user_version")
        ]
        target.write_text("\n".join([*head, *db.iterdump(), ""]), "utf-8")


def stop_in_the_middle_of_a_restore(phone, tablet, writes=12):
    """The server loses a write of each kind. The phone's network fails after `writes` sends."""
    for day in range(1, 5):
        phone.save(phone.new_workout(on(day, "start")).unwrap())
    restore = back_up_server(phone.network.server)
    tablet.refresh()
    phone.save(opened(phone, 1).with_session(on(1, "lost edit")))
    phone.delete(opened(phone, 2))
    phone.save(opened(phone, 3).with_session(on(3, "lost, and diverged")))
    tablet.save(opened(tablet, 4).with_session(on(4, "lost edit of the tablet")))
    tablet.save(tablet.new_workout(on(5, "lost workout of the tablet")).unwrap())
    phone.save(phone.new_workout(on(8, "lost with its delete")).unwrap())
    phone.delete(opened(phone, 8))
    phone.save(phone.new_plan(plan("lost plan")).unwrap())
    phone.save(phone.new_workout(on(6, "lost workout")).unwrap())
    phone.refresh()
    phone.go_offline()
    phone.save(opened(phone, 6).with_session(on(6, "edited behind a lost workout")))
    phone.save(phone.new_workout(on(7, "deleted after a restart")).unwrap())
    phone.restart()
    phone.go_offline()
    phone.delete(opened(phone, 7))
    restore()
    with App(tablet.folder.with_name("watch"), tablet.network.server).client as watch:
        watch.save(opened(watch, 3).with_session(on(3, "theirs")))
    phone.network.script(*[lambda send: send()] * writes, lose_reply, *[lose_request] * 20)
    phone.go_online()


def store(scenario, target):
    target.mkdir()
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        with closing(ReferenceServer()) as server:
            phone, tablet = App(folder / "phone", server), App(folder / "tablet", server)
            with closing(phone), closing(tablet):
                scenario(phone, tablet)
            (folder / "embedded-server.sqlite3").write_bytes(server._tables._db.serialize())
        for file in (*folder.glob("*.sqlite3"), *phone.folder.glob("*.sqlite3")):
            dump(file, target / f"{file.stem}.sql")


def main(version):
    release = Path(__file__).with_name(version)
    store(leave_work_in_every_state, release)
    store(stop_in_the_middle_of_a_restore, release / "restoring")
    project.dump(BARBELIC, release / "project.json")
    lines = (f"{hashlib.sha256(each.sql).hexdigest()}  {each.name}\n" for each in migrations())
    (release / "migrations.sha256").write_text("".join(lines))


if __name__ == "__main__":
    main(sys.argv[1])
