"""A store is for the embedded server or for a real one, whichever it meets first.

The embedded server would otherwise take saves that wait for the real one, and call them delivered.
"""

from pathlib import Path

from barbelic._save.server import ReferenceServer

_EMBEDDED = "embedded-server.sqlite3"
_REAL = "uses-a-real-server"


def use_embedded_server(folder: Path) -> ReferenceServer:
    if (folder / _REAL).exists():
        raise ValueError(f"{folder} is a store for a real server; use a new folder for a trial")
    return ReferenceServer(folder / _EMBEDDED)


def use_real_server(folder: Path) -> None:
    if (folder / _EMBEDDED).exists():
        raise ValueError(f"{folder} is a trial store of the embedded server; use a new folder")
    (folder / _REAL).touch(mode=0o600)
