// The file holds the entries of a store that release 0.1.1 left in the middle of a restore.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import type { UserId } from "../contract.js";
import { Dispatcher, memoryStore, Outbox, type Reply } from "../index.js";
import { system } from "../system.js";

const userId = "11111111-1111-4111-8111-111111111111" as UserId;
const auth = { current: async () => ({ userId }), refresh: async () => ({ userId }) };

test("a store of release 0.1.1 sends all that it holds to an empty server", async () => {
  const store = memoryStore();
  await store.commit(JSON.parse(readFileSync("src/outbox/release-0.1.1.json", "utf8")));
  await Outbox.open(store, system);
  const outbox = await Outbox.open(store, system);

  const sent: string[] = [];
  async function call(_: string, args: string): Promise<Reply> {
    const { kind, lastReceipt, putBack, payload } = JSON.parse(args).p_request;
    if (lastReceipt) return { kind: "failed", code: "LG410", message: "" };
    if (kind === "check_server") return { kind: "answered", body: '{"serverId": "a"}' };
    sent.push(`${payload.session?.title ?? kind} ${putBack?.replaces.length ?? "new"}`);
    return { kind: "failed", code: "LG422", message: "" };
  }
  await new Dispatcher(outbox, { call }, auth).flush(userId);
  assert.deepEqual(sent, ["waiting new", "lost 0", "delete_completed_session new", "kept 0"]);
});
