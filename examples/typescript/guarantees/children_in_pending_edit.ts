import type * as C from "../src/contract.js";
import { preparePendingEdit } from "../src/index.js";

export function check(
  target: { userId: C.UserId; pendingSessionId: C.PendingSessionId; sourceRef: C.SourceRef },
  plain: C.Session,
  withIds: C.Session<C.WithIds>,
  deps: C.Deps,
) {
  preparePendingEdit({ ...target, session: plain }, deps); // barbelic: ok
  preparePendingEdit({ ...target, session: withIds }, deps); // barbelic: forbidden
}
