"""`kill -9` of a real `save` or `sync`, in mid-work, loses and duplicates nothing."""

import itertools
import random
import signal
import time
from contextlib import closing

import pytest

from barbelic import Outbox, prepare_command
from barbelic._cli.stores import open_transport
from tests.crash.processes import queued_notes, running
from tests.support.cli import as_lines, barbelic, json_lines
from tests.support.devices import create, held, pending_delete, pending_edit
from tests.support.samples import USER

pytestmark = pytest.mark.slow

WORKOUTS = 2200  # the later half prints more than a pipe holds, so no run ends before its kill
BACKLOG = 300


@pytest.mark.parametrize("source", ["a file, in batches", "a pipe, one by one"])
def test_a_killed_save_keeps_all_that_it_acknowledged(tmp_path, source):
    rng = random.Random(source)
    store, commands = tmp_path / "store", tmp_path / "commands.jsonl"
    notes = [str(number) for number in range(WORKOUTS)]
    commands.write_text(as_lines(create(note, int(note)) for note in notes))
    files = [commands] if "file" in source else []
    stored = []
    for lines in sorted(rng.sample(range(1, WORKOUTS // 2), 6)):
        with (
            commands.open() as stdin,
            running("save", "--store", store, *files, stdin=stdin) as save,
        ):
            said = [save.stdout.readline() for _ in range(lines)]
            time.sleep(rng.uniform(0, 0.02))
            save.kill()
            said += [line for line in save.stdout if line.endswith("\n")]
        assert save.returncode == -signal.SIGKILL
        before, stored = len(stored), queued_notes(store)
        outcomes = [line["value"]["outcome"] for line in json_lines("".join(said))]
        assert outcomes == (["already_queued"] * before + ["queued"] * WORKOUTS)[: len(said)]
        assert stored == notes[: len(stored)]
        assert max(before, len(said)) <= len(stored) < WORKOUTS
    assert barbelic("save", "--store", store, commands).returncode == 0
    assert queued_notes(store) == notes


@pytest.fixture(params=["embedded", "postgres"])
def address(request):
    return "embedded" if request.param == "embedded" else request.getfixturevalue("dsn")


class Lifter:
    """Saves between the kills, and knows what the server must hold in the end."""

    def __init__(self, store):
        self.store, self.numbers, self.expected = store, itertools.count(), {}

    def top_up(self):
        with Outbox(self.store) as outbox:
            numbers = list(itertools.islice(self.numbers, BACKLOG - outbox.count(USER)))
            outbox.enqueue_all(prepare_command(create(str(n), n)).unwrap() for n in numbers)
        self.expected |= {number: (str(number), 1) for number in numbers}

    def change_the_row_in_flight(self, rng, on_server):
        """Whether the server had that row already, with the store yet to hear of it."""
        with Outbox(self.store) as outbox:
            first = next(outbox.rows(), None)
            if first is None or first.request_kind != "save_workout":
                return False
            number = int(first.mine.note)
            deletes = rng.random() < 0.3
            change = pending_delete(number) if deletes else pending_edit(f"{number}!", number)
            assert outbox.enqueue(prepare_command(change).unwrap()).unwrap().outcome == "queued"
        self.expected[number] = None if deletes else (f"{number}!", 2)
        return (first.mine.note, 1) in on_server


def wait_for_deliveries(store, sync, rows):
    with Outbox(store) as outbox:
        while outbox.count(USER) > BACKLOG - rows and sync.poll() is None:
            time.sleep(0.001)


def test_a_killed_sync_delivers_each_save_once(tmp_path, address):
    rng, lifter = random.Random(1), Lifter(tmp_path)
    words = ("sync", "--store", tmp_path, "--server", address, "--user", USER)
    kills = receipts_lost = 0
    lifter.top_up()  # a folder with a server's file and no outbox has lost its outbox
    with closing(open_transport(tmp_path, address)) as server:
        for _ in range(100):
            lifter.top_up()
            with running(*words) as sync:
                wait_for_deliveries(tmp_path, sync, rng.randint(5, 30))
                time.sleep(rng.uniform(0, 0.005))
            assert sync.returncode in (-signal.SIGKILL, 0)
            kills += sync.returncode == -signal.SIGKILL
            server.close()  # so that the next process to open its file has to recover it
            receipts_lost += lifter.change_the_row_in_flight(rng, held(server))
            server.close()
            if kills >= 8 and receipts_lost >= 2:
                break
        else:
            pytest.fail("too few kills fell between the server's commit and the store's")
        assert barbelic(*words).returncode == 0
        assert sorted(held(server)) == sorted(filter(None, lifter.expected.values()))
    assert queued_notes(tmp_path) == []
