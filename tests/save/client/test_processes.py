"""An accepted save survives forks, backups and exits. Each app runs in a process of its own."""

import os
import subprocess
import sys
import textwrap
import threading

import pytest

from barbelic import ANY_EXERCISE, Client, FixedAuth, ReferenceServer
from tests.support.devices import Network
from tests.support.samples import USER, session

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="it forks")

PRELUDE = f"""
import atexit, datetime, multiprocessing, os, shutil, sqlite3, subprocess, sys, threading
from barbelic import ANY_EXERCISE, Client, FixedAuth
from barbelic_contracts import Exercise, Session, WorkoutSet

fork = multiprocessing.get_context("fork")
def start(**options):
    return Client("store", auth=FixedAuth("{USER}"), catalog=ANY_EXERCISE, **options)
def new(client):
    lifts = [Exercise(exercise_id="squat", sets=[WorkoutSet(reps=5)])]
    return client.new_workout(Session(date=datetime.date(2026, 3, 1), exercises=lifts)).unwrap()
def save(client, count=1):
    for _ in range(count):
        outcome = client.save(new(client))
        assert outcome.kind in ("saved", "queued"), outcome
def in_worker(work):
    (worker := fork.Process(target=work)).start()
    return worker
"""


@pytest.fixture
def run(tmp_path):
    """Runs an app, and gives how many workouts and drafts a later start finds."""

    def run(code):
        command = [sys.executable, "-c", PRELUDE + textwrap.dedent(code)]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=120)
        assert (done.returncode, "Traceback" in done.stderr) == (0, False), done.stderr
        (tmp_path / "store/snapshots.sqlite3").unlink(missing_ok=True)
        with Client(tmp_path / "store", auth=FixedAuth(USER), catalog=ANY_EXERCISE) as client:
            assert client.sync() == ("unsent" if client.drafts() else "online")
            return len(client.journal(limit=1000)), len(client.drafts())

    return run


@pytest.mark.parametrize("online", [True, False])
@pytest.mark.parametrize("client", ["start(network_available=ONLINE)", "parent"])
def test_a_forked_worker_saves_after_its_parent_has_closed(run, client, online):
    code = f"""
        ONLINE, opened, closed = {online}, fork.Event(), fork.Event()
        def work():
            save(client := {client})
            opened.set(), closed.wait()
            save(client, 4)
            client.autosave(new(client))
        with start(network_available=ONLINE) as parent:
            save(parent)
            worker = in_worker(work)
            assert opened.wait(60)
            save(parent)
        closed.set(), worker.join()
    """
    assert run(code) == (7, 1)


def test_a_process_forks_while_its_threads_are_saving(run):
    code = """
        client = start()
        threads = [threading.Thread(target=save, args=(client, 15)) for _ in range(2)]
        [thread.start() for thread in threads]
        workers = [in_worker(lambda: (save(client, 2), client.journal())) for _ in range(5)]
        [each.join() for each in threads + workers]
    """
    assert run(code) == (40, 0)


LISTING = """
    client = start(network_available=False)
    save(client)
    shutil.copytree("store", "backup")
    listing = "import sqlite3; db = sqlite3.connect('store/outbox.sqlite3')"
    listing += "; db.execute('PRAGMA user_version'); db.close()"
    subprocess.run([sys.executable, "-c", listing])
"""


def test_saves_survive_a_backup_another_program_and_a_kill(run):
    assert run(textwrap.dedent(LISTING) + "save(client, 5); os._exit(0)") == (6, 0)


def test_where_the_log_cannot_be_kept_a_save_is_refused(run):
    as_on_macos = "from barbelic._save import sqlite_file; sqlite_file._IN_USE_LOCKS = ()"
    refused = "assert 'open it again' in client.save(new(client)).error.message; os._exit(0)"
    assert run(as_on_macos + textwrap.dedent(LISTING) + refused) == (1, 0)


def test_a_backup_during_a_write_lets_no_other_writer_in(run):
    code = """
        client, copied, saved = start(network_available=False), fork.Event(), fork.Event()
        worker = in_worker(lambda: (copied.wait(), save(client), saved.set()))
        with client._database.transaction():
            shutil.copytree("store", "backup")
            copied.set()
            assert not saved.wait(0.7)
        worker.join()
    """
    assert run(code) == (1, 0)


@pytest.mark.parametrize(
    "code",
    [
        "client = start(); client.autosave(new(client))",
        "client = start(); atexit.register(lambda: client.autosave(new(client)))",
        "class Never: call_later = lambda *_: bool\n"
        "client = start(timers=Never()); client.autosave(new(client))",
    ],
    ids=["threads", "in_a_handler", "own_timers"],
)
def test_an_exit_without_close_writes_the_last_autosave(run, code):
    assert run(code) == (0, 1)


def test_a_draft_that_cannot_be_written_does_not_keep_the_process_alive(run):
    code = """
        client = start(network_available=False)
        client._database.scrub()
        os.remove("store/outbox.sqlite3-wal")
        client.autosave(new(client))
    """
    assert run(code) == (0, 0)


@pytest.mark.parametrize("slow", ["list_sessions_v5", "get_completed_session_detail"])
def test_closing_leaves_no_thread_running(tmp_path, slow):
    class Slow(Network):
        def call(self, function, *arguments, **options):
            if function == slow:
                called.set()
                threading.Event().wait(0.4)
            return super().call(function, *arguments, **options)

    before, called, network = set(threading.enumerate()), threading.Event(), Slow(ReferenceServer())
    descriptors = len(os.listdir("/proc/self/fd"))
    with Client(tmp_path, auth=FixedAuth(USER), catalog=ANY_EXERCISE, transport=network) as client:
        client.save(client.new_workout(session()).unwrap())
        client.autosave(client.new_workout(session()).unwrap())
        assert called.wait(10)
    assert set(threading.enumerate()) <= before
    assert len(os.listdir("/proc/self/fd")) <= descriptors
