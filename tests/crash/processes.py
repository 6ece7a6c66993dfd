"""Real `barbelic` processes, and what they leave in a store."""

import sqlite3
import subprocess
from contextlib import closing, contextmanager

from barbelic import Outbox
from barbelic._save.outbox.formats import FILE_NAME
from tests.support.cli import BARBELIC


@contextmanager
def running(*words, **options):
    """Whatever is still running at the end gets SIGKILL."""
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([*BARBELIC, *map(str, words)], **pipes, **options) as process:
        try:
            yield process
        finally:
            process.kill()


def queued_notes(store):
    """In sending order, from a store that SQLite finds sound."""
    with Outbox(store) as outbox:
        notes = [row.mine.note for row in outbox.rows()]
    with closing(sqlite3.connect(store / FILE_NAME)) as db:
        assert db.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
    return notes
