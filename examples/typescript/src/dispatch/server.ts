// The server's functions for one owner, with their answers checked.
// Each write names the store's server and its last receipt, so another or a restored server refuses it.

import type { UserId } from "../contract.js";
import { isObject } from "../field.js";
import type { Based } from "../outbox/advancing.js";
import type { Outbox } from "../outbox/outbox.js";
import { putBackLastReceipt } from "../outbox/put-backs.js";
import { isDelete, isPlan } from "../outbox/saves.js";
import type { Detail, Receipt, Save, ServerId, Write } from "../outbox/saves.js";
import { readDetail, readReceipt } from "./answers.js";
import type { Answer, Caller, Trouble } from "./caller.js";

/** The trouble `restored` means that lost versions were queued, so the queue must be read again. */
const RESTORED: Trouble = { means: "restored", message: "the server has lost saves" };
const OTHER_SERVER: Trouble = {
  means: "other_server",
  message: "this store belongs to another server",
};
const ABOUT_A_ROW: readonly Trouble["means"][] = [
  "blocked",
  "conflict",
  "gone",
  "rejected",
  "row_waits",
];

function parsed<Value>(
  answer: Answer<unknown>,
  read: (json: unknown) => Value | undefined,
  expected: string,
): Answer<Value> {
  if (answer.means !== "ok") return answer;
  const value = read(answer.value);
  if (value !== undefined) return { means: "ok", value };
  return { means: "blocked", message: `the server's answer is not ${expected}` };
}

/** A server that refuses one read may still take other rows. */
function afterRead(trouble: Trouble): Trouble {
  if (!["all_wait", "conflict", "restored"].includes(trouble.means)) return trouble;
  const stopsAll = trouble.unanswered || trouble.retryAfter !== undefined;
  return { ...trouble, means: stopsAll ? "all_wait" : "row_waits" };
}

export class Server {
  /** Whether this object has made a check, or a write that was as good as one. */
  hasChecked = false;

  constructor(
    private readonly outbox: Outbox,
    private readonly caller: Caller,
    private readonly userId: UserId,
  ) {}

  /** Goes back through the receipts until the server has one, and queues those that it lacks. */
  async check(): Promise<Trouble | undefined> {
    this.hasChecked = true;
    for (let found: Trouble | undefined; ; found = RESTORED) {
      const guards = await this.#guards();
      const answer = await this.#askForId(guards);
      if (answer.means === "ok") {
        await this.outbox.transact((state) => state.setServerId(answer.value));
        this.caller.hasPassedCheck = true;
        return found;
      }
      if (answer.means !== "restored") return answer;
      if (!guards.lastReceipt) return OTHER_SERVER;
      await this.#putBackLast();
    }
  }

  async checkOnce(): Promise<Trouble | undefined> {
    return this.caller.hasPassedCheck ? undefined : this.check();
  }

  /** A server that has passed a check needs another only if it has a receipt to lose. */
  async checkWhileIdle(): Promise<Trouble | undefined> {
    return (await this.#guards()).lastReceipt ? this.check() : this.checkOnce();
  }

  /** Makes this server the store's own. The next check then finds what it lacks. */
  async adopt(): Promise<boolean> {
    const answer = await this.#askForId({});
    if (answer.means !== "ok") return false;
    await this.outbox.transact((state) => state.setServerId(answer.value));
    this.caller.hasPassedCheck = false;
    return true;
  }

  /** `beside` holds further fields that stand beside the payload. */
  async write({ request, baseUpdatedAt }: Based<Write>, beside = {}): Promise<Answer<Receipt>> {
    const unchecked = await this.checkOnce();
    if (unchecked) return unchecked;
    const guards = await this.#guards();
    const name = isDelete(request) ? "delete_session_v5" : "save_session_v5";
    const p_request = { ...request, baseUpdatedAt, ...guards, ...beside };
    const answer = await this.caller.call(name, { p_request });
    if (answer.means === "restored") {
      if (!guards.lastReceipt) return { ...answer, means: "all_wait" };
      await this.#putBackLast();
      return (await this.check()) ?? answer;
    }
    if (answer.means === "ok" && !(isObject(answer.value) && "clientMutationId" in answer.value)) {
      return { means: "row_waits", message: "the server's answer is not a receipt" };
    }
    const receipt = parsed(answer, (json) => readReceipt(json, request), "this save's receipt");
    this.hasChecked ||= receipt.means === "ok";
    return receipt;
  }

  async detail(of: Save | Write, id: ServerId): Promise<Answer<Detail>> {
    const name = isPlan(of) ? "get_planned_session_detail" : "get_completed_session_detail";
    const answer = await this.caller.call(name, { p_session_id: id });
    if (answer.means !== "ok") return afterRead(answer);
    return parsed(answer, (json) => readDetail(json, of, id), "this record's detail");
  }

  async #askForId(guards: object): Promise<Answer<string>> {
    const p_request = { kind: "check_server", userId: this.userId, ...guards };
    const reply = await this.caller.call("save_session_v5", { p_request });
    const idIn = (json: unknown) =>
      isObject(json) && typeof json.serverId === "string" ? json.serverId : undefined;
    const answer = parsed(reply, idIn, "its id");
    if (answer.means === "ok" || !ABOUT_A_ROW.includes(answer.means)) return answer;
    // A server before migration 5 does not know the check.
    return { ...answer, means: answer.code === "LG422" ? "upgrade_required" : "all_wait" };
  }

  #guards() {
    return this.outbox.transact((state) => {
      const last = state.lastReceipt(this.userId);
      const lastReceipt = last && {
        clientMutationId: last.request.clientMutationId,
        updatedAt: last.version.updatedAt,
      };
      return { serverId: state.serverId, lastReceipt };
    });
  }

  #putBackLast(): Promise<void> {
    return this.outbox.transact((state) => putBackLastReceipt(state, this.userId, this.outbox.deps));
  }
}
