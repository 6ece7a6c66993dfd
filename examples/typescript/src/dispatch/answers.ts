// Reading the server's JSON. Each reader gives `undefined` for what is not what it should be.

import { readPlan, readSession, takeChildIds } from "../content.js";
import { parseJson, type Field } from "../field.js";
import * as ids from "../ids.js";
import { isCreate, isPlan } from "../outbox/saves.js";
import type { Detail, Receipt, Save, ServerId, Version, Write } from "../outbox/saves.js";
import { instant } from "../time.js";

export interface Page {
  readonly items: readonly (Version & { readonly isPlan: boolean })[];
  readonly next: number;
  readonly more: boolean;
  /** Names the write that gave the generation after which the page starts. */
  readonly mark: unknown;
}

function exactly(field: Field, value: unknown): void {
  if (field.value !== value) field.breaks("CONTRACT", `must be ${value}`);
}

/** The server writes ids and instants in their normal form. */
function normal<Value>(read: (field: Field) => Value, field: Field): Value {
  const value = read(field);
  exactly(field, value);
  return value;
}

function integer(field: Field): number {
  const { value } = field;
  if (typeof value === "number" && Number.isInteger(value)) return value;
  return field.breaks("CONTRACT", "must be an integer");
}

function version(field: Field): Version {
  return {
    sessionId: normal(ids.sessionId, field.at("sessionId")),
    sourceRef: ids.sourceRef(field.at("sourceRef")),
    revision: ids.revision(field.at("revision")),
    updatedAt: normal(instant, field.at("updatedAt")),
  };
}

export function readReceipt(json: unknown, request: Write): Receipt | undefined {
  return ids.tryParse((field) => {
    for (const name of ["kind", "clientMutationId", "requestHash"] as const) {
      exactly(field.at(name), request[name]);
    }
    if (isCreate(request)) exactly(field.at("sourceRef"), request.sourceRef);
    else exactly(field.at("sessionId"), request.payload.sessionId);
    for (const exercise of field.at("exercises").items()) {
      normal(ids.exerciseRowId, exercise.at("id"));
      for (const id of exercise.at("setIds").items()) normal(ids.setRowId, id);
    }
    const statsGeneration = integer(field.at("statsGeneration"));
    return { ...version(field), statsGeneration, guarded: field.at("guarded").value === true };
  }, json);
}

export function readDetail(json: unknown, of: Save | Write, id: ServerId): Detail | undefined {
  return ids.tryParse((field): Detail => {
    exactly(field.at("sessionId"), id);
    return isPlan(of)
      ? { ...version(field), plan: readPlan(field.at("plan")) }
      : { ...version(field), session: readSession(field.at("session"), takeChildIds()) };
  }, json);
}

export function readPage(json: unknown): Page | undefined {
  const item = (field: Field) => ({ ...version(field), isPlan: !field.at("plan").absent });
  return ids.tryParse(
    (field) => ({
      items: field.at("items").items().map(item),
      next: integer(field.at("next")),
      more: field.at("more").value === true,
      mark: field.at("mark").value,
    }),
    json,
  );
}

/** The record that a conflict's details name. */
export function readConflict(details = ""): ServerId | undefined {
  return ids.tryParse((field) => {
    ids.revision(field.at("currentRevision"));
    return ids.sessionId(field.at("sessionId"));
  }, parseJson(details));
}
