-- Content may hold an app's own fields, in extra.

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

revoke all on all functions in schema barbelic from public, anon, authenticated;

insert into barbelic.migrations (version) values (5);
