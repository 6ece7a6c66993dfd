// The ten assemblers. Their types stop wrong calls, and they check every value again at run time.

import { ContentReader } from "./content.js";
import * as C from "./contract.js";
import * as read from "./fields.js";
import { attempt, isObject, isUuid, Refusal, refuse, unavailable } from "./fields.js";
import { canonical, defaultDeps } from "./identity.js";

type Prepared<Kind extends C.DurableKind> = C.Result<C.PreparedMutation<Kind>>;
type Owned<Input> = Readonly<{ userId: C.UserId } & Input>;
type NewWorkout = { session: C.Session; plannedSessionId?: C.PlannedSessionId };
type Pending = { pendingSessionId: C.PendingSessionId; sourceRef: C.SourceRef };

export const TARGET_FIELDS = ["sessionId", "sourceRef", "expectedRevision"];
const PLAN_BASE_FIELDS = ["sourceRef", "expectedRevision", "expectedUpdatedAt"];

export function prepareCompletedSessionCreate(
  input: Owned<NewWorkout & { operationId?: C.OperationId; sourceRef?: C.SourceRef }>,
  deps = defaultDeps,
): Prepared<"save_workout"> {
  return attempt(() => {
    const given = input.operationId ?? `local-workout:${draw(deps)}`;
    const operation = read.operationId(given, "operationId");
    const source = read.sourceRef(input.sourceRef ?? `local:${operation}`, "sourceRef");
    const key = read.clientMutationId(operation.slice(-36), "operationId");
    return queued(seal("save_workout", input, source, newWorkout(input, deps), deps, key), deps);
  });
}

export function prepareMergedCreate(
  input: Owned<NewWorkout & { sourceRef: C.SourceRef }>,
  deps = defaultDeps,
): Prepared<"save_workout"> {
  return attempt(() => {
    const source = read.sourceRef(input.sourceRef, "sourceRef");
    const payload = newWorkout(input, deps);
    return queued(seal("save_workout", input, source, payload, deps, draw(deps)), deps);
  });
}

export function prepareCompletedSessionUpdate(
  input: Owned<{ session: C.SessionWithIds; base: C.WriteBase }>,
  deps = defaultDeps,
): Prepared<"update_completed_session"> {
  return attempt(() => {
    const base = read.object(input.base ?? {}, "base", [...TARGET_FIELDS, "writeSource"], "WORKOUT");
    if (base.writeSource !== "detail" && base.writeSource !== "receipt") {
      const writeSource = read.echo(base.writeSource);
      throw new Refusal({ kind: "write_base_not_writable", writeSource, path: "base.writeSource" });
    }
    const [source, version] = target(read.sessionId, base, "base.");
    const session = new ContentReader("WORKOUT", deps.catalog).session(input.session, "session");
    const payload = { ...version, session };
    return queued(seal("update_completed_session", input, source, payload, deps), deps);
  });
}

export function prepareCompletedSessionUpdateResend(
  input: Owned<C.Target<C.SessionId> & { session: C.Session }>,
  deps = defaultDeps,
): Prepared<"update_completed_session"> {
  return attempt(() => {
    const [source, version] = target(read.sessionId, input, "");
    const session = plainSession(input.session, deps, "resend_carries_child_identity");
    const payload = { ...version, session };
    return queued(seal("update_completed_session", input, source, payload, deps), deps);
  });
}

export function prepareCompletedSessionDelete(
  input: Owned<C.Target<C.SessionId>>,
  deps = defaultDeps,
): Prepared<"delete_completed_session"> {
  return attempt(() => {
    const [source, payload] = target(read.sessionId, input, "");
    return queued(seal("delete_completed_session", input, source, payload, deps), deps);
  });
}

