"""Keeps a store that began with a real server away from the embedded one.

Such a store may not have reached its server yet, and so has no id to refuse another by. The
embedded server would then take the saves that wait for the real one, and call them delivered.
"""

from pathlib import Path

from barbelic._save.server import ReferenceServer

_EMBEDDED = "embedded-server.sqlite3"
_REAL = "uses-a-real-server"


def use_embedded_server(folder: Path) -> ReferenceServer:
    if (folder / _REAL).exists() and not (folder / _EMBEDDED).exists():
        raise ValueError(f"{folder} is a store for a real server; use a new folder for a trial")
    return ReferenceServer(folder / _EMBEDDED)


def use_real_server(folder: Path) -> None:
    (folder / _REAL).touch(mode=0o600)
