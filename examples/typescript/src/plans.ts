// The three assemblers for plans.

import { readPlan } from "./content.js";
import type * as C from "./contract.js";
import { orRefuse, refuse, resultOf, type BaseField, type Result } from "./errors.js";
import { Field } from "./field.js";
import * as ids from "./ids.js";
import { durable } from "./request.js";
import { instant } from "./time.js";

type Base = Readonly<{
  sourceRef: C.SourceRef;
  expectedRevision: number;
  expectedUpdatedAt?: string;
}>;
type Target = Base & Readonly<{ sessionId: C.PlannedSessionId }>;
type TargetFields = Record<"userId" | keyof Target, Field>;

const BASE_FIELDS: readonly BaseField[] = ["sourceRef", "expectedRevision", "expectedUpdatedAt"];

function deleteBody(given: TargetFields): C.Body<"delete_planned_session"> {
  return {
    kind: "delete_planned_session",
    userId: ids.userId(given.userId),
    sourceRef: ids.sourceRef(given.sourceRef),
    payload: {
      sessionId: ids.plannedSessionId(given.sessionId),
      expectedRevision: ids.revision(given.expectedRevision),
      expectedUpdatedAt: given.expectedUpdatedAt.optional(instant) ?? null,
    },
  };
}

function saveBody(given: TargetFields, plan: Field, deps: C.Deps): C.Body<"save_plan"> {
  const body = deleteBody(given);
  const payload = { ...body.payload, plan: readPlan(plan, deps.catalog) };
  return { ...body, kind: "save_plan", payload };
}

export function preparePlanEdit(
  input: Readonly<{
    userId: C.UserId;
    plan: C.Plan<C.WithIds>;
    intent: C.PlanEditIntent;
  }>,
  deps: C.Deps,
): Result<C.PreparedMutation<"save_plan">> {
  return resultOf(() => {
    const { userId, plan, intent } = new Field(input, "LG_PLAN").fields("userId", "plan", "intent");
    if (!intent.absent) intent.keys(); // refuses what is not an object
    const kind = intent.at("kind");
    if (kind.value !== "edit") kind.invalid("plan_intent_not_edit", "must be edit");
    const target = intent.fields("kind", "sessionId", ...BASE_FIELDS);
    return durable(saveBody({ userId, ...target }, plan, deps), deps);
  });
}

export function preparePlanDelete(
  input: Target & Readonly<{ userId: C.UserId }>,
  deps: C.Deps,
): Result<C.PreparedMutation<"delete_planned_session">> {
  return resultOf(() => {
    const given = new Field(input, "LG_PLAN").fields("userId", "sessionId", ...BASE_FIELDS);
    return durable(deleteBody(given), deps);
  });
}

export function readOldRow(row: Field) {
  const isSave = row.at("kind").oneOf("save_plan", "delete_planned_session") === "save_plan";
  const key = ids.clientMutationId(row.at("clientMutationId"));
  const request = row.at("request");
  const innerKey = request.at("clientMutationId").optional(ids.clientMutationId) ?? key;
  if (innerKey !== key) row.breaks("CONTRACT", "has two keys");
  if (!request.at("requestHash").absent) row.breaks("CONTRACT", "already has a hash");
  if (isSave) {
    request.at("intent").at("kind").oneOf("edit");
    request.at("plan").keys();
  }
  const userId = request.at("userId");
  const sessionId = (isSave ? request.at("intent") : request).at("sessionId");
  ids.userId(userId);
  ids.plannedSessionId(sessionId);
  return { isSave, key, enqueuedAt: instant(row.at("enqueuedAt")), request, userId, sessionId };
}

export function prepareLegacyPlanRow(
  input: Readonly<{ row: unknown; base?: Partial<Base> }>,
  deps: C.Deps,
): Result<C.PreparedMutation<"save_plan"> | C.PreparedMutation<"delete_planned_session">> {
  return resultOf(() => {
    const { row, base } = new Field(input, "LG_PLAN").fields("row", "base");
    const old = orRefuse(() => readOldRow(row), row.error("CONTRACT", "is not an old plan row"));
    if (!base.absent) base.fields(...BASE_FIELDS);
    const take = (name: BaseField) => (old.request.at(name).absent ? base : old.request).at(name);
    const needed = BASE_FIELDS.filter((name) => old.isSave || name !== "expectedUpdatedAt");
    const missing = needed.filter((name) => take(name).absent);
    if (missing.length > 0) refuse({ kind: "needs_canonical_base", missing });
    const given = {
      userId: old.userId,
      sessionId: old.sessionId,
      sourceRef: take("sourceRef"),
      expectedRevision: take("expectedRevision"),
      expectedUpdatedAt: take("expectedUpdatedAt"),
    };
    return old.isSave
      ? durable(saveBody(given, old.request.at("plan"), deps), deps, old.key, old.enqueuedAt)
      : durable(deleteBody(given), deps, old.key, old.enqueuedAt);
  });
}
