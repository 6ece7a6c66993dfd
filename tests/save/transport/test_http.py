import gc
import json
import logging
import multiprocessing
import socket
import ssl
import subprocess
import threading
from contextlib import closing
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime

import httpx
import pytest
from postgrest import SyncPostgrestClient

from barbelic._save.transport import http
from barbelic._save.transport.bounds import MAX_REPLY_BYTES, TOO_LARGE
from barbelic._save.transport.connect import connect
from barbelic_contracts import Answered, Credentials, Failed, NoReply
from tests.save.server.caller import Caller, body_of
from tests.support.gateway import (
    LOGIN_PAGE,
    Gateway,
    drip_headers,
    drop_reply,
    drop_request,
    error,
    respond,
    stay_silent,
)
from tests.support.real_data import real_data
from tests.support.samples import USER

TOKEN, KEY = "secret.token", "secret-key"
FINE = respond(200, b"{}")
MISSED = NoReply(message="no reply within 0.3 s")


def call(transport, token=TOKEN, timeout=30):
    credentials = Credentials(user_id=USER, token=token)
    return transport.call("list_sessions_v5", b"{}", credentials, timeout=timeout)


def drip_for_ever(exchange):
    exchange.drip(b"HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n", b"1\r\n \r\n")


@pytest.fixture
def stub():
    with Gateway() as scripted:
        yield scripted


@pytest.fixture
def transport(stub):
    with closing(connect(stub.url, api_key=KEY)) as connected:
        yield connected


@pytest.fixture
def reply_to(stub, transport):
    def reply(step, **options):
        stub.script(step)
        return call(transport, **options)

    return reply


def test_our_request_is_the_official_clients(gateway):
    with closing(connect(f"{gateway.url}/", api_key=KEY)) as transport:
        user = Caller(transport, gateway.token)
        request = user.create(source_ref="스쿼트")
        receipt = user.save(request)
    with httpx.Client() as session:
        headers = {"apikey": KEY, "Accept": "application/json", "Content-Type": "application/json"}
        official = SyncPostgrestClient(gateway.url, headers=headers, http_client=session)
        official.auth(user.credentials.token)
        assert official.rpc("save_session_v5", {"p_request": request}).execute().data == receipt

    def essence(sent):
        # Accept-Profile picks the schema of a GET; a POST's is Content-Profile.
        own = {"user-agent", "x-client-info", "accept-encoding", "content-length", "accept-profile"}
        headers = {name: value for name, value in sent.headers.items() if name not in own}
        return sent.method, sent.path, headers, json.loads(sent.body)

    ours, theirs = map(essence, gateway.requests)
    assert ours == theirs


def test_an_expired_token_is_401_and_a_fresh_one_works(gateway):
    token = gateway.token(USER)
    gateway.expire(token)
    with closing(connect(gateway.url)) as transport:
        assert call(transport, token) == Failed(status=401, code="PGRST303", message="JWT expired")
        assert body_of(call(transport, gateway.token(USER)))["items"] == []
    assert "apikey" not in gateway.requests[0].headers


def test_a_lost_reply_is_made_good_by_a_replay(gateway):
    with closing(connect(gateway.url)) as transport:
        user = Caller(transport, gateway.token)
        request = user.create()
        gateway.script(drop_reply)
        assert isinstance(user.send(request), NoReply)
        (applied,) = user.page()["items"]
        assert user.save(request)["sessionId"] == applied["sessionId"]


def test_each_of_postgrests_responses_is_read(reply_to):
    for name, case in json.loads(real_data("postgrest-responses.json").read_bytes())[
        "http_derived"
    ].items():
        status, body = case["status"], case["body"]
        headers = {field: text.replace("<seconds>", "2") for field, text in case["headers"].items()}
        reply = reply_to(respond(status, json.dumps(body).encode(), headers))
        if status == 200:
            assert body_of(reply) == body
            continue
        said = {field: body[field] for field in ("code", "message", "details")}
        wait = 2 if "Retry-After" in headers else None
        assert reply == Failed(status=status, retry_after=wait, **said), name


