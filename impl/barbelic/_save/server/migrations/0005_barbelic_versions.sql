-- Content may hold an app's own fields, in extra. A version lists those that it replaces, a device
-- can put back one that a restore has lost, and the server has an identity.

create or replace function barbelic.limit_of(name text) returns numeric
language sql immutable return case name
  when 'MAX_EXERCISES' then 100
  when 'MAX_SETS' then 1000
  when 'MAX_NAME_LENGTH' then 200
  when 'MAX_NOTE_LENGTH' then 10000
  when 'MIN_NUMBER' then 0.001
  when 'MAX_NUMBER' then 9999999
  when 'MAX_RPE' then 10
  when 'MAX_EXTRA_ENTRIES' then 32
  when 'MAX_EXTRA_NUMBER' then 9007199254740991
  when 'MAX_SOURCE_REF_LENGTH' then 256
  when 'MAX_REVISION' then 9007199254740991
  when 'MAX_CONTENT_BYTES' then 1179648
  when 'MAX_PAGE_RECORDS' then 500
  when 'MAX_PAGE_BYTES' then 4194304
end;

-- Null for an extra with no entries. Empty text is a value here.
create function barbelic.read_extra(value jsonb, path text) returns jsonb
language plpgsql strict as $$
declare
  entries jsonb;
  entry record;
  seen integer := 0;
  size float8;
begin
  if value = 'null' then
    return null;
  elsif jsonb_typeof(value) <> 'object' then
    perform barbelic.refuse(path, 'an object', value);
  end if;
  for entry in select * from jsonb_each(value) e(name, given) loop
    seen := seen + 1;
    if seen > barbelic.limit_of('MAX_EXTRA_ENTRIES') then
      perform barbelic.refuse(
        path, format('at most %s entries', barbelic.limit_of('MAX_EXTRA_ENTRIES')), value);
    elsif entry.name collate "C" !~ '^[A-Za-z][A-Za-z0-9_.-]{0,63}$' then
      perform barbelic.refuse(path,
        'names of 1 to 64 ASCII letters, digits, _, . or -, with a letter first', to_jsonb(entry.name));
    end if;
    case jsonb_typeof(entry.given)
      when 'null' then
        continue;
      when 'boolean' then
        null;
      when 'string' then
        perform barbelic.read_text(
          entry.given, path || '.' || entry.name, barbelic.limit_of('MAX_NOTE_LENGTH'));
      when 'number' then
        size := barbelic.read_number(to_jsonb(abs(entry.given::numeric)),
          path || '.' || entry.name, barbelic.limit_of('MAX_EXTRA_NUMBER'), false);
        entry.given := to_jsonb(case when entry.given::numeric < 0 then -size else size end);
      else
        perform barbelic.refuse(path || '.' || entry.name, 'text, a number, true or false', entry.given);
    end case;
    entries := coalesce(entries, '{}') || jsonb_build_object(entry.name, entry.given);
  end loop;
  return entries;
end $$;

create or replace function barbelic.read_set(value jsonb, path text) returns jsonb
language plpgsql as $$
declare
  given jsonb := barbelic.read_object(value, path, '{type, weight, weightUnit, reps, rpe,
    durationSeconds, distanceMeters, note, extra, existingSetId}');
  largest numeric := barbelic.limit_of('MAX_NUMBER');
  weight float8 := barbelic.read_number(given -> 'weight', path || '.weight', largest, false);
  unit text := barbelic.read_choice(given -> 'weightUnit', path || '.weightUnit', '{kg, lb}', 'kg');
begin
  return jsonb_build_object(
    'type', barbelic.read_choice(
      given -> 'type', path || '.type', '{normal, warmup, dropset, failure}', 'normal'),
    'weight', weight,
    'weightUnit', case when weight is not null then unit end,
    'reps', barbelic.read_number(given -> 'reps', path || '.reps', largest, true),
    'rpe', barbelic.read_number(given -> 'rpe', path || '.rpe', barbelic.limit_of('MAX_RPE'), false),
    'durationSeconds',
      barbelic.read_number(given -> 'durationSeconds', path || '.durationSeconds', largest, true),
    'distanceMeters',
      barbelic.read_number(given -> 'distanceMeters', path || '.distanceMeters', largest, false),
    'note', case when given ? 'note' then
      barbelic.read_text(given -> 'note', path || '.note', barbelic.limit_of('MAX_NOTE_LENGTH')) end,
    'extra', barbelic.read_extra(given -> 'extra', path || '.extra'),
    'existingSetId', case when given ? 'existingSetId' then
      barbelic.read_uuid(given -> 'existingSetId', path || '.existingSetId') end);
