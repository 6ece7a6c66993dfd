"""The time to open a journal page with 10,000 records, against the same with 1,000.

"imported" is the very first page of a store whose saves another program has sent.
"""

import statistics
import tempfile
import time
from pathlib import Path

from workouts import USER, real_sized_commands

from barbelic import (
    ANY_EXERCISE,
    Client,
    Dispatcher,
    FixedAuth,
    Outbox,
    ReferenceServer,
    prepare_command,
)
from barbelic_contracts import UserId

ROUNDS = 50
AUTH = FixedAuth(UserId(USER))


def fill(count: int, folder: Path, state: str) -> Path:
    server = ReferenceServer()
    with Outbox(folder) as outbox:
        outbox.enqueue_all(prepare_command(each).unwrap() for each in real_sized_commands(count))
        if state != "queued":
            assert Dispatcher(outbox, server, AUTH).flush(AUTH.user_id).delivered == count
    if state == "synced":
        with Client(folder, auth=AUTH, catalog=ANY_EXERCISE, transport=server) as client:
            assert client.sync() == "online"
    return folder


def seconds(folder: Path) -> float:
    """Of the first page after a start. Reading it writes nothing, so each round is a first."""
    with Client(
        folder,
        auth=AUTH,
        catalog=ANY_EXERCISE,
        transport=ReferenceServer(),
        network_available=False,
    ) as client:
        start = time.perf_counter()
        assert len(client.journal(limit=50)) == 50
        return time.perf_counter() - start


if __name__ == "__main__":
    for state in "synced", "imported", "queued":
        with tempfile.TemporaryDirectory() as folder:
            small, large = (fill(n, Path(folder, str(n)), state) for n in (1_000, 10_000))
            rounds = [(seconds(small), seconds(large)) for _ in range(ROUNDS)]
        ratio = statistics.median(many / few for few, many in rounds)
        millis = statistics.median(many for _, many in rounds) * 1000
        print(
            f"{state}: 10,000 records take {ratio:.2f}x the time of 1,000 ({millis:.1f} ms a page)"
        )
