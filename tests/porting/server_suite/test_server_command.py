"""`barbelic conform --suite server`, on our own three servers."""

import base64
import json

import pytest

from barbelic import connect
from barbelic._porting.server_suite.suite import CHECKS
from tests.save.server.caller import Caller
from tests.support.cli import barbelic
from tests.support.gateway import drop_reply, respond
from tests.support.postgres import sql

pytestmark = pytest.mark.slow

LIVE = "select source_ref, revision from barbelic.records where content is not null"


def conform(server, *words):
    return barbelic("conform", "--suite", "server", "--server", server, *words)


def jwt(gateway, user_id):
    claims = base64.urlsafe_b64encode(json.dumps({"sub": user_id}).encode()).decode()
    token = f"header.{claims.rstrip('=')}.signature"
    gateway.users[token] = user_id
    return token


@pytest.fixture
def lifter(gateway, dsn, monkeypatch):
    """Over HTTP the test users are real, and one has a workout already."""
    user = Caller(connect(dsn))
    user.save(user.create(source_ref="the user's own"))
    other = user.stranger().user_id
    monkeypatch.setenv("BARBELIC_TOKEN", jwt(gateway, user.user_id))
    monkeypatch.setenv("BARBELIC_OTHER_TOKEN", gateway.token(other))
    monkeypatch.setenv("BARBELIC_OTHER_USER", other)


def test_the_reference_server_passes():
    assert conform("embedded").stdout == f"checks: {len(CHECKS)} passed\nPASS\n"


def test_our_sql_passes_again_and_again_and_keeps_no_record(dsn):
    for words in ([], ["--only", "writes/*"]):
        done = conform(dsn, "--timeout", "60", *words)
        assert done.returncode == 0, done.stdout
    assert sql(dsn, LIVE) == []


def test_over_http_it_leaves_the_users_own_records_alone(gateway, dsn, lifter):
    gateway.script(respond(429, headers={"Retry-After": "0"}))
    done = conform(gateway.url, "--timeout", "60")
    assert done.returncode == 0, done.stdout
    assert sql(dsn, LIVE) == [("the user's own", 1)]


def test_a_record_whose_reply_was_lost_is_deleted_too(gateway, dsn, lifter):
    passed_on = lambda exchange: exchange.send(*exchange.apply())  # noqa: E731
    gateway.script(passed_on, passed_on, drop_reply)
    done = conform(gateway.url, "--only", "writes/receipt", "--json")
    assert (done.returncode, json.loads(done.stdout)["vectors"]["timed_out"]) == (1, 1)
    assert sql(dsn, LIVE) == [("the user's own", 1)]


def test_a_failure_shows_its_rule_and_no_password(dsn):
    sql(dsn, "alter table barbelic.workout_mutation_receipts add check (false)")
    done = conform(f"{dsn}&password=hunter2", "--only", "writes/replay")
    assert done.returncode == 1 and "hunter2" not in done.stdout + done.stderr
    assert "rule: A key that has a receipt gets that receipt again" in done.stdout
    assert "rerun: barbelic conform --suite server --only writes/replay --server" in done.stdout


def test_a_server_that_cannot_be_asked_is_exit_2(gateway, empty_dsn, lifter, monkeypatch):
    assert conform(empty_dsn).returncode == 2
    for token, said in [("", "set BARBELIC_TOKEN"), ("opaque", "is not a JWT")]:
        monkeypatch.setenv("BARBELIC_TOKEN", token)
        done = conform(gateway.url)
        assert (done.returncode, said in done.stderr) == (2, True)
    monkeypatch.setenv("BARBELIC_USER", "11111111-1111-4111-8111-111111111111")
    done = conform(gateway.url)
    assert (done.returncode, "PGRST301" in done.stderr) == (2, True)


@pytest.mark.parametrize(
    "words", [[], ["--suite", "server"], ["--server", "embedded"], ["--suite", "server", "--", "x"]]
)
def test_it_takes_a_port_or_a_server(words):
    assert barbelic("conform", *words).returncode == 2
