-- Lets a client notice a restored database, and checks each value's type before it is printed.

-- Partial, so that a plan cached while the table was small cannot pick it to look up a key.
create index receipts_by_generation
on barbelic.workout_mutation_receipts (((receipt -> 'statsGeneration')::bigint), user_id)
where (receipt -> 'statsGeneration')::bigint > 0;

-- Names the write that made this generation. After a restore, another write or none has made it.
-- A repeated delete shares the first one's generation and time, so a delete goes by its record.
create function barbelic.mark_of(caller uuid, generation bigint) returns text
language plpgsql stable as $$
begin
  return (
    select format('%s %s', receipt ->> 'updatedAt', receipt ->>
      case when receipt ->> 'kind' like 'delete%' then 'sessionId' else 'clientMutationId' end)
    from barbelic.workout_mutation_receipts
    where user_id = caller and (receipt -> 'statsGeneration')::bigint = generation
      and (receipt -> 'statsGeneration')::bigint > 0 limit 1);
end $$;

-- The text of a string, and null for anything else. Other values are never printed: 1e-16000
-- takes 8 bytes of a request, and 16,002 as text.
create function barbelic.to_text(value jsonb) returns text
language sql immutable return case when jsonb_typeof(value) = 'string' then value #>> '{}' end;

create or replace function barbelic.read_text(value jsonb, path text, longest numeric, required boolean = false)
returns text language plpgsql as $$
declare
  given text := nullif(barbelic.to_text(value), '');
begin
  if length(given) <= longest or (not required and coalesce(value, 'null') in ('null', '""')) then
    return given;
  end if;
  perform barbelic.refuse(path, format('text of %s to %s characters', required::integer, longest), value);
end $$;

create or replace function barbelic.read_choice(value jsonb, path text, choices text[], fallback text)
returns text language plpgsql as $$
declare
  given text := case when value <> 'null' then barbelic.to_text(value) else fallback end;
begin
  if given = any (choices) then
    return given;
  end if;
  perform barbelic.refuse(path, array_to_string(choices, ' or '), value);
end $$;

create or replace function barbelic.read_uuid(value jsonb, path text, required boolean = false) returns uuid
language plpgsql as $$
declare
  id uuid := barbelic.to_uuid(barbelic.to_text(value));
begin
  if id is null and (required or value <> 'null') then
    perform barbelic.refuse(path, 'a UUID (8-4-4-4-12 hex digits)', value);
  end if;
  return id;
end $$;

create or replace function barbelic.read_day(value jsonb, path text) returns text
language plpgsql as $$
begin
  if barbelic.to_day(barbelic.to_text(value)) >= date '0001-01-01' then
    return value #>> '{}';
  end if;
  perform barbelic.refuse(path, 'a real day as YYYY-MM-DD', value);
end $$;

create or replace function barbelic.read_instant(value jsonb, path text) returns timestamptz
language plpgsql strict as $$
declare
  part text[] := regexp_match(barbelic.to_text(value) collate "C",
    '^(.{10})[Tt ]((?:[01][0-9]|2[0-3]):[0-5][0-9]:[0-5][0-9])(\.[0-9]+)?'
    '(?:[Zz]|([+-])((?:[01][0-9]|2[0-3]):[0-5][0-9]))$');
  utc timestamp := barbelic.to_day(part[1]) + (part[2] || coalesce(left(part[3], 4), ''))::time
    - coalesce(part[5]::interval * (part[4] || '1')::integer, '0');
begin
  if value = 'null' or (utc >= '0001-01-01' and utc < '10000-01-01') then
    return utc at time zone 'UTC';
  end if;
  perform barbelic.refuse(
    path, 'an instant with an offset, like 2026-03-01T09:30:00Z, in the years 1 to 9999', value);
end $$;

