import type * as C from "../src/contract.js";
import { type Outbox } from "../src/index.js";

export function check(
  outbox: Outbox,
  save: C.PreparedMutation<"save_plan">,
  newPlan: C.Request<"create_plan"> & C.Sealed,
) {
  outbox.enqueue(save); // barbelic: ok
  outbox.enqueue(newPlan); // barbelic: forbidden
}
