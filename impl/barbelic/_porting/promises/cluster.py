"""A throw-away PostgreSQL cluster, which listens on a private socket alone."""

import os
import shutil
import signal
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from urllib.parse import quote

import psycopg

from barbelic._checker import CannotCheck

_START_SECONDS = 60


class NoPostgres(CannotCheck):
    pass


class Cluster:
    def __init__(self, folder: Path, programs: Path, fsync: bool) -> None:
        self.socket_folder, self._programs, self._fsync = folder, programs, fsync
        self._as_owner: dict[str, Any] = {"cwd": folder}
        if hasattr(os, "geteuid") and os.geteuid() == 0:  # PostgreSQL refuses to run as root
            shutil.chown(folder, "nobody")
            self._as_owner |= {"user": "nobody", "extra_groups": []}
        options = ["-D", "data", "-U", "postgres", "-A", "trust", "-E", "UTF8", "--locale=C", "-N"]
        done = subprocess.run(
            [programs / "initdb", *options], capture_output=True, text=True, **self._as_owner
        )
        if done.returncode:
            raise CannotCheck(done.stderr)

    def dsn(self, name: str = "postgres", user: str = "postgres") -> str:
        return f"postgresql://{user}@/{name}?host={quote(str(self.socket_folder))}&port=5432"

    def start(self) -> None:
        options = ["-D", "data", "-h", "", "-p", "5432", "-k", str(self.socket_folder)]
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
        give_up = time.monotonic() + _START_SECONDS
        while psycopg.pq.PGconn.ping(self.dsn().encode()) != psycopg.pq.Ping.OK:
            if self._server.poll() is not None or time.monotonic() > give_up:
                self.stop()
                raise CannotCheck(f"PostgreSQL did not start: {log.read_text()}")
            time.sleep(0.02)

    def stop(self) -> None:
        self._server.send_signal(signal.SIGINT)
        self._server.wait()


@contextmanager
def cluster(programs: Path | None = None, fsync: bool = False) -> Iterator[Cluster]:
    """Runs a cluster. `programs` is the folder of `initdb`, by default from `PATH` or Debian."""
    programs = programs or _programs()
    # A socket's path must be short, and `nobody` must be able to reach it.
    with tempfile.TemporaryDirectory(prefix="barbelic-pg-") as folder:
        running = Cluster(Path(folder), programs, fsync)
        running.start()
        try:
            yield running
        finally:
            running.stop()


def _programs() -> Path:
    debian = Path("/usr/lib/postgresql").glob("*/bin/initdb")
    newest = max(debian, key=lambda path: float(path.parts[-3]), default=None)
    initdb = shutil.which("initdb") or newest
    if initdb is None:
        raise NoPostgres("PostgreSQL's initdb was not found; on Debian: apt-get install postgresql")
    return Path(initdb).resolve().parent
