// The server's functions for one owner, with their answers checked.
// Each write names the store's server and its last receipt, so another or a restored server refuses it.

import type { UserId } from "../contract.js";
import { isObject } from "../field.js";
import type { SaveWithBase } from "../outbox/advancing.js";
import type { Outbox } from "../outbox/outbox.js";
import { putBackLastReceipt } from "../outbox/put-backs.js";
import { isDelete, isPlan } from "../outbox/saves.js";
import type { Detail, Receipt, Save, ServerId, Write } from "../outbox/saves.js";
import { readDetail, readReceipt } from "./answers.js";
import type { Answer, Caller, CallFailure } from "./caller.js";

/** The failure `restored` means that lost versions were queued, so the queue must be read again. */
const RESTORED: CallFailure = { means: "restored", message: "the server has lost saves" };
const OTHER_SERVER: CallFailure = {
  means: "other_server",
  message: "this store belongs to another server",
};
const ABOUT_A_ROW: readonly CallFailure["means"][] = [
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

/** Classifies a failed read. A server that refuses one read may still accept other rows. */
function afterRead(failure: CallFailure): CallFailure {
  if (!["all_wait", "conflict", "restored"].includes(failure.means)) return failure;
  const stopsAll = failure.unanswered || failure.retryAfter !== undefined;
  return { ...failure, means: stopsAll ? "all_wait" : "row_waits" };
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
  async check(): Promise<CallFailure | undefined> {
    this.hasChecked = true;
    for (let found: CallFailure | undefined; ; found = RESTORED) {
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

  async checkOnce(): Promise<CallFailure | undefined> {
    return this.caller.hasPassedCheck ? undefined : this.check();
  }

  /** Checks the server, unless it has passed a check and the owner has no receipt to lose. */
  async checkWhileIdle(): Promise<CallFailure | undefined> {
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

  /** Sends a request. `beside` holds further fields that go beside its payload. */
  async write(
    { request, baseUpdatedAt }: SaveWithBase<Write>,
    beside = {},
  ): Promise<Answer<Receipt>> {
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
    return this.outbox.transact((state) =>
      putBackLastReceipt(state, this.userId, this.outbox.deps),
    );
  }
}
