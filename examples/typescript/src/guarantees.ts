// Each line under @ts-expect-error must not compile, and its twin above it must. Nothing runs this.

import type * as C from "./contract.js";
import type { OutboxEnqueueError, Result, SavePreparationError } from "./errors.js";
import * as ids from "./ids.js";
import { preparePlanDelete } from "./plans.js";
import {
  baseOf,
  prepareCreate,
  prepareDelete,
  prepareUpdate,
  prepareUpdateResend,
} from "./sessions.js";

declare function accept<Expected>(value: Expected): void;
declare const deps: C.Deps;
declare const userId: C.UserId;
declare const sessionId: C.SessionId;
declare const planId: C.PlannedSessionId;
declare const pendingId: C.PendingSessionId;
declare const target: { userId: C.UserId; sourceRef: C.SourceRef; expectedRevision: number };
declare const base: C.WriteBase;
declare const plain: C.Session;

// Write source: only a detail or receipt copy is the base of an update.
declare const detailCopy: C.SessionCopy<"detail">;
declare const displayCopy: C.SessionCopy<"display">;
baseOf(detailCopy);
// @ts-expect-error: a display copy is not writable
baseOf(displayCopy);
prepareUpdate({ userId, session: plain, base: { ...base, writeSource: "receipt" } }, deps);
// @ts-expect-error: nor is a base that is written out
prepareUpdate({ userId, session: plain, base: { ...base, writeSource: "display" } }, deps);

// Ids: each comes from its own parser, and none stands in for another.
accept<Result<C.UserId>>(ids.parse(ids.userId, "text"));
// @ts-expect-error: another id's parser
accept<Result<C.UserId>>(ids.parse(ids.sessionId, "text"));
prepareDelete({ ...target, sessionId }, deps);
// @ts-expect-error: bare text
prepareDelete({ ...target, sessionId: "22222222-2222-4222-8222-222222222222" }, deps);
// @ts-expect-error: the server has never seen a pending id
prepareDelete({ ...target, sessionId: pendingId }, deps);
preparePlanDelete({ ...target, sessionId: planId }, deps);
// @ts-expect-error: a completed session is not a plan
preparePlanDelete({ ...target, sessionId }, deps);

// Disjoint errors: no error is both a failure to prepare and a failure to enqueue.
declare const preparationError: SavePreparationError;
declare const enqueueError: OutboxEnqueueError;
accept<SavePreparationError>(preparationError);
// @ts-expect-error: an enqueue error
accept<SavePreparationError>(enqueueError);
accept<boolean>(enqueueError.kind === "storage");
// @ts-expect-error: the two have no kind in common
accept<boolean>(enqueueError.kind === preparationError.kind);

// Durable kinds: a carrier is never stored, and a payload belongs to its kind.
declare const deletion: C.PreparedMutation<"delete_completed_session">;
export type Stored = C.PreparedMutation<"save_workout">;
// @ts-expect-error: a carrier
export type StoredCarrier = C.PreparedMutation<"pending_edit">;
accept<C.PreparedMutation<C.DurableKind>>(deletion);
// @ts-expect-error: a carrier's request
accept<C.PreparedMutation<C.DurableKind>>({ ...deletion, kind: "pending_delete" });
accept<C.PreparedMutation<"delete_completed_session">>({ ...deletion });
// @ts-expect-error: a delete's payload under another kind
accept<C.PreparedMutation<"save_workout">>({ ...deletion, kind: "save_workout" });

// Child ids: an update may carry them, and a create or a resend may not.
declare const withIds: C.Session<C.WithIds>;
declare const setId: C.SetRowId;
prepareUpdate({ userId, session: withIds, base }, deps);
prepareCreate({ userId, session: plain }, deps);
// @ts-expect-error: in a create
prepareCreate({ userId, session: withIds }, deps);
prepareUpdateResend({ ...target, sessionId, session: plain }, deps);
// @ts-expect-error: in a resend
prepareUpdateResend({ ...target, sessionId, session: withIds }, deps);
const savedSet = { reps: 5, existingSetId: setId };
accept<C.WorkoutSet<C.WithIds>>(savedSet);
// @ts-expect-error: through a variable, which escapes the check for excess properties
accept<C.WorkoutSet>(savedSet);

// Results: the value is out of reach until `ok` is checked, and every error is handled.
declare const result: Result<Stored>;
accept<unknown>(result.ok && result.value);
// @ts-expect-error: unchecked
accept<unknown>(result.value);
export function handlesAll(error: SavePreparationError): boolean {
  switch (error.kind) {
    case "invalid_input":
    case "write_base_not_writable":
    case "revision_missing":
    case "identity_unavailable":
    case "needs_canonical_base":
      return true;
  }
}
// @ts-expect-error: needs_canonical_base is forgotten
export function forgetsOne(error: SavePreparationError): boolean {
  switch (error.kind) {
    case "invalid_input":
    case "write_base_not_writable":
    case "revision_missing":
    case "identity_unavailable":
      return true;
  }
}

// Immutability: what was hashed cannot change, at any depth.
declare const stored: Stored;
declare const exercise: C.Exercise;
({ ...stored }).requestHash = deletion.requestHash;
// @ts-expect-error: the request itself, not a copy
stored.requestHash = deletion.requestHash;
stored.payload.session.exercises.concat(exercise);
// @ts-expect-error: a list in it
stored.payload.session.exercises.push(exercise);
for (const set of stored.payload.session.exercises.flatMap(({ sets }) => sets)) {
  ({ ...set }).reps = 6;
  // @ts-expect-error: a set in it
  set.reps = 6;
}

// Ports: a stand-in has the whole signature of what it replaces.
accept<C.PreparationClock>({ now: () => new Date() });
// @ts-expect-error: the wrong return type
accept<C.PreparationClock>({ now: () => Date.now() });
accept<C.ExerciseCatalog>({ measuresOf: (_id: string) => [] });
// @ts-expect-error: a narrower parameter, which a method would allow
accept<C.ExerciseCatalog>({ measuresOf: (_id: "squat") => [] });
