import type * as C from "../src/contract.js";

export function check(
  mutable: { payload: unknown },
  request: C.Request<"save_workout">,
  other: C.Payloads["save_workout"],
) {
  mutable.payload = other; // barbelic: ok
  request.payload = other; // barbelic: forbidden
}
