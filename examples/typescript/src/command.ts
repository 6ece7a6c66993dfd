// The JSON form of a command, and its `deps`.

import { MEASURES } from "./content.js";
import type * as C from "./contract.js";
import { orRefuse, orUnavailable, refuse, resultOf, type Result } from "./errors.js";
import { Field, isObject } from "./field.js";
import { clientMutationId } from "./ids.js";
import * as plans from "./plans.js";
import * as sessions from "./sessions.js";
import { instant } from "./time.js";

type Answer = Result<C.Request<C.Kind>>;

const PLAN_COMMANDS = {
  plan_edit: plans.preparePlanEdit,
  plan_delete: plans.preparePlanDelete,
  legacy_plan_row: plans.prepareLegacyPlanRow,
};

const COMMANDS = {
  create: sessions.prepareCreate,
  update: sessions.prepareUpdate,
  update_resend: sessions.prepareUpdateResend,
  delete: sessions.prepareDelete,
  pending_edit: sessions.preparePendingEdit,
  pending_delete: sessions.preparePendingDelete,
  merged_create: sessions.prepareMergedCreate,
  ...PLAN_COMMANDS,
};

const NAMES = Object.keys(COMMANDS) as (keyof typeof COMMANDS)[];

function readClock(field: Field): C.PreparationClock {
  const now = orUnavailable("reading deps.now", () => instant(field));
  return { now: () => new Date(now) };
}

function readDraws(field: Field): () => C.ClientMutationId {
  const items = field.items();
  const uuids = orUnavailable("reading deps.randomUuids", () => items.map(clientMutationId));
  return () =>
    uuids.shift() ?? refuse({ kind: "identity_unavailable", message: "no UUID is left" });
}

function readCatalog(field: Field): C.ExerciseCatalog {
  const measures = (entry: Field) => entry.items().map((item) => item.oneOf(...MEASURES));
  // A Map, because a plain object would find an exercise called "constructor".
  const entries = orRefuse(
    () => new Map(field.keys().map((id) => [id, measures(field.at(id))])),
    field.error("CONTRACT", "must map exercise ids to lists of measures"),
  );
  return { measuresOf: (exerciseId) => entries.get(exerciseId) };
}

function readDeps(field: Field, defaults: C.Deps): C.Deps {
  if (field.absent) return defaults;
  const { now, randomUuids, catalog } = field.fields("now", "randomUuids", "catalog");
  const draw = randomUuids.optional(readDraws) ?? defaults.identity.randomClientMutationId;
  return {
    clock: now.optional(readClock) ?? defaults.clock,
    identity: { ...defaults.identity, randomClientMutationId: draw },
    catalog: catalog.optional(readCatalog) ?? defaults.catalog,
  };
}

export function prepareLine(line: string, defaults: C.Deps): Answer {
  return resultOf(() => {
    const notObject = new Field(line, "LG_WORKOUT").error("CONTRACT", "must be a JSON object");
    const json: unknown = orRefuse(() => JSON.parse(line), notObject);
    if (!isObject(json)) refuse(notObject);
    const { command, deps, ...input } = json;
    const name = new Field(command, "LG_WORKOUT", "command").oneOf(...NAMES);
    const family = name in PLAN_COMMANDS ? "LG_PLAN" : "LG_WORKOUT";
    const injected = readDeps(new Field(deps, family, "deps"), defaults);
    // The one place where unchecked input poses as typed. The assembler checks all of it.
    const answer: Answer = COMMANDS[name](input as never, injected);
    return answer.ok ? answer.value : refuse(answer.error);
  });
}
