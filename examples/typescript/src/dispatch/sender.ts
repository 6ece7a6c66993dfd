// Sends one row to the server, with the reads and second sends that its reply may call for.

import { Field } from "../field.js";
import { rebasedOn, type SaveWithBase } from "../outbox/advancing.js";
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
import type { CallFailure } from "./caller.js";
import type { Server } from "./server.js";

export type SendResult =
  | { readonly means: "delivered"; readonly sent: SaveWithBase<Write>; readonly receipt: Receipt }
  | { readonly means: "parked"; readonly parking: Parking; readonly message: string }
  | CallFailure;

function isDraftsCreate(request: Write): request is Create {
  return request.kind === "save_workout" && request.sourceRef.endsWith(request.clientMutationId);
}

export class Sender {
  constructor(
    private readonly outbox: Outbox,
    private readonly server: Server,
    private readonly row: Row,
  ) {}

  async send(): Promise<SendResult> {
    const { request, baseUpdatedAt, putsBack, saveId } = this.row;
    const { deps } = this.outbox;
    if (request.kind === "pending_edit") return { means: "gone", message: "it was never created" };
    if (request.kind === "pending_delete") {
      return this.#send({ request: deleteBySource(request, deps) }, { bySourceRef: true });
    }
    if (request.requestHash === undefined) return this.#prepareAndSend(request);
    if (!putsBack)
      return this.#send({ request, baseUpdatedAt }, isDelete(request) ? {} : { saveId });

    const clientMutationId = deps.identity.randomClientMutationId();
    const putBack = { replaces: putsBack.replaces, plannedSessionId: putsBack.plannedSessionId };
    return this.#send({ request: { ...request, clientMutationId }, baseUpdatedAt }, { putBack });
  }

  async #send(sent: SaveWithBase<Write>, beside = {}): Promise<SendResult> {
    const { request } = sent;
    const result = await this.#write(sent, beside);
    if (result.means === "conflict") return this.#settleConflict(request, result);
    if (result.means === "rejected" && result.code === "LG001" && isDraftsCreate(request)) {
      // A restored store may have used the key before. Under another, the server names the workout.
      const { session, plannedSessionId } = request.payload;
      const again = workoutCreate(request, session, plannedSessionId, this.outbox.deps);
      if (again.clientMutationId !== request.clientMutationId)
        return this.#send({ request: again });
    }
    return result;
  }

  async #write(sent: SaveWithBase<Write>, beside = {}): Promise<SendResult> {
    const answer = await this.server.write(sent, beside);
    if (answer.means === "ok") return { means: "delivered", sent, receipt: answer.value };
    const isLostRace = answer.means === "conflict" && !readConflict(answer.details);
    return isLostRace ? { ...answer, means: "all_wait" } : answer;
  }

  async #settleConflict(request: Write, conflict: CallFailure): Promise<SendResult> {
    const id = readConflict(conflict.details);
    const read = id ? await this.server.detail(request, id) : conflict;
    if (read.means !== "ok") return read;
    const theirs = read.value;
    if ((isCreate(request) || this.row.putsBack) && isSameContent(theirs, request)) {
      // Writing it again gets a receipt, without which the next restore would go unnoticed.
      return this.#write(rebasedOn(theirs, request, request.sourceRef, this.outbox.deps));
    }
    const message = "the record has changed on the server";
    return { means: "parked", parking: { reason: "conflict", theirs }, message };
  }

  /** Prepares an old plan row and sends it. It is stored first, so that a retry is the same request. */
  async #prepareAndSend(old: OldPlanRow): Promise<SendResult> {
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
