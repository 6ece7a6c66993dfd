import type * as C from "../src/contract.js";

export function check(made: C.SessionCopy<"detail">) {
  const used: C.SessionCopy<"detail"> = made; // barbelic: ok
  const used: C.SessionCopy<"detail"> = { ...made, revision: 9 }; // barbelic: forbidden
}
