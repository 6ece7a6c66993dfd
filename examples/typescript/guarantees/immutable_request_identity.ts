import type * as C from "../src/contract.js";

export function check(
  mutable: { requestHash: C.RequestHash },
  request: C.Request<"save_workout">,
  hash: C.RequestHash,
) {
  mutable.requestHash = hash; // barbelic: ok
  request.requestHash = hash; // barbelic: forbidden
}
