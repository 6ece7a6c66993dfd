// What the user can do about a parked row. A choice is refused if the row is no longer as it was shown.

import type * as C from "../contract.js";
import * as ids from "../ids.js";
import { sortedJson, utf8 } from "../request.js";
import { putOn } from "./advancing.js";
import { chosenWith, mineOf, newestOf, show, type Choice, type Parked } from "./listing.js";
import { enqueue, enqueueCreate } from "./queueing.js";
import { giveServerId } from "./records.js";
import {
  contentOf,
  isPlan,
  isSameContent,
  NO_VERSION,
  planCreate,
  plannedSessionIdOf,
  workoutCreate,
} from "./saves.js";
import type { Detail, Receipt, ServerId } from "./saves.js";
import { isSave, type Row, type State } from "./state.js";

/** The save that was shown, if it is still parked for that reason and offers the choice. */
function offering(state: State, seen: Parked, choice: Choice): Row | undefined {
  const row = state.row(seen.sequence);
  if (!row || !isSave(row) || seen.reason === "unreadable") return undefined;
  const now = show(state, row);
  const offers =
    now.kind === "parked" && now.reason === seen.reason && now.choices.includes(choice);
  return offers && row.request.clientMutationId === seen.clientMutationId ? row : undefined;
}

function discard(state: State, row: Row): void {
  state.remove(...chosenWith(state, row));
  const create = row.request.kind === "save_workout" && state.createNamed(row);
  if (create) state.putCreate({ ...create, discarded: true });
}

function keepMine(state: State, row: Row, theirs: Detail, deps: C.Deps): void {
  const { request, handedHash } = newestOf(state, row);
  state.remove(...chosenWith(state, row));
  const joins = theirs.sessionId !== row.recordId;
  // The others were not made from what is kept, so they must not advance over it.
  const spared = state.savesOf(row).map((each) => state.put({ ...each, maybeSent: true }));
  const waiting = joins && state.savesOf({ ...row, recordId: theirs.sessionId }).length > 0;
  if (waiting) state.remove(...spared);
  giveServerId(state, row, theirs, deps);
  const saveId = deps.identity.randomClientMutationId();
  const mine = { ...putOn(theirs, request, theirs.sourceRef, deps), saveId };
  const record = { userId: row.userId, recordId: theirs.sessionId };
  state.add({ ...record, ...(waiting ? {} : { sequence: row.sequence }), handedHash, ...mine });
  if (waiting) for (const each of spared) state.add({ ...each, ...record, sequence: undefined });
}

function saveWorkoutAsNew(state: State, row: Row, deps: C.Deps): boolean {
  const content = contentOf(newestOf(state, row).request);
  if (!content || isPlan(row.request)) return false;
  const key = deps.identity.randomClientMutationId();
  const owned = { userId: row.userId, sourceRef: ids.sourceRefOf(ids.operationOf(key)) };
  const create = workoutCreate(owned, content, plannedSessionIdOf(row.request), deps, key);
  if (!enqueueCreate(state, create).ok) return false;
  discard(state, row);
  return true;
}

/** Carries out a choice that needs no server, and says whether it could. */
export function resolve(state: State, seen: Parked, choice: Choice, deps: C.Deps): boolean {
  if (seen.reason === "unreadable") {
    const row = state.row(seen.sequence);
    if (choice !== "discard" || !row || isSave(row) || row.original !== seen.original) return false;
    state.remove(row);
    return true;
  }
  const row = offering(state, seen, choice);
  if (!row) return false;
  switch (choice) {
    case "retry":
      state.put({ ...row, parked: undefined, failures: 0, message: "" });
      return true;
    case "discard":
      if (sortedJson(mineOf(newestOf(state, row))) !== sortedJson(seen.mine)) return false;
      discard(state, row);
      return true;
    case "keep_mine":
      if (seen.reason !== "conflict") return false;
      if (seen.mine && !mineOf(newestOf(state, row))) return false;
      keepMine(state, row, seen.theirs, deps);
      return true;
    case "save_as_new":
      return saveWorkoutAsNew(state, row, deps);
  }
}

/** The request that saves a parked plan as new. Its sourceRef follows from the row, so one row makes one plan. */
export function newPlanFor(
  state: State,
  seen: Parked,
  deps: C.Deps,
): C.Request<"create_plan"> | undefined {
  const row = offering(state, seen, "save_as_new");
  const content = row && isPlan(row.request) && contentOf(newestOf(state, row).request);
  if (!content) return undefined;
  const newKey = row.newKey ?? deps.identity.randomClientMutationId();
  state.put({ ...row, newKey });
  const { identity } = deps;
  const hash = identity.requestHashOf(utf8(row.request.clientMutationId));
  const sourceRef = `local:local-plan:${identity.clientMutationIdFromHash(hash)}` as C.SourceRef;
  return planCreate({ userId: row.userId, sourceRef }, content, deps, newKey);
}

/** Puts a new plan in the parked one's place. Without a receipt, it is an earlier try that made it. */
export function adoptNewPlan(
  state: State,
  seen: Parked,
  request: C.Request<"create_plan">,
  made: { readonly sessionId: ServerId; readonly receipt?: Receipt; readonly updatedAt?: string },
  deps: C.Deps,
): boolean {
  const { sessionId, receipt, updatedAt } = made;
  const record = { userId: request.userId, recordId: sessionId };
  if (receipt) {
    state.remember({ ...record, request, handedHash: request.requestHash, version: receipt });
  }
  const row = state.row(seen.sequence);
  if (!row || !isSave(row)) return true;
  // Even with a receipt, the user may have saved again during the call.
  const newest = newestOf(state, row).request;
  if (!receipt || !isSameContent(newest, request)) {
    // The plan's own edits may be the later ones.
    if (state.savesOf(record).length > 0) return false;
    const isEdited = state.deliveredTo(record).some(({ version }) => version.revision > 1);
    const time = isEdited ? NO_VERSION : updatedAt;
    const edit = putOn(
      { sessionId, revision: 1, updatedAt: time },
      newest,
      request.sourceRef,
      deps,
    );
    if (!enqueue(state, edit, deps).ok) return false;
  }
  discard(state, row);
  return true;
}
