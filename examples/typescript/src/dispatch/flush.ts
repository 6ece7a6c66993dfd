// A flush sends an owner's rows in order, acts on each result, and then checks for a restore.

import type { UserId } from "../contract.js";
import { StorageFailure, type Outbox } from "../outbox/outbox.js";
import { deliver, mark, nextRow, update } from "../outbox/sending.js";
import type { Parking, Row } from "../outbox/state.js";
import type { BackOff } from "./back-off.js";
import type { Caller, CallFailure } from "./caller.js";
import { Sender, type SendResult } from "./sender.js";
import { Server } from "./server.js";

export type Stop =
  | "drained"
  | "transient"
  | "upgrade_required"
  | "other_server"
  | "signed_out"
  | "auth_unavailable"
  | "storage";

interface FlushEnd {
  readonly stop: Stop;
  readonly message: string;
  /** The seconds after which to flush again, if waiting can help. */
  readonly retryIn?: number;
}

export interface FlushReport extends FlushEnd {
  readonly delivered: number;
  readonly parked: number;
  readonly failed: number;
}

/** From this attempt on, a reply that stops all rows also counts against the one that got it. */
const SUSPECT_ATTEMPT = 3;

/** Tests whether a failed closing check stops the flush. Other failures only leave a message. */
function stopsAFlush({ means, retryAfter }: CallFailure): boolean {
  return means === "other_server" || means === "upgrade_required" || retryAfter !== undefined;
}

export class Flush {
  readonly #server: Server;
  /** The `failures` of each row that has failed in this flush, by its sequence. */
  readonly #failed = new Map<number, number>();
  #delivered = 0;
  #parked = 0;

  constructor(
    private readonly outbox: Outbox,
    private readonly caller: Caller,
    private readonly backOff: BackOff,
    private readonly userId: UserId,
  ) {
    this.#server = new Server(outbox, caller, userId);
  }

  async run(): Promise<FlushReport> {
    const ending = await this.#run().catch((error: unknown): FlushEnd => {
      if (!(error instanceof StorageFailure)) throw error;
      return { stop: "storage", message: error.message };
    });
    return {
      ...ending,
      delivered: this.#delivered,
      parked: this.#parked,
      failed: this.#failed.size,
    };
  }

  async #run(): Promise<FlushEnd> {
    const owner = await this.caller.signedIn();
    if (owner.means !== "ok") return this.#stoppedBy(owner);
    let fatal = await this.#drain();
    if (fatal) return this.#stoppedBy(fatal);

    const checked = this.#server.hasChecked ? undefined : await this.#server.checkWhileIdle();
    const failedCheck = checked?.means === "restored" ? undefined : checked;
    fatal = failedCheck && stopsAFlush(failedCheck) ? failedCheck : await this.#drain();
    if (fatal) return this.#stoppedBy(fatal);

    const retryIn = this.backOff.afterEnd([...this.#failed.values()]);
    if (retryIn !== undefined)
      return { stop: "transient", message: "rows wait for another try", retryIn };
    const message = failedCheck ? `could not check for a restore: ${failedCheck.message}` : "";
    return { stop: "drained", message };
  }

  #stoppedBy({ means, message, retryAfter }: CallFailure): FlushEnd {
    if (means === "upgrade_required" || means === "other_server" || means === "signed_out") {
      return { stop: means, message };
    }
    const stop = means === "auth_unavailable" ? means : "transient";
    return { stop, message, retryIn: this.backOff.afterStop(retryAfter) };
  }

  /** Sends rows until none is left, or returns the failure that stops the flush. */
  async #drain(): Promise<CallFailure | undefined> {
    for (;;) {
      const row = await this.outbox.transact((state) => {
        const next = nextRow(state, this.userId, this.#failed);
        return next && mark(state, next);
      });
      if (!row) return undefined;
      const result = await new Sender(this.outbox, this.#server, row).send();
      const fatal = await this.#act(row, result);
      if (fatal) return fatal;
    }
  }

  async #act(row: Row, result: SendResult): Promise<CallFailure | undefined> {
    switch (result.means) {
      case "delivered":
        await this.outbox.transact((state) =>
          deliver(state, row, result.sent, result.receipt, this.outbox.deps),
        );
        this.#delivered++;
        this.backOff.progressed();
        return undefined;
      case "parked":
        return this.#park(row, result.parking, result.message);
      case "blocked":
      case "gone":
      case "rejected":
        return this.#park(row, { reason: result.means }, result.message);
      case "restored":
        return undefined;
      case "conflict":
      case "row_waits": {
        const failures = row.failures + 1;
        await this.#update(row, { message: result.message, failures });
        this.#failed.set(row.sequence, failures);
        return this.backOff.isOutageWith(row.sequence) ? result : undefined;
      }
      case "all_wait": {
        const failures = row.failures + (row.attempts >= SUSPECT_ATTEMPT ? 1 : 0);
        await this.#update(row, { message: result.message, failures });
        return result;
      }
      case "upgrade_required":
      case "other_server":
      case "signed_out":
      case "auth_unavailable":
        return result;
    }
  }

  async #park(row: Row, parked: Parking, message: string): Promise<undefined> {
    await this.#update(row, { parked, message });
    this.#parked++;
    this.backOff.progressed();
  }

  #update(row: Row, change: Partial<Row>): Promise<void> {
    return this.outbox.transact((state) => update(state, row, change));
  }
}
