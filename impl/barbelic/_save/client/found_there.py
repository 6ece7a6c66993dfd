"""Saves that counted as delivered because the server already held the same content.

Their receipts were made on this device, so the server cannot be asked for them. Only its changes
can show that it has lost one since.
"""

from barbelic._save.client.snapshots import Snapshots
from barbelic._save.database import Database
from barbelic._save.outbox import DELETES, newest_receipt, recovery

_MADE_HERE = (
    "SELECT record, revision, updated_at, kind FROM receipts WHERE owner = ? AND generation = 0"
)

Found = tuple[str, int, str, str]


class FoundThere:
    def __init__(self, database: Database, snapshots: Snapshots) -> None:
        self._database, self._snapshots = database, snapshots
        self._listed: set[Found] = set()

    def unlisted(self, owner: str, *, from_the_start: bool) -> set[Found]:
        """Call it before a page is asked for: the page says nothing of what is found later."""
        if from_the_start:
            self._listed.clear()
        with self._database.transaction(write=False) as db:
            return set(db.execute(_MADE_HERE, (owner,))) - self._listed

    def send_lost_again(self, owner: str, unlisted: set[Found]) -> bool:
        """For when the changes have been read to their end. Says whether any was lost."""
        self._listed.update(each for each in unlisted if self._is_listed(owner, *each))
        lost = sorted(unlisted - self._listed)
        for record, revision, _, _ in lost:
            with self._database.transaction(write=False) as db:
                receipt = newest_receipt(db, owner, record)
            if receipt and receipt.revision == revision:
                recovery.forget(self._database, receipt)
        return bool(lost)

    def _is_listed(self, owner: str, record: str, revision: int, time: str, kind: str) -> bool:
        version = self._snapshots.version(owner, record)
        if kind in DELETES:
            return not (version and version.detail)
        return version is not None and (
            version.revision > revision or version.stamp() == (revision, time)
        )
