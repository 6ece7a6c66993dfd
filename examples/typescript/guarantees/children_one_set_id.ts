import type * as C from "../src/contract.js";

export function check(plain: { reps: number }, saved: { reps: number; existingSetId: C.SetRowId }) {
  const taken: C.WorkoutSet = plain; // barbelic: ok
  const taken: C.WorkoutSet = saved; // barbelic: forbidden
}
