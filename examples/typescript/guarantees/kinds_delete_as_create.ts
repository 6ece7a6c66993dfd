import type * as C from "../src/contract.js";

export function check(
  creation: C.PreparedMutation<"save_workout">,
  deletion: C.PreparedMutation<"delete_completed_session">,
) {
  const taken: C.PreparedMutation<"save_workout"> = creation; // barbelic: ok
  const taken: C.PreparedMutation<"save_workout"> = deletion; // barbelic: forbidden
}
