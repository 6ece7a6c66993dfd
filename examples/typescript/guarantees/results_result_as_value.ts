import type * as C from "../src/contract.js";
import { type Result } from "../src/index.js";

export function check(result: Result<C.UserId> & { ok: true }) {
  const user: C.UserId = result.value; // barbelic: ok
  const user: C.UserId = result; // barbelic: forbidden
}
