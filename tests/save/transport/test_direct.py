import contextlib
import multiprocessing
import re
import select
import socket
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import psycopg
import pytest

from barbelic._save.transport.bounds import TOO_LARGE
from barbelic._save.transport.connect import connect
from barbelic_contracts import NoReply
from tests.save.server.caller import Caller, body_of, code_of
from tests.support.postgres import sql
from tests.support.samples import content_json

MISSED = NoReply(message="no reply within 0.3 s")
OURS = "from pg_stat_activity where application_name = 'barbelic' and datname = current_database()"
BACKEND_PID = re.compile(b"(K\0\0\0\x0c)....", re.DOTALL)
WAITING = f"select pid {OURS} and wait_event_type = 'Lock'"


@pytest.fixture
def user(dsn):
    with closing(connect(dsn)) as transport:
        yield Caller(transport)


@pytest.fixture
def tunnel(postgres, dsn):
    """A DSN through one TCP connection, and an event that turns it into a black hole.

    Like a pooler, it greets its client with a process id of its own.
    """
    swallowing = threading.Event()

    def relay():
        with listener.accept()[0] as near, socket.socket(socket.AF_UNIX) as far:
            far.connect(str(postgres.socket_folder / ".s.PGSQL.5432"))
            with contextlib.suppress(OSError):
                while data := (ready := select.select([near, far], [], [])[0][0]).recv(65536):
                    if not swallowing.is_set():
                        (far if ready is near else near).sendall(BACKEND_PID.sub(b"\\1none", data))

    with socket.create_server(("127.0.0.1", 0)) as listener:
        threading.Thread(target=relay, daemon=True).start()
        port = listener.getsockname()[1]
        yield psycopg.conninfo.make_conninfo(dsn, host="127.0.0.1", port=port), swallowing


def until(condition):
    give_up = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < give_up
        time.sleep(0.01)


def define(dsn, returned):
    sql(dsn, f"create function probe() returns jsonb return {returned}")


def test_it_sets_the_role_and_claims_as_postgrest_does(dsn, user):
    define(dsn, "jsonb_build_array(current_user, current_setting('request.jwt.claims')::jsonb)")
    for each in (user, user.stranger()):
        claims = {"sub": each.user_id, "role": "authenticated"}
        assert body_of(each.call("probe")) == ["authenticated", claims]


@pytest.mark.parametrize(("pooled", "prepared"), [(False, 2), (True, 0)])
def test_statements_are_prepared_only_on_a_session_of_its_own(request, dsn, pooled, prepared):
    define(dsn, "jsonb_build_array(current_user, (select count(*) from pg_prepared_statements))")
    with closing(connect(request.getfixturevalue("tunnel")[0] if pooled else dsn)) as transport:
        replies = [body_of(Caller(transport).call("probe")) for _ in range(3)]
    assert replies[-1] == ["authenticated", prepared]


def test_a_missing_function_is_an_error_also_when_it_is_prepared(user):
    user.page()
    assert code_of(user.call("probe")) == "42883"
    assert user.page()["items"] == []


def test_the_connection_is_kept_also_after_an_error(dsn, user):
    user.page()
    before = sql(dsn, f"select pid, state {OURS}")
    assert code_of(user.call("list_sessions_v5", p_limit=0)) == "LG422"
    user.page()
    assert sql(dsn, f"select pid, state {OURS}") == before == [(before[0][0], "idle")]
    user.transport.close()
    until(lambda: not sql(dsn, f"select {OURS}"))


def test_it_connects_again_after_the_server_has_restarted(postgres, user):
    request = user.create()
    receipt = user.save(request)
    postgres.stop()
    try:
        down = user.send(request)
    finally:
        postgres.start()
    assert isinstance(down, NoReply) and "No such file or directory" in down.message
    assert user.save(request) == receipt


def test_a_connection_that_died_while_idle_costs_no_call(dsn, user):
    user.page()
    sql(dsn, f"select pg_terminate_backend(pid, 30000) {OURS}")
    assert user.page()["items"] == []


def test_a_connection_that_dies_in_mid_call_is_no_reply(dsn, user):
    with psycopg.connect(dsn) as rival, ThreadPoolExecutor() as pool:
        rival.execute("lock barbelic.owners in exclusive mode")
        reply = pool.submit(user.send, user.create())
        until(lambda: sql(dsn, WAITING))
        assert user.page()["items"] == []  # another call is not held up meanwhile
        sql(dsn, f"select pg_terminate_backend(pid) from ({WAITING}) waiting")
        assert isinstance(reply.result(), NoReply)
    assert user.save(user.create())["statsGeneration"] == 1


