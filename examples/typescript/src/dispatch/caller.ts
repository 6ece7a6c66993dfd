// A call made as one owner. Its reply is judged by the reply table, and a doubted sign-in is refreshed.

import type { UserId } from "../contract.js";
import { parseJson } from "../field.js";
import { utf8 } from "../request.js";
import type { Auth, Credentials, Reply, RpcName, Transport } from "./ports.js";
import { meaningOf, type Meaning } from "./reply-table.js";

export interface Trouble {
  readonly means: Exclude<Meaning, `recheck_${string}`> | "signed_out" | "auth_unavailable";
  readonly message: string;
  readonly unanswered?: boolean;
  readonly code?: string;
  readonly details?: string;
  readonly retryAfter?: number;
}

export type Answer<Value> = { readonly means: "ok"; readonly value: Value } | Trouble;

/** A reply that doubts the sign-in, and what it means if a fresh one does not help. */
interface Doubt {
  readonly means: "doubt";
  readonly otherwise: Trouble;
}

export interface Connection {
  readonly transport: Transport;
  readonly auth: Auth;
  /** The seconds that a call or a refresh may take. */
  readonly deadline: number;
  /** Whether the server is known to be the store's own, and new enough. */
  hasPassedCheck: boolean;
}

const SIGNED_OUT: Trouble = { means: "signed_out", message: "the owner is not signed in" };
const BYTES_PER_DEADLINE = 100_000;

function within<Value>(seconds: number, work: Promise<Value>): Promise<Value> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => reject(new Error("no answer in time")), seconds * 1000);
    work.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}

function judge(reply: Reply): Answer<unknown> | Doubt {
  if (reply.kind === "no_reply") {
    return { means: "all_wait", message: reply.message, unanswered: true };
  }
  if (reply.kind === "answered") {
    const value = parseJson(reply.body);
    if (value === undefined) return { means: "all_wait", message: "the answer is not JSON" };
    return { means: "ok", value };
  }
  const means = meaningOf(reply);
  const asksToWait = reply.retryAfter !== undefined;
  switch (means) {
    case "recheck_owner":
      return { means: "doubt", otherwise: { ...reply, means: "auth_unavailable" } };
    case "recheck_owner_or_row_waits":
      if (asksToWait) return { ...reply, means: "all_wait" };
      return { means: "doubt", otherwise: { ...reply, means: "row_waits" } };
    case "row_waits":
      return { ...reply, means: asksToWait ? "all_wait" : means };
    default:
      return { ...reply, means };
  }
}

export class Caller {
  constructor(
    private readonly connection: Connection,
    private readonly userId: UserId,
  ) {}

  get hasPassedCheck(): boolean {
    return this.connection.hasPassedCheck;
  }

  set hasPassedCheck(passed: boolean) {
    this.connection.hasPassedCheck = passed;
  }

  signedIn(): Promise<Answer<Credentials>> {
    return this.#owner(() => this.connection.auth.current());
  }

  async call(name: RpcName, args: object): Promise<Answer<unknown>> {
    const owner = await this.signedIn();
    if (owner.means !== "ok") return owner;
    const first = await this.#send(name, args, owner.value);
    if (first.means !== "doubt") return first;

    const { auth } = this.connection;
    const refreshed = await this.#owner(async () => (await auth.refresh()) ?? auth.refresh());
    if (refreshed.means === "auth_unavailable")
      return { ...refreshed, means: first.otherwise.means };
    if (refreshed.means !== "ok") return refreshed;
    const second = await this.#send(name, args, refreshed.value);
    return second.means === "doubt" ? second.otherwise : second;
  }

  async #owner(ask: () => Promise<Credentials | undefined>): Promise<Answer<Credentials>> {
    try {
      const value = await within(this.connection.deadline, ask());
      return value?.userId === this.userId ? { means: "ok", value } : SIGNED_OUT;
    } catch (error) {
      return { means: "auth_unavailable", message: `the sign-in cannot be checked: ${error}` };
    }
  }

  async #send(name: RpcName, args: object, as: Credentials): Promise<Answer<unknown> | Doubt> {
    const { transport, deadline } = this.connection;
    const json = JSON.stringify(args);
    const timeout = deadline * (1 + Math.floor(utf8(json).length / BYTES_PER_DEADLINE));
    const reply = await transport
      .call(name, json, as, timeout)
      .catch((error: unknown): Reply => ({ kind: "no_reply", message: String(error) }));
    const answer = judge(reply);
    if (["other_server", "upgrade_required"].includes(answer.means)) this.hasPassedCheck = false;
    return answer;
  }
}
