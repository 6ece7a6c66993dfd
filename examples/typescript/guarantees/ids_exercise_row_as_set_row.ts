import type * as C from "../src/contract.js";

export function check(setRow: C.SetRowId, exerciseRow: C.ExerciseRowId) {
  const taken: C.SetRowId = setRow; // barbelic: ok
  const taken: C.SetRowId = exerciseRow; // barbelic: forbidden
}
