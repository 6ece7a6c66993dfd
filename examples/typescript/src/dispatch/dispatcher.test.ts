// What the scenarios cannot reach: a failing store, deadlines, and saves during a call.

import assert from "node:assert/strict";
import { test } from "node:test";
import { decodePlanDetail, Dispatcher, ids, intentOf, memoryStore, Outbox } from "../index.js";
import { prepareCreate, preparePendingEdit, preparePlanEdit } from "../index.js";
import type { Auth, Reply, Result, RpcName, Store } from "../index.js";
import { system } from "../system.js";

function must<Value>(result: Result<Value>): Value {
  assert.ok(result.ok);
  return result.value;
}

const ID = "22222222-2222-4222-8222-222222222222";
const NEW_ID = "44444444-4444-4444-8444-444444444444";
const EARLIER = "2026-03-01T09:00:00.000Z";
const userId = must(ids.parse(ids.userId, "11111111-1111-4111-8111-111111111111"));
const sourceRef = must(ids.parse(ids.sourceRef, "local:a"));
const signedIn: Auth = { current: async () => ({ userId }), refresh: async () => ({ userId }) };

const content = (title: string) => ({
  date: "2026-03-01",
  title,
  exercises: [{ exerciseId: "squat", sets: [{ reps: 5 }] }],
});
const create = (title: string) => must(prepareCreate({ userId, session: content(title) }, system));

function planEdit(title: string) {
  const detail = { sessionId: ID, sourceRef, revision: 1, updatedAt: EARLIER, plan: content("") };
  const intent = intentOf(must(decodePlanDetail(detail)));
  return must(preparePlanEdit({ userId, intent, plan: content(title) }, system));
}

interface Call {
  readonly name: RpcName;
  readonly request: { readonly payload: object };
  readonly timeout: number;
}

const answered = (json: object): Reply => ({ kind: "answered", body: JSON.stringify(json) });
const failed = (code: string): Reply => ({ kind: "failed", code, message: code });

function receipt({ request }: Call, fields: object = {}): Reply {
  const version = { sessionId: NEW_ID, revision: 1, updatedAt: EARLIER };
  return answered({
    ...request,
    ...version,
    statsGeneration: 1,
    exercises: [],
    ...fields,
  });
}

/** An outbox and its dispatcher, before a server that answers with each of `script` in turn. */
async function device(
  script: ((call: Call) => Reply | Promise<Reply>)[],
  { store = memoryStore(), auth = signedIn, deadline = 10 } = {},
) {
  const calls: Call[] = [];
  async function call(name: RpcName, args: string, _: unknown, timeout: number): Promise<Reply> {
    const made = { name, request: JSON.parse(args).p_request, timeout };
    if (made.request?.kind === "check_server") return answered({ serverId: ID });
    calls.push(made);
    return script.shift()?.(made) ?? Promise.reject(new Error("offline"));
  }
  const outbox = await Outbox.open(store, system);
  const titles = async () => (await outbox.rows()).map((row) => "mine" in row && row.mine?.title);
  return {
    outbox,
    dispatcher: new Dispatcher(outbox, { call }, auth, { deadline }),
    calls,
    titles,
  };
}

function breakableStore(): Store & { broken: boolean } {
  const { load, commit } = memoryStore();
  const store: Store & { broken: boolean } = {
    broken: false,
    load,
    commit: (changes) => (store.broken ? Promise.reject(new Error("disk full")) : commit(changes)),
  };
  return store;
}

test("a save that cannot be stored is refused, and leaves no trace", async () => {
  const store = breakableStore();
  const { outbox, titles } = await device([], { store });
  const save = create("A");
  store.broken = true;
  const refusal = await outbox.enqueue(save);
  assert.equal(!refusal.ok && refusal.error.kind, "storage");
  assert.deepEqual(await titles(), []);
  store.broken = false;
  const again = await outbox.enqueue(save);
  assert.equal(again.ok && again.value.outcome, "queued");
});

test("a row whose mark cannot be stored is not sent", async () => {
  const store = breakableStore();
  const { outbox, dispatcher, calls } = await device([receipt], { store });
  await outbox.enqueue(create("A"));
  store.broken = true;
  assert.equal((await dispatcher.flush(userId)).stop, "storage");
  assert.deepEqual(calls, []);
});

test("a request that was changed after it was prepared is refused", async () => {
  const { outbox } = await device([]);
  const result = await outbox.enqueue(
    Object.assign({}, create("A"), { payload: create("B").payload }),
  );
  assert.equal(!result.ok && result.error.kind, "identity_conflict");
});

test("a refresh that outlasts the deadline stops the flush, and keeps the row", async () => {
  const auth = { ...signedIn, refresh: () => new Promise<never>(() => {}) };
  const { outbox, dispatcher, titles } = await device([() => failed("PT401")], {
    auth,
    deadline: 0.01,
  });
  await outbox.enqueue(create("A"));
  assert.equal((await dispatcher.flush(userId)).stop, "auth_unavailable");
  assert.deepEqual(await titles(), ["A"]);
});

test("a call gets its deadline again for each 100 kB, and a rejection is no reply", async () => {
  const { outbox, dispatcher, calls } = await device([]);
  const sets = Array.from({ length: 25 }, () => ({ note: "x".repeat(10_000) }));
  const session = { date: "2026-03-01", exercises: [{ exerciseId: "squat", sets }] };
  await outbox.enqueue(must(prepareCreate({ userId, session }, system)));
  assert.equal((await dispatcher.flush(userId)).stop, "transient");
  assert.deepEqual(
    calls.map((call) => call.timeout),
    [30],
  );
});

test("an edit during its create's call goes behind it, and overlapping flushes send each once", async () => {
  const save = create("A");
  const pendingSessionId = must(
    ids.parse(ids.pendingSessionId, `pending:${save.clientMutationId}`),
  );
  const change = { userId, pendingSessionId, sourceRef: save.sourceRef, session: content("B") };
  const { outbox, dispatcher, calls, titles } = await device([
    async (call) => {
      await outbox.enqueue(must(preparePendingEdit(change, system)));
      return receipt(call);
    },
    (call) => receipt(call, { revision: 2 }),
  ]);
  await outbox.enqueue(save);
  const reports = await Promise.all([dispatcher.flush(userId), dispatcher.flush(userId)]);
  assert.deepEqual(
    reports.map((report) => report.delivered),
    [2, 0],
  );
  assert.equal(calls.filter((call) => call.name === "save_session_v5").length, 2);
  assert.deepEqual(await titles(), []);
});

test("an edit made while a plan is being saved as new is kept for the new plan", async () => {
  const { outbox, dispatcher, titles } = await device([
    () => failed("LG404"),
    async (call) => {
      await outbox.enqueue(planEdit("B"));
      return receipt(call);
    },
  ]);
  await outbox.enqueue(planEdit("A"));
  await dispatcher.flush(userId);
  const [row] = await outbox.rows();
  assert.equal(row?.kind, "parked");
  assert.ok(await dispatcher.resolve(row, "save_as_new"));
  assert.deepEqual(await titles(), ["B"]);
  assert.equal((await outbox.rows())[0]?.recordId, NEW_ID);
});
