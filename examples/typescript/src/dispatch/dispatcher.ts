// The dispatcher runs the jobs that need the server, one at a time. Make one for each outbox.

import type { UserId } from "../contract.js";
import { storeNewPlan, newPlanFor } from "../outbox/choices.js";
import type { Choice, Parked } from "../outbox/listing.js";
import type { Outbox } from "../outbox/outbox.js";
import { NO_VERSION, planCreate } from "../outbox/saves.js";
import { Mutex } from "../mutex.js";
import { readConflict } from "./answers.js";
import { BackOff } from "./back-off.js";
import { Caller, type Connection } from "./caller.js";
import { Flush, type FlushReport } from "./flush.js";
import type { Auth, Transport } from "./ports.js";
import { Server } from "./server.js";

export class Dispatcher {
  readonly #connection: Connection;
  readonly #backOff: BackOff;
  readonly #mutex = new Mutex();

  /** `deadline` is the seconds that a call may take. `random` spreads the back-off. */
  constructor(
    private readonly outbox: Outbox,
    transport: Transport,
    auth: Auth,
    { deadline = 10, random = Math.random } = {},
  ) {
    this.#connection = { transport, auth, deadline, hasPassedCheck: false };
    this.#backOff = new BackOff(random);
  }

  /** Sends one owner's rows. It never sleeps: the report says when to try again. */
  flush(userId: UserId): Promise<FlushReport> {
    const caller = new Caller(this.#connection, userId);
    return this.#mutex.run(() => new Flush(this.outbox, caller, this.#backOff, userId).run());
  }

  /** Carries out a choice. Unlike `Outbox.resolve`, it can save a plan as new, which needs the server. */
  async resolve(seen: Parked, choice: Choice): Promise<boolean> {
    if (await this.outbox.resolve(seen, choice)) return true;
    return choice === "save_as_new" && this.#mutex.run(() => this.#savePlanAsNew(seen));
  }

  /** Moves the store to this server. The next flush puts back there all that it has saved. */
  adoptServer(userId: UserId): Promise<boolean> {
    return this.#mutex.run(() => this.#server(userId).adopt());
  }

  #server(userId: UserId): Server {
    return new Server(this.outbox, new Caller(this.#connection, userId), userId);
  }

  async #savePlanAsNew(seen: Parked): Promise<boolean> {
    const { outbox } = this;
    const first = await outbox.transact((state) => newPlanFor(state, seen, outbox.deps));
    if (!first) return false;
    const server = this.#server(first.userId);
    const write = async (request: typeof first) => {
      for (;;) {
        const answer = await server.write({ request });
        if (answer.means !== "restored") return answer;
      }
    };
    const reply = await write(first);
    // An earlier try has used the key. Under another, the conflict names the plan that it made.
    const wasTried = reply.means === "rejected" && reply.code === "LG001";
    const request = wasTried ? planCreate(first, first.payload.plan, outbox.deps) : first;
    const answer = wasTried ? await write(request) : reply;
    const receipt = answer.means === "ok" ? answer.value : undefined;
    const sessionId =
      answer.means === "conflict" ? readConflict(answer.details) : receipt?.sessionId;
    if (!sessionId) return false;
    // A plan that this key did not make may hold another device's edit.
    const made = { sessionId, receipt, updatedAt: wasTried || receipt ? undefined : NO_VERSION };
    return outbox.transact((state) => storeNewPlan(state, seen, request, made, outbox.deps));
  }
}
