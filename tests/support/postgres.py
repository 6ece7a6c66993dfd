"""A throw-away PostgreSQL cluster on a private socket.

    with cluster(fsync=True) as postgres, postgres.database() as dsn:
        ...

BARBELIC_TEST_PG_BIN names the folder of another version's `initdb` and `postgres`.
"""

import itertools
import os
import pwd
import shutil
import signal
import subprocess
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import quote

import psycopg

from barbelic._save.server.install import install


class NoPostgres(Exception):
    pass


class Cluster:
    def __init__(self, folder, programs, fsync):
        self.socket_folder = folder
        self._programs = programs
        self._fsync = fsync
        self._numbers = itertools.count(1)
        self._has_template = False
        self._as_owner = {"cwd": folder}
        if os.geteuid() == 0:  # PostgreSQL refuses to run as root
            owner = pwd.getpwnam("nobody")
            os.chown(folder, owner.pw_uid, owner.pw_gid)
            self._as_owner |= {"user": owner.pw_uid, "group": owner.pw_gid, "extra_groups": []}
        options = ["-D", "data", "-U", "postgres", "-A", "trust", "-E", "UTF8", "--locale=C", "-N"]
        done = subprocess.run(
            [programs / "initdb", *options], capture_output=True, text=True, **self._as_owner
        )
        assert done.returncode == 0, done.stderr

    def dsn(self, name="postgres", user="postgres"):
        return f"postgresql://{user}@/{name}?host={quote(str(self.socket_folder))}&port=5432"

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

    def start(self):
        options = ["-D", "data", "-h", "", "-p", "5432", "-k", self.socket_folder]
        if not self._fsync:
            options += ["-c", "fsync=off", "-c", "full_page_writes=off"]
        log = self.socket_folder / "log"
        with log.open("ab") as output:
            self._server = subprocess.Popen(
                [self._programs / "postgres", *options],
                stdout=output,
                stderr=output,
                **self._as_owner,
            )
        give_up = time.monotonic() + 60
        while psycopg.pq.PGconn.ping(self.dsn().encode()) != psycopg.pq.Ping.OK:
            assert self._server.poll() is None and time.monotonic() < give_up, log.read_text()
            time.sleep(0.02)

    def stop(self):
        self._server.send_signal(signal.SIGINT)
        self._server.wait()


@contextmanager
def cluster(fsync=False):
    """Raises `NoPostgres` if none is installed. A benchmark wants `fsync=True`."""
    programs = _programs()
    # Not pytest's folder: that one is closed to other users, and a socket's path must be short.
    with tempfile.TemporaryDirectory(prefix="barbelic-pg-") as folder:
        running = Cluster(Path(folder), programs, fsync)
        try:
            running.start()
            yield running
        finally:
            running.stop()


def sql(dsn, query, *values):
    """Runs one query as the DSN's user, and returns its rows, if it has any."""
    with psycopg.connect(dsn, autocommit=True) as db:
        cursor = db.execute(query, values or None)
        return None if cursor.description is None else cursor.fetchall()


def _programs():
    if chosen := os.environ.get("BARBELIC_TEST_PG_BIN"):
        return Path(chosen)
    debian = Path("/usr/lib/postgresql").glob("*/bin/initdb")
    newest = max(debian, key=lambda path: float(path.parts[-3]), default=None)
    initdb = shutil.which("initdb") or newest
    if initdb is None:
        raise NoPostgres("PostgreSQL's initdb was not found; on Debian: apt-get install postgresql")
    return Path(initdb).resolve().parent
