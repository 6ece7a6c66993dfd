"""Records that were deleted here, and that a device has put back on a restored server.

A server that lacks a record cannot keep its delete, so only this store remembers it.
"""

from collections.abc import Iterable

from barbelic._save.client.snapshots import Snapshots, Version
from barbelic._save.database import Database
from barbelic._save.outbox import Held, recovery


class Returned:
    def __init__(self, database: Database, snapshots: Snapshots) -> None:
        self._database, self._snapshots = database, snapshots
        self._absent: set[tuple[str, str]] = set()  # an owner and a sourceRef that no snapshot has

    def listed(self, owner: str, versions: Iterable[Version]) -> None:
        if self._absent:
            self._absent -= {(owner, str(each.json().get("sourceRef"))) for each in versions}

    def delete_again(self, owner: str) -> bool:
        """For when the changes have been read to their end. Says whether any has returned."""
        with self._database.transaction(write=False) as db:
            deletes = recovery.unkept_deletes(db, owner)
        unknown = {(owner, source) for source in deletes} - self._absent
        found = False
        for record, source in self._snapshots.sources(owner) if unknown else ():
            if source in deletes and (version := self._snapshots.version(owner, record)):
                back = Held(record, version.revision, version.json(), deleted=True)
                found |= recovery.delete_again(self._database, owner, back, deletes[source])
        self._absent |= set() if found else unknown
        return found
