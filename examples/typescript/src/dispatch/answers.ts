// Parsers for the server's JSON. Each returns `undefined` if the JSON is invalid.

import { readPlan, readSession, takeChildIds } from "../content.js";
import { parseJson, type Field } from "../field.js";
import * as ids from "../ids.js";
import { isPlan } from "../outbox/saves.js";
import type { Detail, Receipt, Save, ServerId, Version, Write } from "../outbox/saves.js";
import { instant } from "../time.js";

function exactly(field: Field, value: unknown): void {
  if (field.value !== value) field.breaks("CONTRACT", `must be ${value}`);
}

/** Reads an id or an instant, which the server must have written in its normal form. */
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
    // A receipt from before migration 5 has no list.
    replaces:
      field.at("replaces").optional((list) => list.items().map((id) => `${id.value}`)) ?? [],
    plannedSessionId: field.at("plannedSessionId").optional(ids.plannedSessionId),
  };
}

function childIds(exercise: Field): Receipt["exercises"][number] {
  const sets = exercise.at("setIds").items();
  return {
    id: normal(ids.exerciseRowId, exercise.at("id")),
    setIds: sets.map((id) => normal(ids.setRowId, id)),
  };
}

export function readReceipt(json: unknown, request: Write): Receipt | undefined {
  return ids.tryParse((field) => {
    for (const name of ["kind", "clientMutationId", "requestHash"] as const) {
      exactly(field.at(name), request[name]);
    }
    if ("sessionId" in request.payload) exactly(field.at("sessionId"), request.payload.sessionId);
    else exactly(field.at("sourceRef"), request.sourceRef);
    const exercises = field.at("exercises").items().map(childIds);
    const statsGeneration = integer(field.at("statsGeneration"));
    return { ...version(field), statsGeneration, exercises };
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

/** Returns the id of the record that a conflict's details name. */
export function readConflict(details = ""): ServerId | undefined {
  return ids.tryParse((field) => {
    ids.revision(field.at("currentRevision"));
    return ids.sessionId(field.at("sessionId"));
  }, parseJson(details));
}
