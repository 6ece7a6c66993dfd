"""What only real PostgreSQL can show: privileges, isolation levels, plans and the tables."""

import json
import re
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import psycopg
import pytest

from barbelic import connect
from barbelic._save.server import limits
from barbelic._save.server.install import install
from barbelic._save.server.migration_files import migrations
from barbelic_contracts import _limits
from tests.save.server.caller import DETAIL, Caller, body_of, function_of, new_id
from tests.support.postgres import sql

PUBLIC_FUNCTIONS = [
    "delete_completed_session_v4(jsonb)",
    "delete_session_v5(jsonb)",
    "get_completed_session_detail(uuid)",
    "get_planned_session_detail(uuid)",
    "list_sessions_v5(bigint,integer)",
    "save_session_v5(jsonb)",
    "save_workout_v4(jsonb)",
    "update_completed_session_v4(jsonb)",
]
# All that a client role may do to any object that initdb did not make.
PRIVILEGES = """
    with role(name) as (values ('anon'), ('authenticated'))
    select name, 'execute', oid::regprocedure::text from role, pg_proc
    where oid >= 16384 and has_function_privilege(name, oid, 'execute')
    union all
    select name, may, oid::regclass::text
    from role, pg_class,
        unnest('{select,insert,update,delete,truncate,references,trigger}'::text[]) may
    where oid >= 16384 and relkind in ('r', 'p', 'v', 'm', 'f') and case
        when may in ('delete', 'truncate', 'trigger') then has_table_privilege(name, oid, may)
        else has_any_column_privilege(name, oid, may) end
    union all
    select name, may, oid::regclass::text
    from role, pg_class, unnest('{usage,select,update}'::text[]) may
    where case when relkind = 'S' then has_sequence_privilege(name, oid, may) end
    union all
    select name, may, nspname from role, pg_namespace, unnest('{usage,create}'::text[]) may
    where oid >= 16384 and has_schema_privilege(name, oid, may)
    order by 3"""
ROLES = """do $$ begin create role anon; create role authenticated;
    exception when duplicate_object then null; end $$;"""
GRANTS = "alter default privileges {} grant all on {} to anon, authenticated;"
DEFAULTS = {
    "plain": "",
    "supabase": "".join(
        GRANTS.format("in schema public", on) for on in ("tables", "functions", "sequences")
    ),
    "everywhere": "".join(
        GRANTS.format("", on) for on in ("tables", "functions", "sequences", "schemas")
    ),
}


def session_of(dsn, user_id, isolation="read committed"):
    """An open transaction of the user's, whose snapshot has been taken."""
    db = psycopg.connect(dsn)
    db.execute(f"set transaction isolation level {isolation}")
    db.execute("set role authenticated")
    db.execute("select set_config('request.jwt.claims', %s, false)", [json.dumps({"sub": user_id})])
    return db


def send(db, request):
    return db.execute(f"select {function_of(request)}(%s)", [json.dumps(request)]).fetchone()[0]


def raised(action, *arguments):
    with pytest.raises(psycopg.Error) as caught:
        action(*arguments)
    return caught.value.sqlstate, caught.value.diag.message_detail


@pytest.mark.parametrize("defaults", DEFAULTS)
def test_client_roles_hold_these_privileges_and_no_others(empty_dsn, defaults):
    sql(empty_dsn, ROLES + DEFAULTS[defaults])
    install(empty_dsn)
    wanted = [("authenticated", "execute", name) for name in PUBLIC_FUNCTIONS]
    assert sql(empty_dsn, PRIVILEGES) == wanted
    sql(empty_dsn, "create function barbelic.forgotten() returns integer return 1")
    assert ("anon", "execute", "barbelic.forgotten()") in sql(empty_dsn, PRIVILEGES)


def test_every_function_that_runs_as_its_owner_fixes_its_search_path(dsn):
    found = sql(dsn, "select distinct proconfig from pg_proc where prosecdef")
    assert found == [(["search_path=pg_catalog, pg_temp"],)]


def test_a_client_reaches_neither_the_tables_nor_the_core(dsn):
    for query in ("table barbelic.records", "select barbelic.write_core('{}', '{}')"):
        with session_of(dsn, new_id()) as db:
            assert raised(db.execute, query)[0] == "42501"


@pytest.mark.parametrize("claims", [None, "", "{}", '{"sub": "admin"}', '{"sub": 1}'])
def test_without_a_user_in_the_claims_every_call_is_42501(dsn, pg_user, claims):
    with psycopg.connect(dsn, autocommit=True) as db:
        db.execute("set role authenticated")
        if claims is not None:
            db.execute("select set_config('request.jwt.claims', %s, false)", [claims])
        assert raised(send, db, pg_user.create() | {"userId": None})[0] == "42501"
        for call in ["list_sessions_v5()", *(f"{name}(null)" for name in DETAIL.values())]:
            assert raised(db.execute, f"select {call}")[0] == "42501"


def test_one_users_open_write_holds_up_no_other_user(dsn, pg_user):
    request, stranger = pg_user.create(), pg_user.stranger()
    created = pg_user.save(request)
    with session_of(dsn, pg_user.user_id) as db:
        send(db, pg_user.edit(created))
        assert stranger.send(stranger.edit(created), timeout=10).code == "LG404"
        assert body_of(stranger.send(request | {"userId": stranger.user_id}, timeout=10))