create or replace function barbelic.write_engine(caller uuid, request_kind text, request jsonb) returns jsonb
language plpgsql as $$
declare
  record_kind text := case
    when request_kind in ('create_plan', 'save_plan', 'delete_planned_session') then 'plan'
    else 'session' end;
  fields text[] := case request_kind
    when 'save_workout' then '{session, plannedSessionId}'
    when 'update_completed_session' then '{sessionId, session, expectedRevision}'
    when 'delete_completed_session' then '{sessionId, expectedRevision}'
    when 'create_plan' then '{plan}'
    when 'save_plan' then '{sessionId, plan, expectedRevision, expectedUpdatedAt}'
    when 'delete_planned_session' then '{sessionId, expectedRevision, expectedUpdatedAt}'::text[] end;
  is_create boolean := 'sessionId' <> all (fields);
  is_delete boolean := record_kind <> all (fields);
  source text := barbelic.read_text(
    request -> 'sourceRef', 'sourceRef', barbelic.limit_of('MAX_SOURCE_REF_LENGTH'), true);
  payload jsonb := barbelic.read_object(request -> 'payload', 'payload', fields);
  plan_id uuid := barbelic.read_uuid(payload -> 'plannedSessionId', 'payload.plannedSessionId');
  expected_updated_at timestamptz :=
    barbelic.read_instant(payload -> 'expectedUpdatedAt', 'payload.expectedUpdatedAt');
  base_updated_at timestamptz := barbelic.read_instant(request -> 'baseUpdatedAt', 'baseUpdatedAt');
  expected_revision bigint;
  new_content jsonb;
  child_ids jsonb := '[]';
  stored barbelic.records;
begin
  if not is_delete then
    select * into new_content, child_ids
    from barbelic.give_child_ids(barbelic.read_content(payload -> record_kind, record_kind, is_create));
  end if;
  if is_create then
    select * into stored from barbelic.records
    where source_ref = source and kind = record_kind and user_id = caller;
  else
    expected_revision := barbelic.read_revision(payload -> 'expectedRevision', 'payload.expectedRevision');
    stored := barbelic.own_record(
      caller, record_kind, barbelic.read_uuid(payload -> 'sessionId', 'payload.sessionId', true));
  end if;

  if is_create and stored.id is null then
    stored.revision := 0;
  elsif stored.content is null then
    if stored.id is null or not is_delete then
      raise sqlstate 'LG404' using message = 'no such record';
    end if;
  elsif is_create or stored.revision <> expected_revision or stored.updated_at <> expected_updated_at
    or stored.updated_at <> base_updated_at then
    raise sqlstate 'LG409' using message = 'the record has changed on the server',
      detail = jsonb_build_object('sessionId', stored.id, 'currentRevision', stored.revision);
  end if;

  if is_create or stored.content is not null then  -- deleting a deleted record changes nothing
    update barbelic.owners set generation = generation + 1 where user_id = caller
    returning generation into stored.generation;
    stored.revision := stored.revision + 1;
    stored.updated_at := date_trunc('milliseconds', clock_timestamp());
    stored.content := new_content;
    stored.content_bytes := coalesce(octet_length(new_content::text), 0);
    if is_create then
      stored.id := gen_random_uuid();
      stored.user_id := caller;
      stored.kind := record_kind;
      stored.source_ref := source;
      if (barbelic.own_record(caller, 'plan', plan_id)).content is not null then
        stored.planned_session_id := plan_id;
      end if;
      insert into barbelic.records select (stored).*;
    else
      update barbelic.records
      set (revision, updated_at, generation, content, content_bytes) =
        (stored.revision, stored.updated_at, stored.generation, stored.content, stored.content_bytes)
      where id = stored.id;
    end if;
  end if;
  return barbelic.version_json(stored)
    || jsonb_build_object('statsGeneration', stored.generation, 'exercises', child_ids);
end $$;

create function barbelic.check_last_receipt(caller uuid, given jsonb) returns void
language plpgsql as $$
declare
  key uuid := barbelic.to_uuid(barbelic.to_text(given -> 'clientMutationId'));
  written jsonb;