end $$;

create or replace function barbelic.read_exercises(value jsonb, list_path text) returns jsonb
language plpgsql as $$
declare
  most_sets numeric := barbelic.limit_of('MAX_SETS');
  given jsonb := barbelic.read_list(value, list_path, barbelic.limit_of('MAX_EXERCISES'));
  exercise jsonb;
  given_sets jsonb;
  path text;
  exercises jsonb[];
  sets jsonb[];
  set_count integer := 0;
begin
  for i in 0 .. jsonb_array_length(given) - 1 loop
    path := format('%s[%s]', list_path, i);
    exercise := barbelic.read_object(
      given -> i, path, '{exerciseId, note, supersetGroup, extra, existingExerciseId, sets}');
    given_sets := barbelic.read_list(exercise -> 'sets', path || '.sets', most_sets);
    set_count := set_count + jsonb_array_length(given_sets);
    if set_count > most_sets then
      perform barbelic.refuse(list_path, format('at most %s sets in all', most_sets), to_jsonb(set_count));
    end if;
    sets := '{}';
    for j in 0 .. jsonb_array_length(given_sets) - 1 loop
      sets := array_append(sets, barbelic.read_set(given_sets -> j, format('%s.sets[%s]', path, j)));
    end loop;
    exercises := array_append(exercises, jsonb_build_object(
      'exerciseId', barbelic.read_text(
        exercise -> 'exerciseId', path || '.exerciseId', barbelic.limit_of('MAX_NAME_LENGTH'), true),
      'note', barbelic.read_text(
        exercise -> 'note', path || '.note', barbelic.limit_of('MAX_NOTE_LENGTH')),
      'supersetGroup', barbelic.read_number(
        exercise -> 'supersetGroup', path || '.supersetGroup', barbelic.limit_of('MAX_NUMBER'), true),
      'extra', barbelic.read_extra(exercise -> 'extra', path || '.extra'),
      'existingExerciseId',
        barbelic.read_uuid(exercise -> 'existingExerciseId', path || '.existingExerciseId'),
      'sets', sets));
  end loop;
  return to_jsonb(exercises);
end $$;

create or replace function barbelic.read_content(value jsonb, kind text, is_create boolean) returns jsonb
language plpgsql as $$
declare
  path text := 'payload.' || kind;
  given jsonb := barbelic.read_object(value, path, case kind
    when 'session' then '{date, title, note, startedAt, endedAt, extra, exercises}'::text[]
    else '{date, title, note, extra, exercises}' end);
  started_at timestamptz := barbelic.read_instant(given -> 'startedAt', path || '.startedAt');
  ended_at timestamptz := barbelic.read_instant(given -> 'endedAt', path || '.endedAt');
  content jsonb := jsonb_strip_nulls(jsonb_build_object(
    'date', barbelic.read_day(given -> 'date', path || '.date'),
    'title', barbelic.read_text(given -> 'title', path || '.title', barbelic.limit_of('MAX_NAME_LENGTH')),
    'note', barbelic.read_text(given -> 'note', path || '.note', barbelic.limit_of('MAX_NOTE_LENGTH')),
    'startedAt', barbelic.instant_text(started_at),
    'endedAt', barbelic.instant_text(ended_at),
    'extra', barbelic.read_extra(given -> 'extra', path || '.extra'),
    'exercises', barbelic.read_exercises(given -> 'exercises', path || '.exercises')));
  child_ids jsonb := jsonb_path_query_array(content, '$.exercises[*].existingExerciseId')
    || jsonb_path_query_array(content, '$.exercises[*].sets[*].existingSetId');
  size integer := octet_length(content::text);
begin
  if ended_at < started_at then
    perform barbelic.refuse(path || '.endedAt', 'an instant not before startedAt', given -> 'endedAt');
  end if;
  if size > barbelic.limit_of('MAX_CONTENT_BYTES') then
    perform barbelic.refuse(
      path, format('at most %s bytes', barbelic.limit_of('MAX_CONTENT_BYTES')), to_jsonb(size));
  end if;
  if child_ids <> '[]' then
    if is_create then
      perform barbelic.refuse(path || '.exercises', 'no child id in a create', child_ids -> 0);
    end if;
    perform barbelic.refuse(path || '.exercises', 'each child id only once', id)
    from jsonb_array_elements(child_ids) id group by id having count(*) > 1;
  end if;
  return content;
end $$;

-- A record lists the versions that its own replaces. Null stands for none, so no row is rewritten.
-- Saves queue up behind a waiting ALTER, so it waits for its lock only briefly, and tries again.
do $$
declare
  usual_timeout text := current_setting('lock_timeout');
