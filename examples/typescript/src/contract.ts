// The contract as types. Nothing here checks anything at run time.

declare const brand: unique symbol;
type Branded<Base, Name extends string> = Base & { readonly [brand]: Name };

export type UserId = Branded<string, "UserId">;
export type SessionId = Branded<string, "SessionId">;
export type PlannedSessionId = Branded<string, "PlannedSessionId">;
export type PendingSessionId = Branded<string, "PendingSessionId">;
export type OperationId = Branded<string, "OperationId">;
export type ClientMutationId = Branded<string, "ClientMutationId">;
export type RequestHash = Branded<string, "RequestHash">;
export type SourceRef = Branded<string, "SourceRef">;
export type Revision = Branded<number, "Revision">;
export type ExerciseId = Branded<string, "ExerciseId">;
export type ExerciseRowId = Branded<string, "ExerciseRowId">;
export type SetRowId = Branded<string, "SetRowId">;

export const SET_TYPES = ["normal", "warmup", "dropset", "failure"] as const;
export const WEIGHT_UNITS = ["kg", "lb"] as const;
export const MEASURES = ["weight", "reps", "durationSeconds", "distanceMeters"] as const;
export type Measure = (typeof MEASURES)[number];

// Plain content has `never` for its child ids, so content that may hold one is not plain.
export interface WorkoutSet<SetRow = never> {
  readonly type?: (typeof SET_TYPES)[number];
  readonly weight?: number;
  readonly weightUnit?: (typeof WEIGHT_UNITS)[number];
  readonly reps?: number;
  readonly rpe?: number;
  readonly durationSeconds?: number;
  readonly distanceMeters?: number;
  readonly note?: string;
  readonly existingSetId?: SetRow;
}
export interface Exercise<ExerciseRow = never, SetRow = never> {
  readonly exerciseId: ExerciseId;
  readonly note?: string;
  readonly supersetGroup?: number;
  readonly existingExerciseId?: ExerciseRow;
  readonly sets: readonly WorkoutSet<SetRow>[];
}
export interface Plan<ExerciseRow = never, SetRow = never> {
  readonly date: string;
  readonly title?: string;
  readonly note?: string;
  readonly exercises: readonly Exercise<ExerciseRow, SetRow>[];
}
export interface Session<ExerciseRow = never, SetRow = never> extends Plan<ExerciseRow, SetRow> {
  readonly startedAt?: string;
  readonly endedAt?: string;
}
export type SessionWithIds = Session<ExerciseRowId, SetRowId>;
export type PlanWithIds = Plan<ExerciseRowId, SetRowId>;

export function withoutChildIds(session: SessionWithIds): Session {
  const exercises = session.exercises.map(({ existingExerciseId, sets, ...exercise }) => ({
    ...exercise,
    sets: sets.map(({ existingSetId, ...set }) => set),
  }));
  return { ...session, exercises };
}

export type WritableSource = "detail" | "receipt";
export type WriteSource = WritableSource | "display";

export interface Target<Id> {
  readonly sessionId: Id;
  readonly sourceRef: SourceRef;
  readonly expectedRevision: Revision;
}
export interface WriteBase extends Target<SessionId> {
  readonly writeSource: WritableSource;
}
export interface PlanTarget extends Target<PlannedSessionId> {
  readonly expectedUpdatedAt?: string;
}
export interface PlanEditIntent extends PlanTarget {
  readonly kind: "edit";
}
export interface SessionCopy<Source extends WriteSource> {
  readonly sessionId: SessionId;
  readonly sourceRef: SourceRef;
  readonly revision: Revision;
  readonly session: SessionWithIds;
  readonly writeSource: Source;
}

export function baseOf(copy: SessionCopy<WritableSource>): WriteBase {
  const { sessionId, sourceRef, revision, writeSource } = copy;
  return { sessionId, sourceRef, expectedRevision: revision, writeSource };
}

interface Versioned<Id> {
  readonly sessionId: Id;
  readonly expectedRevision: Revision;
}
interface PlanVersion extends Versioned<PlannedSessionId> {
  readonly expectedUpdatedAt: string | null;
}
interface DurablePayloads {
  save_workout: { readonly session: Session; readonly plannedSessionId: PlannedSessionId | null };
  update_completed_session: Versioned<SessionId> & { readonly session: SessionWithIds };
  delete_completed_session: Versioned<SessionId>;
  save_plan: PlanVersion & { readonly plan: PlanWithIds };
  delete_planned_session: PlanVersion;
}
export interface Payloads extends DurablePayloads {
  pending_edit: { readonly pendingSessionId: PendingSessionId; readonly session: Session };
  pending_delete: { readonly pendingSessionId: PendingSessionId };
}
export type DurableKind = keyof DurablePayloads;

export interface Request<Kind extends keyof Payloads> {
  readonly kind: Kind;
  readonly userId: UserId;
  readonly sourceRef: SourceRef;
  readonly clientMutationId: ClientMutationId;
  readonly requestHash: RequestHash;
  readonly payload: Payloads[Kind];
}
export interface PreparedMutation<Kind extends DurableKind> {
  readonly request: Request<Kind>;
  readonly attempt: {
    readonly enqueuedAt: string;
    readonly count: number;
    readonly claim: null;
    readonly evidence: null;
  };
}

export type Family = "WORKOUT" | "PLAN";
export type Rule = "CONTRACT" | `${"EXERCISE" | "SET" | "TEXT" | "VALUE" | "SIZE"}_LIMIT`;
export type InputErrorCode =
  | `LG_${Family}_${Rule}`
  | "id_not_uuid"
  | "pending_id_invalid"
  | "source_ref_invalid"
  | "resend_carries_child_identity"
  | "plan_intent_not_edit"
  | "exercise_unknown";

export type SavePreparationError = Readonly<
  | { kind: "invalid_input"; code: InputErrorCode; message: string; path?: string }
  | { kind: "write_base_not_writable"; writeSource: Echo; path: string }
  | { kind: "revision_missing"; value: Echo; path: string }
  | { kind: "identity_unavailable"; message: string }
  | { kind: "needs_canonical_base"; missing: readonly string[] }
>;
export type Echo = string | number | boolean | null;
export interface OutboxEnqueueError {
  readonly kind: "identity_conflict" | "target_deleted" | "storage";
  readonly message: string;
}
export type Result<Value> =
  | { readonly ok: true; readonly value: Value }
  | { readonly ok: false; readonly error: SavePreparationError };

export interface MutationIdentity {
  readonly requestHashOf: (canonical: string) => RequestHash;
  readonly clientMutationIdFromHash: (hash: RequestHash) => ClientMutationId;
  readonly randomClientMutationId: () => ClientMutationId;
}
export interface PreparationClock {
  readonly now: () => Date;
}
export type ExerciseCatalog = ReadonlyMap<string, readonly Measure[]>;
export interface Deps {
  readonly identity: MutationIdentity;
  readonly clock: PreparationClock;
  readonly catalog?: ExerciseCatalog;
}
