-- Readers for a request's values. Each returns the normal form, or raises LG422 with the path.
-- JSON null is absent, as a missing field is.

create function barbelic.limit_of(name text) returns numeric
language sql immutable return case name
  when 'MAX_EXERCISES' then 100
  when 'MAX_SETS' then 1000
  when 'MAX_NAME_LENGTH' then 200
  when 'MAX_NOTE_LENGTH' then 10000
  when 'MIN_NUMBER' then 0.001
  when 'MAX_NUMBER' then 9999999
  when 'MAX_RPE' then 10
  when 'MAX_SOURCE_REF_LENGTH' then 256
  when 'MAX_REVISION' then 9007199254740991
  when 'MAX_CONTENT_BYTES' then 1081344
  when 'MAX_PAGE_RECORDS' then 500
  when 'MAX_PAGE_BYTES' then 4194304
end;

create function barbelic.refuse(path text, wanted text, got jsonb) returns void
language plpgsql as $$
begin
  raise sqlstate 'LG422' using message = format('%s: expected %s, got %s', path, wanted,
    case coalesce(jsonb_typeof(got), 'null')
      when 'null' then 'nothing'
      when 'object' then 'an object'
      when 'array' then format('a list of %s', jsonb_array_length(got))
      else regexp_replace(left(got::text, 61), '^(.{60}).$', '\1...')
    end);
end $$;

create function barbelic.read_object(value jsonb, path text, known text[]) returns jsonb
language plpgsql as $$
begin
  if jsonb_typeof(value) is distinct from 'object' then
    perform barbelic.refuse(path, 'an object', value);
  end if;
  if value - known <> '{}' then
    raise sqlstate 'LG422' using message = format('%s.%s: unknown field; expected %s', path,
      (select left(min(name), 200) from jsonb_object_keys(value - known) name),
      array_to_string(known, ', '));
  end if;
  return value;
end $$;

create function barbelic.read_list(value jsonb, path text, most numeric) returns jsonb
language plpgsql as $$
begin
  if jsonb_typeof(value) = 'array' then
    if jsonb_array_length(value) between 1 and most then
      return value;
    end if;
  end if;
  perform barbelic.refuse(path, format('a list of 1 to %s', most), value);
end $$;

