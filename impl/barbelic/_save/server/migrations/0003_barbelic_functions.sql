-- The write path, the reads, and the public functions over them.

-- On a reused connection the setting is '', not null.
create function barbelic.caller() returns uuid
language plpgsql stable as $$
declare
  caller uuid := barbelic.to_uuid(
    nullif(current_setting('request.jwt.claims', true), '')::jsonb ->> 'sub');
begin
  if caller is null then
    raise sqlstate '42501' using message = 'nobody is signed in';
  end if;
  return caller;
end $$;

-- A null record unless the id is the caller's, and of this kind. The query names the id alone,
-- so that the primary key is the only index that fits it.
create function barbelic.own_record(caller uuid, record_kind text, record_id uuid)
returns barbelic.records language plpgsql stable strict as $$
declare
  stored barbelic.records;
begin
  select * into stored from barbelic.records where id = record_id;
  return case when stored.user_id = caller and stored.kind = record_kind then stored end;
end $$;

create function barbelic.version_json(stored barbelic.records) returns jsonb
language sql stable return jsonb_build_object(
  'sessionId', (stored).id,
  'sourceRef', (stored).source_ref,
  'revision', (stored).revision,
  'updatedAt', barbelic.instant_text((stored).updated_at));

-- Keeps the child ids that content has and makes the others. ids is the receipt's list of them.
create function barbelic.give_child_ids(inout content jsonb, out ids jsonb)
language plpgsql as $$
declare
  exercise jsonb;
  exercises jsonb[];
  listed jsonb[];
  sets jsonb[];
begin
  for i in 0 .. jsonb_array_length(content -> 'exercises') - 1 loop
    exercise := content -> 'exercises' -> i;
    sets := array(
      select jsonb_build_object('existingSetId', gen_random_uuid()) || each_set
      from jsonb_array_elements(exercise -> 'sets') each_set);
    exercise := jsonb_build_object('existingExerciseId', gen_random_uuid())
      || exercise || jsonb_build_object('sets', sets);
    exercises := array_append(exercises, exercise);
    listed := array_append(listed, jsonb_build_object(
      'id', exercise -> 'existingExerciseId',
      'setIds', jsonb_path_query_array(exercise, '$.sets[*].existingSetId')));
  end loop;
  content := content || jsonb_build_object('exercises', exercises);
  ids := to_jsonb(listed);
end $$;

-- Checks a new request and applies it, under the owner's lock. Returns its half of the receipt.
create function barbelic.write_engine(caller uuid, request_kind text, request jsonb) returns jsonb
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
  elsif is_create or stored.revision <> expected_revision or stored.updated_at <> expected_updated_at then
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

-- Exactly once: lock, replay or work, then store the receipt.
-- extra_float_digits keeps every digit of a double. enable_seqscan keeps a plan that was cached
-- while the tables were empty from scanning them once they are large.
create function barbelic.write_core(request jsonb, kinds text[]) returns jsonb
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
  if barbelic.to_uuid(request ->> 'userId') is distinct from caller then
    raise sqlstate '42501' using message = 'userId is not the signed-in user';
  end if;
  kind := barbelic.read_choice(request -> 'kind', 'kind', kinds, null);
  key := barbelic.read_uuid(request -> 'clientMutationId', 'clientMutationId', true);
  hash := lower((request ->> 'requestHash') collate "C");
  if jsonb_typeof(request -> 'requestHash') is distinct from 'string'
    or hash collate "C" !~ '^[0-9a-f]{64}$' then
    perform barbelic.refuse('requestHash', '64 hex digits', request -> 'requestHash');
  end if;

  -- The owner's row is the lock on all of the owner's keys. It also makes generations commit in
  -- order, without which a reader of the change feed could pass one by.
  perform from barbelic.owners where user_id = caller for update;
  if not found then
    insert into barbelic.owners (user_id) values (caller) on conflict do nothing;
    perform from barbelic.owners where user_id = caller for update;
  end if;

  select * into stored from barbelic.workout_mutation_receipts
  where user_id = caller and client_mutation_id = key;
  if not found then
    stored.receipt := barbelic.write_engine(caller, kind, request)
      || jsonb_build_object('kind', kind, 'clientMutationId', key, 'requestHash', hash);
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

create function barbelic.detail_core(record_kind text, record_id uuid) returns jsonb
language plpgsql stable set enable_seqscan = off as $$
declare
  stored barbelic.records := barbelic.own_record(barbelic.caller(), record_kind, record_id);
begin
  if stored.content is null then
    raise sqlstate 'LG404' using message = 'no such record';
  end if;
  return barbelic.version_json(stored) || jsonb_build_object(stored.kind, stored.content);
end $$;

-- With sorts off, the feed's index gives the order, so a page reads no rows but its own.
create function barbelic.list_core(after bigint, most integer) returns jsonb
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
  return jsonb_build_object('items', items, 'deleted', deleted, 'next', last_listed, 'more', more);
end $$;

create function public.save_session_v5(p_request jsonb) returns jsonb
language plpgsql security definer set search_path = pg_catalog, pg_temp as $$
begin
  return barbelic.write_core(
    p_request, '{save_workout, update_completed_session, save_plan, create_plan}');
end $$;

create function public.delete_session_v5(p_request jsonb) returns jsonb
language plpgsql security definer set search_path = pg_catalog, pg_temp as $$
begin
  return barbelic.write_core(p_request, '{delete_completed_session, delete_planned_session}');
end $$;

create function public.get_completed_session_detail(p_session_id uuid) returns jsonb
language sql stable security definer set search_path = pg_catalog, pg_temp
return barbelic.detail_core('session', p_session_id);

create function public.get_planned_session_detail(p_session_id uuid) returns jsonb
language sql stable security definer set search_path = pg_catalog, pg_temp
return barbelic.detail_core('plan', p_session_id);

create function public.list_sessions_v5(p_after bigint default 0, p_limit integer default 100)
returns jsonb language sql stable security definer set search_path = pg_catalog, pg_temp
return barbelic.list_core(p_after, p_limit);

do $$
declare
  name text;
  retired text[] := '{save_workout_v4, update_completed_session_v4, delete_completed_session_v4}';
begin
  foreach name in array retired loop
    execute format($stub$
      create function public.%I(p_request jsonb default null) returns jsonb language plpgsql
      set search_path = pg_catalog, pg_temp as $body$
      begin
        raise sqlstate 'LG426' using message = 'this app is too old to save: upgrade it';
      end $body$ $stub$, name);
  end loop;

  -- PostgreSQL opens a new function to everyone, and Supabase grants it to its roles besides.
  revoke all on all functions in schema barbelic from public, anon, authenticated;
  foreach name in array array(select stub || '(jsonb)' from unnest(retired) stub) || array[
    'save_session_v5(jsonb)', 'delete_session_v5(jsonb)', 'list_sessions_v5(bigint, integer)',
    'get_completed_session_detail(uuid)', 'get_planned_session_detail(uuid)'
  ] loop
    execute format('revoke all on function public.%s from public, anon, authenticated', name);
    execute format('grant execute on function public.%s to authenticated', name);
  end loop;
  if not has_schema_privilege('authenticated', 'public', 'usage') then
    grant usage on schema public to authenticated;
  end if;
end $$;

insert into barbelic.migrations (version) values (3);

notify pgrst, 'reload schema';