export function prepareCompletedSessionPendingEdit(
  input: Owned<Pending & { session: C.Session }>,
  deps = defaultDeps,
): C.Result<C.Request<"pending_edit">> {
  return attempt(() => {
    const source = read.sourceRef(input.sourceRef, "sourceRef");
    const pendingSessionId = read.pendingSessionId(input.pendingSessionId, "pendingSessionId");
    const session = plainSession(input.session, deps, "LG_WORKOUT_CONTRACT");
    return seal("pending_edit", input, source, { pendingSessionId, session }, deps);
  });
}

export function prepareCompletedSessionPendingDelete(
  input: Owned<Pending>,
  deps = defaultDeps,
): C.Result<C.Request<"pending_delete">> {
  return attempt(() => {
    const source = read.sourceRef(input.sourceRef, "sourceRef");
    const pendingSessionId = read.pendingSessionId(input.pendingSessionId, "pendingSessionId");
    return seal("pending_delete", input, source, { pendingSessionId }, deps);
  });
}

export function preparePlanEdit(
  input: Owned<{ plan: C.PlanWithIds; intent: C.PlanEditIntent }>,
  deps = defaultDeps,
): Prepared<"save_plan"> {
  return attempt(() => {
    const given: unknown = input.intent ?? {};
    if (isObject(given) && given.kind !== "edit") {
      refuse("plan_intent_not_edit", "intent.kind", '"edit"');
    }
    const known = ["kind", ...TARGET_FIELDS, "expectedUpdatedAt"];
    const [source, version] = planTarget(read.object(given, "intent", known, "PLAN"), "intent.");
    const plan = new ContentReader("PLAN", deps.catalog).plan(input.plan, "plan");
    return queued(seal("save_plan", input, source, { ...version, plan }, deps), deps);
  });
}

export function preparePlanDelete(
  input: Owned<C.PlanTarget>,
  deps = defaultDeps,
): Prepared<"delete_planned_session"> {
  return attempt(() => {
    const [source, payload] = planTarget(input, "");
    return queued(seal("delete_planned_session", input, source, payload, deps), deps);
  });
}

export function prepareLegacyPlanRow(
  input: Readonly<{ row: unknown; base?: Partial<Omit<C.PlanTarget, "sessionId">> }>,
  deps = defaultDeps,
): Prepared<"save_plan" | "delete_planned_session"> {
  return attempt(() => {
    const { isEdit, body, sessionId, key, enqueuedAt } = oldRow(input.row);
    const base = read.object(input.base ?? {}, "base", PLAN_BASE_FIELDS, "PLAN");
    const take = (name: string): [unknown, string] =>
      body[name] == null ? [base[name], `base.${name}`] : [body[name], `row.request.${name}`];
    const needed = PLAN_BASE_FIELDS.slice(0, isEdit ? 3 : 2);
    const missing = needed.filter((name) => take(name)[0] == null);
    if (missing.length > 0) throw new Refusal({ kind: "needs_canonical_base", missing });
    const source = read.sourceRef(...take("sourceRef"));
    const version = {
      sessionId,
      expectedRevision: read.revision(...take("expectedRevision")),
      expectedUpdatedAt: read.optionalInstant(...take("expectedUpdatedAt"), "PLAN") ?? null,
    };
    const reader = new ContentReader("PLAN", deps.catalog);
    const plan = isEdit ? reader.plan(body.plan, "row.request.plan") : undefined;
    const request: C.Request<"save_plan" | "delete_planned_session"> = plan
      ? seal("save_plan", body, source, { ...version, plan }, deps, key)
      : seal("delete_planned_session", body, source, version, deps, key);
    return queued(request, { ...deps, clock: { now: () => new Date(enqueuedAt) } });
  });
}