begin
  perform set_config('lock_timeout', '200ms', true);
  for attempt in 1 .. 30 loop
    begin
      alter table barbelic.records add column replaces text[];
      exit;
    exception when lock_not_available then
      if attempt = 30 then
        raise 'a long transaction, such as a backup, is using barbelic.records: try again after it';
      end if;
      perform pg_sleep(1);
    end;
  end loop;
  perform set_config('lock_timeout', usual_timeout, true);
end $$;

-- The server's identity. A backup keeps it, and a new installation has another.
create table barbelic.server (id uuid not null);
create unique index server_has_one_row on barbelic.server ((true));
insert into barbelic.server values (gen_random_uuid());
alter table barbelic.server enable row level security;
revoke all on barbelic.server from public, anon, authenticated;

create function barbelic.version_id(stored barbelic.records) returns text
language sql stable return (stored).revision::text || '@' || barbelic.instant_text((stored).updated_at);

create or replace function barbelic.version_json(stored barbelic.records) returns jsonb
language sql stable return jsonb_strip_nulls(jsonb_build_object(
  'sessionId', (stored).id,
  'sourceRef', (stored).source_ref,
  'revision', (stored).revision,
  'updatedAt', barbelic.instant_text((stored).updated_at),
  'replaces', coalesce((stored).replaces, '{}'),
  'plannedSessionId', (stored).planned_session_id));

-- A version that is put back keeps its time, so only the key tells one such write from another.
create or replace function barbelic.mark_of(caller uuid, generation bigint) returns text
language plpgsql stable as $$
begin
  return (
    select format('%s %s', receipt ->> 'updatedAt', receipt ->> case
      when receipt ->> 'kind' like 'delete%' and not receipt ? 'putBack' then 'sessionId'
      else 'clientMutationId' end)
    from barbelic.workout_mutation_receipts
    where user_id = caller and (receipt -> 'statsGeneration')::bigint = generation
      and (receipt -> 'statsGeneration')::bigint > 0 limit 1);
end $$;

create function barbelic.read_version_ids(value jsonb, path text) returns text[]
language plpgsql as $$
declare
  most constant integer := 64;
begin
  if value is distinct from '[]' then
    perform barbelic.read_list(value, path, most);
  end if;
  return array(
    select barbelic.read_text(id, path, 64, true) from jsonb_array_elements(value) id);
end $$;

-- Writes the record as the owner's next generation, and gives it back with that generation.
create function barbelic.store_record(inout stored barbelic.records, is_new boolean)
language plpgsql as $$
begin
  update barbelic.owners set generation = generation + 1 where user_id = stored.user_id
  returning generation into stored.generation;
  stored.content_bytes := coalesce(octet_length(stored.content::text), 0);
  if is_new then
    insert into barbelic.records select (stored).* on conflict (id) do nothing;
    if not found then  -- the id is another user's, or of the other kind
      raise sqlstate 'LG404' using message = 'no such record';
    end if;
  else
    update barbelic.records
    set (revision, updated_at, replaces, generation, content, content_bytes) = (stored.revision,
      stored.updated_at, stored.replaces, stored.generation, stored.content, stored.content_bytes)
    where id = stored.id;
  end if;
end $$;

create function barbelic.refuse_change(stored barbelic.records) returns void
language plpgsql as $$
begin
  if stored.content is null then
    raise sqlstate 'LG404' using message = 'no such record';
  end if;
  raise sqlstate 'LG409' using message = 'the record has changed on the server',
    detail = jsonb_build_object('sessionId', stored.id, 'currentRevision', stored.revision);
end $$;

-- Takes a version that a device holds, unless the server's own has diverged from it. If the server
-- has that version or a later one, the record only moves to a new generation, which is returned.
create function barbelic.put_back(given barbelic.records) returns bigint
language plpgsql as $$
declare
  stored barbelic.records := barbelic.own_record(given.user_id, given.kind, given.id);
begin
  if stored.id is null then
    select * into stored from barbelic.records
    where source_ref = given.source_ref and kind = given.kind and user_id = given.user_id;
  end if;
  if stored.id is null
    or (stored.id = given.id and barbelic.version_id(stored) = any (given.replaces)) then
    return (barbelic.store_record(given, stored.id is null)).generation;
  end if;
  if (stored.content is null and given.content is null) or (stored.id = given.id
    and barbelic.version_id(given) = any (barbelic.version_id(stored) || stored.replaces)) then
    return (barbelic.store_record(stored, false)).generation;
  end if;
  perform barbelic.refuse_change(stored);
