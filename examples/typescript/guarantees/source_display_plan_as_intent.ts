import type * as C from "../src/contract.js";
import { intentOf } from "../src/index.js";

export function check(detail: C.PlanCopy<"detail">, display: C.PlanCopy<"display">) {
  intentOf(detail); // barbelic: ok
  intentOf(display); // barbelic: forbidden
}
