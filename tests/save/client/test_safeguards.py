"""Safeguards that random histories seldom need. Without each, a written history fails."""

from inspect import signature

import pytest

from barbelic._save.client import feed, saving
from barbelic._save.dispatch import sender
from barbelic._save.outbox import put_backs, rules
from tests.save.client import (
    test_repeated_restores as repeated,
    test_restored_servers as servers,
    test_restored_store as stores,
)


def nothing(*arguments):
    return None


SWITCHES = {
    servers.test_what_a_restored_server_lost_is_sent_by_a_device_that_only_read_it: (
        feed, "put_back_listed", nothing),
    servers.test_an_editor_does_not_open_a_lost_version_that_our_own_write_has_replaced: (
        put_backs, "own_successor", nothing),
    repeated.test_a_kept_version_and_a_save_of_the_other_side_each_get_a_choice: (
        rules, "takewhile", lambda belongs, rows: rows),
    repeated.test_a_version_that_is_put_back_twice_has_a_new_mark_each_time: (
        sender, "_under_new_key", lambda row: row),
    stores.test_a_restored_draft_that_is_saved_and_deleted_offline_stays_deleted: (
        saving.Saver, "_may_be_restored", nothing),
}  # fmt: skip


@pytest.mark.parametrize("history", SWITCHES, ids=lambda history: history.__name__)
def test_a_history_fails_with_its_safeguard_switched_off(history, monkeypatch, request):
    fixtures = [request.getfixturevalue(name) for name in signature(history).parameters]
    monkeypatch.setattr(*SWITCHES[history])
    with pytest.raises(AssertionError):
        history(*fixtures)
