import type * as C from "../src/contract.js";
import { baseOf } from "../src/index.js";

export function check(detail: C.SessionCopy<"detail">, display: C.SessionCopy<"display">) {
  baseOf(detail); // barbelic: ok
  baseOf(display); // barbelic: forbidden
}
