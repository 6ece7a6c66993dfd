import type * as C from "../src/contract.js";
import { prepareUpdate } from "../src/index.js";

export function check(
  userId: C.UserId,
  session: C.Session,
  made: C.WriteBase,
  shown: C.SessionCopy<"display">,
  deps: C.Deps,
) {
  prepareUpdate({ userId, session, base: made }, deps); // barbelic: ok
  prepareUpdate({ userId, session, base: shown }, deps); // barbelic: forbidden
}
