import type * as C from "../src/contract.js";
import { ids, type Result } from "../src/index.js";

export function check(text: string) {
  const user: Result<C.UserId> = ids.parse(ids.userId, text); // barbelic: ok
  const user: Result<C.UserId> = ids.parse(ids.sessionId, text); // barbelic: forbidden
}
