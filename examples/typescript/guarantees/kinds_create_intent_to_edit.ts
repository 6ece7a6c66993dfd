import type * as C from "../src/contract.js";
import { preparePlanEdit } from "../src/index.js";

export function check(
  userId: C.UserId,
  plan: C.Plan,
  edit: C.PlanEditIntent,
  create: { kind: "create" },
  deps: C.Deps,
) {
  preparePlanEdit({ userId, plan, intent: edit }, deps); // barbelic: ok
  preparePlanEdit({ userId, plan, intent: create }, deps); // barbelic: forbidden
}
