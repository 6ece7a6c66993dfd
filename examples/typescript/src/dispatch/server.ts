// The server's functions, with their answers checked.

import { isObject } from "../field.js";
import type { Based } from "../outbox/advancing.js";
import { isDelete, isPlan } from "../outbox/saves.js";
import type { Detail, Receipt, Save, ServerId, Write } from "../outbox/saves.js";
import type { Receipted } from "../outbox/state.js";
import { readDetail, readPage, readReceipt, type Page } from "./answers.js";
import type { Answer, Caller, Trouble } from "./caller.js";

const writerOf = (request: Write) => (isDelete(request) ? "delete_session_v5" : "save_session_v5");

function checked<Value>(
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
  constructor(private readonly caller: Caller) {}

  /** The last receipt and the base's time are not hashed. By them the server notices a restore. */
  async write(
    { request, baseUpdatedAt }: Based<Write>,
    last: Receipted | undefined,
    onlyAsking?: { payload: Record<string, never> },
  ): Promise<Answer<Receipt>> {
    const lastReceipt = last && {
      clientMutationId: last.request.clientMutationId,
      updatedAt: last.version.updatedAt,
    };

    return this.#write(request, { lastReceipt, ...(onlyAsking ?? { baseUpdatedAt }) });
  }

  /** The receipt that the server has for a request, if any. An empty payload can change nothing. */
  async receiptOf(request: Write): Promise<Answer<Receipt | undefined>> {
    const answer = await this.#write(request, { payload: {} });
    if (answer.means === "ok") return answer;
    const isAnotherReceipt = answer.means === "blocked" && answer.code === undefined;
    const isLost = isAnotherReceipt || answer.code === "LG001" || answer.code === "LG422";
    return isLost ? { means: "ok", value: undefined } : answer;
  }

  /** What speaks against sending the request: its key stands for other content, or all must wait. */
  async refusalOfKey(request: Write): Promise<Trouble | undefined> {
    const answer = await this.#write(request, { payload: {} });
    if (answer.means === "ok") return undefined;
    return answer.means === "all_wait" || answer.code === "LG001" ? answer : undefined;
  }

  async detail(of: Save | Write, id: ServerId): Promise<Answer<Detail>> {
    const name = isPlan(of) ? "get_planned_session_detail" : "get_completed_session_detail";
    const answer = await this.caller.call(name, { p_session_id: id });
    if (answer.means !== "ok") return afterRead(answer);
    return checked(answer, (json) => readDetail(json, of, id), "this record's detail");
  }

  async page(after: number, limit: number): Promise<Answer<Page>> {
    const answer = await this.caller.call("list_sessions_v5", { p_after: after, p_limit: limit });
    return checked(answer, readPage, "a page");
  }

  async #write(request: Write, fields: object): Promise<Answer<Receipt>> {
    const answer = await this.caller.call(writerOf(request), {
      p_request: { ...request, ...fields },
    });
    if (answer.means === "ok" && !(isObject(answer.value) && "clientMutationId" in answer.value)) {
      return { means: "row_waits", message: "the server's answer is not a receipt" };
    }
    return checked(answer, (json) => readReceipt(json, request), "this save's receipt");
  }
}
