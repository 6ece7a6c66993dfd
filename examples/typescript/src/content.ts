// Checks a workout or a plan, and builds its normal form. An absent value stays `undefined`.

import * as C from "./contract.js";
import * as read from "./fields.js";
import { refuse } from "./fields.js";

const PLAN_FIELDS = ["date", "title", "note", "exercises"];
const SESSION_FIELDS = [...PLAN_FIELDS, "startedAt", "endedAt"];
const EXERCISE_FIELDS = ["exerciseId", "note", "supersetGroup", "existingExerciseId", "sets"];
const SET_FIELDS = ["type", "weightUnit", "rpe", "note", "existingSetId", ...C.MEASURES];
const MAX_NUMBER = 9_999_999;

/** Reads one content. `childIdCode` is the refusal for a child id, where a command takes none. */
export class ContentReader {
  private readonly childIds = new Set<string>();

  constructor(
    private readonly family: C.Family,
    private readonly catalog: C.ExerciseCatalog | undefined,
    private readonly childIdCode?: C.InputErrorCode,
  ) {}

  session(value: unknown, path: string): C.SessionWithIds {
    const given = read.object(value, path, SESSION_FIELDS, this.family);
    const startedAt = read.optionalInstant(given.startedAt, `${path}.startedAt`, this.family);
    const endedAt = read.optionalInstant(given.endedAt, `${path}.endedAt`, this.family);
    if (startedAt && endedAt && endedAt < startedAt) {
      this.fail("CONTRACT", `${path}.endedAt`, "an instant not before startedAt");
    }
    return { ...this.common(given, path), startedAt, endedAt };
  }

  plan(value: unknown, path: string): C.PlanWithIds {
    return this.common(read.object(value, path, PLAN_FIELDS, this.family), path);
  }

  private common(given: read.Fields, path: string): C.PlanWithIds {
    const listPath = `${path}.exercises`;
    const items = this.list(given.exercises, listPath);
    if (items.length > 100) this.fail("EXERCISE_LIMIT", listPath, "at most 100 exercises");
    const exercises = items.map((item, n) => this.exercise(item, `${listPath}[${n}]`));
    if (exercises.reduce((count, each) => count + each.sets.length, 0) > 1000) {
      this.fail("SET_LIMIT", listPath, "at most 1,000 sets in all");
    }
    return {
      date: read.day(given.date, `${path}.date`, this.family),
      title: this.text(given.title, `${path}.title`, 200),
      note: this.text(given.note, `${path}.note`, 10_000),
      exercises,
    };
  }

  private exercise(value: unknown, path: string): C.Exercise<C.ExerciseRowId, C.SetRowId> {
    const given = read.object(value, path, EXERCISE_FIELDS, this.family);
    const exerciseId =
      this.text(given.exerciseId, `${path}.exerciseId`, 200) ??
      this.fail("CONTRACT", `${path}.exerciseId`, "an exercise's id");
    const rowPath = `${path}.existingExerciseId`;
    const exercise = {
      exerciseId: exerciseId as C.ExerciseId,
      note: this.text(given.note, `${path}.note`, 10_000),
      supersetGroup: this.whole(given.supersetGroup, `${path}.supersetGroup`),
      existingExerciseId: this.childId(read.exerciseRowId, given.existingExerciseId, rowPath),
      sets: this.list(given.sets, `${path}.sets`).map((s, n) => this.set(s, `${path}.sets[${n}]`)),
    };
    if (this.catalog) {
      const recorded =
        this.catalog.get(exerciseId) ??
        refuse("exercise_unknown", `${path}.exerciseId`, "an exercise in the catalog");
      exercise.sets.forEach((set, n) => {
        const stray = C.MEASURES.find((m) => set[m] !== undefined && !recorded.includes(m));
        if (stray) this.fail("CONTRACT", `${path}.sets[${n}].${stray}`, `no ${stray}`);
      });
    }
    return exercise;
  }

  private set(value: unknown, path: string): C.WorkoutSet<C.SetRowId> {
    const given = read.object(value, path, SET_FIELDS, this.family);
    const weight = this.number(given.weight, `${path}.weight`, MAX_NUMBER);
    const unit = this.choice(given.weightUnit ?? "kg", `${path}.weightUnit`, C.WEIGHT_UNITS);
    return {
      type: this.choice(given.type ?? "normal", `${path}.type`, C.SET_TYPES),
      weight,
      weightUnit: weight === undefined ? undefined : unit,
      reps: this.whole(given.reps, `${path}.reps`),
      rpe: this.number(given.rpe, `${path}.rpe`, 10),
      durationSeconds: this.whole(given.durationSeconds, `${path}.durationSeconds`),
      distanceMeters: this.number(given.distanceMeters, `${path}.distanceMeters`, MAX_NUMBER),
      note: this.text(given.note, `${path}.note`, 10_000),
      existingSetId: this.childId(read.setRowId, given.existingSetId, `${path}.existingSetId`),
    };
  }

  private list(value: unknown, path: string): unknown[] {
    if (Array.isArray(value) && value.length > 0) return Array.from(value);
    this.fail("CONTRACT", path, "a list of at least one");
  }

  private text(value: unknown, path: string, limit: number): string | undefined {
    if (value == null || value === "") return undefined;
    if (typeof value !== "string") this.fail("CONTRACT", path, "text");
    if (read.lengthOf(value) > limit) this.fail("TEXT_LIMIT", path, `at most ${limit} characters`);
    return read.isStorable(value) ? value : this.fail("CONTRACT", path, "storable text");
  }

  private number(value: unknown, path: string, largest: number): number | undefined {
    if (value == null) return undefined;
    if (typeof value !== "number") this.fail("CONTRACT", path, "a number");
    if (value === 0 || (value >= 0.001 && value <= largest)) return value;
    this.fail("VALUE_LIMIT", path, `0, or 0.001 to ${largest}`);
  }

  private whole(value: unknown, path: string): number | undefined {
    const number = this.number(value, path, MAX_NUMBER);
    if (number === undefined || Number.isInteger(number)) return number;
    this.fail("CONTRACT", path, "a whole number");
  }

  private choice<Word>(value: unknown, path: string, words: readonly Word[]): Word {
    return words.find((word) => word === value) ?? this.fail("CONTRACT", path, words.join(" or "));
  }

  private childId<Id extends string>(
    parse: (value: unknown, path: string) => Id,
    value: unknown,
    path: string,
  ): Id | undefined {
    if (value == null) return undefined;
    if (this.childIdCode) refuse(this.childIdCode, path, "no child id in this command");
    const id = parse(value, path);
    if (this.childIds.has(id)) this.fail("CONTRACT", path, "an id that is used only once");
    this.childIds.add(id);
    return id;
  }

  private fail(rule: C.Rule, path: string, wanted: string): never {
    refuse(`LG_${this.family}_${rule}`, path, wanted);
  }
}
