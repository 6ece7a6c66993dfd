import { type OutboxEnqueueError } from "../src/index.js";

export function check(
  storage: { kind: "storage"; message: string },
  identity: { kind: "identity_unavailable"; message: string },
) {
  const taken: OutboxEnqueueError = storage; // barbelic: ok
  const taken: OutboxEnqueueError = identity; // barbelic: forbidden
}
