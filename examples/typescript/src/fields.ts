// Readers of single fields. Each throws a Refusal, which `attempt` turns into a Result.

import type * as C from "./contract.js";

export class Refusal {
  constructor(readonly error: C.SavePreparationError) {}
}

export function attempt<Value>(build: () => Value): C.Result<Value> {
  try {
    return { ok: true, value: build() };
  } catch (fault) {
    if (fault instanceof Refusal) return { ok: false, error: fault.error };
    // An untyped caller's argument threw when it was read.
    const message = `expected plain values, got one that threw: ${String(fault)}`;
    return { ok: false, error: { kind: "invalid_input", code: "LG_WORKOUT_CONTRACT", message } };
  }
}

export function refuse(code: C.InputErrorCode, path: string | undefined, wanted: string): never {
  const message = `${path ?? "command"}: expected ${wanted}`;
  throw new Refusal({ kind: "invalid_input", code, message, path });
}

export function unavailable(message: string): never {
  throw new Refusal({ kind: "identity_unavailable", message });
}

export function echo(value: unknown): C.Echo {
  const plain = typeof value === "string" || typeof value === "number" || typeof value === "boolean";
  return plain ? value : value == null ? null : typeof value;
}

export type Fields = Readonly<Record<string, unknown>>;

export function isObject(value: unknown): value is Fields {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

export function object(value: unknown, path: string, known: string[], family: C.Family): Fields {
  if (!isObject(value)) refuse(`LG_${family}_CONTRACT`, path || undefined, "an object");
  const stray = Object.keys(value).find((name) => !known.includes(name));
  if (stray === undefined) return value;
  refuse(`LG_${family}_CONTRACT`, path ? `${path}.${stray}` : stray, `one of ${known.join(", ")}`);
}

export const lengthOf = (text: string): number => [...text].length;
export const isStorable = (text: string): boolean => !/[\0\p{Surrogate}]/u.test(text);

function fits(value: unknown, limit: number): value is string {
  return typeof value === "string" && value !== "" && lengthOf(value) <= limit && isStorable(value);
}

export function isUuid(value: unknown): value is string {
  return typeof value === "string" && /^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/i.test(value);
}

function uuidReader<Id extends string>(): (value: unknown, path: string) => Id {
  return (value, path) =>
    isUuid(value) ? (value.toLowerCase() as Id) : refuse("id_not_uuid", path, "a UUID");
}

export const userId = uuidReader<C.UserId>();
export const sessionId = uuidReader<C.SessionId>();
export const plannedSessionId = uuidReader<C.PlannedSessionId>();
export const clientMutationId = uuidReader<C.ClientMutationId>();
export const exerciseRowId = uuidReader<C.ExerciseRowId>();
export const setRowId = uuidReader<C.SetRowId>();

export function operationId(value: unknown, path: string): C.OperationId {
  if (fits(value, 200)) {
    const cut = value.lastIndexOf(":") + 1;
    const tail = value.slice(cut);
    if (isUuid(tail)) return (value.slice(0, cut) + tail.toLowerCase()) as C.OperationId;
  }
  refuse("id_not_uuid", path, 'a UUID, alone or after a prefix that ends in ":"');
}

export function pendingSessionId(value: unknown, path: string): C.PendingSessionId {
  if (typeof value === "string" && value.startsWith("pending:") && isUuid(value.slice(8))) {
    return value.toLowerCase() as C.PendingSessionId;
  }
  refuse("pending_id_invalid", path, '"pending:" and a UUID');
}

export function sourceRef(value: unknown, path: string): C.SourceRef {
  if (fits(value, 256)) return value as C.SourceRef;
  refuse("source_ref_invalid", path, "storable text of 1 to 256 characters");
}

export function revision(value: unknown, path: string): C.Revision {
  if (typeof value === "number" && Number.isSafeInteger(value) && value >= 1) {
    return value as C.Revision;
  }
  throw new Refusal({ kind: "revision_missing", value: echo(value), path });
}

// Date rolls 30 February over into March, so a real day is one that comes back unchanged.
function isRealDay(text: string): boolean {
  const midnight = new Date(`${text}T00:00:00Z`);
  return /^\d{4}-\d\d-\d\d$/.test(text) && midnight.toJSON()?.startsWith(text) === true;
}

export function day(value: unknown, path: string, family: C.Family): string {
  if (typeof value === "string" && isRealDay(value) && !value.startsWith("0000")) return value;
  refuse(`LG_${family}_CONTRACT`, path, "a real day as YYYY-MM-DD");
}

const INSTANT =
  /^(.{10})[T ]((?:[01]\d|2[0-3]):[0-5]\d:[0-5]\d)(?:\.(\d+))?(Z|[+-](?:[01]\d|2[0-3]):[0-5]\d)$/i;

export function toInstant(value: unknown): string | undefined {
  const match = typeof value === "string" ? INSTANT.exec(value) : null;
  if (!match) return undefined;
  const [, date = "", time, fraction = "", offset = ""] = match;
  if (!isRealDay(date)) return undefined;
  const milliseconds = fraction.slice(0, 3).padEnd(3, "0");
  const utc = new Date(`${date}T${time}.${milliseconds}${offset.toUpperCase()}`);
  const year = utc.getUTCFullYear();
  return year >= 1 && year <= 9999 ? utc.toISOString() : undefined;
}

export function optionalInstant(value: unknown, path: string, family: C.Family): string | undefined {
  if (value == null) return undefined;
  return toInstant(value) ?? refuse(`LG_${family}_CONTRACT`, path, "an RFC 3339 instant");
}
