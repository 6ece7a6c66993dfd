import assert from "node:assert/strict";
import { test } from "node:test";
import { baseOf, decodeSessionDetail, forDisplay, ids, prepareUpdate } from "./index.js";
import { system } from "./system.js";

const ID = "22222222-2222-4222-8222-222222222222";
const session = { date: "2026-03-01", exercises: [{ exerciseId: "squat", sets: [{ reps: 5 }] }] };
const version = { sourceRef: "local:a", revision: 3, updatedAt: "2026-03-01T09:00:00.000Z" };

test("an edit starts from a detail, and a display copy is refused at run time too", () => {
  const copy = decodeSessionDetail({ ...version, sessionId: ID, session });
  const user = ids.parse(ids.userId, ID);
  assert.ok(copy.ok && user.ok);
  const input = { userId: user.value, session: copy.value.session };
  const edit = prepareUpdate({ ...input, base: baseOf(copy.value) }, system);
  assert.equal(edit.ok && edit.value.payload.expectedRevision, 3);
  const lie = prepareUpdate({ ...input, base: baseOf(forDisplay(copy.value) as never) }, system);
  assert.equal(!lie.ok && lie.error.kind, "write_base_not_writable");
});

test("a detail with no id is refused", () => {
  assert.equal(decodeSessionDetail({ ...version, session }).ok, false);
});