begin
  select receipt -> 'updatedAt' into written from barbelic.workout_mutation_receipts
  where user_id = caller and client_mutation_id = key;
  if found and given = jsonb_build_object('clientMutationId', key, 'updatedAt', written) then
    return;  -- spelt as the receipt spells it, so there is nothing to parse
  end if;
  perform barbelic.read_object(given, 'lastReceipt', '{clientMutationId, updatedAt}');
  perform barbelic.read_uuid(given -> 'clientMutationId', 'lastReceipt.clientMutationId', true);
  if (barbelic.instant_text(barbelic.read_instant(given -> 'updatedAt', 'lastReceipt.updatedAt'))
    = written #>> '{}') is not true then
    raise sqlstate 'LG410' using message = 'the server does not have lastReceipt: it was restored';
  end if;
end $$;

create or replace function barbelic.write_core(request jsonb, kinds text[]) returns jsonb
language plpgsql set extra_float_digits = 1 set enable_seqscan = off as $$
declare
  caller uuid := barbelic.caller();
  kind text;
  key uuid;
  hash text;
  stored barbelic.workout_mutation_receipts;
begin
  if jsonb_typeof(request) is distinct from 'object' then
    perform barbelic.refuse('p_request', 'an object', request);
  end if;
  if barbelic.to_uuid(barbelic.to_text(request -> 'userId')) is distinct from caller then
    raise sqlstate '42501' using message = 'userId is not the signed-in user';
  end if;
  kind := barbelic.read_choice(request -> 'kind', 'kind', kinds, null);
  key := barbelic.read_uuid(request -> 'clientMutationId', 'clientMutationId', true);
  hash := lower(barbelic.to_text(request -> 'requestHash') collate "C");
  if hash is null or hash collate "C" !~ '^[0-9a-f]{64}$' then
    perform barbelic.refuse('requestHash', '64 hex digits', request -> 'requestHash');
  end if;

  -- The owner's row is the lock on all of the owner's keys. It also makes generations commit in
  -- order, without which a reader of the change feed could pass one by.
  perform from barbelic.owners where user_id = caller for update;
  if not found then
    insert into barbelic.owners (user_id) values (caller) on conflict do nothing;
    perform from barbelic.owners where user_id = caller for update;
  end if;

  if request -> 'lastReceipt' <> 'null' then
    perform barbelic.check_last_receipt(caller, request -> 'lastReceipt');
  end if;

  select * into stored from barbelic.workout_mutation_receipts
  where user_id = caller and client_mutation_id = key;
  if not found then
    stored.receipt := barbelic.write_engine(caller, kind, request)
      || jsonb_build_object('kind', kind, 'clientMutationId', key, 'requestHash', hash, 'guarded', true);
    -- Only a receipt that this snapshot cannot see conflicts, and the clause makes that 40001.
    insert into barbelic.workout_mutation_receipts values (caller, key, hash, stored.receipt)
    on conflict do nothing;
  elsif stored.request_hash <> hash then
    raise sqlstate 'LG001' using message = 'this clientMutationId was used for another request';
  end if;
  return stored.receipt;
exception when serialization_failure or deadlock_detected then
  -- PostgREST 14 would replay 40001 without end.
  raise sqlstate 'LG409' using message = 'another write got in the way: send the request again';
end $$;

create or replace function barbelic.list_core(after bigint, most integer) returns jsonb
language plpgsql stable set enable_seqscan = off set enable_sort = off as $$
declare
  caller uuid := barbelic.caller();
  stored barbelic.records;
  items jsonb[] := '{}';
  deleted jsonb[] := '{}';
  last_listed bigint := after;
  size bigint := 0;
  more boolean := false;
begin
  if after is null or after < 0 then
    perform barbelic.refuse('p_after', '0 or a page''s next', to_jsonb(after));
  end if;
  if most is null or most not between 1 and barbelic.limit_of('MAX_PAGE_RECORDS') then
    perform barbelic.refuse(
      'p_limit', format('1 to %s', barbelic.limit_of('MAX_PAGE_RECORDS')), to_jsonb(most));
  end if;
  for stored in
    select * from barbelic.records
    where user_id = caller and generation > 0 and generation > after order by generation
  loop
    size := size + stored.content_bytes;
    more := cardinality(items) + cardinality(deleted) = most
      or size > barbelic.limit_of('MAX_PAGE_BYTES');
    exit when more;
    if stored.content is null then
      deleted := array_append(
        deleted, jsonb_build_object('sessionId', stored.id, 'revision', stored.revision));
    else
      items := array_append(
        items, barbelic.version_json(stored) || jsonb_build_object(stored.kind, stored.content));
    end if;
    last_listed := stored.generation;
  end loop;
  return jsonb_build_object('items', items, 'deleted', deleted, 'next', last_listed, 'more', more,
    'mark', barbelic.mark_of(caller, after), 'nextMark', barbelic.mark_of(caller, last_listed));
end $$;

revoke all on all functions in schema barbelic from public, anon, authenticated;

insert into barbelic.migrations (version) values (4);
