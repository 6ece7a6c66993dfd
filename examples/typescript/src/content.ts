// Checks a session or a plan, and puts it in its normal form.

import type * as C from "./contract.js";
import { Field, isLongerThan, isStorable } from "./field.js";
import { exerciseRowId, setRowId } from "./ids.js";
import { day, instant } from "./time.js";

export const MEASURES = ["weight", "reps", "durationSeconds", "distanceMeters"] as const;
const COMMON = ["note", "extra"] as const;

/** What a command does with a child id that it meets. */
export interface ChildIds<Ids extends C.WithIds> {
  readonly exercise: (field: Field) => Ids["exercise"];
  readonly set: (field: Field) => Ids["set"];
}

export function refuseChildIds(code?: "resend_carries_child_identity"): ChildIds<C.NoIds> {
  const message = "this command takes no child ids";
  const read = (field: Field) =>
    code ? field.invalid(code, message) : field.breaks("CONTRACT", message);
  return { exercise: read, set: read };
}

export function takeChildIds(): ChildIds<C.WithIds> {
  const seen = new Set<string>();
  function once<Id extends string>(field: Field, id: Id): Id {
    if (seen.has(id)) field.breaks("CONTRACT", "repeats a child id");
    seen.add(id);
    return id;
  }
  return {
    exercise: (field) => once(field, exerciseRowId(field)),
    set: (field) => once(field, setRowId(field)),
  };
}

function text(field: Field, limit: number): string {
  const { value } = field;
  if (typeof value === "string" && isLongerThan(limit, value)) {
    field.breaks("TEXT_LIMIT", `must have at most ${limit} characters`);
  }
  return isStorable(value) ? value : field.breaks("CONTRACT", "must be storable text");
}

const title = (field: Field) => text(field, 200) || undefined;
const note = (field: Field) => text(field, 10_000) || undefined;

function amount(field: Field, limit = 9_999_999): number {
  const { value } = field;
  if (typeof value !== "number") field.breaks("CONTRACT", "must be a number");
  if (value === 0) return 0; // -0 too
  if (value >= 0.001 && value <= limit) return value;
  return field.breaks("VALUE_LIMIT", `must be 0, or 0.001 to ${limit}`);
}

function whole(field: Field): number {
  const value = amount(field);
  return Number.isInteger(value) ? value : field.breaks("CONTRACT", "must be a whole number");
}

function extraValue(field: Field): C.Extra[string] {
  const { value } = field;
  if (typeof value === "boolean") return value;
  if (typeof value !== "number") return text(field, 10_000);
  const size = amount(new Field(Math.abs(value), field.family, field.path), 2 ** 53 - 1);
  return value < 0 ? -size : size;
}

function extra(field: Field): C.Extra | undefined {
  const names = field.keys();
  if (names.length > 32) field.breaks("VALUE_LIMIT", "must have at most 32 entries");
  if (!names.every((name) => /^[A-Za-z][\w.-]{0,63}$/.test(name))) {
    field.breaks("CONTRACT", "has a name that is not allowed");
  }
  const given = names.filter((name) => !field.at(name).absent);
  const entries = given.map((name) => [name, extraValue(field.at(name))] as const);
  return entries.length > 0 ? Object.fromEntries(entries) : undefined;
}

function nonEmpty(field: Field): Field[] {
  const items = field.items();
  return items.length > 0 ? items : field.breaks("CONTRACT", "must not be empty");
}

function withoutAbsent<Content extends object>(content: Content): Content {
  return Object.fromEntries(Object.entries(content).filter(([, v]) => v !== undefined)) as Content;
}

function readSet<Ids extends C.WithIds>(field: Field, ids: ChildIds<Ids>): C.WorkoutSet<Ids> {
  const set = field.fields(...COMMON, ...MEASURES, "type", "weightUnit", "rpe", "existingSetId");
  const unit = set.weightUnit.optional((unit) => unit.oneOf("kg", "lb")) ?? "kg";
  return withoutAbsent({
    type: set.type.absent ? "normal" : set.type.oneOf("normal", "warmup", "dropset", "failure"),
    weight: set.weight.optional(amount),
    weightUnit: set.weight.absent ? undefined : unit,
    reps: set.reps.optional(whole),
    rpe: set.rpe.optional((rpe) => amount(rpe, 10)),
    durationSeconds: set.durationSeconds.optional(whole),
    distanceMeters: set.distanceMeters.optional(amount),
    note: set.note.optional(note),
    extra: set.extra.optional(extra),
    existingSetId: set.existingSetId.optional(ids.set),
  });
}

function readExercise<Ids extends C.WithIds>(field: Field, ids: ChildIds<Ids>): C.Exercise<Ids> {
  const given = field.fields(
    ...COMMON,
    "exerciseId",
    "supersetGroup",
    "existingExerciseId",
    "sets",
  );
  return withoutAbsent({
    exerciseId: title(given.exerciseId) ?? given.exerciseId.breaks("CONTRACT", "must not be empty"),
    note: given.note.optional(note),
    supersetGroup: given.supersetGroup.optional(whole),
    extra: given.extra.optional(extra),
    existingExerciseId: given.existingExerciseId.optional(ids.exercise),
    sets: nonEmpty(given.sets).map((set) => readSet(set, ids)),
  });
}

function lookUp(exercise: Field, exerciseId: string, catalog: C.ExerciseCatalog): void {
  const listed =
    catalog.measuresOf(exerciseId) ??
    exercise.at("exerciseId").invalid("exercise_unknown", "is not in the catalog");
  const unlisted = MEASURES.filter((measure) => !listed.includes(measure));
  for (const set of exercise.at("sets").items()) {
    const measure = unlisted.map((name) => set.at(name)).find((measure) => !measure.absent);
    measure?.breaks("CONTRACT", "is not a measure of this exercise");
  }
}

function readCommon<Ids extends C.WithIds>(
  given: Record<keyof C.Plan, Field>,
  ids: ChildIds<Ids>,
  catalog?: C.ExerciseCatalog,
): C.Plan<Ids> {
  const items = nonEmpty(given.exercises);
  if (items.length > 100) given.exercises.breaks("EXERCISE_LIMIT", "at most 100 exercises");
  let sets = 0;
  const exercises = items.map((item) => {
    const exercise = readExercise(item, ids);
    sets += exercise.sets.length;
    if (sets > 1000) given.exercises.breaks("SET_LIMIT", "at most 1,000 sets in all");
    if (catalog) lookUp(item, exercise.exerciseId, catalog);
    return exercise;
  });
  return withoutAbsent({
    date: day(given.date),
    title: given.title.optional(title),
    note: given.note.optional(note),
    extra: given.extra.optional(extra),
    exercises,
  });
}

export function readPlan(field: Field, catalog?: C.ExerciseCatalog): C.Plan<C.WithIds> {
  return readCommon(field.fields(...COMMON, "date", "title", "exercises"), takeChildIds(), catalog);
}

export function readSession<Ids extends C.WithIds>(
  field: Field,
  ids: ChildIds<Ids>,
  catalog?: C.ExerciseCatalog,
): C.Session<Ids> {
  const given = field.fields(...COMMON, "date", "title", "startedAt", "endedAt", "exercises");
  const startedAt = given.startedAt.optional(instant);
  const endedAt = given.endedAt.optional(instant);
  // Written instants have one width and one zone, so they sort as text.
  if (startedAt && endedAt && endedAt < startedAt) {
    given.endedAt.breaks("CONTRACT", "must not be before startedAt");
  }
  return withoutAbsent({ ...readCommon(given, ids, catalog), startedAt, endedAt });
}
