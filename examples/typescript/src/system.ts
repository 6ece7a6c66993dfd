// The real clock, SHA-256 and random UUIDs.

import { createHash, randomUUID } from "node:crypto";
import type { ClientMutationId, Deps, RequestHash } from "./contract.js";

function clientMutationIdFromHash(hash: RequestHash): ClientMutationId {
  const variant = (8 + (parseInt(hash.charAt(16), 16) % 4)).toString(16);
  const digits = `${hash.slice(0, 12)}5${hash.slice(13, 16)}${variant}${hash.slice(17, 32)}`;
  return digits.replace(/(.{8})(.{4})(.{4})(.{4})/, "$1-$2-$3-$4-") as ClientMutationId;
}

export const system: Deps = {
  clock: { now: () => new Date() },
  identity: {
    requestHashOf: (bytes) => createHash("sha256").update(bytes).digest("hex") as RequestHash,
    clientMutationIdFromHash,
    randomClientMutationId: () => randomUUID() as ClientMutationId,
  },
};
