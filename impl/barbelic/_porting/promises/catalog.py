"""Installs the migrations in a throw-away database, and reads what callers can reach there."""

import psycopg

from barbelic._checker import CannotCheck
from barbelic._guard import Lock
from barbelic._porting.promises.cluster import cluster
from barbelic._save.transport import load

# Supabase opens each new function and table to its roles, unless a migration revokes that.
_LIKE_SUPABASE = """
create role anon nologin noinherit;
create role authenticated nologin noinherit;
alter default privileges in schema public grant all on functions to anon, authenticated;
alter default privileges in schema public grant all on tables to anon, authenticated;
"""
_ROLES = "unnest('{anon, authenticated, public}'::text[]) role"
_FUNCTIONS = f"""
select proname, pg_get_function_arguments(oid) as arguments, pg_get_function_result(oid) as result,
  case provolatile when 'v' then 'volatile' else 'read-only' end as effect,
  case when prosecdef then 'definer' else 'invoker' end as security,
  coalesce(array_to_string(proconfig, '; '), 'none') as settings,
  (select coalesce(string_agg(role, ', ' order by role), 'nobody') from {_ROLES}
    where has_function_privilege(role, oid, 'execute')
      and has_schema_privilege(role, 'public', 'usage')) as "open to"
from pg_proc where pronamespace = 'public'::regnamespace order by proname, pronargs, arguments
"""
_PRIVATE = f"""
select coalesce(string_agg(format('%s on %s', role, name), ', ' order by role, name), 'nobody')
from {_ROLES}, lateral (
  select 'the schema' where has_schema_privilege(role, 'barbelic', 'usage, create')
  union select oid::regproc::text from pg_proc
    where pronamespace = 'barbelic'::regnamespace and has_function_privilege(role, oid, 'execute')
  union select oid::regclass::text from pg_class
    where relnamespace::regnamespace::text in ('barbelic', 'public')
      and relkind in ('r', 'p', 'v', 'm')
      and (has_any_column_privilege(role, oid, 'select, insert, update')
        or has_table_privilege(role, oid, 'delete, truncate'))
) reached (name)
"""


def installed_sections() -> Lock:
    installer = load("barbelic._save.server.install", "postgres")
    try:
        with cluster() as running, psycopg.connect(running.dsn(), autocommit=True) as db:
            db.execute(_LIKE_SUPABASE)
            installer.install(running.dsn())
            functions = db.execute(_FUNCTIONS)
            words = [column.name for column in functions.description or ()][1:]
            sections: Lock = {}
            for name, *values in functions:
                facts = sections.setdefault(f"sql public.{name}", {})
                for word, value in zip(words, values, strict=True):
                    overloads = [facts[word]] if word in facts else []
                    facts[word] = " | ".join([*overloads, value or "none"])
            [(private,)] = db.execute(_PRIVATE)
            return sections | {"sql barbelic": {"open to": private}}
    except (installer.InstallError, psycopg.Error) as fault:
        raise CannotCheck(str(fault)) from fault
