"""Records that were deleted here, and that a device has put back on a restored server.

A server that lacks a record cannot keep its delete, so only this store remembers it.
"""

from collections.abc import Iterable

from barbelic._save.client.snapshots import Snapshots, Version
from barbelic._save.database import Database
from barbelic._save.outbox import Confirmed, Held, recovery


class Returned:
    def __init__(self, database: Database, snapshots: Snapshots) -> None:
        self._database, self._snapshots = database, snapshots
        self._searched: set[Confirmed] = set()

    def delete_again(self, owner: str, listed: Iterable[Version]) -> bool:
        """Says whether any of these versions is of such a record."""
        deletes, found = self._deletes(owner), False
        for version in listed if deletes else ():
            if (source := str((detail := version.json()).get("sourceRef"))) in deletes:
                back = Held(version.id, version.revision + 1, detail, deleted=True)
                found |= recovery.delete_again(self._database, owner, back, deletes[source])
        return found

    def search_snapshots(self, owner: str) -> bool:
        """The record may have been listed again before its delete was found to be lost."""
        deletes = self._deletes(owner)
        if not (new := set(filter(None, deletes.values())) - self._searched):
            return False
        records = (record for record, source in self._snapshots.sources(owner) if source in deletes)
        versions = (self._snapshots.version(owner, record) for record in records)
        found = self.delete_again(owner, filter(None, versions))
        self._searched |= new
        return found

    def _deletes(self, owner: str) -> dict[str, Confirmed | None]:
        with self._database.transaction(write=False) as db:
            return recovery.unkept_deletes(db, owner)
