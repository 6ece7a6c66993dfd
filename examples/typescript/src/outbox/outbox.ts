// The outbox. It runs each rule as one transaction on a store, one at a time.

import type * as C from "../contract.js";
import { hashed } from "../request.js";
import type { Store } from "../store/store.js";
import { Mutex } from "../mutex.js";
import { resolve } from "./choices.js";
import { importRow } from "./imports.js";
import { show, type Choice, type Parked, type Waiting } from "./listing.js";
import { enqueue, refused, type EnqueueResult } from "./queueing.js";
import type { Queueable } from "./saves.js";
import { State } from "./state.js";
import { upgrade } from "./upgrade.js";

/** A commit failed, and nothing was written. */
export class StorageFailure extends Error {
  override name = "StorageFailure";
}

export class Outbox {
  readonly #mutex = new Mutex();

  private constructor(
    private readonly store: Store,
    private readonly state: State,
    readonly deps: C.Deps,
  ) {}

  static async open(store: Store, deps: C.Deps): Promise<Outbox> {
    const outbox = new Outbox(store, new State(await store.load()), deps);
    await outbox.transact((state) => {
      upgrade(state, deps);
      state.next("opening");
    });
    return outbox;
  }

  /** Queues a save. `baseUpdatedAt` is the time of the version that it was made from. */
  async enqueue(
    save: Queueable & C.Sealed & { readonly baseUpdatedAt?: string },
    baseUpdatedAt = save.baseUpdatedAt,
  ): Promise<EnqueueResult> {
    if (hashed(save, this.deps).requestHash !== save.requestHash) {
      return refused("identity_conflict", "the request was changed after it was prepared");
    }
    const { kind, userId, sourceRef, clientMutationId, requestHash, payload } = save;
    const fields = { kind, userId, sourceRef, clientMutationId, requestHash, payload };
    const request = structuredClone(fields) as Queueable;
    return this.#accept((state) => enqueue(state, { request, baseUpdatedAt }, this.deps));
  }

  /** Imports a row that the original app stored, given as its JSON text. */
  importRow(text: string): Promise<EnqueueResult> {
    return this.#accept((state) => importRow(state, text, this.deps));
  }

  /** Lists the rows of all owners, by sequence. */
  rows(): Promise<(Waiting | Parked)[]> {
    return this.transact((state) => state.rows().map((row) => show(state, row)));
  }

  /** Carries out a choice, or returns false. To save a plan as new, use `Dispatcher.resolve`. */
  resolve(seen: Parked, choice: Choice): Promise<boolean> {
    return this.transact((state) => resolve(state, seen, choice, this.deps));
  }

  /** Runs a rule and commits its changes. If either step fails, nothing changes. */
  transact<Value>(rule: (state: State) => Value): Promise<Value> {
    return this.#mutex.run(() => this.#run(rule));
  }

  async #run<Value>(rule: (state: State) => Value): Promise<Value> {
    const { tables } = this.state;
    try {
      const value = rule(this.state);
      const changes = tables.flatMap((table) => table.changes());
      if (changes.length > 0) {
        await this.store.commit(changes).catch((cause: unknown) => {
          throw new StorageFailure(`the store failed: ${cause}`, { cause });
        });
      }
      for (const table of tables) table.keepChanges();
      return value;
    } catch (error) {
      for (const table of tables) table.undoChanges();
      throw error;
    }
  }

  async #accept(rule: (state: State) => EnqueueResult): Promise<EnqueueResult> {
    try {
      return await this.transact(rule);
    } catch (error) {
      if (error instanceof StorageFailure) return refused("storage", error.message);
      throw error;
    }
  }
}
