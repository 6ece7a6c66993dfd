"""Creates that were deleted while they counted as never sent, and may have been sent all the same.

A store cannot tell that it was restored from a backup, so this goes for every row that was there
when it was opened. The server's feed is searched for each, and what is found there is deleted.
"""

from collections.abc import Mapping
from sqlite3 import Connection

from barbelic._save.outbox import rules, tables
from barbelic._save.outbox.model import Row, delete_of


def note(db: Connection, create: Row) -> None:
    db.execute("INSERT OR IGNORE INTO dropped VALUES (?, ?, 0)", (create.owner, create.source_ref))


def searched_to(db: Connection, owner: str) -> int | None:
    """Where in the feed the search goes on. `None` if there is nothing to look for."""
    query = "SELECT min(CAST(searched_to AS INTEGER)) FROM dropped WHERE owner = ?"
    position: int | None = db.execute(query, (owner,)).fetchone()[0]
    return position


def search(
    db: Connection, owner: str, start: int, end: int | None, listed: Mapping[str, str]
) -> None:
    """Takes the workouts of one page, as ids by sourceRef. The feed's last page has no `end`."""
    query = "SELECT source_ref FROM dropped WHERE owner = ? AND CAST(searched_to AS INTEGER) = ?"
    for (source_ref,) in db.execute(query, (owner, start)).fetchall():
        named = "owner = ? AND source_ref = ?", (owner, source_ref)
        if source_ref in listed:
            _delete(db, delete_of(owner, listed[source_ref], source_ref, 1))
        if source_ref in listed or end is None:
            db.execute(f"DELETE FROM dropped WHERE {named[0]}", named[1])
        else:
            db.execute(f"UPDATE dropped SET searched_to = ? WHERE {named[0]}", (end, *named[1]))


def _delete(db: Connection, delete: Row) -> None:
    """On revision 1, so that a workout that was edited since ends as a conflict."""
    record = tables.load(db, delete.owner, delete.target)
    if not (record.rows or record.applied):  # else the user has saved it since
        decision = rules.adopt(record, delete, held=False)
        assert isinstance(decision, rules.Decision)
        tables.store(db, record, decision.record)
