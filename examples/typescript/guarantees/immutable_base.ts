import type * as C from "../src/contract.js";

export function check(mutable: { expectedRevision: number }, base: C.WriteBase) {
  mutable.expectedRevision = 2; // barbelic: ok
  base.expectedRevision = 2; // barbelic: forbidden
}
