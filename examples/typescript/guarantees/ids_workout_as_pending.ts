import type * as C from "../src/contract.js";
import { preparePendingDelete } from "../src/index.js";

export function check(
  user: C.UserId,
  id: C.PendingSessionId,
  source: C.SourceRef,
  workout: C.SessionId,
  deps: C.Deps,
) {
  preparePendingDelete({ userId: user, pendingSessionId: id, sourceRef: source }, deps); // barbelic: ok
  preparePendingDelete({ userId: user, pendingSessionId: workout, sourceRef: source }, deps); // barbelic: forbidden
}
