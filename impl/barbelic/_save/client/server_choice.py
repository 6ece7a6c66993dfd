"""Chooses between the embedded server and a real one, and moves a store from one to another.

A store that began with a real server may not have reached it yet, and so has no id to refuse
another by. The embedded server would take the saves that wait, and call them delivered.
"""

from contextlib import closing
from pathlib import Path

from barbelic._save.client.snapshots import Snapshots
from barbelic._save.database import Database
from barbelic._save.kinds import type_of_detail
from barbelic._save.outbox import confirmed, put_back_listed, put_back_receipt
from barbelic._save.server import ReferenceServer

_EMBEDDED = "embedded-server.sqlite3"
_REAL = "uses-a-real-server"


def use_embedded_server(folder: Path) -> ReferenceServer:
    if (folder / _REAL).exists() and not (folder / _EMBEDDED).exists():
        raise ValueError(f"{folder} is a store for a real server; use a new folder for a trial")
    return ReferenceServer(folder / _EMBEDDED)


def use_real_server(folder: Path) -> None:
    (folder / _REAL).touch(mode=0o600)


def queue_for_new_server(
    folder: Path, database: Database, snapshots: Snapshots, old_server: str | None
) -> None:
    """Queues every owner's records, so that they count as unsent and a logout erases none."""
    with database.transaction(write=False) as db:
        receipts = list(confirmed(db, "generation > 0 ORDER BY generation DESC"))
    for receipt in receipts:  # it skips all but the newest of each record
        put_back_receipt(database, receipt)
    versions = snapshots.versions()
    if (folder / _EMBEDDED).exists():  # after a logout, only this file has a trial's records
        with closing(ReferenceServer(folder / _EMBEDDED)) as trial:
            versions += trial._versions() if trial._server_id == old_server else []
    for owner in {owner for owner, _ in versions}:
        own = ((type_of_detail(each), each) for whose, each in versions if whose == owner)
        put_back_listed(database, owner, [(kind, each) for kind, each in own if kind])