end $$;

create or replace function barbelic.write_engine(caller uuid, request_kind text, request jsonb) returns jsonb
language plpgsql as $$
declare
  record_kind text := case
    when request_kind in ('create_plan', 'save_plan', 'delete_planned_session') then 'plan'
    else 'session' end;
  by_source boolean := request_kind = 'delete_completed_session'
    and request -> 'bySourceRef' is not distinct from 'true';
  fields text[] := case request_kind
    when 'save_workout' then '{session, plannedSessionId}'
    when 'update_completed_session' then '{sessionId, session, expectedRevision}'
    when 'delete_completed_session' then
      case when by_source then '{expectedRevision}' else '{sessionId, expectedRevision}'::text[] end
    when 'create_plan' then '{plan}'
    when 'save_plan' then '{sessionId, plan, expectedRevision, expectedUpdatedAt}'
    when 'delete_planned_session' then '{sessionId, expectedRevision, expectedUpdatedAt}'::text[] end;
  is_create boolean := 'expectedRevision' <> all (fields);
  is_delete boolean := record_kind <> all (fields);
  source text := barbelic.read_text(
    request -> 'sourceRef', 'sourceRef', barbelic.limit_of('MAX_SOURCE_REF_LENGTH'), true);
  payload jsonb := barbelic.read_object(request -> 'payload', 'payload', fields);
  plan_id uuid := barbelic.read_uuid(payload -> 'plannedSessionId', 'payload.plannedSessionId');
  expected_updated_at timestamptz :=
    barbelic.read_instant(payload -> 'expectedUpdatedAt', 'payload.expectedUpdatedAt');
  base_updated_at timestamptz := barbelic.read_instant(request -> 'baseUpdatedAt', 'baseUpdatedAt');
  put_back jsonb := nullif(request -> 'putBack', 'null');
  record_id uuid;
  expected_revision bigint;
  new_content jsonb;
  child_ids jsonb := '[]';
  stored barbelic.records;
  is_new boolean;
begin
  if not is_delete then
    select * into new_content, child_ids
    from barbelic.give_child_ids(barbelic.read_content(payload -> record_kind, record_kind, is_create));
  end if;
  if not is_create then
    expected_revision := barbelic.read_revision(payload -> 'expectedRevision', 'payload.expectedRevision');
  end if;
  if 'sessionId' = any (fields) then
    record_id := barbelic.read_uuid(payload -> 'sessionId', 'payload.sessionId', true);
  end if;

  if put_back is not null then
    if record_id is null or base_updated_at is null then
      perform barbelic.refuse('putBack', 'a request with a sessionId and a baseUpdatedAt', put_back);
    end if;
    perform barbelic.read_object(put_back, 'putBack', '{replaces, plannedSessionId}');
    stored.id := record_id;
    stored.user_id := caller;
    stored.kind := record_kind;
    stored.source_ref := source;
    stored.revision := expected_revision;
    stored.updated_at := base_updated_at;
    stored.replaces := barbelic.read_version_ids(put_back -> 'replaces', 'putBack.replaces');
    -- The link is not checked, because its plan may be put back later.
    stored.planned_session_id :=
      barbelic.read_uuid(put_back -> 'plannedSessionId', 'putBack.plannedSessionId');
    stored.content := new_content;
    return barbelic.version_json(stored) || jsonb_build_object(
      'statsGeneration', barbelic.put_back(stored), 'exercises', child_ids, 'putBack', true);
  end if;

  if record_id is null then
    select * into stored from barbelic.records
    where source_ref = source and kind = record_kind and user_id = caller;
  else
    stored := barbelic.own_record(caller, record_kind, record_id);
  end if;
  is_new := record_id is null and stored.id is null;

  if is_new then
    stored.id := gen_random_uuid();
    stored.user_id := caller;
    stored.kind := record_kind;
    stored.source_ref := source;
    stored.revision := case when is_create then 0 else 1 end;
    if (barbelic.own_record(caller, 'plan', plan_id)).content is not null then
      stored.planned_session_id := plan_id;
    end if;
  elsif stored.content is null then
    if stored.id is null or not is_delete then
      perform barbelic.refuse_change(stored);
    end if;
  elsif is_create or stored.revision <> expected_revision or stored.updated_at <> expected_updated_at
    or stored.updated_at <> base_updated_at then
    perform barbelic.refuse_change(stored);
  else
    stored.replaces := (barbelic.version_id(stored) || stored.replaces)[:64];
  end if;

  if is_new or stored.content is not null then  -- deleting a deleted record changes nothing
    stored.revision := stored.revision + 1;
    stored.updated_at := date_trunc('milliseconds', clock_timestamp());
    stored.content := new_content;
    stored := barbelic.store_record(stored, is_new);
  end if;
  return barbelic.version_json(stored)
    || jsonb_build_object('statsGeneration', stored.generation, 'exercises', child_ids);
