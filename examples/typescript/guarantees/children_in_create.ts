import type * as C from "../src/contract.js";
import { prepareCreate } from "../src/index.js";

export function check(
  userId: C.UserId,
  plain: C.Session,
  withIds: C.Session<C.WithIds>,
  deps: C.Deps,
) {
  prepareCreate({ userId, session: plain }, deps); // barbelic: ok
  prepareCreate({ userId, session: withIds }, deps); // barbelic: forbidden
}
