import type * as C from "../src/contract.js";

export function check(exerciseRow: C.ExerciseRowId, setRow: C.SetRowId) {
  const taken: C.ExerciseRowId = exerciseRow; // barbelic: ok
  const taken: C.ExerciseRowId = setRow; // barbelic: forbidden
}
