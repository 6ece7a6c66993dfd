// Converts the entries that release 0.1 of this port stored. A current entry is left as it is.

import type * as C from "../contract.js";
import { hashed } from "../request.js";
import { pendingIdOf, type Base, type Version } from "./saves.js";
import { isSave, type State } from "./state.js";

interface OldPutBack {
  readonly lost: Version;
  readonly earlier: readonly Base[];
  readonly plannedSessionId: C.PlannedSessionId | null;
}

export function upgrade(state: State, deps: C.Deps): void {
  for (const done of state.allConfirmedWrites()) {
    if (done.version.replaces !== undefined) continue;
    state.forget(done);
    // Release 0.1 also stored versions that it had only read. Those have no generation.
    if (done.version.statsGeneration === undefined) continue;
    state.remember({ ...done, version: { ...done.version, replaces: [], exercises: [] } });
  }
  for (const row of state.rows().filter(isSave)) {
    if (!row.putsBack || !("lost" in row.putsBack)) continue;
    const { lost, earlier, plannedSessionId } = row.putsBack as unknown as OldPutBack;
    const dated = earlier.filter(({ updatedAt }) => updatedAt);
    const replaces = dated.map(({ revision, updatedAt }) => `${revision}@${updatedAt}`).slice(-64);
    const putsBack = { ...lost, replaces, plannedSessionId: plannedSessionId ?? undefined };
    state.put({ ...row, putsBack, baseUpdatedAt: lost.updatedAt });
  }
  for (const create of state.allCreates()) {
    if (!("maybeOnServer" in create) || !create.maybeOnServer) continue;
    // The create was dropped, but may have been sent. It now gets a delete by its sourceRef.
    const { maybeOnServer: _, ...kept } = create;
    state.putCreate(kept);
    const { userId, sourceRef, clientMutationId } = create.first;
    const payload = { pendingSessionId: pendingIdOf(clientMutationId) };
    const request = hashed({ kind: "pending_delete", userId, sourceRef, payload }, deps);
    const recordId = payload.pendingSessionId;
    state.add({ userId, recordId, request, handedHash: request.requestHash });
  }
}
