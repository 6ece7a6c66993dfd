// What an app imports. None of it needs Node: `system` and `fileStore`, which do, are imported by path.

export type * from "./contract.js";
export * from "./copies.js";
export type { OutboxEnqueueError, Result, SavePreparationError } from "./errors.js";
export * as ids from "./ids.js";
export { prepareLegacyPlanRow, preparePlanDelete, preparePlanEdit } from "./plans.js";
export * from "./sessions.js";

export type { Choice, Parked, Waiting } from "./outbox/listing.js";
export { Outbox, StorageFailure } from "./outbox/outbox.js";
export type { EnqueueResult, Outcome } from "./outbox/queueing.js";
export type { Detail, Queueable } from "./outbox/saves.js";
export { memoryStore, type Change, type Store } from "./store/store.js";

export { Dispatcher } from "./dispatch/dispatcher.js";
export type { FlushReport, Stop } from "./dispatch/flush.js";
export type * from "./dispatch/ports.js";
