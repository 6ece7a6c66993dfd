import type * as C from "../src/contract.js";

export function check(made: C.PreparedMutation<"save_workout">) {
  const used: C.PreparedMutation<"save_workout"> = made; // barbelic: ok
  const used: C.PreparedMutation<"save_workout"> = { ...made, payload: made.payload }; // barbelic: forbidden
}
