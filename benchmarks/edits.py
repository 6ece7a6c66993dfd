"""The CPU time of saving an edit of a record with 2,000 earlier edits, against one with none.

The two records take turns, each in a store and on a server of its own.
"""

import statistics
import tempfile
import time
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

from workouts import USER, real_sized_commands

from barbelic import ANY_EXERCISE, Client, FixedAuth, ReferenceServer, prepare_command
from barbelic_contracts import CreateRequest, PreparedMutation, Saved, SessionId, UserId

EARLIER_EDITS = 2_000
ROUNDS = 100


def create(client: Client) -> SessionId:
    save = prepare_command(next(real_sized_commands(1))).unwrap()
    assert isinstance(save, PreparedMutation) and isinstance(save.request, CreateRequest)
    outcome = client.save(client.new_workout(save.request.payload.session).unwrap())
    assert isinstance(outcome, Saved)
    return outcome.copy.session_id


def edit_seconds(client: Client, record: SessionId, number: int) -> float:
    start = time.thread_time()
    draft = client.open_workout(record).unwrap()
    outcome = client.save(draft.with_session(replace(draft.session, note=str(number))))
    assert outcome.kind == "saved"
    return time.thread_time() - start


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, ExitStack() as stack:
        auth = FixedAuth(UserId(USER))
        new, old = (
            stack.enter_context(
                Client(
                    Path(folder, x), auth=auth, catalog=ANY_EXERCISE, transport=ReferenceServer()
                )
            )
            for x in ("new", "old")
        )
        fresh, edited = create(new), create(old)
        for number in range(EARLIER_EDITS):
            edit_seconds(old, edited, -number - 1)
        rounds = [
            (edit_seconds(new, fresh, n), edit_seconds(old, edited, n)) for n in range(ROUNDS)
        ]
    few, many = (statistics.median(each) * 1000 for each in zip(*rounds, strict=True))
    print(
        f"after {EARLIER_EDITS:,} edits a save takes {many / few:.2f}x the CPU time of a new"
        f" record's ({many:.1f} ms against {few:.1f} ms)"
    )
