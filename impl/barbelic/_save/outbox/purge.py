"""Erases what the outbox keeps of an owner's synced content. Unsent saves stay."""

from barbelic._save.database import Database
from barbelic._save.outbox import tables
from barbelic._save.outbox.receipts import confirmed


def purge(database: Database, owner: str) -> int:
    """Erases the content, and returns how many of the owner's rows are still queued."""
    with database.transaction() as db:
        kept = [
            (each._replace(body=None).checksum(), each.record, owner, each.revision)
            for each in confirmed(db, "owner = ?", owner)
        ]
        db.execute("UPDATE receipts SET body = NULL, day = NULL WHERE owner = ?", (owner,))
        db.executemany(
            "UPDATE receipts SET content_checksum = ? "
            "WHERE record = ? AND owner = ? AND revision = ?",
            kept,
        )
        # The server's side of a conflict is synced content. The next flush reads it again.
        for row in tables.select_rows(db, "owner = ? AND theirs IS NOT NULL", owner):
            first = tables.rows_of(db, owner, row.record)[0] == row
            tables.put_row(db, row._replace(parked=None, message="", theirs=None), first=first)
        (left,) = db.execute("SELECT count(*) FROM queue WHERE owner = ?", (owner,)).fetchone()
    database.scrub()
    return int(left)
