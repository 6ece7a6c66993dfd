// Rows that the original app stored. They keep their key, hash and JSON, and count as maybe sent.

import type * as C from "../contract.js";
import { Field, parseJson } from "../field.js";
import * as ids from "../ids.js";
import { readOldRow } from "../plans.js";
import { utf8 } from "../request.js";
import { instant } from "../time.js";
import { accepted, enqueueCreate, isKeyTaken, KEY_TAKEN, type EnqueueResult } from "./queueing.js";
import { recordOf } from "./records.js";
import type { Content, Durable, OldPlanRow } from "./saves.js";
import { isSave, type State } from "./state.js";

const KINDS: C.DurableKind[] = [
  "save_workout",
  "update_completed_session",
  "delete_completed_session",
  "save_plan",
  "delete_planned_session",
];

/** Accepts any object as content. It is sent as it was stored, and the server checks it. */
function anyContent(field: Field): Content {
  field.keys();
  return field.value as Content;
}

function readOldPlanRow(row: Field): OldPlanRow {
  const old = readOldRow(row);
  const plan = old.isSave ? anyContent(old.request.at("plan")) : undefined;
  return {
    kind: old.isSave ? "save_plan" : "delete_planned_session",
    userId: ids.userId(old.userId),
    clientMutationId: old.key,
    payload: { sessionId: ids.plannedSessionId(old.sessionId), plan },
    stored: row.value,
  };
}

function readPayload(kind: C.DurableKind, request: Field): object {
  const content = (name: string) => ({ [name]: anyContent(request.at(name)) });
  const orNull = (name: string) => ({ [name]: request.at(name).value ?? null });
  const target = (holder: Field) => ({
    sessionId: ids.sessionId(holder.at("sessionId")),
    expectedRevision: ids.revision(request.at("expectedRevision")),
  });
  switch (kind) {
    case "save_workout":
      return { ...content("session"), ...orNull("plannedSessionId") };
    case "update_completed_session":
      return { ...target(request), ...content("session") };
    case "delete_completed_session":
      return target(request);
    case "save_plan":
      request.at("intent").at("kind").oneOf("edit");
      return {
        ...target(request.at("intent")),
        ...content("plan"),
        ...orNull("expectedUpdatedAt"),
      };
    case "delete_planned_session":
      return { ...target(request), ...orNull("expectedUpdatedAt") };
  }
}

function readStoredRow(row: Field): Durable | OldPlanRow {
  const request = row.at("request");
  if (request.at("requestHash").absent) return readOldPlanRow(row);
  const kind = row.at("kind").oneOf(...KINDS);
  const key = ids.clientMutationId(row.at("clientMutationId"));
  const innerKey = request.at("clientMutationId").optional(ids.clientMutationId) ?? key;
  if (innerKey !== key) row.breaks("CONTRACT", "has two keys");
  instant(row.at("enqueuedAt"));
  return {
    kind,
    userId: ids.userId(request.at("userId")),
    sourceRef: ids.sourceRef(request.at("sourceRef")),
    clientMutationId: key,
    requestHash: ids.requestHash(request.at("requestHash")),
    payload: readPayload(kind, request),
  } as Durable;
}

function keepUnreadable(state: State, original: string): EnqueueResult {
  const known = state.rows().find((row) => !isSave(row) && row.original === original);
  if (known) return accepted("already_queued", known);
  const request = new Field(parseJson(original), "LG_WORKOUT").at("request");
  const idIn = (holder: Field) => ids.tryParse(ids.sessionId, holder.at("sessionId").value);
  const userId = ids.tryParse(ids.userId, request.at("userId").value);
  const recordId = userId && (idIn(request) ?? idIn(request.at("intent")));
  const sequence = state.next("sequence");
  return accepted("queued", state.put({ sequence, original, userId, recordId }));
}

export function importRow(state: State, text: string, { identity }: C.Deps): EnqueueResult {
  const request = ids.tryParse(readStoredRow, parseJson(text));
  if (!request) return keepUnreadable(state, text);
  const key = request.clientMutationId;
  const handedHash = request.requestHash ?? identity.requestHashOf(utf8(text));
  if (isKeyTaken(state, request, handedHash)) return KEY_TAKEN;
  const [queued] = state.savesWithKey(key);
  if (queued) return accepted("already_queued", queued);
  if (request.kind === "save_workout") return enqueueCreate(state, request, { maybeSent: true });

  const record = recordOf(state, request);
  const isDelivered = state
    .confirmedWrites(record)
    .some((done) => done.request.clientMutationId === key && done.handedHash === handedHash);
  if (isDelivered) return accepted("already_queued", record);
  return accepted("queued", state.add({ ...record, request, handedHash, maybeSent: true }));
}
