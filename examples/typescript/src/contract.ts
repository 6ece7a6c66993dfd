// Ids, content, requests and ports, as types. Nothing here exists at run time.

declare const brand: unique symbol;
type Branded<Name extends string> = string & { readonly [brand]: Name };

export type UserId = Branded<"UserId">;
export type SessionId = Branded<"SessionId">;
export type PlannedSessionId = Branded<"PlannedSessionId">;
export type PendingSessionId = Branded<"PendingSessionId">;
export type ExerciseRowId = Branded<"ExerciseRowId">;
export type SetRowId = Branded<"SetRowId">;
export type OperationId = Branded<"OperationId">;
export type SourceRef = Branded<"SourceRef">;
export type ClientMutationId = Branded<"ClientMutationId">;
export type RequestHash = Branded<"RequestHash">;

// Plain content names each child id as `never`. An object with extra fields is assignable to a type
// that merely leaves them out.
export type NoIds = { readonly exercise: never; readonly set: never };
export type WithIds = { readonly exercise: ExerciseRowId; readonly set: SetRowId };

/** An app's own fields. */
export type Extra = Readonly<Record<string, string | number | boolean>>;

export interface WorkoutSet<Ids extends WithIds = NoIds> {
  readonly type?: "normal" | "warmup" | "dropset" | "failure";
  readonly weight?: number;
  readonly weightUnit?: "kg" | "lb";
  readonly reps?: number;
  readonly rpe?: number;
  readonly durationSeconds?: number;
  readonly distanceMeters?: number;
  readonly note?: string;
  readonly extra?: Extra;
  readonly existingSetId?: Ids["set"];
}

export interface Exercise<Ids extends WithIds = NoIds> {
  readonly exerciseId: string;
  readonly note?: string;
  readonly supersetGroup?: number;
  readonly extra?: Extra;
  readonly existingExerciseId?: Ids["exercise"];
  readonly sets: readonly WorkoutSet<Ids>[];
}

export interface Plan<Ids extends WithIds = NoIds> {
  readonly date: string;
  readonly title?: string;
  readonly note?: string;
  readonly extra?: Extra;
  readonly exercises: readonly Exercise<Ids>[];
}

export interface Session<Ids extends WithIds = NoIds> extends Plan<Ids> {
  readonly startedAt?: string;
  readonly endedAt?: string;
}

export type WritableSource = "detail" | "receipt";
export type WriteSource = WritableSource | "display";

/** Marks what only a factory makes. A literal lacks the private member, and a spread drops it. */
export declare class Sealed {
  private readonly madeByFactory: true;
}

interface Copy<Id, Source> extends Sealed {
  readonly sessionId: Id;
  readonly sourceRef: SourceRef;
  readonly revision: number;
  readonly updatedAt: string;
  readonly writeSource: Source;
}

export interface SessionCopy<Source extends WriteSource> extends Copy<SessionId, Source> {
  readonly session: Session<WithIds>;
}

export interface PlanCopy<Source extends WriteSource> extends Copy<PlannedSessionId, Source> {
  readonly plan: Plan<WithIds>;
}

interface Base<Id> extends Sealed {
  readonly sessionId: Id;
  readonly sourceRef: SourceRef;
  readonly expectedRevision: number;
  /** A restored server uses a revision again, but not with the same time. */
  readonly expectedUpdatedAt?: string;
}

export interface WriteBase extends Base<SessionId> {
  readonly writeSource: WritableSource;
}

export interface PlanEditIntent extends Base<PlannedSessionId> {
  readonly kind: "edit";
}

interface PlanTarget {
  readonly sessionId: PlannedSessionId;
  readonly expectedRevision: number;
  readonly expectedUpdatedAt: string | null;
}

export interface Payloads {
  save_workout: { readonly session: Session; readonly plannedSessionId: PlannedSessionId | null };
  update_completed_session: {
    readonly sessionId: SessionId;
    readonly session: Session<WithIds>;
    readonly expectedRevision: number;
  };
  delete_completed_session: { readonly sessionId: SessionId; readonly expectedRevision: number };
  save_plan: PlanTarget & { readonly plan: Plan<WithIds> };
  delete_planned_session: PlanTarget;
  create_plan: { readonly plan: Plan };
  pending_edit: { readonly pendingSessionId: PendingSessionId; readonly session: Session };
  pending_delete: { readonly pendingSessionId: PendingSessionId };
}

export type Kind = keyof Payloads;
export type DurableKind = Exclude<Kind, "create_plan" | "pending_edit" | "pending_delete">;

/** The part of a request that is hashed. */
export interface Body<K extends Kind> {
  readonly kind: K;
  readonly userId: UserId;
  readonly sourceRef: SourceRef;
  readonly payload: Payloads[K];
}

export interface Request<K extends Kind> extends Body<K> {
  readonly clientMutationId: ClientMutationId;
  readonly requestHash: RequestHash;
}

export interface PreparedMutation<K extends DurableKind> extends Request<K>, Sealed {
  /** With the revision, it names the version that an edit was made from. It is not hashed. */
  readonly baseUpdatedAt?: string;
  readonly attempt: {
    readonly enqueuedAt: string;
    readonly count: number;
    readonly claim: null;
    readonly evidence: null;
  };
}

export type Measure = "weight" | "reps" | "durationSeconds" | "distanceMeters";

// Ports hold functions as properties: `strict` would let a method narrow its parameters.
export interface PreparationClock {
  readonly now: () => Date;
}

export interface MutationIdentity {
  readonly requestHashOf: (canonical: Uint8Array) => RequestHash;
  readonly clientMutationIdFromHash: (hash: RequestHash) => ClientMutationId;
  readonly randomClientMutationId: () => ClientMutationId;
}

export interface ExerciseCatalog {
  readonly measuresOf: (exerciseId: string) => readonly Measure[] | undefined;
}

export interface Deps {
  readonly clock: PreparationClock;
  readonly identity: MutationIdentity;
  readonly catalog?: ExerciseCatalog;
}
