import type * as C from "../src/contract.js";
import { type Result } from "../src/index.js";

export function check(checked: Result<C.UserId>, unchecked: Result<C.UserId>) {
  if (checked.ok) console.log(checked.value); // barbelic: ok
  if (checked.ok) console.log(unchecked.value); // barbelic: forbidden
}
