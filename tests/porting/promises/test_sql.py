"""Verdicts on migrations, and on what they leave in a real database."""

from dataclasses import replace

import pytest

from barbelic._guard.lockfile import parse_lock
from barbelic._porting.promises import cluster, sql
from barbelic._save.server import install, migration_files
from tests.support.cli import ROOT

LOCK = parse_lock((ROOT / "contracts/contract.lock").read_bytes(), "the lock")
SHIPPED = migration_files.migrations()
SAVE = "function public.save_session_v5(jsonb)"
NEW_LIST = """
drop function public.list_sessions_v5;
create function public.list_sessions_v5(p_after bigint default 0, p_limit integer default 100,
  p_kind text default null) returns jsonb language sql stable security definer
  set search_path = pg_catalog, pg_temp return barbelic.list_core(p_after, p_limit);
revoke all on function public.list_sessions_v5 from public, anon;
"""


@pytest.fixture
def judged(monkeypatch):
    def judged(migrations):
        for module in (sql, install):
            monkeypatch.setattr(module, "migrations", lambda: migrations)
        return list(sql.judge(LOCK, sql.read(ROOT)))

    return judged


def and_then(text):
    return [*SHIPPED, migration_files.Migration(99, "0099_next.sql", text.encode())]


def test_the_lock_holds_what_postgresql_says(postgres, tmp_path):
    read = sql.read(tmp_path)
    assert read == {title: LOCK[title] for title in read}
    assert read["sql public.save_session_v5"]["open to"] == "authenticated"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("create index on barbelic.records (kind);", []),
        (NEW_LIST, [("compatible", "public.list_sessions_v5")]),
        (NEW_LIST.replace("p_after", "p_from"), [("breaking", "public.list_sessions_v5")]),
        (f"drop {SAVE};", [("breaking", "public.save_session_v5")]),
        (f"alter {SAVE} security invoker;", [("breaking", "public.save_session_v5")]),
        (f"revoke all on {SAVE} from authenticated;", [("breaking", "public.save_session_v5")]),
        (
            f"do $$ begin execute 'grant all on {SAVE} to ' || 'anon'; end $$;",
            [("weakened", "public.save_session_v5")],
        ),
        ("grant select on barbelic.records to authenticated;", [("weakened", "barbelic")]),
        (
            "create function public.extra() returns int return 1;",
            [("compatible", "public.extra"), ("weakened", "public.extra")],
        ),
    ],
)
def test_a_new_migration_is_judged_by_what_it_leaves(postgres, judged, text, expected):
    new, *rest = judged(and_then(text))
    assert (new.verdict, new.subject) == ("compatible", "migration 0099_next.sql")
    assert [(each.verdict, each.subject.removeprefix("SQL ")) for each in rest] == expected


@pytest.fixture
def no_postgres(monkeypatch):
    def refuse():
        raise cluster.NoPostgres("no initdb")

    monkeypatch.setattr(cluster, "_programs", refuse)


def test_unchanged_migrations_need_no_postgresql_whatever_their_line_ends(judged, no_postgres):
    assert judged([replace(each, sql=each.sql.replace(b"\n", b"\r\n")) for each in SHIPPED]) == []


def test_new_migrations_that_cannot_be_read_do_not_pass(judged, no_postgres):
    finding = judged(and_then("select 1;"))[-1]
    assert (finding.verdict, finding.change[-9:]) == ("breaking", "no initdb")
    assert finding.remedy  # so no release series allows it


@pytest.mark.parametrize(
    ("migrations", "change"),
    [
        ([replace(SHIPPED[0], sql=SHIPPED[0].sql + b"\n"), *SHIPPED[1:]], "was changed"),
        (SHIPPED[:-1], "was removed"),
        ([replace(SHIPPED[0], name="0001_another.sql"), *SHIPPED], "is new, but not the last"),
    ],
)
def test_a_released_migration_never_changes(judged, no_postgres, migrations, change):
    finding = judged(migrations)[0]
    assert (finding.verdict, finding.change, bool(finding.remedy)) == ("breaking", change, True)
