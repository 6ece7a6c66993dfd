// Queues the versions that this store holds and a restored server has lost.
// The server decides what becomes of such a put-back, so it is always safe to send.

import type * as C from "../contract.js";
import { baseOf } from "./advancing.js";
import { editOrDelete, contentOf, isSameBase, normalForm } from "./saves.js";
import type { Content, Receipt, Version } from "./saves.js";
import { isSave, type Row, type State } from "./state.js";

const idOf = ({ revision, updatedAt }: Version) => `${revision}@${updatedAt}`;
const replaces = (newer: Version, older: Version) => newer.replaces.includes(idOf(older));

function withChildIds(content: Content, receipt: Receipt): Content {
  const exercises = content.exercises.map((exercise, i) => {
    const ids = receipt.exercises[i];
    const sets = exercise.sets.map((set, j) => ({ ...set, existingSetId: ids?.setIds[j] }));
    return { ...exercise, existingExerciseId: ids?.id, sets };
  });
  return { ...content, exercises };
}

/** Tests whether `row` is an ordinary save whose base is the version that `putBack` holds. */
export function isMadeFrom(row: Row, { putsBack }: Row): boolean {
  const base = baseOf(row);
  return !row.putsBack && !!base && !!putsBack && isSameBase(base, putsBack);
}

/** Forgets the receipts of the last receipt's record, and queues its version ahead of its rows. */
export function putBackLastReceipt(state: State, userId: C.UserId, deps: C.Deps): void {
  const lost = state.lastReceipt(userId);
  if (!lost) return;
  for (const done of state.confirmedWrites(lost)) state.forget(done);
  const { recordId, handedHash, version } = lost;
  const rows = state.rowsOf(lost);
  const queued = rows.flatMap((row) => (isSave(row) && row.putsBack) || []);
  if (queued.some((other) => idOf(other) === idOf(version) || replaces(other, version))) return;

  const sent = contentOf(lost.request);
  const content = sent && withChildIds(normalForm(sent), version);
  const request = editOrDelete(lost.request, version, version.sourceRef, content, deps);
  state.remove(...rows);
  const held = { putsBack: version, baseUpdatedAt: version.updatedAt, maybeSent: true };
  state.add({ userId, recordId, request, handedHash, ...held });
  for (const row of rows) {
    if (isSave(row) && row.putsBack && replaces(version, row.putsBack)) continue;
    // The row is unparked, because the restore may be why it was parked.
    state.put({ ...row, sequence: state.next("sequence"), parked: undefined });
  }
}
