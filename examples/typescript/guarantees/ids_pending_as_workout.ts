import type * as C from "../src/contract.js";
import { prepareDelete } from "../src/index.js";

export function check(
  user: C.UserId,
  id: C.SessionId,
  source: C.SourceRef,
  pending: C.PendingSessionId,
  deps: C.Deps,
) {
  prepareDelete({ userId: user, sessionId: id, sourceRef: source, expectedRevision: 1 }, deps); // barbelic: ok
  prepareDelete({ userId: user, sessionId: pending, sourceRef: source, expectedRevision: 1 }, deps); // barbelic: forbidden
}
