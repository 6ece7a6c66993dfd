import type * as C from "../src/contract.js";

export function check(hash: C.RequestHash, key: C.ClientMutationId) {
  const taken: C.RequestHash = hash; // barbelic: ok
  const taken: C.RequestHash = key; // barbelic: forbidden
}
