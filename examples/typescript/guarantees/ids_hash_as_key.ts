import type * as C from "../src/contract.js";

export function check(key: C.ClientMutationId, hash: C.RequestHash) {
  const taken: C.ClientMutationId = key; // barbelic: ok
  const taken: C.ClientMutationId = hash; // barbelic: forbidden
}
