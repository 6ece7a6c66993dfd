import type * as C from "../src/contract.js";

export function check(instant: Date, text: string) {
  const clock: C.PreparationClock = { now: () => instant }; // barbelic: ok
  const clock: C.PreparationClock = { now: () => text }; // barbelic: forbidden
}
