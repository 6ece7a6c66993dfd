// What the outbox does once the server, or this store, turns out to be restored from a backup.

import type * as C from "../contract.js";
import { hashed } from "../request.js";
import { baseOf, putOn } from "./advancing.js";
import { recordOf, stopLookingFor } from "./records.js";
import {
  isDelete,
  isSameBase,
  madeAnew,
  plannedSessionIdOf,
  type Base,
  type Version,
} from "./saves.js";
import type { Delivered, KnownCreate, RecordName, State } from "./state.js";

/** The versions that these saves made or were made from. A base with no time may stand for many. */
function versionsOf(delivered: readonly Delivered[]): Base[] {
  const made = delivered.map(({ version }) => version);
  const bases = delivered.flatMap(({ base }) => base ?? []);
  return [...made, ...bases.filter((base) => !made.some((version) => isSameBase(version, base)))];
}

/** The server has lost a record's receipt: its newest content goes again, ahead of its rows. */
export function requeue(state: State, receipted: Delivered, deps: C.Deps): void {
  const forgotten = state.deliveredTo(receipted);
  for (const done of forgotten) state.forget(done);
  const newest = forgotten.at(-1) ?? receipted;
  const { userId, recordId, handedHash, version: lost } = newest;
  const request = madeAnew(newest.request, lost, lost.sourceRef, deps);
  const behind = state.savesOf(receipted);
  state.remove(...behind);
  const earlier = versionsOf(forgotten).filter(({ revision }) => revision < lost.revision);
  const putsBack = { lost, earlier, plannedSessionId: plannedSessionIdOf(newest.request) };
  state.add({ userId, recordId, request, handedHash, maybeSent: true, putsBack });
  for (const row of behind) state.add({ ...row, sequence: undefined, parked: undefined });
}

/** Saves that were made from a lost version, now or later, go onto the one that was put back. */
export function moveOnto(
  state: State,
  record: RecordName,
  lost: Version,
  back: Version,
  deps: C.Deps,
): void {
  const { userId } = record;
  const earlier = state.moves(userId).filter((move) => isSameBase(move.back, lost));
  for (const move of [...earlier, { userId, lost }]) state.putMove({ ...move, back });

  const create = state.createFrom(userId, lost.sourceRef);
  if (create?.start?.sessionId === lost.sessionId) {
    const { sessionId, revision, updatedAt } = back;
    state.putCreate({ ...create, start: { sessionId, revision, updatedAt } });
  }
  // Marked rows move too: if the server ever applied them, it has lost them with their base.
  for (const row of state.savesOf(record)) {
    const base = baseOf(row);
    const isLost = base && (isSameBase(base, lost) || base.revision > lost.revision);
    if (!isLost || row.parked || row.putsBack) continue;
    const sourceRef = row.request.sourceRef ?? back.sourceRef;
    state.put({ ...row, ...putOn(back, row.request, sourceRef, deps) });
  }
}

/** Queues a delete for each dropped create whose workout was found on the server after all. */
export function deleteDropped(
  state: State,
  dropped: readonly KnownCreate[],
  found: ReadonlyMap<C.SourceRef, Base>,
  deps: C.Deps,
): void {
  for (const { first } of dropped) {
    const { userId, sourceRef } = first;
    const base = state.createFrom(userId, sourceRef)?.maybeOnServer && found.get(sourceRef);
    stopLookingFor(state, first);
    if (!base) continue;
    const payload = { sessionId: base.sessionId as C.SessionId, expectedRevision: 1 };
    const request = hashed({ kind: "delete_completed_session", userId, sourceRef, payload }, deps);
    const record = recordOf(state, request);
    const history = [...state.deliveredTo(record), ...state.savesOf(record)];
    if (history.some((save) => isDelete(save.request))) continue;
    const marked = { handedHash: request.requestHash, maybeSent: true };
    state.add({ ...record, request, baseUpdatedAt: base.updatedAt, ...marked });
  }
}
