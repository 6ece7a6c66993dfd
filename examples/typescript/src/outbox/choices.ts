// What the user can do about a parked row. A choice is refused if the row is no longer as it was shown.

import type * as C from "../contract.js";
import * as ids from "../ids.js";
import { sortedJson, utf8 } from "../request.js";
import { rebasedOn } from "./advancing.js";
import { rowsSettledWith, mineOf, newestOf, show, type Choice, type Parked } from "./listing.js";
import { enqueue, enqueueCreate } from "./queueing.js";
import { assignServerId } from "./records.js";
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

/** Finds the row that was shown, if it is still parked for that reason and offers the choice. */
function rowOffering(state: State, seen: Parked, choice: Choice): Row | undefined {
  const row = state.row(seen.sequence);
  if (!row || !isSave(row) || seen.reason === "unreadable") return undefined;
  const now = show(state, row);
  const offers =
    now.kind === "parked" && now.reason === seen.reason && now.choices.includes(choice);
  return offers && row.request.clientMutationId === seen.clientMutationId ? row : undefined;
}

function discard(state: State, row: Row): void {
  state.remove(...rowsSettledWith(state, row));
  const create = row.request.kind === "save_workout" && state.createNamed(row);
  if (create) state.putCreate({ ...create, discarded: true });
}

function keepMine(state: State, row: Row, theirs: Detail, deps: C.Deps): void {
  const { request, handedHash } = newestOf(state, row);
  state.remove(...rowsSettledWith(state, row));
  const joins = theirs.sessionId !== row.recordId;
  // The others were not made from what is kept, so they must not advance over it.
  const others = state
    .savesOf(row)
    .map((each, index) =>
      state.put({ ...each, maybeSent: true, needsOwnChoice: each.needsOwnChoice || index === 0 }),
    );
  const waiting = joins && state.savesOf({ ...row, recordId: theirs.sessionId }).length > 0;
  if (waiting) state.remove(...others);
  assignServerId(state, row, theirs, deps);
  const saveId = deps.identity.randomClientMutationId();
  const mine = { ...rebasedOn(theirs, request, theirs.sourceRef, deps), saveId };
  const record = { userId: row.userId, recordId: theirs.sessionId };
  state.add({ ...record, ...(waiting ? {} : { sequence: row.sequence }), handedHash, ...mine });
  if (waiting) for (const each of others) state.add({ ...each, ...record, sequence: undefined });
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
  const row = rowOffering(state, seen, choice);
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

/** Builds the create for a parked plan. The row decides its sourceRef, so it makes one plan at most. */
export function newPlanFor(
  state: State,
  seen: Parked,
  deps: C.Deps,
): C.Request<"create_plan"> | undefined {
  const row = rowOffering(state, seen, "save_as_new");
  const content = row && isPlan(row.request) && contentOf(newestOf(state, row).request);
  if (!content) return undefined;
  const newKey = row.newKey ?? deps.identity.randomClientMutationId();
  state.put({ ...row, newKey });
  const { identity } = deps;
  const hash = identity.requestHashOf(utf8(row.request.clientMutationId));
  const sourceRef = `local:local-plan:${identity.clientMutationIdFromHash(hash)}` as C.SourceRef;
  return planCreate({ userId: row.userId, sourceRef }, content, deps, newKey);
}

/** Replaces the parked plan with the new one. There is no receipt if an earlier try created it. */
export function storeNewPlan(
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
    const isEdited = state.confirmedWrites(record).some(({ version }) => version.revision > 1);
    const time = isEdited ? NO_VERSION : updatedAt;
    const edit = rebasedOn(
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