def test_a_login_page_is_handed_over_as_it_came(reply_to):
    assert reply_to(LOGIN_PAGE) == Answered(body=b"<html><h1>Sign in to Wi-Fi</h1></html>")


@pytest.mark.parametrize(
    "body",
    [b"", b"<html>", b"[]", b"\xff", b'{"code": 502, "message": {}}', b'{"code": "BAD_GATEWAY"}'],
)
def test_an_error_that_is_not_postgrests_has_a_status_and_no_code(reply_to, body):
    assert reply_to(respond(502, body)) == Failed(status=502, message="HTTP 502 Bad Gateway")


@pytest.mark.parametrize("status", [301, 302, 307, 308])
def test_no_redirect_is_followed(stub, reply_to, status):
    assert reply_to(respond(status, b"", {"Location": f"{stub.url}/elsewhere"})).status == status
    assert len(stub.requests) == 1


@pytest.mark.parametrize(
    ("value", "seconds"),
    [
        ("120", 120),
        ("0", 0),
        ("Sun, 01 Mar 2026 09:31:00 GMT", 60),
        ("Sunday, 01-Mar-26 09:31:00 GMT", 60),
        ("Sun Mar  1 09:31:00 2026", 60),
        ("Sun, 01 Mar 2026 09:00:00 GMT", 0),
        *[
            (value, None)
            for value in ("-1", "nan", "soon", "9" * 400, "Sun, 99 Mar 2026 09:31 GMT")
        ],
    ],
)
def test_retry_after_is_seconds_or_a_date_by_the_servers_clock(reply_to, value, seconds):
    headers = {"Retry-After": value, "Date": "Sun, 01 Mar 2026 09:30:00 GMT"}
    assert reply_to(respond(503, b"", headers)).retry_after == seconds


def test_without_the_servers_clock_a_date_counts_from_ours(reply_to):
    tomorrow = format_datetime(datetime.now(UTC) + timedelta(days=1), usegmt=True)
    assert 80_000 < reply_to(respond(429, b"", {"Retry-After": tomorrow})).retry_after <= 86_400


def test_the_connection_is_kept_but_no_cookie(stub, reply_to):
    for step in (respond(200, b"{}", {"Set-Cookie": "user=first"}), respond(500), FINE):
        reply_to(step)
    assert len({request.client_port for request in stub.requests}) == 1
    assert not any("cookie" in request.headers for request in stub.requests)


@pytest.mark.parametrize("status", [502, 503, 504])
def test_a_connection_to_a_failing_gateway_is_made_again(stub, reply_to, status):
    for step in (respond(status), FINE):
        reply_to(step)
    assert len({request.client_port for request in stub.requests}) == 2


def test_a_names_second_address_is_reached_when_the_first_is_silent(stub, monkeypatch):
    # A listener whose queue is full drops new connections without a word.
    with socket.create_server(("127.0.0.1", 0), backlog=0) as full:
        addresses = [full.getsockname(), ("127.0.0.1", httpx.URL(stub.url).port)]
        found = [(socket.AF_INET, socket.SOCK_STREAM, 0, "", each) for each in addresses]
        with socket.create_connection(addresses[0]), closing(connect(stub.url)) as transport:
            monkeypatch.setattr(socket, "getaddrinfo", lambda *_: found)
            stub.script(FINE)
            assert call(transport, timeout=3).kind == "answered"


def test_it_connects_again_by_itself(stub, transport, reply_to):
    for interruption in (lambda: reply_to(drop_request), stub.hang_up, transport.close):
        interruption()
        assert reply_to(FINE) == Answered(body=b"{}")


def test_a_reply_that_is_cut_short_is_no_reply(reply_to):
    cut = respond(200, b"{}", {"Content-Length": 99})
    assert isinstance(reply_to(lambda exchange: (cut(exchange), drop_request(exchange))), NoReply)


@pytest.mark.parametrize("step", [drip_for_ever, drip_headers, stay_silent])
def test_a_reply_that_never_ends_is_hung_up_on_at_the_deadline(stub, reply_to, step):
    reply_to(FINE)
    assert reply_to(step, timeout=0.3) == MISSED
    assert stub.client_hung_up.wait(30)
    assert reply_to(FINE) == Answered(body=b"{}")


