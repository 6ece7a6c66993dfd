// Advancing: a save is rebased from its own base onto this store's later writes of the record.

import type * as C from "../contract.js";
import { isCarrier, isSameBase, rebased, targetOf } from "./saves.js";
import type { Base, Durable, Save, Write } from "./saves.js";
import type { ConfirmedWrite, RecordName, State } from "./state.js";

export interface SaveWithBase<Request = Save> {
  readonly request: Request;
  readonly baseUpdatedAt?: string;
}

export function baseOf({
  request: { payload },
  baseUpdatedAt,
}: SaveWithBase<Save | Write>): Base | undefined {
  if (!("expectedRevision" in payload)) return undefined;
  const { sessionId, expectedRevision: revision } = payload;
  return { sessionId, revision, updatedAt: baseUpdatedAt };
}

export function rebasedOn(
  base: Base,
  save: Save | Write,
  sourceRef: C.SourceRef,
  deps: C.Deps,
): SaveWithBase<Durable> {
  return { request: rebased(save, base, sourceRef, deps), baseUpdatedAt: base.updatedAt };
}

/** Rebases a save over this store's own receipts. A carrier starts from its create's version. */
export function advanced(
  state: State,
  record: RecordName,
  save: SaveWithBase,
  deps: C.Deps,
  newest?: ConfirmedWrite,
): SaveWithBase {
  const { request } = save;
  const { userId } = request;
  const own = baseOf(save);
  const create = isCarrier(request)
    ? state.createNamed({ userId, recordId: targetOf(request) })
    : undefined;
  const { sourceRef } = create?.first ?? request;
  let reached = create?.start ?? own;
  if (!reached || !sourceRef) return save;
  // `newest` was not stored if its revision already had a receipt.
  const receipts = [...state.confirmedWrites(record), ...(newest ? [newest] : [])];
  receipts.sort((a, b) => a.version.revision - b.version.revision);
  for (const { base, version } of receipts) {
    if (base && isSameBase(base, reached) && version.revision === base.revision + 1) {
      reached = version;
    }
  }
  return reached === own ? save : rebasedOn(reached, request, sourceRef, deps);
}
