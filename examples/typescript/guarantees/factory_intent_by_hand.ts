import type * as C from "../src/contract.js";

export function check(made: C.PlanEditIntent) {
  const used: C.PlanEditIntent = made; // barbelic: ok
  const used: C.PlanEditIntent = { ...made, expectedRevision: 9 }; // barbelic: forbidden
}
