// Which record a save belongs to, and how a record gets its server id.

import type * as C from "../contract.js";
import { advanced } from "./advancing.js";
import { isPlan, pendingIdOf, targetOf } from "./saves.js";
import type { Base, Carrier, Durable, OldPlanRow } from "./saves.js";
import {
  isSave,
  type ConfirmedWrite,
  type KnownCreate,
  type RecordName,
  type State,
} from "./state.js";

export function recordOfCreate({ first, start }: KnownCreate): RecordName {
  return {
    userId: first.userId,
    recordId: start?.sessionId ?? pendingIdOf(first.clientMutationId),
  };
}

/** Finds a carrier's record. There is none if its create is unknown, dropped or discarded. */
export function recordOfCarrier(state: State, carrier: Carrier): RecordName | undefined {
  const create = state.createNamed({ userId: carrier.userId, recordId: targetOf(carrier) });
  if (!create) return undefined;
  const record = recordOfCreate(create);
  return create.start || state.rowsOf(record).length > 0 ? record : undefined;
}

/** Finds the record of an edit or a delete that names a server id. */
export function recordOf(state: State, save: Durable | OldPlanRow): RecordName {
  const { userId, sourceRef } = save;
  const create = sourceRef && !isPlan(save) ? state.createFrom(userId, sourceRef) : undefined;
  if (create && !create.start) {
    // The create's reply was lost, and the id was learnt from a read.
    const record = recordOfCreate(create);
    if (state.rowsOf(record).length > 0) return record;
  }
  return { userId, recordId: targetOf(save) };
}

/** Moves a record's rows to its server id, beside any that are there, and advances them. */
export function assignServerId(
  state: State,
  record: RecordName,
  start: Base,
  deps: C.Deps,
  newest?: ConfirmedWrite,
): void {
  const { sessionId, revision, updatedAt } = start;
  const create = state.createNamed(record);
  if (create) state.putCreate({ ...create, start: { sessionId, revision, updatedAt } });
  const named = { userId: record.userId, recordId: sessionId };
  for (const row of state.rowsOf(record)) {
    // A row that may have been sent must be sent again as it is.
    const moved = isSave(row) && !row.maybeSent ? advanced(state, named, row, deps, newest) : row;
    state.put({ ...row, ...moved, ...named });
  }
}
