// Taking one row to the server, with the reads and second sends that its reply may call for.

import { baseOf, putOn, type Based } from "../outbox/advancing.js";
import type { Outbox } from "../outbox/outbox.js";

import {
  contentOf,
  isCarrier,
  isCreate,
  isPlan,
  isSameBase,
  isSameContent,
} from "../outbox/saves.js";
import { planCreate, plannedSessionIdOf, workoutCreate } from "../outbox/saves.js";
import type {
  Create,
  Detail,
  Durable,
  OldPlanRow,
  Receipt,
  Version,
  Write,
} from "../outbox/saves.js";
import { update } from "../outbox/sending.js";
import type { Loss, Parking, Row } from "../outbox/state.js";
import { prepareLegacyPlanRow } from "../plans.js";
import { readConflict } from "./answers.js";
import type { Trouble } from "./caller.js";
import type { Server } from "./server.js";

export type Verdict =
  | {
      readonly means: "delivered";
      readonly sent: Based<Write>;
      readonly version: Version | Receipt;
    }
  | { readonly means: "parked"; readonly parking: Parking; readonly message: string }
  | Trouble;

const PARKING: readonly Trouble["means"][] = ["conflict", "gone", "rejected", "blocked"];

function conflictWith(theirs: Detail): Verdict {
  const message = "the record has changed on the server";
  return { means: "parked", parking: { reason: "conflict", theirs }, message };
}

/** The server has what the request would have made, so nothing was applied. */
function alreadyThere(
  request: Write,
  { sessionId, sourceRef, revision, updatedAt }: Version,
): Verdict {
  return {
    means: "delivered",
    sent: { request },
    version: { sessionId, sourceRef, revision, updatedAt },
  };
}

function isDraftsCreate(request: Write): request is Create {
  return request.kind === "save_workout" && request.sourceRef.endsWith(request.clientMutationId);
}

export class Courier {
  constructor(
    private readonly outbox: Outbox,
    private readonly server: Server,
    private readonly row: Row,
  ) {}

  async carry(): Promise<Verdict> {
    const { request, baseUpdatedAt, putsBack } = this.row;
    if (isCarrier(request)) return { means: "gone", message: "its workout was never created" };
    if (request.requestHash === undefined) return this.#prepareAndSend(request);
    if (putsBack) return this.#putBack(request, putsBack);
    const save = { request, baseUpdatedAt };
    return (await this.#checkBase(save)) ?? this.#send(save);
  }

  async #send(sent: Based<Write>, { afterRead = false } = {}): Promise<Verdict> {
    const { request } = sent;
    const answer = await this.server.write(sent, await this.#lastReceipt());
    if (answer.means === "ok") return { means: "delivered", sent, version: answer.value };
    if (answer.means === "conflict") {
      // A record that has changed again since it was read is looked at afresh in the next flush.
      return afterRead ? { ...answer, means: "row_waits" } : this.#settleConflict(request, answer);
    }
    if (answer.means === "rejected" && answer.code === "LG001" && isDraftsCreate(request)) {
      // A restored store may have used the key before. Under another, the server names the workout.
      const { session, plannedSessionId } = request.payload;
      const again = workoutCreate(request, session, plannedSessionId, this.outbox.deps);
      if (again.clientMutationId !== request.clientMutationId)
        return this.#send({ request: again });
    }
    return answer;
  }

  async #settleConflict(request: Write, conflict: Trouble): Promise<Verdict> {
    const id = readConflict(conflict.details);
    if (!id) return { ...conflict, means: "all_wait" };
    const read = await this.server.detail(request, id);
    if (read.means !== "ok") return read;
    const theirs = read.value;
    if (!isCreate(request)) return conflictWith(theirs);
    if (isSameContent(theirs, request)) return this.#found(request, theirs);

    // A restored store may have merged an edit into a create that it had in fact sent.
    const { userId, sourceRef } = request;
    const known = await this.outbox.transact((state) => state.createFrom(userId, sourceRef));
    const content = contentOf(theirs);
    const planId = plannedSessionIdOf(request);
    const first = content && workoutCreate(request, content, planId, this.outbox.deps);
    const isOwn = theirs.revision === 1 && known && first?.requestHash === known.first.requestHash;
    return isOwn && !this.row.putsBack ? this.#sendOn(theirs, request) : conflictWith(theirs);
  }

