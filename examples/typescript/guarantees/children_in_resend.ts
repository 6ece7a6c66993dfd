import type * as C from "../src/contract.js";
import { prepareUpdateResend } from "../src/index.js";

export function check(
  target: { userId: C.UserId; sessionId: C.SessionId; sourceRef: C.SourceRef },
  plain: C.Session,
  withIds: C.Session<C.WithIds>,
  deps: C.Deps,
) {
  prepareUpdateResend({ ...target, expectedRevision: 1, session: plain }, deps); // barbelic: ok
  prepareUpdateResend({ ...target, expectedRevision: 1, session: withIds }, deps); // barbelic: forbidden
}
