import type * as C from "../src/contract.js";
import type { Write } from "../src/outbox/saves.js";

export function check(
  save: C.PreparedMutation<"save_workout">,
  carrier: C.Request<"pending_edit">,
) {
  const sent: Write = save; // barbelic: ok
  const sent: Write = carrier; // barbelic: forbidden
}
