import json
import re
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import psycopg
import pytest

from barbelic._save.server import install as installer
from barbelic._save.server.install import InstallError, install
from barbelic._save.server.migration_files import Migration, export, migrations
from barbelic._save.transport.connect import connect
from tests.save.server.caller import Caller
from tests.support.cli import barbelic
from tests.support.postgres import cluster, sql

NAMES = [migration.name for migration in migrations()]
HAS_SCHEMA = "select from pg_namespace where nspname = 'barbelic'"


def takes_a_save(dsn):
    with closing(connect(dsn)) as transport:
        user = Caller(transport)
        return user.save(user.create())["revision"] == 1


def test_install_can_be_repeated_and_keeps_the_records(empty_dsn):
    first = barbelic("server", "install", empty_dsn, "--json")
    assert json.loads(first.stdout) == {"applied": NAMES, "version": len(NAMES)}
    assert takes_a_save(empty_dsn)
    again = barbelic("server", "install", empty_dsn)
    assert (again.returncode, again.stdout) == (0, f"up to date at migration {len(NAMES)}\n")
    assert sql(empty_dsn, "select count(*) from barbelic.records") == [(1,)]


def test_installs_at_once_apply_each_migration_and_make_each_role_once(postgres):
    with cluster() as new, new.database(False) as one, new.database(False) as other:
        sql(one, "alter role postgres set default_transaction_isolation = serializable")
        with ThreadPoolExecutor(6) as pool:
            assert sorted(pool.map(install, [one, other] * 3)) == [[]] * 4 + [NAMES] * 2
        assert takes_a_save(one) and takes_a_save(other)


def test_an_older_database_gets_only_what_it_lacks(empty_dsn):
    sql(empty_dsn, migrations()[0].sql)
    assert install(empty_dsn) == NAMES[1:]


def test_migration_5_rewrites_no_record_and_lets_saves_pass_while_it_waits(empty_dsn):
    for migration in migrations()[:4]:
        sql(empty_dsn, migration.sql)
    file_of_records = "select pg_relation_filenode('barbelic.records')"
    before = sql(empty_dsn, file_of_records)
    with ThreadPoolExecutor(1) as pool, psycopg.connect(empty_dsn) as backup:
        backup.execute("select from barbelic.records")
        installing = pool.submit(install, empty_dsn)
        while not sql(empty_dsn, "select from pg_locks where not granted"):
            assert not installing.done()
        assert takes_a_save(empty_dsn)
        backup.commit()
        assert installing.result() == NAMES[4:]
    assert sql(empty_dsn, file_of_records) == before and takes_a_save(empty_dsn)


def test_a_newer_database_is_refused(dsn):
    sql(dsn, "insert into barbelic.migrations values (999)")
    done = barbelic("server", "install", dsn)
    assert done.returncode == 2 and "has migration 999" in done.stderr


def test_a_migration_that_fails_leaves_nothing_behind(empty_dsn, monkeypatch):
    broken = [*migrations(), Migration(999, "broken", b"select 1 / 0")]
    monkeypatch.setattr(installer, "migrations", lambda: broken)
    with pytest.raises(InstallError, match="division by zero"):
        install(empty_dsn)
    assert not sql(empty_dsn, HAS_SCHEMA)


def test_a_function_of_the_users_is_never_replaced(empty_dsn):
    sql(empty_dsn, "create function save_workout_v4(jsonb) returns integer return 7")
    with pytest.raises(InstallError, match=r"save_workout_v4.* already exists"):
        install(empty_dsn)
    assert sql(empty_dsn, "select save_workout_v4('{}')") == [(7,)]


def test_a_database_that_is_not_utf8_is_refused(postgres):
    sql(postgres.dsn(), "create database latin template template0 encoding 'LATIN1'")
    with pytest.raises(InstallError, match="needs a UTF8 database"):
        install(postgres.dsn("latin"))


def test_an_owner_who_is_no_superuser_can_install(postgres, dsn):
    sql(dsn, "create role app login; grant authenticated to app")
    sql(dsn, "create database apps owner app")
    own = postgres.dsn("apps", "app")
    sql(own, "revoke all on schema public from public")
    assert install(own) == NAMES and takes_a_save(own)


@pytest.mark.parametrize(
    ("target", "cause"),
    [
        ("postgresql://me:hunter2@/app?host={}", "No such file or directory"),
        ("postgresql://me:hunter2%zz@/app?host={}", "percent-encoded"),
        (" ", "expected a PostgreSQL URL"),
    ],
)
def test_a_bad_target_exits_2_without_showing_the_password(tmp_path, target, cause):
    done = barbelic("server", "install", target.format(tmp_path.parent))
    assert done.returncode == 2 and cause in done.stderr and "hunter2" not in done.stderr


def test_exported_files_install_the_same_server(empty_dsn, tmp_path):
    folder = tmp_path / "supabase" / "migrations"
    written = json.loads(barbelic("server", "export", folder, "--json").stdout)["wrote"]
    files = sorted(folder.iterdir())
    assert list(map(str, files)) == written
    assert all(re.fullmatch(r"\d{14}_\w+\.sql", file.name) for file in files)
    assert len({file.name[:14] for file in files}) == len(NAMES)
    for file in files:
        sql(empty_dsn, file.read_bytes())
    assert install(empty_dsn) == [] and takes_a_save(empty_dsn)


def test_export_adds_only_what_is_missing_and_puts_it_last(tmp_path):
    (tmp_path / f"20200101000000_{NAMES[0]}").write_text("-- kept")
    (tmp_path / "29990101000000_theirs.sql").write_text("-- kept")
    written = export(tmp_path)
    assert [path.name[15:] for path in written] == NAMES[1:]
    assert sorted(tmp_path.iterdir())[2:] == written
    assert export(tmp_path) == []