def test_a_blocked_query_ends_at_the_deadline_on_both_sides(dsn, user):
    user.page()
    with psycopg.connect(dsn) as rival:
        rival.execute("lock barbelic.owners")
        assert user.send(user.create(), timeout=0.3) == MISSED
        until(lambda: not sql(dsn, WAITING))
    assert user.save(user.create())["statsGeneration"] == 1


def test_a_commit_that_fails_is_not_an_answer(dsn, user):
    sql(
        dsn,
        """create function fail() returns trigger language plpgsql as 'begin raise disk_full; end';
        create constraint trigger at_commit after insert on barbelic.records
        initially deferred for each row execute function fail()""",
    )
    assert code_of(user.send(user.create())) == "53100"
    assert user.page()["items"] == []


def test_a_black_hole_ends_at_the_deadline(tunnel):
    dsn, swallowing = tunnel
    user = Caller(connect(dsn))
    user.page()
    swallowing.set()
    assert user.send(user.create(content=content_json(note="n" * 10**6)), timeout=0.3) == MISSED


def test_a_server_that_says_nothing_ends_at_the_deadline(silent_port):
    user = Caller(connect(f"host=127.0.0.1 port={silent_port}"))
    assert user.call("list_sessions_v5", timeout=0.3) == MISSED


def with_hosts(dsn, *hosts):
    names, ports = (",".join(map(str, each)) for each in zip(*hosts, strict=True))
    return Caller(connect(psycopg.conninfo.make_conninfo(dsn, host=names, port=ports)))


@pytest.mark.parametrize("first", ["silent_port", "closed_port"])
def test_the_second_host_is_reached_within_one_call(request, postgres, dsn, first):
    hosts = ("127.0.0.1", request.getfixturevalue(first)), (postgres.socket_folder, 5432)
    assert body_of(with_hosts(dsn, *hosts).call("list_sessions_v5", timeout=3))["items"] == []


def test_a_stuck_lookup_does_not_hide_the_second_host(postgres, dsn, closed_port, stuck_lookup):
    user = with_hosts(dsn, ("localhost", closed_port), (postgres.socket_folder, 5432))
    assert body_of(user.call("list_sessions_v5", timeout=3))["items"] == []


def test_a_host_that_hangs_once_connected_goes_last(postgres, dsn, tunnel):
    through, swallowing = tunnel
    port = psycopg.conninfo.conninfo_to_dict(through)["port"]
    user = with_hosts(dsn, ("127.0.0.1", port), (postgres.socket_folder, 5432))
    user.page()
    swallowing.set()
    assert user.call("list_sessions_v5", timeout=0.3) == MISSED
    assert user.transport._hosts[-1]["host"] == "127.0.0.1"
    assert user.page()["items"] == []


def test_a_kept_connection_that_went_read_only_is_made_again(dsn, user):
    define(dsn, "to_jsonb(set_config('default_transaction_read_only', 'on', false))")
    user.call("probe")
    request = user.create()
    assert code_of(user.send(request)) == "25006"
    assert user.save(request)["revision"] == 1


def test_a_stuck_lookup_ends_at_the_deadline(closed_port, stuck_lookup):
    user = Caller(connect(f"host=localhost port={closed_port}"))
    assert user.call("list_sessions_v5", timeout=0.3) == MISSED


def test_a_failed_connection_gives_libpqs_reason_and_no_password(closed_port):
    transport = connect(f"postgresql://me:hunter2@127.0.0.1:{closed_port}/app")
    reply = Caller(transport).call("list_sessions_v5")
    assert isinstance(reply, NoReply) and "Connection refused" in reply.message
    assert "hunter2" not in f"{reply} {transport!r}"


def test_a_login_without_the_role_is_no_reply_so_that_no_row_is_parked_for_it(dsn):
    sql(dsn, "create role outsider login")
    with closing(connect(psycopg.conninfo.make_conninfo(dsn, user="outsider"))) as transport:
        reply = Caller(transport).call("list_sessions_v5")
    assert isinstance(reply, NoReply) and "grant authenticated" in reply.message


def test_a_reply_has_a_largest_size(dsn, user):
    define(dsn, "to_jsonb(repeat('n', 17000000))")
    assert user.call("probe") == TOO_LARGE


def test_a_forked_process_neither_uses_nor_closes_its_parents_connection(user, dsn):
    def in_the_child():
        user.save(user.create())
        assert len(sql(dsn, f"select pid {OURS}")) == 2

    user.save(user.create())
    (before,) = sql(dsn, f"select pid {OURS}")
    child = multiprocessing.get_context("fork").Process(target=in_the_child)
    child.start()
    child.join()
    user.save(user.create())
    assert (child.exitcode, before in sql(dsn, f"select pid {OURS}")) == (0, True)
