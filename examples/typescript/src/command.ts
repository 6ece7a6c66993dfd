// The JSON form of the ten commands.

import * as C from "./contract.js";
import * as read from "./fields.js";
import { attempt, isObject, isUuid, refuse, unavailable } from "./fields.js";
import { defaultDeps } from "./identity.js";
import * as assemblers from "./prepare.js";

type Save = C.PreparedMutation<C.DurableKind> | C.Request<"pending_edit" | "pending_delete">;
type Assembler = (input: never, deps: C.Deps) => C.Result<Save>;

const TARGET = ["userId", ...assemblers.TARGET_FIELDS];
const PENDING = ["userId", "pendingSessionId", "sourceRef"];
const NEW = ["userId", "session", "sourceRef", "plannedSessionId"];

// A Map, because a plain object would also know "constructor" and "toString".
const COMMANDS = new Map<unknown, [Assembler, C.Family, string[]]>([
  ["create", [assemblers.prepareCompletedSessionCreate, "WORKOUT", [...NEW, "operationId"]]],
  ["update", [assemblers.prepareCompletedSessionUpdate, "WORKOUT", ["userId", "session", "base"]]],
  [
    "update_resend",
    [assemblers.prepareCompletedSessionUpdateResend, "WORKOUT", [...TARGET, "session"]],
  ],
  ["delete", [assemblers.prepareCompletedSessionDelete, "WORKOUT", TARGET]],
  [
    "pending_edit",
    [assemblers.prepareCompletedSessionPendingEdit, "WORKOUT", [...PENDING, "session"]],
  ],
  ["pending_delete", [assemblers.prepareCompletedSessionPendingDelete, "WORKOUT", PENDING]],
  ["merged_create", [assemblers.prepareMergedCreate, "WORKOUT", NEW]],
  ["plan_edit", [assemblers.preparePlanEdit, "PLAN", ["userId", "plan", "intent"]]],
  ["plan_delete", [assemblers.preparePlanDelete, "PLAN", [...TARGET, "expectedUpdatedAt"]]],
  ["legacy_plan_row", [assemblers.prepareLegacyPlanRow, "PLAN", ["row", "base"]]],
]);

export function prepareCommand(command: unknown): C.Result<Save> {
  const result = attempt(() => {
    if (!isObject(command)) refuse("LG_WORKOUT_CONTRACT", undefined, "a JSON object");
    const [assemble, family, fields] =
      COMMANDS.get(command.command) ??
      refuse("LG_WORKOUT_CONTRACT", "command", [...COMMANDS.keys()].join(" or "));
    read.object(command, "", ["command", "deps", ...fields], family);
    // JSON has no brands. The cast is safe because an assembler checks each field at run time.
    return assemble(command as never, injected(command.deps ?? {}, family));
  });
  return result.ok ? result.value : result;
}

function injected(value: unknown, family: C.Family): C.Deps {
  const known = ["now", "randomUuids", "catalog"];
  const { now, randomUuids, catalog } = read.object(value, "deps", known, family);
  return {
    clock: now == null ? defaultDeps.clock : fixedClock(now),
    identity: randomUuids == null ? defaultDeps.identity : listedKeys(randomUuids, family),
    catalog: catalog == null ? undefined : catalogOf(catalog, family),
  };
}

function fixedClock(now: unknown): C.PreparationClock {
  const instant = read.toInstant(now) ?? unavailable("deps.now is not an instant");
  return { now: () => new Date(instant) };
}

function listedKeys(uuids: unknown, family: C.Family): C.MutationIdentity {
  if (!Array.isArray(uuids)) refuse(`LG_${family}_CONTRACT`, "deps.randomUuids", "a list");
  if (!uuids.every(isUuid)) unavailable("deps.randomUuids holds what is not a UUID");
  const keys = uuids.map((each) => read.clientMutationId(each, "deps.randomUuids"));
  const randomClientMutationId = () => keys.shift() ?? unavailable("deps.randomUuids ran out");
  return { ...defaultDeps.identity, randomClientMutationId };
}

function catalogOf(value: unknown, family: C.Family): C.ExerciseCatalog {
  const wrong = () => refuse(`LG_${family}_CONTRACT`, "deps.catalog", "lists of measures by id");
  const isMeasure = (each: unknown): each is C.Measure => C.MEASURES.some((m) => m === each);
  const entries = Object.entries(isObject(value) ? value : wrong());
  return new Map(
    entries.map(([id, list]) => [id, Array.isArray(list) && list.every(isMeasure) ? list : wrong()]),
  );
}
