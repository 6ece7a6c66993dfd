import type * as C from "../src/contract.js";

export function check(operation: C.OperationId, key: C.ClientMutationId) {
  const taken: C.OperationId = operation; // barbelic: ok
  const taken: C.OperationId = key; // barbelic: forbidden
}
