// The seven assemblers for completed sessions. Each checks its input again, since types can lie.

import { readSession, refuseChildIds, takeChildIds } from "./content.js";
import type * as C from "./contract.js";
import { orUnavailable, refuse, resultOf, type Result } from "./errors.js";
import { Field } from "./field.js";
import * as ids from "./ids.js";
import { durable, identified, sealed } from "./request.js";
import { instant } from "./time.js";

type Prepared<K extends C.DurableKind> = Result<C.PreparedMutation<K>>;
type Owned = Readonly<{ userId: C.UserId; sourceRef: C.SourceRef }>;
type Saved = Owned & Readonly<{ sessionId: C.SessionId; expectedRevision: number }>;
type Pending = Owned & Readonly<{ pendingSessionId: C.PendingSessionId }>;
type New = Readonly<{ session: C.Session; plannedSessionId?: C.PlannedSessionId }>;

function fieldsOf<Name extends string>(input: unknown, ...names: Name[]) {
  return new Field(input, "LG_WORKOUT").fields<Name | "userId">("userId", ...names);
}

function owner(given: Record<keyof Owned, Field>): Owned {
  return { userId: ids.userId(given.userId), sourceRef: ids.sourceRef(given.sourceRef) };
}

function target(given: Record<"sessionId" | "expectedRevision", Field>) {
  return {
    sessionId: ids.sessionId(given.sessionId),
    expectedRevision: ids.revision(given.expectedRevision),
  };
}

function createPayload(given: Record<keyof New, Field>, deps: C.Deps) {
  return {
    session: readSession(given.session, refuseChildIds(), deps.catalog),
    plannedSessionId: given.plannedSessionId.optional(ids.plannedSessionId) ?? null,
  };
}

function draw({ identity }: C.Deps): C.ClientMutationId {
  return orUnavailable("drawing a UUID", () =>
    ids.clientMutationId(new Field(identity.randomClientMutationId(), "LG_WORKOUT")),
  );
}

export function prepareCreate(
  input: New & Readonly<{ userId: C.UserId; operationId?: C.OperationId; sourceRef?: C.SourceRef }>,
  deps: C.Deps,
): Prepared<"save_workout"> {
  return resultOf(() => {
    const given = fieldsOf(input, "session", "operationId", "sourceRef", "plannedSessionId");
    const userId = ids.userId(given.userId);
    const payload = createPayload(given, deps);
    const operation = given.operationId.optional(ids.operationId) ?? ids.operationOf(draw(deps));
    const sourceRef = given.sourceRef.optional(ids.sourceRef) ?? ids.sourceRefOf(operation);
    return durable(
      { kind: "save_workout", userId, sourceRef, payload },
      deps,
      ids.keyOf(operation),
    );
  });
}

export function prepareMergedCreate(input: Owned & New, deps: C.Deps): Prepared<"save_workout"> {
  return resultOf(() => {
    const given = fieldsOf(input, "sourceRef", "session", "plannedSessionId");
    const payload = createPayload(given, deps);
    return durable({ kind: "save_workout", ...owner(given), payload }, deps, draw(deps));
  });
}

export function prepareUpdate(
  input: Readonly<{ userId: C.UserId; session: C.Session<C.WithIds>; base: C.WriteBase }>,
  deps: C.Deps,
): Prepared<"update_completed_session"> {
  return resultOf(() => {
    const given = fieldsOf(input, "session", "base");
    const base = given.base.optional((base) =>
      base.fields("sessionId", "sourceRef", "expectedRevision", "expectedUpdatedAt", "writeSource"),
    );
    const writeSource = base?.writeSource.scalar ?? null;
    if (!base || (writeSource !== "detail" && writeSource !== "receipt")) {
      refuse({ kind: "write_base_not_writable", writeSource, path: "base.writeSource" });
    }
    const session = readSession(given.session, takeChildIds(), deps.catalog);
    const payload = { ...target(base), session };
    const owned = owner({ ...given, ...base });
    const baseUpdatedAt = base.expectedUpdatedAt.optional(instant);
    const save = durable({ kind: "update_completed_session", ...owned, payload }, deps);
    return baseUpdatedAt ? sealed({ ...save, baseUpdatedAt }) : save;
  });
}

export function prepareUpdateResend(
  input: Saved & Readonly<{ session: C.Session }>,
  deps: C.Deps,
): Prepared<"update_completed_session"> {
  return resultOf(() => {
    const given = fieldsOf(input, "session", "sessionId", "sourceRef", "expectedRevision");
    const childIds = refuseChildIds("resend_carries_child_identity");
    const session = readSession(given.session, childIds, deps.catalog);
    const payload = { ...target(given), session };
    return durable({ kind: "update_completed_session", ...owner(given), payload }, deps);
  });
}

export function prepareDelete(input: Saved, deps: C.Deps): Prepared<"delete_completed_session"> {
  return resultOf(() => {
    const given = fieldsOf(input, "sessionId", "sourceRef", "expectedRevision");
    const payload = target(given);
    return durable({ kind: "delete_completed_session", ...owner(given), payload }, deps);
  });
}

export function preparePendingEdit(
  input: Pending & Readonly<{ session: C.Session }>,
  deps: C.Deps,
): Result<C.Request<"pending_edit"> & C.Sealed> {
  return resultOf(() => {
    const given = fieldsOf(input, "pendingSessionId", "sourceRef", "session");
    const payload = {
      pendingSessionId: ids.pendingSessionId(given.pendingSessionId),
      session: readSession(given.session, refuseChildIds(), deps.catalog),
    };
    return identified({ kind: "pending_edit", ...owner(given), payload }, deps);
  });
}

export function preparePendingDelete(
  input: Pending,
  deps: C.Deps,
): Result<C.Request<"pending_delete"> & C.Sealed> {
  return resultOf(() => {
    const given = fieldsOf(input, "pendingSessionId", "sourceRef");
    const payload = { pendingSessionId: ids.pendingSessionId(given.pendingSessionId) };
    return identified({ kind: "pending_delete", ...owner(given), payload }, deps);
  });
}
