"""A PostgreSQL database goes back to an earlier moment, under an outbox that has no client."""

from contextlib import closing

import pytest

from barbelic import connect
from tests.support.devices import create, delete, details, edit, held
from tests.support.postgres import sql

TABLES = ("owners", "records", "workout_mutation_receipts")


@pytest.fixture
def server(dsn):
    with closing(connect(dsn)) as transport:
        yield transport


def back_up(dsn):
    sql(dsn, ";".join(f"create table old_{name} as table barbelic.{name}" for name in TABLES))
    emptied = "truncate " + ", ".join(f"barbelic.{name}" for name in TABLES)
    filled = (f"insert into barbelic.{name} table old_{name}" for name in TABLES)
    return lambda: sql(dsn, ";".join([emptied, *filled]))


def test_a_flush_with_nothing_queued_puts_back_what_was_lost(phone, server, dsn):
    edited, deleted = phone.synced("to edit"), phone.synced("to delete", 2)
    restore = back_up(dsn)
    for each in (edit(edited, "edited"), delete(deleted), create("new", 3)):
        phone.save(each)
    phone.flush()
    restore()
    assert (phone.flush().stop, phone.states()) == ("drained", [])
    assert sorted(held(server)) == [("edited", 2), ("new", 1)]


def test_it_is_noticed_when_the_server_has_moved_past_our_last_write(phone, tablet, server, dsn):
    restore = back_up(dsn)
    phone.synced("lost")
    restore()
    for number in (2, 3, 4):
        tablet.synced("theirs", number)
    phone.flush()
    assert held(server) == [("theirs", 1)] * 3 + [("lost", 1)]


def test_a_reused_revision_is_a_conflict(phone, tablet, server, dsn):
    start = phone.synced("start")
    restore = back_up(dsn)
    phone.save(edit(start, "lost"))
    phone.flush()
    [lost] = details(server)
    restore()
    tablet.save(edit(start, "theirs"))
    tablet.flush()
    phone.save(edit(lost, "made from the lost one"))
    phone.flush()
    assert (held(server), phone.parked().reason) == ([("theirs", 2)], "conflict")
    assert phone.parked().mine.note == "made from the lost one"


@pytest.mark.parametrize(("names_time", "states"), [(True, ["conflict"]), (False, [])])
def test_an_update_command_can_name_the_version_that_it_was_made_from(
    phone, tablet, server, dsn, names_time, states
):
    start = tablet.synced("start")
    tablet.save(edit(start, "theirs"))
    tablet.flush()
    command = edit(details(server)[0], "mine")
    if names_time:
        command["base"]["expectedUpdatedAt"] = "2026-01-01T00:00:00.000Z"  # of a lost revision 2
    phone.save(command)
    phone.flush()
    assert phone.states() == states
