import type * as C from "../src/contract.js";

export function check(mutable: { reps: number }, set: C.WorkoutSet) {
  mutable.reps = 6; // barbelic: ok
  set.reps = 6; // barbelic: forbidden
}
