import type * as C from "../src/contract.js";

export function check(measures: C.Measure[], words: string[]) {
  const catalog: C.ExerciseCatalog = { measuresOf: () => measures }; // barbelic: ok
  const catalog: C.ExerciseCatalog = { measuresOf: () => words }; // barbelic: forbidden
}
