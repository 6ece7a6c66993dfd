"""A row that the server keeps failing on holds up no other, and is never parked for that."""

import pytest

from barbelic_contracts import Credentials, Failed
from tests.support.delivery_fixtures import reference_only
from tests.support.devices import create, held
from tests.support.samples import USER

pytestmark = reference_only

FIREWALL = Failed(status=403, message="<html>Access denied</html>")
UNEXPLAINED = [
    Failed(status=500),
    Failed(code="57014", status=500),
    Failed(code="XX000", status=500),
    Failed(code="ZZ999", status=400),
    Failed(status=404),
    FIREWALL,
]
each_reply = pytest.mark.parametrize("reply", UNEXPLAINED, ids=str)


def fail_on(phone, word, reply):
    """Returns what ends it."""
    send = phone.network.call

    def call(function, arguments, credentials, *, timeout):
        if word.encode() not in arguments:
            return send(function, arguments, credentials, timeout=timeout)
        phone.network.calls.append((function, arguments))
        return reply

    phone.network.call = call
    phone.auth.refreshes.extend([Credentials(user_id=USER, token="fresh")] * 100)
    return lambda: delattr(phone.network, "call")


@each_reply
def test_the_other_records_are_sent_and_the_row_heals_by_itself(phone, server, reply):
    for number, note in enumerate(["cursed", "two", "three"], 1):
        phone.save(create(note, number))
    heal = fail_on(phone, "cursed", reply)
    report = phone.flush()
    [row] = phone.outbox.rows()
    assert (report.stop, report.delivered, report.retry_in > 0) == ("transient", 2, True)
    assert (row.kind, row.failures) == ("waiting", 1)
    heal()
    assert (phone.flush().stop, held(server)[-1]) == ("drained", ("cursed", 1))


@each_reply
def test_a_server_that_fails_every_row_is_not_hammered(phone, reply):
    for number in range(1, 41):
        phone.save(create("any", number))
    fail_on(phone, "any", reply)
    for _ in range(5):
        assert phone.flush().stop == "transient"
    sends_of_a_row = 2 if reply is FIREWALL else 1
    assert len(phone.network.writes) == (3 + 4) * sends_of_a_row
    assert phone.states() == ["waiting"] * 40


def test_several_failing_rows_at_the_front_do_not_starve_the_last(phone, server):
    for number, note in enumerate([*["cursed"] * 6, "healthy"], 1):
        phone.save(create(note, number))
    fail_on(phone, "cursed", Failed(status=500))
    for _ in range(6):
        phone.flush()
    assert held(server) == [("healthy", 1)]


def test_retry_after_on_one_row_holds_for_all(phone):
    phone.save(create("cursed"))
    phone.save(create("two", 2))
    fail_on(phone, "cursed", Failed(status=500, retry_after=120))
    report = phone.flush()
    assert (report.delivered, report.retry_in) == (0, 120)
