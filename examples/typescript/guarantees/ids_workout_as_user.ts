import type * as C from "../src/contract.js";
import { prepareDelete } from "../src/index.js";

export function check(
  user: C.UserId,
  id: C.SessionId,
  source: C.SourceRef,
  workout: C.SessionId,
  deps: C.Deps,
) {
  prepareDelete({ userId: user, sessionId: id, sourceRef: source, expectedRevision: 1 }, deps); // barbelic: ok
  prepareDelete({ userId: workout, sessionId: id, sourceRef: source, expectedRevision: 1 }, deps); // barbelic: forbidden
}
