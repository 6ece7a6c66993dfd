import { type OutboxEnqueueError, type SavePreparationError } from "../src/index.js";

export function check(notQueued: OutboxEnqueueError, notPrepared: SavePreparationError) {
  const taken: OutboxEnqueueError = notQueued; // barbelic: ok
  const taken: OutboxEnqueueError = notPrepared; // barbelic: forbidden
}
