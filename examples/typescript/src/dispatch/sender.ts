// Sends one row to the server, with the reads and second sends that its reply may call for.

import { Field } from "../field.js";
import { putOn, type Based } from "../outbox/advancing.js";
import type { Outbox } from "../outbox/outbox.js";
import {
  deleteBySource,
  isCreate,
  isDelete,
  isSameContent,
  workoutCreate,
} from "../outbox/saves.js";
import type { Create, OldPlanRow, Receipt, Write } from "../outbox/saves.js";
import { update } from "../outbox/sending.js";
import type { Parking, Row } from "../outbox/state.js";
import { prepareLegacyPlanRow } from "../plans.js";
import { readConflict } from "./answers.js";
import type { Trouble } from "./caller.js";
import type { Server } from "./server.js";

export type Verdict =
  | { readonly means: "delivered"; readonly sent: Based<Write>; readonly receipt: Receipt }
  | { readonly means: "parked"; readonly parking: Parking; readonly message: string }
  | Trouble;

function isDraftsCreate(request: Write): request is Create {
  return request.kind === "save_workout" && request.sourceRef.endsWith(request.clientMutationId);
}

export class Sender {
  constructor(
    private readonly outbox: Outbox,
    private readonly server: Server,
    private readonly row: Row,
  ) {}

  async send(): Promise<Verdict> {
    const { request, baseUpdatedAt, putsBack, saveId } = this.row;
    const { deps } = this.outbox;
    if (request.kind === "pending_edit") return { means: "gone", message: "it was never created" };
    if (request.kind === "pending_delete") {
      return this.#send({ request: deleteBySource(request, deps) }, { bySourceRef: true });
    }
    if (request.requestHash === undefined) return this.#prepareAndSend(request);
    if (!putsBack) return this.#send({ request, baseUpdatedAt }, isDelete(request) ? {} : { saveId });

    const clientMutationId = deps.identity.randomClientMutationId();
    const putBack = { replaces: putsBack.replaces, plannedSessionId: putsBack.plannedSessionId };
    return this.#send({ request: { ...request, clientMutationId }, baseUpdatedAt }, { putBack });
  }

  async #send(sent: Based<Write>, beside = {}): Promise<Verdict> {
    const { request } = sent;
    const verdict = await this.#write(sent, beside);
    if (verdict.means === "conflict") return this.#settleConflict(request, verdict);
    if (verdict.means === "rejected" && verdict.code === "LG001" && isDraftsCreate(request)) {
      // A restored store may have used the key before. Under another, the server names the workout.
      const { session, plannedSessionId } = request.payload;
      const again = workoutCreate(request, session, plannedSessionId, this.outbox.deps);
      if (again.clientMutationId !== request.clientMutationId) return this.#send({ request: again });
    }
    return verdict;
  }

  async #write(sent: Based<Write>, beside = {}): Promise<Verdict> {
    const answer = await this.server.write(sent, beside);
    if (answer.means === "ok") return { means: "delivered", sent, receipt: answer.value };
    const isLostRace = answer.means === "conflict" && !readConflict(answer.details);
    return isLostRace ? { ...answer, means: "all_wait" } : answer;
  }

  async #settleConflict(request: Write, conflict: Trouble): Promise<Verdict> {
    const id = readConflict(conflict.details);
    const read = id ? await this.server.detail(request, id) : conflict;
    if (read.means !== "ok") return read;
    const theirs = read.value;
    if ((isCreate(request) || this.row.putsBack) && isSameContent(theirs, request)) {
      // Writing it again gets a receipt, without which the next restore would go unnoticed.
      return this.#write(putOn(theirs, request, request.sourceRef, this.outbox.deps));
    }
    const message = "the record has changed on the server";
    return { means: "parked", parking: { reason: "conflict", theirs }, message };
  }

  /** The request is stored before it is sent, so that a lost reply repeats the same one. */
  async #prepareAndSend(old: OldPlanRow): Promise<Verdict> {
    const unchecked = await this.server.checkOnce();
    if (unchecked) return unchecked;
    const deps = { ...this.outbox.deps, catalog: undefined };
    let prepared = prepareLegacyPlanRow({ row: old.stored }, deps);
    if (!prepared.ok && prepared.error.kind === "needs_canonical_base") {
      const read = await this.server.detail(old, old.payload.sessionId);
      if (read.means !== "ok") return read;
      const { sourceRef, revision, updatedAt: expectedUpdatedAt } = read.value;
      // A row that names no version may be older than any edit, so it replaces none.
      const time = new Field(old.stored, "LG_PLAN").at("request").at("expectedUpdatedAt");
      const base = { sourceRef, expectedRevision: time.absent ? 1 : revision, expectedUpdatedAt };
      prepared = prepareLegacyPlanRow({ row: old.stored, base }, deps);
    }
    if (!prepared.ok) return { means: "rejected", message: JSON.stringify(prepared.error) };
    const { attempt: _, ...request } = prepared.value;
    await this.outbox.transact((state) => update(state, this.row, { request }));
    return this.#send({ request });
  }
}