function oldRow(row: unknown) {
  if (isObject(row) && isObject(row.request) && isUuid(row.clientMutationId)) {
    const body = row.request;
    const { intent } = body;
    const isEdit = row.kind === "save_plan" && isObject(intent) && intent.kind === "edit";
    const id = isEdit ? intent.sessionId : body.sessionId;
    const key = read.clientMutationId(row.clientMutationId, "row");
    const repeated = body.clientMutationId ?? key;
    const enqueuedAt = read.toInstant(row.enqueuedAt);
    const shaped = isEdit ? isObject(body.plan) : row.kind === "delete_planned_session";
    const unhashed = body.requestHash == null && isUuid(repeated) && repeated.toLowerCase() === key;
    if (shaped && unhashed && enqueuedAt && isUuid(id) && isUuid(body.userId)) {
      return { isEdit, body, sessionId: read.plannedSessionId(id, "row"), key, enqueuedAt };
    }
  }
  refuse("LG_PLAN_CONTRACT", "row", "an old plan row that has no hash");
}

function target<Id>(id: (value: unknown, path: string) => Id, given: read.Fields, at: string) {
  const version = {
    sessionId: id(given.sessionId, `${at}sessionId`),
    expectedRevision: read.revision(given.expectedRevision, `${at}expectedRevision`),
  };
  return [read.sourceRef(given.sourceRef, `${at}sourceRef`), version] as const;
}

function planTarget(given: read.Fields, at: string) {
  const [source, version] = target(read.plannedSessionId, given, at);
  const updatedAt = read.optionalInstant(given.expectedUpdatedAt, `${at}expectedUpdatedAt`, "PLAN");
  return [source, { ...version, expectedUpdatedAt: updatedAt ?? null }] as const;
}

function plainSession(value: unknown, deps: C.Deps, childIdCode: C.InputErrorCode): C.Session {
  const reader = new ContentReader("WORKOUT", deps.catalog, childIdCode);
  return C.withoutChildIds(reader.session(value, "session"));
}

function newWorkout(input: NewWorkout, deps: C.Deps): C.Payloads["save_workout"] {
  const planId = input.plannedSessionId;
  return {
    session: plainSession(input.session, deps, "LG_WORKOUT_CONTRACT"),
    plannedSessionId: planId == null ? null : read.plannedSessionId(planId, "plannedSessionId"),
  };
}

/** Without `key`, the key comes from the hash. */
function seal<Kind extends keyof C.Payloads>(
  kind: Kind,
  owner: read.Fields,
  sourceRef: C.SourceRef,
  payload: C.Payloads[Kind],
  { identity }: C.Deps,
  key?: C.ClientMutationId,
): C.Request<Kind> {
  const hashed = { kind, userId: read.userId(owner.userId, "userId"), sourceRef, payload };
  const text = canonical({ contractVersion: 1, ...hashed });
  if (new TextEncoder().encode(text).length > 1_048_576) {
    const isPlan = kind === "save_plan" || kind === "delete_planned_session";
    refuse(isPlan ? "LG_PLAN_SIZE_LIMIT" : "LG_WORKOUT_SIZE_LIMIT", undefined, "at most 1 MiB");
  }
  const requestHash = ask("a hash", () => identity.requestHashOf(text));
  const clientMutationId =
    key ?? ask("a key", () => identity.clientMutationIdFromHash(requestHash));
  return frozen({ ...hashed, clientMutationId, requestHash });
}

function queued<Kind extends C.DurableKind>(
  request: C.Request<Kind>,
  { clock }: C.Deps,
): C.PreparedMutation<Kind> {
  const enqueuedAt = ask("the time", () => clock.now().toISOString());
  return frozen({ request, attempt: { enqueuedAt, count: 0, claim: null, evidence: null } });
}

function draw({ identity }: C.Deps): C.ClientMutationId {
  return ask("a random UUID", () => read.clientMutationId(identity.randomClientMutationId(), ""));
}

function ask<Value>(what: string, call: () => Value): Value {
  try {
    return call();
  } catch {
    unavailable(`could not get ${what}`);
  }
}

function frozen<Value>(value: Value): Value {
  if (typeof value === "object" && value !== null && !Object.isFrozen(value)) {
    Object.values(Object.freeze(value)).forEach(frozen);
  }
  return value;
}
