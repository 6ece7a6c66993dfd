"""A store is for the embedded server or for a real one, never both.

The embedded server would otherwise take saves that wait for the real one, and call them delivered.
"""

from pathlib import Path

from barbelic._server.reference import ReferenceServer

_FILE_NAME = "embedded-server.sqlite3"


def trial_server(folder: Path, *, store_is_used: bool) -> ReferenceServer:
    if store_is_used and not (folder / _FILE_NAME).exists():
        raise ValueError(
            f"{folder} is a store for a real server, so it cannot use the embedded one"
        )
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return ReferenceServer(folder / _FILE_NAME)


def refuse_trial_store(folder: Path) -> None:
    if (folder / _FILE_NAME).exists():
        raise ValueError(f"{folder} is a trial store of the embedded server; use a new folder")
