"""Damage to the outbox's file is noticed, and costs one row at most."""

import random
import shutil
import sqlite3
from contextlib import closing

import pytest

from barbelic import Outbox, ReferenceServer
from barbelic_contracts import OutboxFailure, Parked
from tests.support.devices import Device, create, details, held, pending_edit
from tests.support.samples import USER, uid

NOTES = [f"workout {number}" for number in range(1, 7)]


@pytest.fixture
def file(tmp_path):
    phone = Device(tmp_path / "phone", None)
    with phone.outbox:
        for number, note in enumerate(NOTES, 1):
            phone.save(create(note, number))
    return phone.folder / "outbox.sqlite3"


def flush(folder):
    """The server, and the rows that stayed."""
    phone = Device(folder, ReferenceServer())
    with phone.outbox:
        phone.flush()
        return phone.server, list(phone.outbox.rows())


def flip(data, at, bit=0):
    return data[:at] + bytes([data[at] ^ 1 << bit]) + data[at + 1 :]


def test_a_changed_weight_is_parked_and_never_sent(file):
    file.write_bytes(file.read_bytes().replace(b'"weight":100', b'"weight":900', 1))
    server, [row] = flush(file.parent)
    assert (row.reason, "900" in row.original) == ("unreadable", True)
    assert [each["session"]["exercises"][0]["sets"][0]["weight"] for each in details(server)] == [
        100
    ] * 5


def test_a_changed_record_id_holds_up_no_other_row_wherever_it_is_stored(file):
    sound, name = file.read_bytes(), f"pending:{uid(3)}".encode()
    places = [at for at in range(len(sound)) if sound.startswith(name, at)]
    assert len(places) >= 3  # the row, and the indexes
    for at in places:
        file.write_bytes(flip(sound, at + len(name) - 2))
        server, left = flush(file.parent)
        assert {note for note, _ in held(server)} >= set(NOTES) - {"workout 3"}
        assert len(held(server)) + len(left) == len(NOTES)


def check_damaged(file, damaged):
    """Each save arrives as it was made, or the user is told that it did not."""
    shutil.rmtree(file.parent)
    file.parent.mkdir()
    file.write_bytes(damaged)
    try:
        server, left = flush(file.parent)
    except OutboxFailure as failure:
        assert "backup" in str(failure)
        return
    arrived = [gist(each["session"]) for each in details(server)]
    assert set(arrived) <= {gist(each["session"]) for each in map(create, NOTES)}
    told = [row for row in left if isinstance(row, Parked)]
    assert len(set(arrived)) == len(arrived) >= len(NOTES) - len(told)


@pytest.mark.parametrize("flips", [60, pytest.param(1500, marks=pytest.mark.slow)])
def test_no_flipped_bit_costs_a_save_in_silence(file, flips):
    sound, rng = file.read_bytes(), random.Random(flips)
    used = [at for at in range(100, len(sound)) if sound[at]]  # past the header
    for at in rng.sample(used, flips):
        check_damaged(file, flip(sound, at, rng.randrange(8)))


def test_a_flipped_number_of_a_first_page_costs_no_save_in_silence(file):
    sound = file.read_bytes()
    for name in (b"queue", b"receipts", b"origins"):
        at = sound.index(b"CREATE TABLE " + name + b" (", sound.index(b"table" + name * 2)) - 1
        for bit in range(8):
            check_damaged(file, flip(sound, at, bit))


def test_a_table_whose_definition_is_damaged_is_named(file):
    file.write_bytes(cut := file.read_bytes().replace(b"CREATE TABLE queue", b"CREATE TABLE qveue"))
    with pytest.raises(OutboxFailure, match="cannot be read: queue"):
        Outbox(file.parent)
    assert file.read_bytes() == cut


def gist(session):
    [exercise] = session["exercises"]
    [only] = exercise["sets"]
    return session["date"], session["note"], exercise["exerciseId"], only["weight"], only["reps"]


def test_an_edit_behind_a_damaged_create_becomes_the_create(tmp_path):
    phone = Device(tmp_path, ReferenceServer())
    with phone.outbox:
        phone.network.up = False
        phone.save(create("first words"))
        phone.flush()
        phone.save(pending_edit("second thoughts"))
    file = tmp_path / "outbox.sqlite3"
    file.write_bytes(file.read_bytes().replace(b"first words", b"first wordz"))
    server, [row] = flush(tmp_path)
    assert (held(server), row.reason) == ([("second thoughts", 1)], "unreadable")


@pytest.mark.parametrize("size", [0, 100, 4096, 20_000])
def test_a_file_that_was_cut_is_refused_untouched(file, size):
    file.write_bytes(cut := file.read_bytes()[:size])
    for _ in range(2):
        with pytest.raises(OutboxFailure, match="backup"):
            Outbox(file.parent)
    assert file.read_bytes() == cut


def test_a_file_that_is_missing_beside_the_cache_is_no_new_store(file):
    file.rename(file.with_name("snapshots.sqlite3"))
    with pytest.raises(OutboxFailure, match="missing"):
        Outbox(file.parent)


def test_a_log_that_lost_saves_says_how_many(file, tmp_path):
    phone = Device(file.parent, None)
    with phone.outbox:
        phone.save(create("in the log", 7))
        phone.save(create("in the log too", 8))
        crashed = shutil.copytree(file.parent, tmp_path / "crashed")
    (crashed / "outbox.sqlite3-wal").write_bytes(b"")
    server, [row] = flush(crashed)
    assert (len(held(server)), row.user_id) == (len(NOTES), USER)
    assert "last 2 saves are gone" in row.message


def test_every_enqueue_is_synced_in_full_and_sqlite_makes_no_checkpoint_of_its_own(file):
    with Outbox(file.parent) as outbox, outbox._database.transaction(write=False) as db:
        pragmas = ("fullfsync", "wal_autocheckpoint")
        assert [db.execute(f"PRAGMA {each}").fetchone()[0] for each in pragmas] == [1, 0]


def test_the_log_of_a_busy_store_stays_short(tmp_path):
    phone = Device(tmp_path, None)
    with phone.outbox:
        phone.outbox._database.never_sync()
        for number in range(1500):
            phone.save(create("n" * 1000, number))
        with closing(sqlite3.connect(tmp_path / "outbox.sqlite3")) as db:
            assert (
                db.execute("PRAGMA wal_checkpoint").fetchone()[1] < 3000
            )  # of 7,500 pages or more


def test_a_create_that_is_saved_again_beside_its_damaged_row_can_be_edited(file):
    file.write_bytes(file.read_bytes().replace(b"workout 1", b"workout 0"))
    phone = Device(file.parent, ReferenceServer())
    with phone.outbox:
        phone.save(create("entered again", 1))
        phone.save(pending_edit("edited", 1))
        phone.save(pending_edit("edited twice", 1))
        phone.flush()
    assert ("edited twice", 1) in held(phone.server)
