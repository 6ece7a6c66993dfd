import type * as C from "../src/contract.js";

export function check(made: C.WriteBase) {
  const used: C.WriteBase = made; // barbelic: ok
  const used: C.WriteBase = { ...made, expectedRevision: 9 }; // barbelic: forbidden
}
