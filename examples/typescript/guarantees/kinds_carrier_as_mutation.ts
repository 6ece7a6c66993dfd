import type * as C from "../src/contract.js";

export function check() {
  let stored: C.PreparedMutation<"save_plan">; // barbelic: ok
  let stored: C.PreparedMutation<"pending_edit">; // barbelic: forbidden
}
