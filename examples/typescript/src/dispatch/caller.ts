// Calls the server as one owner, looks the reply up in the reply table, and refreshes a refused sign-in.

import type { UserId } from "../contract.js";
import { parseJson } from "../field.js";
import { utf8 } from "../request.js";
import type { Auth, Credentials, Reply, RpcName, Transport } from "./ports.js";
import { meaningOf, type Meaning } from "./reply-table.js";

export interface CallFailure {
  readonly means: Exclude<Meaning, `recheck_${string}`> | "signed_out" | "auth_unavailable";
  readonly message: string;
  readonly unanswered?: boolean;
  readonly code?: string;
  readonly details?: string;
  readonly retryAfter?: number;
}

export type Answer<Value> = { readonly means: "ok"; readonly value: Value } | CallFailure;

/** A reply that refuses the sign-in. `otherwise` is the failure if a refresh does not help. */
interface AuthRejection {
  readonly means: "auth_rejected";
  readonly otherwise: CallFailure;
}

export interface Connection {
  readonly transport: Transport;
  readonly auth: Auth;
  /** The seconds that a call or a refresh may take. */
  readonly deadline: number;
  /** Whether the server is known to be the store's own, and new enough. */
  hasPassedCheck: boolean;
}

const SIGNED_OUT: CallFailure = { means: "signed_out", message: "the owner is not signed in" };
const BYTES_PER_DEADLINE = 100_000;

function within<Value>(seconds: number, work: Promise<Value>): Promise<Value> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => reject(new Error("no answer in time")), seconds * 1000);
    work.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}

function classify(reply: Reply): Answer<unknown> | AuthRejection {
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
      return { means: "auth_rejected", otherwise: { ...reply, means: "auth_unavailable" } };
    case "recheck_owner_or_row_waits":
      if (asksToWait) return { ...reply, means: "all_wait" };
      return { means: "auth_rejected", otherwise: { ...reply, means: "row_waits" } };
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
    if (first.means !== "auth_rejected") return first;

    const { auth } = this.connection;
    const refreshed = await this.#owner(async () => (await auth.refresh()) ?? auth.refresh());
    if (refreshed.means === "auth_unavailable")
      return { ...refreshed, means: first.otherwise.means };
    if (refreshed.means !== "ok") return refreshed;
    const second = await this.#send(name, args, refreshed.value);
    return second.means === "auth_rejected" ? second.otherwise : second;
  }

  async #owner(ask: () => Promise<Credentials | undefined>): Promise<Answer<Credentials>> {
    try {
      const value = await within(this.connection.deadline, ask());
      return value?.userId === this.userId ? { means: "ok", value } : SIGNED_OUT;
    } catch (error) {
      return { means: "auth_unavailable", message: `the sign-in cannot be checked: ${error}` };
    }
  }

  async #send(
    name: RpcName,
    args: object,
    as: Credentials,
  ): Promise<Answer<unknown> | AuthRejection> {
    const { transport, deadline } = this.connection;
    const json = JSON.stringify(args);
    const timeout = deadline * (1 + Math.floor(utf8(json).length / BYTES_PER_DEADLINE));
    const reply = await transport
      .call(name, json, as, timeout)
      .catch((error: unknown): Reply => ({ kind: "no_reply", message: String(error) }));
    const answer = classify(reply);
    if (["other_server", "upgrade_required"].includes(answer.means)) this.hasPassedCheck = false;
    return answer;
  }
}