-- Empty text is absent too.
create function barbelic.read_text(value jsonb, path text, longest numeric, required boolean = false)
returns text language plpgsql as $$
declare
  given text := nullif(value #>> '{}', '');
begin
  if (given is null and not required)
    or (jsonb_typeof(value) = 'string' and length(given) <= longest) then
    return given;
  end if;
  perform barbelic.refuse(path, format('text of %s to %s characters', required::integer, longest), value);
end $$;

create function barbelic.read_choice(value jsonb, path text, choices text[], fallback text)
returns text language plpgsql as $$
declare
  given text := coalesce(value #>> '{}', fallback);
begin
  if given = any (choices) then
    return given;
  end if;
  perform barbelic.refuse(path, array_to_string(choices, ' or '), value);
end $$;

create function barbelic.to_uuid(value text) returns uuid
language sql immutable return case
  when value collate "C" ~ '^[0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}$' then value::uuid
end;

create function barbelic.read_uuid(value jsonb, path text, required boolean = false) returns uuid
language plpgsql as $$
declare
  id uuid := barbelic.to_uuid(value #>> '{}');
begin
  if id is null and (required or value <> 'null') then
    perform barbelic.refuse(path, 'a UUID (8-4-4-4-12 hex digits)', value);
  end if;
  return id;
end $$;

-- The contract's numbers are doubles, so a longer decimal counts as the double nearest to it.
-- What is no number, or one that the cast would refuse, gives -1, which is outside every range.
create function barbelic.to_double(value jsonb) returns float8
language sql immutable return case
  when jsonb_typeof(value) is distinct from 'number' then -1
  when value::numeric between 1e-300 and 1e300 then value::numeric::float8
  when abs(value::numeric) <= 2.4703282292062327e-324 then 0
  else -1
end;

create function barbelic.read_number(value jsonb, path text, largest numeric, whole boolean)
returns float8 language plpgsql strict as $$
declare
  number float8 := barbelic.to_double(value);
begin
  if value = 'null' then
    return null;
  elsif number <> 0 and number not between barbelic.limit_of('MIN_NUMBER') and largest then
    perform barbelic.refuse(
      path, format('0, or a number from %s to %s', barbelic.limit_of('MIN_NUMBER'), largest), value);
  elsif whole and number <> trunc(number) then
    perform barbelic.refuse(path, 'a whole number', value);
  end if;
  return number;
end $$;

create function barbelic.read_revision(value jsonb, path text) returns bigint
language plpgsql as $$
declare
  number float8 := barbelic.to_double(value);
begin
  if number not between 1 and barbelic.limit_of('MAX_REVISION') or number <> trunc(number) then
    perform barbelic.refuse(path, 'a revision', value);
  end if;
  return number;
end $$;

-- Null unless the day is real. make_date has no year 0, whose last hours can be year 1 in UTC,
-- so the day is built 400 years (146,097 days) on, where the calendar is the same.
create function barbelic.to_day(value text) returns date
language plpgsql immutable strict as $$
declare
  day date;
begin
  if value collate "C" !~ '^[0-9]{4}-(?:0[1-9]|1[0-2])-[0-3][0-9]$' then
    return null;
  end if;
  day := make_date(left(value, 4)::integer + 400, substr(value, 6, 2)::integer, 1)
    + (right(value, 2)::integer - 1);
  return case when extract(day from day) = right(value, 2)::integer then day - 146097 end;
end $$;

create function barbelic.read_day(value jsonb, path text) returns text
language plpgsql as $$
begin
  if barbelic.to_day(value #>> '{}') >= date '0001-01-01' then
    return value #>> '{}';
  end if;
  perform barbelic.refuse(path, 'a real day as YYYY-MM-DD', value);
end $$;

-- PostgreSQL's own parser takes other forms, rounds, and refuses offsets past 15 hours.
create function barbelic.read_instant(value jsonb, path text) returns timestamptz
language plpgsql strict as $$
declare
  part text[] := regexp_match((value #>> '{}') collate "C",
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

create function barbelic.instant_text(instant timestamptz) returns text
language sql stable return to_char(instant at time zone 'UTC', 'YYYY-MM-DD"T"HH24:MI:SS.MS"Z"');

create function barbelic.read_set(value jsonb, path text) returns jsonb
language plpgsql as $$
declare
  given jsonb := barbelic.read_object(value, path, '{type, weight, weightUnit, reps, rpe,
    durationSeconds, distanceMeters, note, existingSetId}');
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
    'existingSetId', case when given ? 'existingSetId' then
      barbelic.read_uuid(given -> 'existingSetId', path || '.existingSetId') end);
end $$;

create function barbelic.read_exercises(value jsonb, list_path text) returns jsonb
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
      given -> i, path, '{exerciseId, note, supersetGroup, existingExerciseId, sets}');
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
      'existingExerciseId',
        barbelic.read_uuid(exercise -> 'existingExerciseId', path || '.existingExerciseId'),
      'sets', sets));
  end loop;
  return to_jsonb(exercises);
end $$;

-- kind is 'session' or 'plan'.
create function barbelic.read_content(value jsonb, kind text, is_create boolean) returns jsonb
language plpgsql as $$
declare
  path text := 'payload.' || kind;
  given jsonb := barbelic.read_object(value, path, case kind
    when 'session' then '{date, title, note, startedAt, endedAt, exercises}'::text[]
    else '{date, title, note, exercises}' end);
  started_at timestamptz := barbelic.read_instant(given -> 'startedAt', path || '.startedAt');
  ended_at timestamptz := barbelic.read_instant(given -> 'endedAt', path || '.endedAt');
  content jsonb := jsonb_strip_nulls(jsonb_build_object(
    'date', barbelic.read_day(given -> 'date', path || '.date'),
    'title', barbelic.read_text(given -> 'title', path || '.title', barbelic.limit_of('MAX_NAME_LENGTH')),
    'note', barbelic.read_text(given -> 'note', path || '.note', barbelic.limit_of('MAX_NOTE_LENGTH')),
    'startedAt', barbelic.instant_text(started_at),
    'endedAt', barbelic.instant_text(ended_at),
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

insert into barbelic.migrations (version) values (2);
