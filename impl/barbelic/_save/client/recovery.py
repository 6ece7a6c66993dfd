"""Looks for what a restore or damage has done to the outbox."""

from collections.abc import Callable
from contextlib import suppress

from barbelic._save.database import Database
from barbelic._save.dispatch import Caller, Stop, check_while_idle, find_dropped_creates
from barbelic._save.outbox import audit, restores
from barbelic_contracts import ChangeKind, OutboxFailure


class Recovery:
    def __init__(self, database: Database, caller: Caller) -> None:
        self._database, self._caller = database, caller
        self._audited = 0
        self._restores = 0

    def audit(self, emit: Callable[[ChangeKind], None]) -> None:
        with suppress(OutboxFailure):  # the next flush looks again
            damaged, self._audited = audit(self._database, self._audited)
            if damaged:
                emit("parked")

    def check(self, owner: str, emit: Callable[[ChangeKind], None]) -> Stop | None:
        """It reads from the server, so no send waits for it."""
        try:
            lost = check_while_idle(self._database, self._caller, owner)
            if isinstance(lost, Stop):
                return lost
            if lost:
                emit("journal")
            return find_dropped_creates(self._database, self._caller, owner)
        except OutboxFailure as failure:
            return Stop("storage", failure.error.message)

    def is_news(self, owner: str) -> bool:
        """Whether the server was found to have lost a save, since this was last asked."""
        before = self._restores
        with suppress(OutboxFailure), self._database.transaction(write=False) as db:
            self._restores = restores(db, owner)
        return before != self._restores
