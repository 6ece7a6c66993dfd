import type * as C from "../src/contract.js";
import { baseOf } from "../src/index.js";

export function check(receipt: C.SessionCopy<"receipt">, either: C.SessionCopy<C.WriteSource>) {
  baseOf(receipt); // barbelic: ok
  baseOf(either); // barbelic: forbidden
}