end $$;

-- Whether an edit merely equals the one that got this receipt, and the record has changed since.
create function barbelic.is_overtaken(receipt jsonb, save_id uuid) returns boolean
language plpgsql stable strict as $$
begin
  return receipt ->> 'kind' in ('update_completed_session', 'save_plan')
    and receipt ->> 'saveId' is distinct from save_id::text
    and (select revision from barbelic.records where id = (receipt ->> 'sessionId')::uuid)
      > (receipt -> 'revision')::bigint;
end $$;

create or replace function barbelic.write_core(request jsonb, kinds text[]) returns jsonb
language plpgsql set extra_float_digits = 1 set enable_seqscan = off set jit = off as $$
declare
  caller uuid := barbelic.caller();
  server_id uuid := (select id from barbelic.server);
  kind text;
  key uuid;
  hash text;
  save_id uuid;
  stored barbelic.workout_mutation_receipts;
begin
  if jsonb_typeof(request) is distinct from 'object' then
    perform barbelic.refuse('p_request', 'an object', request);
  end if;
  if barbelic.to_uuid(barbelic.to_text(request -> 'userId')) is distinct from caller then
    raise sqlstate '42501' using message = 'userId is not the signed-in user';
  end if;
  if barbelic.read_uuid(request -> 'serverId', 'serverId') <> server_id then
    raise sqlstate 'LG412' using message = 'serverId names another server';
  end if;
  if request -> 'kind' = '"check_server"' and 'save_workout' = any (kinds) then
    if request -> 'lastReceipt' <> 'null' then
      perform barbelic.check_last_receipt(caller, request -> 'lastReceipt');
    end if;
    return jsonb_build_object('serverId', server_id);
  end if;
  kind := barbelic.read_choice(request -> 'kind', 'kind', kinds, null);
  key := barbelic.read_uuid(request -> 'clientMutationId', 'clientMutationId', true);
  hash := lower(barbelic.to_text(request -> 'requestHash') collate "C");
  if hash is null or hash collate "C" !~ '^[0-9a-f]{64}$' then
    perform barbelic.refuse('requestHash', '64 hex digits', request -> 'requestHash');
  end if;
  save_id := barbelic.read_uuid(request -> 'saveId', 'saveId');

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
    stored.receipt := barbelic.write_engine(caller, kind, request) || jsonb_strip_nulls(
      jsonb_build_object('kind', kind, 'clientMutationId', key, 'requestHash', hash,
        'guarded', true, 'saveId', save_id));
    -- Only a receipt that this snapshot cannot see conflicts, and the clause makes that 40001.
    insert into barbelic.workout_mutation_receipts values (caller, key, hash, stored.receipt)
    on conflict do nothing;
  elsif stored.request_hash <> hash then
    raise sqlstate 'LG001' using message = 'this clientMutationId was used for another request';
  elsif barbelic.is_overtaken(stored.receipt, save_id) then
    perform barbelic.refuse_change(records) from barbelic.records
    where id = (stored.receipt ->> 'sessionId')::uuid;
  end if;
  return stored.receipt;
exception when serialization_failure or deadlock_detected then
  -- PostgREST 14 would replay 40001 without end.
  raise sqlstate 'LG409' using message = 'another write got in the way: send the request again';
end $$;

create or replace function barbelic.list_core(after bigint, most integer) returns jsonb
language plpgsql stable set enable_seqscan = off set enable_sort = off set jit = off as $$
declare
  caller uuid := barbelic.caller();
  head bigint := coalesce((select generation from barbelic.owners where user_id = caller), 0);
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
        deleted, barbelic.version_json(stored) || jsonb_build_object('kind', stored.kind));
    else
      items := array_append(
        items, barbelic.version_json(stored) || jsonb_build_object(stored.kind, stored.content));
    end if;
    last_listed := stored.generation;
  end loop;
  return jsonb_build_object('items', items, 'deleted', deleted, 'next', last_listed, 'more', more,
    'mark', barbelic.mark_of(caller, after), 'nextMark', barbelic.mark_of(caller, last_listed),
    'head', head, 'headMark', barbelic.mark_of(caller, head),
    'serverId', (select id from barbelic.server));
end $$;

revoke all on all functions in schema barbelic from public, anon, authenticated;

insert into barbelic.migrations (version) values (5);
