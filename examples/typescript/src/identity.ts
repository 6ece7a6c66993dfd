import { createHash, randomUUID } from "node:crypto";
import type * as C from "./contract.js";
import { isObject } from "./fields.js";

/** RFC 8785. JSON.stringify spells text and numbers that way, so only the keys need sorting. */
export function canonical(value: unknown): string {
  return JSON.stringify(value, (_, each: unknown) =>
    isObject(each)
      ? Object.fromEntries(Object.entries(each).sort(([a], [b]) => (a < b ? -1 : 1)))
      : each,
  );
}

export const standardIdentity: C.MutationIdentity = {
  requestHashOf: (text) => createHash("sha256").update(text).digest("hex") as C.RequestHash,
  clientMutationIdFromHash: (h) => {
    const variant = (8 + (parseInt(h.charAt(16), 16) % 4)).toString(16);
    const middle = `${h.slice(8, 12)}-5${h.slice(13, 16)}-${variant}${h.slice(17, 20)}`;
    return `${h.slice(0, 8)}-${middle}-${h.slice(20, 32)}` as C.ClientMutationId;
  },
  randomClientMutationId: () => randomUUID() as C.ClientMutationId,
};

export const defaultDeps: C.Deps = { identity: standardIdentity, clock: { now: () => new Date() } };
