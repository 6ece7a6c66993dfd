// Turns a checked body into a request, by adding its hash, its key and its first attempt.

import type * as C from "./contract.js";
import { orUnavailable, refuse, type Family } from "./errors.js";
import { isObject } from "./field.js";
import { inUtc } from "./time.js";

const MAX_HASHED_BYTES = 1_048_576;

/** Writes RFC 8785 JSON. JSON.stringify already spells strings and numbers that way. */
export function sortedJson(json: unknown): string {
  return JSON.stringify(json, (_, value) =>
    isObject(value)
      ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
      : value,
  );
}

export function canonicalText({ kind, userId, sourceRef, payload }: C.Body<C.Kind>): string {
  return sortedJson({ contractVersion: 1, kind, userId, sourceRef, payload });
}

export const sealed = <Value>(value: Value) => value as Value & C.Sealed;

export const utf8 = (text: string) => new TextEncoder().encode(text);

/** Adds the hash and the key, which comes from the hash unless one is given. */
export function hashed<K extends C.Kind>(
  body: C.Body<K>,
  { identity }: C.Deps,
  key?: C.ClientMutationId,
  bytes = utf8(canonicalText(body)),
): C.Request<K> {
  const requestHash = identity.requestHashOf(bytes);
  const clientMutationId = key ?? identity.clientMutationIdFromHash(requestHash);
  return { ...body, clientMutationId, requestHash };
}

/** Adds the hash and the key, but refuses a request that is too large or cannot be hashed. */
export function identified<K extends C.Kind>(
  body: C.Body<K>,
  deps: C.Deps,
  key?: C.ClientMutationId,
): C.Request<K> & C.Sealed {
  const bytes = utf8(canonicalText(body));
  if (bytes.length > MAX_HASHED_BYTES) {
    const isPlan = body.kind === "save_plan" || body.kind === "delete_planned_session";
    const family: Family = isPlan ? "LG_PLAN" : "LG_WORKOUT";
    refuse({ kind: "invalid_input", code: `${family}_SIZE_LIMIT`, message: "is over 1 MiB" });
  }
  return sealed(orUnavailable("hashing", () => hashed(body, deps, key, bytes)));
}

export function durable<K extends C.DurableKind>(
  body: C.Body<K>,
  deps: C.Deps,
  key?: C.ClientMutationId,
  enqueuedAt?: string,
): C.PreparedMutation<K> {
  const request = identified(body, deps, key);
  enqueuedAt ??=
    orUnavailable("the clock", () => inUtc(deps.clock.now())) ??
    refuse({ kind: "identity_unavailable", message: "the clock is out of range" });
  return sealed({ ...request, attempt: { enqueuedAt, count: 0, claim: null, evidence: null } });
}
