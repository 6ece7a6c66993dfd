// Moving a save from the version that it was made on, over this store's own later saves.

import type * as C from "../contract.js";
import { isCarrier, isSameBase, madeAnew, targetOf } from "./saves.js";
import type { Base, Durable, Save, Write } from "./saves.js";
import type { RecordName, State } from "./state.js";

export interface Based<Request = Save> {
  readonly request: Request;
  readonly baseUpdatedAt?: string;
}

export function baseOf({
  request: { payload },
  baseUpdatedAt,
}: Based<Save | Write>): Base | undefined {
  if (!("expectedRevision" in payload)) return undefined;
  const { sessionId, expectedRevision: revision } = payload;
  return { sessionId, revision, updatedAt: baseUpdatedAt };
}

export function putOn(
  base: Base,
  save: Save | Write,
  sourceRef: C.SourceRef,
  deps: C.Deps,
): Based<Durable> {
  return { request: madeAnew(save, base, sourceRef, deps), baseUpdatedAt: base.updatedAt };
}

/** Where the save starts, if it names a pending id or a version that the server has lost. */
function standIn(state: State, save: Based): Base | undefined {
  const { request } = save;
  const { userId } = request;
  if (isCarrier(request)) return state.createNamed({ userId, recordId: targetOf(request) })?.start;
  const base = baseOf(save);
  return base && state.moves(userId).find(({ lost }) => isSameBase(lost, base))?.back;
}

export function advanced(state: State, record: RecordName, save: Based, deps: C.Deps): Based {
  const { request } = save;
  const own = baseOf(save);
  let reached = standIn(state, save) ?? own;
  if (!reached || request.sourceRef === undefined) return save;
  for (const { base, version } of state.deliveredTo(record)) {
    if (base && isSameBase(base, reached) && version.revision === base.revision + 1) {
      reached = version;
    }
  }
  return reached === own ? save : putOn(reached, request, request.sourceRef, deps);
}

/** A row that may have been sent must be sent again as it is, so only the others advance. */
export function advanceRows(state: State, record: RecordName, deps: C.Deps): void {
  for (const row of state.savesOf(record)) {
    const saved = row.maybeSent ? row : advanced(state, record, row, deps);
    if (saved !== row) state.put({ ...row, ...saved });
  }
}
