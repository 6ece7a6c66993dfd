"""The time to open a journal page with 10,000 records, against the same with 1,000."""

import statistics
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

from workouts import USER, real_sized_commands

from barbelic import ANY_EXERCISE, Client, FixedAuth, Outbox, ReferenceServer, prepare_command
from barbelic_contracts import UserId

ROUNDS = 50


def client_with(count: int, folder: Path, *, synced: bool) -> Client:
    with Outbox(folder) as outbox:
        outbox.enqueue_all(prepare_command(each).unwrap() for each in real_sized_commands(count))
    client = Client(
        folder,
        auth=FixedAuth(UserId(USER)),
        catalog=ANY_EXERCISE,
        transport=ReferenceServer(),
        network_available=synced,
    )
    client.sync()
    assert client.statistics().workouts == (count if synced else 0)
    client.set_network(available=False)
    return client


def seconds(client: Client) -> float:
    start = time.perf_counter()
    page = client.journal()
    assert len(page) == 50
    return time.perf_counter() - start


if __name__ == "__main__":
    for state, synced in (("synced", True), ("queued", False)):
        with tempfile.TemporaryDirectory() as folder, ExitStack() as stack:
            small, large = (
                stack.enter_context(client_with(count, Path(folder, str(count)), synced=synced))
                for count in (1_000, 10_000)
            )
            rounds = [(seconds(small), seconds(large)) for _ in range(ROUNDS)]
        ratio = statistics.median(many / few for few, many in rounds)
        millis = statistics.median(many for _, many in rounds) * 1000
        print(
            f"{state}: 10,000 records take {ratio:.2f}x the time of 1,000 ({millis:.1f} ms a page)"
        )
