"""Creates that were deleted while they counted as never sent, and may have been sent all the same.

A store cannot tell that it was restored from a backup, so this goes for every row that was there
when it was opened. The server's feed is searched for each, and what is found there is deleted.
What is not found stays noted, since a restored server may be given it back.
"""

from collections.abc import Iterable
from sqlite3 import Connection

from barbelic._save.outbox import rules, tables
from barbelic._save.outbox.model import PLANS, Row

_NAMED = "owner = ? AND CAST(source_ref AS BLOB) IS ?"  # as bytes, so that damaged text matches too
_NOT_FOUND = -1  # as `searched_to`


def note(db: Connection, create: Row) -> None:
    db.execute("INSERT OR REPLACE INTO dropped VALUES (?, ?, 0)", (create.owner, create.source_ref))


def forget(db: Connection, save: Row) -> bool:
    """Says whether the workout of this save was still being looked for."""
    query = "DELETE FROM dropped WHERE owner = ? AND source_ref = ?"
    return save.kind not in PLANS and db.execute(query, (save.owner, save.source_ref)).rowcount > 0


def not_found(db: Connection, owner: str) -> list[str]:
    query = "SELECT CAST(source_ref AS BLOB) FROM dropped WHERE owner = ? AND searched_to = ?"
    return [x.decode(errors="replace") for (x,) in db.execute(query, (owner, _NOT_FOUND)) if x]


def next_search(db: Connection, owner: str) -> tuple[int, set[bytes]]:
    """Where in the feed the search goes on, and the sourceRefs to look for there, if any."""
    columns = "CAST(ifnull(searched_to, 0) AS INTEGER), CAST(source_ref AS BLOB)"
    query = f"SELECT {columns} FROM dropped WHERE owner = ? AND searched_to IS NOT ?"
    wanted = db.execute(query, (owner, _NOT_FOUND)).fetchall()
    start = min((position for position, _ in wanted), default=0)
    return start, {source_ref for position, source_ref in wanted if position == start}


def searched(
    db: Connection, owner: str, wanted: set[bytes], end: int | None, deletes: Iterable[Row]
) -> None:
    """Takes the deletes for what one page listed. The feed's last page has no `end`."""
    for delete in deletes:
        record = tables.load_for(db, delete)
        if forget(db, delete) and not rules.is_deleted(record):
            decision = rules.adopt(record, delete, held=False)
            assert isinstance(decision, rules.Decision)
            tables.store(db, record, decision.record)
    for source_ref in wanted:
        query = f"UPDATE dropped SET searched_to = ? WHERE {_NAMED}"
        db.execute(query, (_NOT_FOUND if end is None else end, owner, source_ref))