def test_a_slow_call_holds_up_no_other(stub, transport, reply_to):
    arrived, released = threading.Event(), threading.Event()
    stub.script(lambda exchange: (arrived.set(), released.wait(), FINE(exchange)))
    slow = threading.Thread(target=call, args=[transport])
    slow.start()
    assert arrived.wait(30) and reply_to(FINE) == Answered(body=b"{}")
    released.set()
    slow.join()


@pytest.mark.parametrize("scheme", ["http", "https"])
def test_a_server_that_says_nothing_ends_at_the_deadline(scheme, silent_port):
    assert call(connect(f"{scheme}://127.0.0.1:{silent_port}"), timeout=0.3) == MISSED


def test_a_stuck_lookup_ends_at_the_deadline_and_sends_nothing_later(stub, transport, stuck_lookup):
    before = set(threading.enumerate())
    assert call(transport, timeout=0.3) == MISSED
    (left_behind,) = set(threading.enumerate()) - before
    stuck_lookup.set()
    left_behind.join()
    assert stub.requests == []


def test_a_refused_connection_says_so(closed_port):
    assert "refused" in call(connect(f"http://127.0.0.1:{closed_port}")).message


@pytest.mark.parametrize("timeout", [0, -1, float("nan")])
def test_with_no_time_nothing_is_sent(stub, transport, timeout):
    assert isinstance(call(transport, timeout=timeout), NoReply) and stub.requests == []


def test_a_reply_has_a_largest_size(reply_to):
    assert isinstance(
        reply_to(respond(200, b" " * MAX_REPLY_BYTES), timeout=float("inf")), Answered
    )
    assert reply_to(respond(200, b" " * (MAX_REPLY_BYTES + 1))) == TOO_LARGE
    assert reply_to(FINE) == Answered(body=b"{}")


@pytest.mark.parametrize("token", [None, "", "secret\r\nX-Admin: 1", "secret\n", "secret é"])
def test_a_token_that_cannot_be_a_header_is_401_without_a_request(stub, transport, token):
    reply = call(transport, token)
    assert reply.status == 401 and "secret" not in repr(reply) and stub.requests == []


def test_no_token_or_key_reaches_a_log_or_a_message(transport, reply_to, caplog):
    caplog.set_level(logging.DEBUG)
    quoted = f"bad headers: Bearer {TOKEN}, apikey={KEY}"
    replies = [reply_to(step) for step in (FINE, drop_request)]
    replies.append(reply_to(respond(*error(401, "PGRST301", quoted, quoted))))
    assert replies[-1].message == "bad headers: Bearer [hidden], apikey=[hidden]"
    assert caplog.text and "secret" not in f"{caplog.text} {replies} {transport!r}"


def test_https_checks_the_certificate_and_keeps_the_deadline(tmp_path, monkeypatch):
    key, certificate = tmp_path / "key.pem", tmp_path / "certificate.pem"
    words = "req -x509 -newkey rsa:2048 -nodes -subj /CN=test -addext subjectAltName=IP:127.0.0.1"
    files = ["-keyout", key, "-out", certificate]
    subprocess.run(["openssl", *words.split(), *files], check=True, capture_output=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(certificate, key)
    with Gateway(tls=tls) as stub:
        assert "CERTIFICATE_VERIFY_FAILED" in call(connect(stub.url)).message
        monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
        monkeypatch.setattr(http, "_tls", http._tls.__wrapped__)
        stub.script(FINE, drip_for_ever)
        transport = connect(stub.url)
        assert call(transport) == Answered(body=b"{}")
        assert call(transport, timeout=0.3) == MISSED
        assert stub.client_hung_up.wait(30)


def test_a_forked_process_neither_uses_nor_closes_its_parents_connection(stub, transport):
    stub.script(FINE, FINE, FINE)
    call(transport)
    child = multiprocessing.get_context("fork").Process(
        target=lambda: (call(transport), gc.collect())
    )
    child.start()
    child.join()
    call(transport)
    parent, forked, parent_again = (request.client_port for request in stub.requests)
    assert parent == parent_again != forked
