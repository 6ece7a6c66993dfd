"""Several processes create one store, and use it, at once."""

import subprocess
import sys
from collections import Counter
from contextlib import ExitStack, closing

import pytest

from barbelic._cli.stores import open_transport
from tests.crash.processes import queued_notes, running
from tests.support.cli import as_lines, barbelic, json_lines
from tests.support.devices import create, held
from tests.support.samples import USER

pytestmark = pytest.mark.slow

PROCESSES = 4
OPENER = """
import sys
from barbelic import Outbox
for folder in sys.stdin:
    Outbox(folder.strip()).close()
    print("opened", flush=True)
"""


def test_processes_that_race_to_create_a_store_all_open_it(tmp_path):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with ExitStack() as stack:
        openers = [
            stack.enter_context(subprocess.Popen([sys.executable, "-c", OPENER], **pipes))
            for _ in range(PROCESSES)
        ]
        for number in range(40):
            store = tmp_path / str(number) / "store"
            for opener in openers:
                print(store, file=opener.stdin, flush=True)
            assert [opener.stdout.readline() for opener in openers] == ["opened\n"] * PROCESSES
            assert queued_notes(store) == []


def test_the_same_saves_from_several_processes_are_queued_and_delivered_once(tmp_path):
    store, commands = tmp_path / "store", tmp_path / "commands.jsonl"
    notes = [str(number) for number in range(200)]
    commands.write_text(as_lines(create(note, int(note)) for note in notes))
    sync = ("sync", "--store", store, "--server", "embedded", "--user", USER, "--json")
    with ExitStack() as stack:
        saves = []
        for _ in range(PROCESSES):
            stdin = stack.enter_context(commands.open())
            saves.append(stack.enter_context(running("save", "--store", store, stdin=stdin)))
        firsts = [save.stdout.readline() for save in saves]
        syncs = [stack.enter_context(running(*sync)) for _ in range(PROCESSES)]
        said = json_lines("".join(firsts) + "".join(save.stdout.read() for save in saves))
        reports = json_lines("".join(each.stdout.read() for each in syncs))
    reports += json_lines(barbelic(*sync).stdout)
    outcomes = Counter(line["value"]["outcome"] for line in said)
    assert outcomes == {"queued": len(notes), "already_queued": len(notes) * (PROCESSES - 1)}
    assert [report["stop"] for report in reports] == ["drained"] * (PROCESSES + 1)
    assert sum(report["delivered"] for report in reports) == len(notes)
    with closing(open_transport(store, "embedded")) as server:
        assert held(server) == [(note, 1) for note in notes]
    assert queued_notes(store) == []