  /** An earlier turn may have written it. Only the server's own receipt shows every later loss. */
  async #found(request: Write, theirs: Detail): Promise<Verdict> {
    const { attempts, putsBack } = this.row;
    const bases = attempts < 2 ? [] : (putsBack?.earlier ?? [{ revision: 1 }]);
    for (const base of bases.filter(({ revision }) => revision === theirs.revision - 1)) {
      const on = { ...base, sessionId: theirs.sessionId };
      const sent = putOn(on, request, request.sourceRef, this.outbox.deps);
      const answer = await this.server.write(sent, await this.#lastReceipt(), { payload: {} });
      if (answer.means === "ok") return { means: "delivered", sent, version: answer.value };
      if (!PARKING.includes(answer.means)) return answer;
    }
    return alreadyThere(request, theirs);
  }

  #sendOn(theirs: Detail, request: Write): Promise<Verdict> {
    const edit = putOn(theirs, request, request.sourceRef, this.outbox.deps);
    return this.#send(edit, { afterRead: true });
  }

  /** Unless a receipt shows that the server checks `baseUpdatedAt`, the time is compared here. */
  async #checkBase(save: Based<Durable>): Promise<Verdict | undefined> {
    const base = baseOf(save);
    if (!base || !save.baseUpdatedAt) return undefined;
    if ((await this.#lastReceipt())?.version.guarded) return undefined;
    const read = await this.server.detail(save.request, base.sessionId);
    if (read.means !== "ok")
      return read.means === "all_wait" && read.retryAfter !== undefined ? read : undefined;
    if (read.value.revision !== base.revision) return undefined;
    return isSameBase(read.value, base) ? undefined : conflictWith(read.value);
  }

  /** The request is stored before it is sent, so that a lost reply repeats the same one. */
  async #prepareAndSend(old: OldPlanRow): Promise<Verdict> {
    const deps = { ...this.outbox.deps, catalog: undefined };
    let prepared = prepareLegacyPlanRow({ row: old.stored }, deps);
    if (!prepared.ok && prepared.error.kind === "needs_canonical_base") {
      const read = await this.server.detail(old, old.payload.sessionId);
      if (read.means !== "ok") return read;
      const { sourceRef, revision: expectedRevision, updatedAt: expectedUpdatedAt } = read.value;
      const base = { sourceRef, expectedRevision, expectedUpdatedAt };
      prepared = prepareLegacyPlanRow({ row: old.stored, base }, deps);
    }
    if (!prepared.ok) return { means: "rejected", message: JSON.stringify(prepared.error) };
    const { attempt: _, ...request } = prepared.value;
    await this.outbox.transact((state) => update(state, this.row, { request }));
    return this.#send({ request });
  }

  /** Sends again what a restored server has lost, unless another device has written since. */
  async #putBack(request: Durable, { lost, earlier, plannedSessionId }: Loss): Promise<Verdict> {
    const { deps } = this.outbox;
    const read = await this.server.detail(request, lost.sessionId);
    if (read.means === "ok") {
      const theirs = read.value;
      if (isSameContent(theirs, request)) return this.#found(request, theirs);
      const isEarlier = earlier.some((base) => isSameBase(base, theirs));
      return isEarlier ? this.#sendOn(theirs, request) : conflictWith(theirs);
    }
    if (read.means !== "gone") return read;
    const content = contentOf(request);
    if (!content) return alreadyThere(request, lost);
    const create = isPlan(request)
      ? planCreate(request, content, deps)
      : workoutCreate(request, content, plannedSessionId, deps);
    return this.#send({ request: create });
  }

  #lastReceipt() {
    return this.outbox.transact((state) => state.lastReceipt(this.row.userId));
  }
}