@pytest.mark.parametrize("isolation", ["repeatable read", "serializable"])
@pytest.mark.parametrize("race", ["first create", "edit", "second delete"])
def test_a_real_serialisation_failure_is_lg409_without_a_detail(dsn, pg_user, isolation, race):
    request = pg_user.create()
    if race == "edit":
        request = pg_user.edit(pg_user.save(request))
    elif race == "second delete":
        request = pg_user.delete(pg_user.save(pg_user.delete(pg_user.save(request))))
    with session_of(dsn, pg_user.user_id, isolation) as late:
        receipt = pg_user.save(request)
        assert raised(send, late, request) == ("LG409", None)
    with session_of(dsn, pg_user.user_id, isolation) as again:
        assert send(again, request) == receipt


def test_a_real_deadlock_is_lg409_without_a_detail(dsn, pg_user):
    request = pg_user.edit(pg_user.save(pg_user.create()))
    with psycopg.connect(dsn) as rival, psycopg.connect(dsn) as db, ThreadPoolExecutor() as pool:
        rival.execute("set deadlock_timeout = '1min'; select from barbelic.records for update")
        db.execute("set deadlock_timeout = '20ms'; select from barbelic.owners for update")
        db.execute(
            "select set_config('request.jwt.claims', %s, true)",
            [json.dumps({"sub": pg_user.user_id})],
        )
        waiting = pool.submit(rival.execute, "select from barbelic.owners for update")
        while not (waiting.done() or sql(dsn, "select from pg_locks where not granted")):
            time.sleep(0.01)
        assert raised(send, db, request) == ("LG409", None)
        db.rollback()
        waiting.result()


def test_only_a_live_plan_of_the_owners_is_linked(dsn, pg_user):
    user, stranger = pg_user, pg_user.stranger()
    live = user.save(user.create("plan"))
    others = [user.save(user.delete(user.save(user.create("plan")), "plan"))]
    others += [stranger.save(stranger.create("plan")), user.save(user.create())]
    for plan in [live, *others]:
        workout = user.save(user.edit(user.save(user.create(plannedSessionId=plan["sessionId"]))))
        query = "select planned_session_id::text from barbelic.records where id = %s"
        link = plan["sessionId"] if plan is live else None
        assert sql(dsn, query, workout["sessionId"]) == [(link,)]


def test_a_write_queues_statistics_and_computes_none(dsn, pg_user):
    pg_user.save(pg_user.edit(pg_user.save(pg_user.create())))
    query = "select user_id::text, generation, stats_computed_through from barbelic.owners"
    assert sql(dsn, query) == [(pg_user.user_id, 2, 0)]


def test_the_limits_in_sql_are_the_contracts(dsn):
    text = b"".join(migration.sql for migration in migrations()).decode()
    names = set(re.findall(r"limit_of\('(\w+)'\)", text))
    ours = vars(_limits) | vars(limits)
    client_only = {"MAX_HASHED_BYTES", "MAX_OPERATION_ID_LENGTH"}
    assert names == {name for name in ours if name.startswith(("MAX_", "MIN_"))} - client_only
    found = sql(
        dsn, "select name, barbelic.limit_of(name)::float8 from unnest(%s::text[]) name", [*names]
    )
    assert dict(found) == {name: ours[name] for name in names}


@pytest.mark.parametrize("analysed_while_empty", [False, True])
def test_a_call_reads_no_more_rows_in_a_large_table(dsn, pg_user, analysed_while_empty):
    """With plans that were cached while the tables were small, and no ANALYZE since."""
    if analysed_while_empty:
        sql(dsn, "vacuum analyze")

    def rows_read(db):
        query = "select sum(pg_stat_get_xact_tuples_returned(oid)) from pg_class where "
        query += "relnamespace = 'barbelic'::regnamespace"
        (before,) = db.execute(query).fetchone()
        plan = send(db, pg_user.create("plan"))
        created = send(db, pg_user.create(plannedSessionId=plan["sessionId"]))
        db.execute("select get_completed_session_detail(%s)", [created["sessionId"]])
        db.execute("select list_sessions_v5(0, 1)")
        send(db, pg_user.delete(send(db, pg_user.edit(created))))
        (after,) = db.execute(query).fetchone()
        db.commit()
        return after - before

    with session_of(dsn, pg_user.user_id) as db:
        small = max(rows_read(db) for _ in range(8))
        many = "from generate_series(1000, 6000) n"
        sql(
            dsn,
            f"""insert into barbelic.records select gen_random_uuid(), '{pg_user.user_id}',
                'session', n, 1, now(), n, null, null, 0 {many};
            insert into barbelic.workout_mutation_receipts
                select '{pg_user.user_id}', gen_random_uuid(), '', '{{}}' {many};
            insert into barbelic.owners select gen_random_uuid() {many}""",
        )
        assert 0 < rows_read(db) < small + 100


@pytest.mark.parametrize(
    "place", ["weight", "note", "date", "startedAt", "exerciseId", "kind", "lastReceipt"]
)
def test_numbers_that_print_long_are_refused_before_they_are_printed(dsn, place):
    tiny = "[" + ",".join(["1e-16000"] * 6000) + "]"
    with closing(connect(dsn)) as transport:
        user = Caller(transport)
        request = user.create()
        session = request["payload"]["session"]
        exercise = session["exercises"][0]
        holders = {"weight": exercise["sets"][0], "exerciseId": exercise}
        holders |= dict.fromkeys(["kind", "lastReceipt"], request)
        holders.get(place, session)[place] = "TINY"
        arguments = json.dumps({"p_request": request}).replace('"TINY"', tiny).encode()
        reply = transport.call("save_session_v5", arguments, user.credentials, timeout=30)
        others = "select pid from pg_stat_activity where datname = current_database()"
        [(pid,)] = sql(dsn, f"{others} and pid <> pg_backend_pid() and usename is not null")
        status = Path(f"/proc/{pid}/status").read_text()
    assert reply.code == "LG422"
    assert int(re.search(r"VmHWM:\s*(\d+) kB", status)[1]) < 80_000
