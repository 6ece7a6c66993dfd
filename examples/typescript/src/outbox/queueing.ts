// Queueing a save. The numbers are those of the rules in docs/delivery.md.

import type * as C from "../contract.js";
import type { OutboxEnqueueError } from "../errors.js";
import { advanced, type SaveWithBase } from "./advancing.js";
import { rowsSettledWith } from "./listing.js";
import { assignServerId, recordOf, recordOfCarrier, recordOfCreate } from "./records.js";
import { contentOf, isCarrier, isDelete, targetOf, workoutCreate } from "./saves.js";
import type { Create, Queueable, RecordId, Save } from "./saves.js";
import { isSave, type Row, type State } from "./state.js";

export type Outcome =
  "queued" | "already_queued" | "merged_into_create" | "dropped_create" | "replaced";

export interface AcceptedSave {
  readonly outcome: Outcome;
  /** Only an unreadable row can be without one. */
  readonly recordId?: RecordId;
}

export type EnqueueResult =
  | { readonly ok: true; readonly value: AcceptedSave }
  | { readonly ok: false; readonly error: OutboxEnqueueError };

export function accepted(
  outcome: Outcome,
  { recordId }: Pick<AcceptedSave, "recordId">,
): EnqueueResult {
  return { ok: true, value: { outcome, recordId } };
}

export function refused(kind: OutboxEnqueueError["kind"], message: string): EnqueueResult {
  return { ok: false, error: { kind, message } };
}

export const KEY_TAKEN = refused("identity_conflict", "its key belongs to another save");
const DELETED = refused("target_deleted", "the record is deleted");

export function isKeyTaken(
  state: State,
  { userId, clientMutationId }: Save,
  hash: C.RequestHash,
): boolean {
  const first = state.createWithKey(clientMutationId)?.first;
  if (first && (first.userId !== userId || first.requestHash !== hash)) return true;
  return state
    .savesWithKey(clientMutationId)
    .some(
      (row) => row.userId !== userId || ![row.request.requestHash, row.handedHash].includes(hash),
    );
}

export function enqueueCreate(
  state: State,
  request: Create,
  { maybeSent = false } = {},
): EnqueueResult {
  const known = state.createFrom(request.userId, request.sourceRef);
  if (known && known.first.requestHash !== request.requestHash) {
    return refused("identity_conflict", "its sourceRef was saved with other content"); // 3
  }
  if (known && !known.discarded) return accepted("already_queued", recordOfCreate(known)); // 5

  const create = { first: known?.first ?? request, opening: state.opening }; // 2 and 4
  state.putCreate(create);
  const record = recordOfCreate(create);
  state.add({
    ...record,
    request,
    handedHash: request.requestHash,
    maybeSent: maybeSent || !!known,
  });
  return accepted("queued", record);
}

export function enqueue(
  state: State,
  handed: SaveWithBase<Queueable>,
  deps: C.Deps,
): EnqueueResult {
  const { request } = handed;
  const handedHash = request.requestHash;
  if (isKeyTaken(state, request, handedHash)) return KEY_TAKEN; // 1
  if (request.kind === "save_workout") return enqueueCreate(state, request);
  const record = isCarrier(request) ? recordOfCarrier(state, request) : recordOf(state, request);
  if (!record) return DELETED; // 6

  const history = [...state.confirmedWrites(record), ...state.savesOf(record)];
  if (history.some((save) => isDelete(save.request))) {
    return isDelete(request) ? accepted("already_queued", record) : DELETED; // 7
  }
  if (history.at(-1)?.handedHash === handedHash) return accepted("already_queued", record); // 8

  const saveId = deps.identity.randomClientMutationId();
  const save = { ...advanced(state, record, handed, deps), handedHash, saveId };
  const rows = state.rowsOf(record);
  const [first, last] = [rows[0], rows.at(-1)];
  if (first && isSave(first) && first.parked?.reason === "rejected" && !isDelete(request)) {
    const rejected = rowsSettledWith(state, first);
    if (rejected.length === state.savesOf(record).length) {
      state.remove(...rejected);
      return replaceRow(state, first, save, deps); // 9
    }
  }
  if (last && isSave(last) && !last.maybeSent && mayReplace(last.request, save.request)) {
    return replaceRow(state, last, save, deps); // 10
  }
  return accepted("queued", state.add({ ...record, ...save })); // 11
}

function mayReplace(old: Save, save: Save): boolean {
  return targetOf(old) === targetOf(save) || isCarrier(old) || isCarrier(save);
}

function replaceRow(
  state: State,
  row: Row,
  save: SaveWithBase & Pick<Row, "handedHash" | "saveId">,
  deps: C.Deps,
): EnqueueResult {
  const { userId, recordId, sequence, maybeSent, request: old } = row;
  const place = { userId, recordId, sequence, maybeSent, ...save };
  if (old.kind !== "save_workout") return accepted("replaced", state.add(place));

  if ("sessionId" in save.request.payload) {
    const { sessionId } = save.request.payload;
    state.add(place);
    assignServerId(state, row, { sessionId, revision: 1 }, deps);
    return accepted("replaced", { recordId: sessionId });
  }
  const content = contentOf(save.request);
  if (content) {
    const key = deps.identity.randomClientMutationId();
    const request = workoutCreate(old, content, old.payload.plannedSessionId, deps, key);
    return accepted("merged_into_create", state.add({ ...place, request, saveId: undefined }));
  }
  state.remove(row);
  const create = state.createNamed(row);
  if (create && create.opening < state.opening && isCarrier(save.request)) {
    // A store that was restored may have sent the create, so the delete goes by its sourceRef.
    state.add({
      userId,
      recordId,
      ...save,
      request: { ...save.request, sourceRef: old.sourceRef },
    });
  }
  return accepted("dropped_create", row);
}
