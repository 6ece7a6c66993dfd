// The types of saves and versions, and the functions that inspect a save or rebase it.

import { readSession, takeChildIds } from "../content.js";
import type * as C from "../contract.js";
import { tryParse } from "../ids.js";
import { hashed, sortedJson } from "../request.js";

type RequestOf<K extends C.Kind> = { [Each in K]: C.Request<Each> }[K];
export type Create = C.Request<"save_workout">;
export type Durable = RequestOf<C.DurableKind>;
export type Carrier = RequestOf<"pending_edit" | "pending_delete">;
export type Queueable = Durable | Carrier;
/** A request that the server accepts. */
export type Write = Durable | C.Request<"create_plan">;

/** An imported plan row that has no hash yet. It is prepared just before its first send. */
export interface OldPlanRow {
  readonly kind: "save_plan" | "delete_planned_session";
  readonly userId: C.UserId;
  readonly clientMutationId: C.ClientMutationId;
  readonly sourceRef?: undefined;
  readonly requestHash?: undefined;
  readonly payload: { readonly sessionId: C.PlannedSessionId; readonly plan?: Content };
  readonly stored: unknown;
}

export type Save = Queueable | OldPlanRow;
export type ServerId = C.SessionId | C.PlannedSessionId;
export type RecordId = ServerId | C.PendingSessionId;
export type Content = C.Session<C.WithIds>;

/** The version that a save was made from. Its time may be unknown. */
export interface Base {
  readonly sessionId: ServerId;
  readonly revision: number;
  readonly updatedAt?: string;
}

/** No version has this time, so a save with it as its base's time is always a conflict. */
export const NO_VERSION = "1970-01-01T00:00:00.000Z";

/** A record as it was at one write. A restored server can use a revision twice, but not its time. */
export interface Version extends Base {
  readonly sourceRef: C.SourceRef;
  readonly updatedAt: string;
  /** The ids of the versions before it, such as `3@2026-03-01T09:30:00.000Z`. */
  readonly replaces: readonly string[];
  readonly plannedSessionId?: C.PlannedSessionId;
}

export type Detail = Version & ({ readonly session: Content } | { readonly plan: Content });

export interface Receipt extends Version {
  readonly statsGeneration: number;
  readonly exercises: readonly Readonly<{ id: C.ExerciseRowId; setIds: readonly C.SetRowId[] }>[];
}

export function isCarrier(save: Save): save is Carrier {
  return save.kind === "pending_edit" || save.kind === "pending_delete";
}

export function isCreate(save: Save | Write) {
  return save.kind === "save_workout" || save.kind === "create_plan";
}

export const isPlan = ({ kind }: Save | Write) => kind.includes("plan");
export const isDelete = ({ kind }: Save | Write) => kind.includes("delete");
export const pendingIdOf = (key: C.ClientMutationId) => `pending:${key}` as C.PendingSessionId;

/** Returns the id by which the save names its record. */
export function targetOf(save: Save): RecordId {
  if (save.kind === "save_workout") return pendingIdOf(save.clientMutationId);
  return isCarrier(save) ? save.payload.pendingSessionId : save.payload.sessionId;
}

/** Tests whether two bases are one version. Their times count only if both are known. */
export function isSameBase(a: Base, b: Base): boolean {
  const timesAgree = !a.updatedAt || !b.updatedAt || a.updatedAt === b.updatedAt;
  return a.sessionId === b.sessionId && a.revision === b.revision && timesAgree;
}

export function contentOf(source: Save | Write | Detail): Content | undefined {
  const holder = "payload" in source ? source.payload : source;
  if ("session" in holder) return holder.session;
  return "plan" in holder ? holder.plan : undefined;
}

const CHILD_IDS = ["existingExerciseId", "existingSetId"];

/** Normalises content. Invalid imported content stays as it is, for the server to refuse. */
export function normalForm(content: Content): Content {
  return tryParse((field) => readSession(field, takeChildIds()), content) ?? content;
}

/** Normalises content and removes its child ids. */
function plain(content: Content): C.Session {
  const withoutIds = (key: string, value: unknown) => (CHILD_IDS.includes(key) ? undefined : value);
  return JSON.parse(JSON.stringify(normalForm(content), withoutIds));
}

export function isSameContent(a: Save | Write | Detail, b: Save | Write | Detail): boolean {
  const [first, second] = [contentOf(a), contentOf(b)];
  return !!first && !!second && sortedJson(plain(first)) === sortedJson(plain(second));
}

/** Builds the same edit or delete on another version. A create becomes an edit. */
export function rebased(
  save: Save | Write,
  base: Base,
  sourceRef: C.SourceRef,
  deps: C.Deps,
): Durable {
  const content = contentOf(save);
  return editOrDelete(save, base, sourceRef, content && plain(content), deps);
}

/** Builds an edit of that version of the save's record, or a delete if there is no content. */
export function editOrDelete(
  save: Save | Write,
  base: Base,
  sourceRef: C.SourceRef,
  content: Content | undefined,
  deps: C.Deps,
): Durable {
  const owned = { userId: save.userId, sourceRef };
  const expectedRevision = base.revision;
  if (isPlan(save)) {
    const sessionId = base.sessionId as C.PlannedSessionId;
    const target = { sessionId, expectedRevision, expectedUpdatedAt: base.updatedAt ?? null };
    if (!content)
      return hashed({ kind: "delete_planned_session", ...owned, payload: target }, deps);
    const payload = { ...target, plan: content };
    return hashed({ kind: "save_plan", ...owned, payload }, deps);
  }
  const target = { sessionId: base.sessionId as C.SessionId, expectedRevision };
  if (!content)
    return hashed({ kind: "delete_completed_session", ...owned, payload: target }, deps);
  const payload = { ...target, session: content };
  return hashed({ kind: "update_completed_session", ...owned, payload }, deps);
}

type OwnerAndSource = Pick<Create, "userId" | "sourceRef">;

/** Builds the delete of a workout whose server id is unknown. It is sent with `bySourceRef`. */
export function deleteBySource({ userId, sourceRef }: OwnerAndSource, deps: C.Deps): Durable {
  const payload = { expectedRevision: 1 } as C.Payloads["delete_completed_session"];
  return hashed({ kind: "delete_completed_session", userId, sourceRef, payload }, deps);
}

export function plannedSessionIdOf(save: Save | Write | undefined): C.PlannedSessionId | null {
  return save?.kind === "save_workout" ? save.payload.plannedSessionId : null;
}

export function workoutCreate(
  { userId, sourceRef }: OwnerAndSource,
  content: Content,
  plannedSessionId: C.PlannedSessionId | null,
  deps: C.Deps,
  key?: C.ClientMutationId,
): Create {
  const payload = { session: plain(content), plannedSessionId };
  return hashed({ kind: "save_workout", userId, sourceRef, payload }, deps, key);
}

export function planCreate(
  { userId, sourceRef }: OwnerAndSource,
  content: Content,
  deps: C.Deps,
  key?: C.ClientMutationId,
) {
  const payload = { plan: plain(content) };
  return hashed({ kind: "create_plan", userId, sourceRef, payload }, deps, key);
}
