import type * as C from "../src/contract.js";

export function check(edit: "save_plan", create: "create_plan") {
  const taken: C.DurableKind = edit; // barbelic: ok
  const taken: C.DurableKind = create; // barbelic: forbidden
}
