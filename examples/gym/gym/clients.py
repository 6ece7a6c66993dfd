import threading
from functools import cache
from pathlib import Path

from barbelic import Client, FixedAuth
from barbelic_contracts import Measure, UserId


@cache
def catalog() -> dict[str, set[Measure]]:
    return {name: {"weight", "reps"} for name in ("squat", "bench", "deadlift")}


class Clients:
    """One open client for each member."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._open: dict[UserId, Client] = {}
        self._lock = threading.Lock()

    def of(self, user_id: UserId) -> Client:
        with self._lock:
            if user_id not in self._open:
                client = Client(self._folder / user_id, auth=FixedAuth(user_id), catalog=catalog())
                client.sync()
                self._open[user_id] = client
            return self._open[user_id]

    def close(self) -> None:
        for client in self._open.values():
            client.close()
