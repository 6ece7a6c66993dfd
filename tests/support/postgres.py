"""Fresh databases in a throw-away PostgreSQL cluster.

    with cluster(fsync=True) as postgres, postgres.database() as dsn:
        ...

BARBELIC_TEST_PG_BIN names the folder of another version's `initdb` and `postgres`.
"""

import itertools
import os
from contextlib import contextmanager
from pathlib import Path

import psycopg

from barbelic._porting.promises import cluster as throw_away
from barbelic._save.server.install import install

NoPostgres = throw_away.NoPostgres


class Databases:
    def __init__(self, running):
        self.socket_folder, self.dsn = running.socket_folder, running.dsn
        self.start, self.stop = running.start, running.stop
        self._numbers = itertools.count(1)
        self._has_template = False

    @contextmanager
    def database(self, installed=True):
        """The DSN of a fresh database, which is dropped afterwards."""
        if installed and not self._has_template:
            sql(self.dsn(), "create database installed")
            install(self.dsn("installed"))
            self._has_template = True
        name = f"test_{next(self._numbers)}"
        template = "installed" if installed else "template1"
        sql(self.dsn(), f"create database {name} template {template} strategy file_copy")
        try:
            yield self.dsn(name)
        finally:
            sql(self.dsn(), f"drop database {name} with (force)")


@contextmanager
def cluster(fsync=False):
    """Raises `NoPostgres` if none is installed. A benchmark wants `fsync=True`."""
    chosen = os.environ.get("BARBELIC_TEST_PG_BIN")
    with throw_away.cluster(chosen and Path(chosen), fsync) as running:
        yield Databases(running)


def sql(dsn, query, *values):
    """Runs one query as the DSN's user, and returns its rows, if it has any."""
    with psycopg.connect(dsn, autocommit=True) as db:
        cursor = db.execute(query, values or None)
        return None if cursor.description is None else cursor.fetchall()
