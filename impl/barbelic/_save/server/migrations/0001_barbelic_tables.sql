-- Barbelic's roles and tables. Clients reach the tables through the public functions alone.

do $$
declare
  name text;
begin
  if current_setting('server_version_num')::integer < 150000 then
    raise 'Barbelic needs PostgreSQL 15 or later, not %', current_setting('server_version');
  end if;
  if current_setting('server_encoding') <> 'UTF8' then
    raise 'Barbelic needs a UTF8 database, not %', current_setting('server_encoding');
  end if;
  foreach name in array array['anon', 'authenticated'] loop
    continue when exists (select from pg_roles where rolname = name);
    begin
      execute format('create role %I nologin noinherit', name);
    exception when duplicate_object or unique_violation then
      null;  -- roles span the cluster, so an install in another database may get there first
    end;
  end loop;
end $$;

create schema barbelic;

create table barbelic.migrations (
  version integer primary key,
  applied_at timestamptz not null default now()
);

-- Every write locks its owner's row and adds 1 to generation. That is also the statistics queue:
-- an owner is waiting while generation > stats_computed_through, which only a worker advances.
create table barbelic.owners (
  user_id uuid primary key,
  generation bigint not null default 0,
  stats_computed_through bigint not null default 0
);

-- Child ids live inside content, so they name nothing outside their own record.
create table barbelic.records (
  id uuid primary key,
  user_id uuid not null,
  kind text not null check (kind in ('session', 'plan')),
  source_ref text collate "C" not null,
  revision bigint not null,
  updated_at timestamptz not null,
  generation bigint not null,
  planned_session_id uuid,
  content jsonb,  -- null marks a deleted record
  content_bytes integer not null,
  unique (source_ref, kind, user_id)
);

-- Partial, so that only the change feed can use it. A plan cached while the table was small could
-- otherwise pick it for other look-ups, and walk all of an owner's records on each write.
create index records_feed on barbelic.records (user_id, generation) where generation > 0;

create table barbelic.workout_mutation_receipts (
  user_id uuid,
  client_mutation_id uuid,
  request_hash text not null,
  receipt jsonb not null,
  primary key (user_id, client_mutation_id)
);

alter table barbelic.migrations enable row level security;
alter table barbelic.owners enable row level security;
alter table barbelic.records enable row level security;
alter table barbelic.workout_mutation_receipts enable row level security;
revoke all on schema barbelic from public, anon, authenticated;
revoke all on all tables in schema barbelic from public, anon, authenticated;

insert into barbelic.migrations (version) values (1);
