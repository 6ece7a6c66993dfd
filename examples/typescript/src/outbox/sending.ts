// Which row goes next, and what becomes of the rows once the server has answered.

import type * as C from "../contract.js";
import { baseOf, rebasedOn, type SaveWithBase } from "./advancing.js";
import { isMadeFrom } from "./put-backs.js";
import { assignServerId } from "./records.js";
import { isSameBase, type Receipt, type Write } from "./saves.js";
import { isSave, type Row, type State } from "./state.js";

/** Picks the row with the fewest failures, among those that are first in their record and not parked. */
export function nextRow(
  state: State,
  userId: C.UserId,
  skip: ReadonlyMap<number, unknown>,
): Row | undefined {
  const records = new Set<string | undefined>();
  let next: Row | undefined;
  for (const row of state.rows()) {
    if (row.userId !== userId || records.has(row.recordId)) continue;
    records.add(row.recordId);
    if (!isSave(row) || row.parked || skip.has(row.sequence)) continue;
    if (!next || row.failures < next.failures) next = row;
  }
  return next;
}

export function mark(state: State, row: Row): Row {
  return state.put({ ...row, maybeSent: true, attempts: row.attempts + 1 });
}

/** Changes a row as it is stored now, since a choice may have moved or removed it during a call. */
export function update(state: State, { sequence }: Row, change: Partial<Row>): void {
  const row = state.row(sequence);
  if (row && isSave(row)) state.put({ ...row, ...change });
}

/** Removes the row, stores its receipt, and advances the rows behind it. */
export function deliver(
  state: State,
  row: Row,
  sent: SaveWithBase<Write>,
  version: Receipt,
  deps: C.Deps,
): void {
  const { userId, handedHash, putsBack } = row;
  state.remove(row);
  const done = {
    userId,
    recordId: version.sessionId,
    request: sent.request,
    handedHash,
    base: baseOf(sent),
    version,
  };
  state.remember(done);
  if (putsBack && !isSameBase(putsBack, version)) {
    // Its content was written again as an edit, so the saves that were made from it go onto that.
    for (const { request, ...behind } of state.savesOf(row).filter((it) => isMadeFrom(it, row))) {
      const moved = rebasedOn(version, request, request.sourceRef ?? version.sourceRef, deps);
      state.put({ ...behind, ...moved, maybeSent: false, attempts: 0, failures: 0 });
    }
  }
  assignServerId(state, row, version, deps, done);
}
