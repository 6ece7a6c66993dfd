// Ids and revisions. Unchecked text becomes a branded id only here.

import type * as C from "./contract.js";
import { refuse, resultOf, type Result } from "./errors.js";
import { Field, isLongerThan, isStorable } from "./field.js";

const UUID = /^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/i;
const UUID_LENGTH = 36;
const SHA_256 = /^[0-9a-f]{64}$/i;

function uuid(field: Field): string {
  const { value } = field;
  if (typeof value === "string" && UUID.test(value)) return value.toLowerCase();
  return field.invalid("id_not_uuid", "must be a UUID");
}

/** Splits storable text that ends in a UUID into its prefix and the lower-case UUID. */
function split(value: unknown): { prefix: string; id: string } | undefined {
  if (!isStorable(value)) return undefined;
  const id = value.slice(-UUID_LENGTH);
  return UUID.test(id) ? { prefix: value.slice(0, -UUID_LENGTH), id: id.toLowerCase() } : undefined;
}

export const userId = (field: Field) => uuid(field) as C.UserId;
export const sessionId = (field: Field) => uuid(field) as C.SessionId;
export const plannedSessionId = (field: Field) => uuid(field) as C.PlannedSessionId;
export const exerciseRowId = (field: Field) => uuid(field) as C.ExerciseRowId;
export const setRowId = (field: Field) => uuid(field) as C.SetRowId;
export const clientMutationId = (field: Field) => uuid(field) as C.ClientMutationId;

export function operationId(field: Field): C.OperationId {
  const parts = split(field.value);
  if (!parts || !/^$|:$/.test(parts.prefix) || isLongerThan(200 - UUID_LENGTH, parts.prefix)) {
    field.invalid("id_not_uuid", "must be a UUID, alone or after a colon, within 200 characters");
  }
  return (parts.prefix + parts.id) as C.OperationId;
}

export const operationOf = (key: C.ClientMutationId) => `local-workout:${key}` as C.OperationId;
export const keyOf = (id: C.OperationId) => id.slice(-UUID_LENGTH) as C.ClientMutationId;
export const sourceRefOf = (id: C.OperationId) => `local:${id}` as C.SourceRef;

export function pendingSessionId(field: Field): C.PendingSessionId {
  const parts = split(field.value);
  if (parts?.prefix !== "pending:") field.invalid("pending_id_invalid", "must be pending:UUID");
  return (parts.prefix + parts.id) as C.PendingSessionId;
}

export function sourceRef(field: Field): C.SourceRef {
  const { value } = field;
  if (isStorable(value) && value !== "" && !isLongerThan(256, value)) return value as C.SourceRef;
  return field.invalid("source_ref_invalid", "must be storable text of 1 to 256 characters");
}

export function requestHash(field: Field): C.RequestHash {
  const { value } = field;
  if (typeof value === "string" && SHA_256.test(value)) return value.toLowerCase() as C.RequestHash;
  return field.breaks("CONTRACT", "must be a SHA-256");
}

export function revision(field: Field): number {
  const { value } = field;
  if (typeof value === "number" && Number.isSafeInteger(value) && value >= 1) return value;
  return refuse({ kind: "revision_missing", value: field.scalar, path: field.path ?? "" });
}

/** Returns what `read` returns, or `undefined` if it refuses the value. */
export function tryParse<Value>(read: (field: Field) => Value, value: unknown): Value | undefined {
  const result = parse(read, value);
  return result.ok ? result.value : undefined;
}

/** Parses an id for a caller, as in `parse(userId, text)`. */
export function parse<Id>(read: (field: Field) => Id, value: unknown): Result<Id> {
  return resultOf(() => read(new Field(value, "LG_WORKOUT")));
}
