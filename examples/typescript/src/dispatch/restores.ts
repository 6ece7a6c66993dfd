// Finding out that the server, or this store, was put back from a backup.

import type { SourceRef, UserId } from "../contract.js";
import type { Outbox } from "../outbox/outbox.js";
import { deleteDropped, requeue } from "../outbox/restoring.js";
import { contentOf, isSameBase, NO_VERSION, workoutCreate } from "../outbox/saves.js";
import type { Base, Create, ServerId } from "../outbox/saves.js";
import type { Receipted } from "../outbox/state.js";
import type { Trouble } from "./caller.js";
import type { Server } from "./server.js";

const PAGE_LIMIT = 500;

/** Each look queues what it finds, and gives the trouble that cut it short, if any. */
export class Restores {
  constructor(
    private readonly outbox: Outbox,
    private readonly server: Server,
    private readonly userId: UserId,
  ) {}

  /** The last receipt is lost. False if there is none. */
  requeueLast(): Promise<boolean> {
    return this.outbox.transact((state) => {
      const last = state.lastReceipt(this.userId);
      if (last) requeue(state, last, this.outbox.deps);
      return !!last;
    });
  }

  /** A server from before migration 4 would not say so, and has to be asked before any write. */
  async askIfUnguarded(): Promise<Trouble | undefined> {
    const last = await this.#lastReceipt();
    return last && !last.version.guarded ? this.askForReceipts() : undefined;
  }

  async checkMark(): Promise<Trouble | undefined> {
    const last = await this.#lastReceipt();
    if (!last) return undefined;
    const page = await this.server.page(last.version.statsGeneration, 1);
    if (page.means !== "ok") return page;
    const mark = `${last.version.updatedAt} ${last.request.clientMutationId}`;
    return page.value.mark === mark ? undefined : this.askForReceipts();
  }

  /** A restored store may have dropped a create that it had in fact sent. */
  async findDropped(): Promise<Trouble | undefined> {
    const dropped = await this.outbox.transact((state) => state.createsMaybeOnServer(this.userId));
    if (dropped.length === 0) return undefined;
    const wanted = new Map(dropped.map(({ first }) => [first.sourceRef, first]));
    const workouts = new Map<SourceRef, Base>();
    for (let after = 0, more = true; more;) {
      const page = await this.server.page(after, PAGE_LIMIT);
      if (page.means !== "ok") return page;
      for (const listed of page.value.items) {
        const create = wanted.get(listed.sourceRef);
        if (!create || listed.isPlan) continue;
        const isOwn = listed.revision === 1 && (await this.#isAsCreated(create, listed.sessionId));
        if (typeof isOwn === "object") return isOwn;
        workouts.set(listed.sourceRef, isOwn ? listed : { ...listed, updatedAt: NO_VERSION });
      }
      more = page.value.more && page.value.next > after;
      after = page.value.next;
    }
    await this.outbox.transact((state) =>
      deleteDropped(state, dropped, workouts, this.outbox.deps),
    );
    return undefined;
  }

  /** Asks for the last receipt, and queues its content again if it is lost, until one is not. */
  async askForReceipts(): Promise<Trouble | undefined> {
    for (let last = await this.#lastReceipt(); last; last = await this.#lastReceipt()) {
      const answer = await this.server.receiptOf(last.request);
      if (answer.means !== "ok") return answer;
      if (answer.value && isSameBase(answer.value, last.version)) break;
      await this.requeueLast();
    }
    return undefined;
  }

  /** A lost workout returns at revision 1, whoever edited it last, under the key from its hash. */
  async #isAsCreated(create: Create, id: ServerId): Promise<boolean | Trouble> {
    const read = await this.server.detail(create, id);
    if (read.means !== "ok") return read.means === "all_wait" ? read : false;
    const content = contentOf(read.value);
    if (!content) return false;
    const putBack = workoutCreate(create, content, null, this.outbox.deps);
    const answer = await this.server.receiptOf(putBack);
    return answer.means === "ok" ? !answer.value : answer;
  }

  #lastReceipt(): Promise<Receipted | undefined> {
    return this.outbox.transact((state) => state.lastReceipt(this.userId));
  }
}
