import { type OutboxEnqueueError, type SavePreparationError } from "../src/index.js";

export function check(notPrepared: SavePreparationError, notQueued: OutboxEnqueueError) {
  const taken: SavePreparationError = notPrepared; // barbelic: ok
  const taken: SavePreparationError = notQueued; // barbelic: forbidden
}
