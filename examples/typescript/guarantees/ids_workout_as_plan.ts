import type * as C from "../src/contract.js";
import { preparePlanDelete } from "../src/index.js";

export function check(
  user: C.UserId,
  id: C.PlannedSessionId,
  source: C.SourceRef,
  workout: C.SessionId,
  deps: C.Deps,
) {
  preparePlanDelete({ userId: user, sessionId: id, sourceRef: source, expectedRevision: 1 }, deps); // barbelic: ok
  preparePlanDelete({ userId: user, sessionId: workout, sourceRef: source, expectedRevision: 1 }, deps); // barbelic: forbidden
}
