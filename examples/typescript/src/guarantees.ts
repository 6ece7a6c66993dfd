// Never run: tsc is the test. Each forbidden line follows a twin that differs in one point and
// compiles, so a typo cannot be the reason that it fails.

import * as C from "./contract.js";
import { defaultDeps, standardIdentity } from "./identity.js";
import {
  prepareCompletedSessionCreate as create,
  prepareCompletedSessionDelete as remove,
  prepareCompletedSessionPendingEdit as pendingEdit,
  prepareCompletedSessionUpdate as update,
  prepareCompletedSessionUpdateResend as resend,
  preparePlanDelete,
  preparePlanEdit,
} from "./prepare.js";

/** A value of the type, and a place that takes only the type. */
declare function a<T>(): T;
declare function takes<T>(value: T): void;

const userId = a<C.UserId>();
const session = a<C.Session>();
const target = { userId, ...a<C.Target<C.SessionId>>() };
const planTarget = { userId, ...a<C.PlanTarget>() };

// Write source
update({ userId, session, base: { ...target, writeSource: "detail" } });
// @ts-expect-error a display copy
update({ userId, session, base: { ...target, writeSource: "display" } });
update({ userId, session, base: { ...target, writeSource: a<C.WritableSource>() } });
// @ts-expect-error any string
update({ userId, session, base: { ...target, writeSource: a<string>() } });
// @ts-expect-error a source that was not narrowed
update({ userId, session, base: { ...target, writeSource: a<C.WriteSource>() } });
// @ts-expect-error no source
update({ userId, session, base: { ...target } });
C.baseOf(a<C.SessionCopy<"receipt">>());
// @ts-expect-error a display copy
C.baseOf(a<C.SessionCopy<"display">>());

// Ids
remove({ ...target, sessionId: a<C.SessionId>() });
// @ts-expect-error a user's id
remove({ ...target, sessionId: a<C.UserId>() });
// @ts-expect-error a plan's id
remove({ ...target, sessionId: a<C.PlannedSessionId>() });
// @ts-expect-error a pending id
remove({ ...target, sessionId: a<C.PendingSessionId>() });
// @ts-expect-error a bare string
remove({ ...target, sessionId: a<string>() });
remove({ ...target, expectedRevision: a<C.Revision>() });
// @ts-expect-error a bare number
remove({ ...target, expectedRevision: a<number>() });
preparePlanDelete({ ...planTarget, sessionId: a<C.PlannedSessionId>() });
// @ts-expect-error a workout's id
preparePlanDelete({ ...planTarget, sessionId: a<C.SessionId>() });
create({ userId, session, operationId: a<C.OperationId>() });
// @ts-expect-error a key
create({ userId, session, operationId: a<C.ClientMutationId>() });

// Disjoint errors
takes<C.OutboxEnqueueError>(a<C.OutboxEnqueueError>());
// @ts-expect-error a preparation error
takes<C.OutboxEnqueueError>(a<C.SavePreparationError>());
takes<C.SavePreparationError>(a<C.SavePreparationError>());
// @ts-expect-error an enqueue error
takes<C.SavePreparationError>(a<C.OutboxEnqueueError>());
takes<never>(a<C.SavePreparationError["kind"] & C.OutboxEnqueueError["kind"]>());
// @ts-expect-error unions that do share a member
takes<never>(a<C.SavePreparationError["kind"] & C.SavePreparationError["kind"]>());

// Durable kinds
takes<C.DurableKind>("save_plan");
// @ts-expect-error online only
takes<C.DurableKind>("create_plan");
a<C.PreparedMutation<"save_workout">>();
// @ts-expect-error a carrier
a<C.PreparedMutation<"pending_edit">>();
takes<C.PreparedMutation<"delete_planned_session">>(a<C.PreparedMutation<"delete_planned_session">>());
// @ts-expect-error another kind's mutation
takes<C.PreparedMutation<"delete_planned_session">>(a<C.PreparedMutation<"save_plan">>());
preparePlanEdit({ userId, plan: a<C.Plan>(), intent: { ...planTarget, kind: "edit" } });
// @ts-expect-error a create intent
preparePlanEdit({ userId, plan: a<C.Plan>(), intent: { ...planTarget, kind: "create" } });

// Child ids
const withIds = a<C.SessionWithIds>();
const pending = { userId, sourceRef: a<C.SourceRef>(), pendingSessionId: a<C.PendingSessionId>() };
create({ userId, session: C.withoutChildIds(withIds) });
// @ts-expect-error to a create
create({ userId, session: withIds });
resend({ ...target, session: C.withoutChildIds(withIds) });
// @ts-expect-error to a resend
resend({ ...target, session: withIds });
pendingEdit({ ...pending, session: C.withoutChildIds(withIds) });
// @ts-expect-error to a pending edit
pendingEdit({ ...pending, session: withIds });

// Results
const result = remove(target);
if (result.ok) takes(result.value);
// @ts-expect-error not narrowed
takes(result.value);

export function everyKind(error: C.SavePreparationError): string {
  switch (error.kind) {
    case "invalid_input":
    case "write_base_not_writable":
    case "revision_missing":
    case "identity_unavailable":
    case "needs_canonical_base":
      return error.kind;
  }
}
// @ts-expect-error one kind is missed
export function notEveryKind(error: C.SavePreparationError): string {
  switch (error.kind) {
    case "invalid_input":
    case "write_base_not_writable":
    case "revision_missing":
    case "identity_unavailable":
      return error.kind;
  }
}

// Immutability
const request = a<C.Request<"save_workout">>();
const base = a<C.WriteBase>();
({ ...request }).requestHash = a<C.RequestHash>();
// @ts-expect-error a request's identity
request.requestHash = a<C.RequestHash>();
({ ...request.payload.session }).note = "later";
// @ts-expect-error a request's content
request.payload.session.note = "later";
({ ...base }).writeSource = "detail";
// @ts-expect-error a base
base.writeSource = "detail";

// Ports
remove(target, { ...defaultDeps, clock: { now: () => new Date() } });
// @ts-expect-error a clock that gives a number
remove(target, { ...defaultDeps, clock: { now: () => Date.now() } });
takes<C.MutationIdentity>({ ...standardIdentity, requestHashOf: () => a<C.RequestHash>() });
// @ts-expect-error a hash that is any string
takes<C.MutationIdentity>({ ...standardIdentity, requestHashOf: () => a<string>() });
