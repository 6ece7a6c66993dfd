import json
import threading

import pytest

from barbelic import Dispatcher
from barbelic._save.dispatch.backoff import backoff_seconds
from barbelic_contracts import Answered, Credentials, Failed, NoReply
from tests.support.delivery_fixtures import reference_only
from tests.support.devices import Device, create, edit, held
from tests.support.samples import OTHER_USER, USER, uid

pytestmark = reference_only

EXPIRED = Failed(code="PGRST303", status=401)
FRESH = Credentials(user_id=USER, token="fresh")
PARKS = {
    "blocked": [
        Failed(code="42501", status=403),
        Failed(code="42501", status=504, message="timeout"),
        Answered(body=b'{"clientMutationId": 1}'),
    ],
    "gone": [Failed(code="LG404", status=400)],
    "rejected": [
        *(Failed(code=code, status=400) for code in ("LG422", "22P05", "PGRST102")),
        Failed(code="23505", status=409),
        Failed(status=413),
    ],
}
STOPS = {
    "upgrade_required": [Failed(code=code) for code in ("LG426", "PGRST202", "42883")],
    "transient": [
        NoReply(message="timed out"),
        Answered(body=b"<html>"),
        Answered(body=b""),
        Failed(code="LG409", status=400),
        Failed(code="LG409", details="not json"),
        *(Failed(code=code) for code in ("08006", "25006", "40001", "53100", "55P03", "42P05")),
        *(Failed(code=code) for code in ("PT429", "PT503", "PT402", "58030", "42P01")),
        *(Failed(status=status) for status in (302, 402, 429, 503)),
        Failed(code="PGRST000", status=503),
    ],
}


def cases(table):
    pairs = [(name, reply) for name, replies in table.items() for reply in replies]
    return pytest.mark.parametrize(("name", "reply"), pairs, ids=str)


@pytest.fixture
def two_queued(phone):
    phone.save(create("one"))
    phone.save(create("two", 2))
    return phone


@cases(PARKS)
def test_a_parked_row_holds_up_only_its_own_record(two_queued, name, reply):
    two_queued.network.script(reply)
    report = two_queued.flush()
    assert (report.stop, report.parked, report.delivered) == ("drained", 1, 1)
    assert two_queued.states() == [name]


@cases(STOPS)
def test_a_stop_keeps_every_row(two_queued, name, reply):
    two_queued.network.script(reply)
    report = two_queued.flush()
    assert (report.stop, report.retry_in is not None) == (name, name == "transient")
    assert (two_queued.states(), len(two_queued.network.writes)) == (["waiting"] * 2, 1)
    assert next(two_queued.outbox.rows()).message == report.message


@pytest.mark.parametrize(
    "change",
    [
        {"clientMutationId": uid(9)},
        {"requestHash": "0" * 64},
        {"kind": "save_plan"},
        {"sessionId": uid(9)},
    ],
    ids=lambda change: next(iter(change)),
)
def test_a_receipt_for_anything_else_is_blocked(phone, change):
    phone.save(edit(phone.synced("start"), "edited"))
    phone.network.script(
        lambda send: Answered(body=json.dumps(json.loads(send().body) | change).encode())
    )
    phone.flush()
    assert phone.states() == ["blocked"]


def test_a_transport_that_raises_is_transient_and_its_text_is_not_kept(two_queued):
    def explode(send):
        raise RuntimeError("Bearer secret-token")

    two_queued.network.script(explode)
    report = two_queued.flush()
    assert (report.stop, "secret" in report.message) == ("transient", False)


def test_back_off_grows_to_a_cap_is_jittered_and_resets(two_queued):
    two_queued.network.up = False
    waits = [two_queued.flush().retry_in for _ in range(12)]
    ceilings = [1, 2, 4, 8, 16, 32, 64, 128, 256, 300, 300, 300]
    assert all(top / 2 <= wait <= top for wait, top in zip(waits, ceilings, strict=True))
    assert len(set(waits[-3:])) == 3
    assert backoff_seconds(10**6, None) <= 300
    two_queued.network.up = True
    two_queued.network.script(lambda send: send(), Failed(status=503))
    assert two_queued.flush().retry_in <= 1


def test_retry_after_is_honoured(two_queued):
    two_queued.network.script(Failed(status=503, retry_after=900))
    assert two_queued.flush().retry_in == 900


@pytest.mark.parametrize(
    "reply",
    [
        EXPIRED,
        Failed(status=403),
        Failed(code="42501", status=401),
        Failed(code="LG422", status=401),
        Failed(code="28000", status=403),
    ],
    ids=str,
)
@pytest.mark.parametrize("refreshes", [[FRESH], [None, FRESH]])
def test_the_same_owner_gets_one_retry_with_a_fresh_token(two_queued, server, reply, refreshes):
    two_queued.network.script(reply)
    two_queued.auth.refreshes.extend(refreshes)
    two_queued.flush()
    assert two_queued.network.tokens[1:] == ["secret-token", "fresh", "fresh"]  # after the check
    assert held(server) == [("one", 1), ("two", 1)]


def fails():
    raise OSError


@pytest.mark.parametrize(
    ("refreshes", "stop", "sends"),
    [
        ([None, None], "signed_out", 1),
        ([Credentials(user_id=OTHER_USER)], "signed_out", 1),
        ([fails], "auth_unavailable", 1),
        ([FRESH], "auth_unavailable", 2),
    ],
)
def test_rows_stay_whatever_the_owner_check_says(two_queued, refreshes, stop, sends):
    two_queued.network.script(EXPIRED, EXPIRED)
    two_queued.auth.refreshes.extend(refreshes)
    assert two_queued.flush().stop == stop
    assert (two_queued.states(), len(two_queued.network.writes)) == (["waiting"] * 2, sends)


@pytest.mark.parametrize("deadline", [0, -1, float("nan"), float("inf")])
def test_a_deadline_that_cannot_be_kept_is_refused_at_once(phone, deadline):
    with pytest.raises(ValueError, match="deadline"):
        Dispatcher(phone.outbox, phone.network, phone.auth, deadline=deadline)


def test_an_owner_check_that_hangs_ends_at_the_deadline(tmp_path, server):
    phone, released = Device(tmp_path, server, deadline=0.05), threading.Event()
    with phone.outbox:
        phone.save(create("one"))
        phone.network.script(EXPIRED)
        phone.auth.refreshes.append(lambda: released.wait() and None)
        assert phone.flush().stop == "auth_unavailable"
    released.set()
