// Moving a save from the version that it was made on, over this store's own later saves.

import type * as C from "../contract.js";
import { isCarrier, isSameBase, madeAnew, targetOf } from "./saves.js";
import type { Base, Durable, Save, Write } from "./saves.js";
import type { Delivered, RecordName, State } from "./state.js";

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

/** A carrier starts from its create's version. Any save then follows the receipts that lead on. */
export function advanced(
  state: State,
  record: RecordName,
  save: Based,
  deps: C.Deps,
  newest?: Delivered,
): Based {
  const { request } = save;
  const { userId } = request;
  const own = baseOf(save);
  const create = isCarrier(request)
    ? state.createNamed({ userId, recordId: targetOf(request) })
    : undefined;
  const { sourceRef } = create?.first ?? request;
  let reached = create?.start ?? own;
  if (!reached || !sourceRef) return save;
  // The newest is not among those kept if its revision already had a receipt.
  const receipts = [...state.deliveredTo(record), ...(newest ? [newest] : [])];
  receipts.sort((a, b) => a.version.revision - b.version.revision);
  for (const { base, version } of receipts) {
    if (base && isSameBase(base, reached) && version.revision === base.revision + 1) {
      reached = version;
    }
  }
  return reached === own ? save : putOn(reached, request, sourceRef, deps);
}
