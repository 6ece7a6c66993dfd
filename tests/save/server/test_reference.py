"""What is particular to the reference server: its file, and what can be injected."""

import itertools
import multiprocessing
import sqlite3
import uuid
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing
from types import SimpleNamespace

import pytest

from barbelic._save.server.reference import ReferenceServer
from barbelic_contracts import NoReply
from tests.save.server.caller import Caller, code_of, save_all
from tests.support.samples import NOW, NOW_TEXT, USER


@pytest.fixture
def path(tmp_path):
    return tmp_path / "server.db"


def test_with_a_clock_and_ids_injected_it_is_repeatable():
    request = Caller(None, user_id=USER).create()

    def receipt():
        numbers = itertools.count()
        clock = SimpleNamespace(now=lambda: NOW.replace(microsecond=999))
        server = ReferenceServer(clock=clock, new_id=lambda: uuid.UUID(int=next(numbers)))
        return Caller(server, user_id=USER).save(request)

    assert receipt() == receipt() and receipt()["updatedAt"] == NOW_TEXT


def test_a_clock_that_raises_is_no_reply_and_writes_nothing():
    user = Caller(ReferenceServer(clock=SimpleNamespace(now=lambda: 1 / 0)))
    assert "ZeroDivisionError" in user.send(user.create()).message
    assert user.page()["next"] == 0


def test_a_user_id_that_is_no_uuid_is_42501():
    assert code_of(Caller(ReferenceServer(), user_id="me").call("list_sessions_v5")) == "42501"


@pytest.mark.parametrize("on_disk", [False, True])
def test_closing_forgets_nothing(path, on_disk):
    user = Caller(ReferenceServer(path if on_disk else None))
    request = user.create()
    receipt = user.save(request)
    user.transport.close()
    assert user.save(request) == receipt


def test_processes_that_share_a_new_file_apply_each_request_once(path):
    requests = [Caller(None, user_id=USER).create() for _ in range(20)]
    with ProcessPoolExecutor(3, multiprocessing.get_context("spawn")) as pool:
        first, *others = pool.map(save_all, [path] * 3, [USER] * 3, [requests] * 3)
    assert others == [first, first]
    assert len(Caller(ReferenceServer(path), user_id=USER).page()["items"]) == 20


def test_a_locked_file_is_no_reply_and_can_still_be_read(path):
    user = Caller(ReferenceServer(path))
    with closing(sqlite3.connect(path)) as other:
        other.execute("begin immediate")
        assert isinstance(user.send(user.create(), timeout=0.05), NoReply)
        assert user.page()["items"] == []
    assert user.save(user.create())["statsGeneration"] == 1


@pytest.mark.parametrize(
    ("script", "cause"),
    [("pragma user_version = 3", "has format 3"), ("pragma application_id = 0", "is not a")],
)
def test_a_newer_or_foreign_file_is_refused_untouched(path, script, cause):
    ReferenceServer(path).close()
    with closing(sqlite3.connect(path)) as db:
        db.executescript(f"pragma journal_mode = delete; {script}")
    before = path.read_bytes()
    with pytest.raises(ValueError, match=cause):
        ReferenceServer(path)
    assert path.read_bytes() == before


def test_a_file_that_is_no_database_is_refused_untouched(path):
    path.write_text("my notes\n" * 100)
    with pytest.raises(ValueError, match="not a database"):
        ReferenceServer(path)
    assert path.read_text() == "my notes\n" * 100
