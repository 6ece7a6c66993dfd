import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import { syncBuiltinESMExports } from "node:module";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test, type TestContext } from "node:test";
import { fileStore } from "./file-store.js";
import type { Change } from "./store.js";

function newPath(t: TestContext): string {
  const folder = fs.mkdtempSync(join(tmpdir(), "barbelic-"));
  t.after(() => fs.rmSync(folder, { recursive: true }));
  return join(folder, "outbox.log");
}

/** Opens the store, makes the commits, and gives what it held at first. */
async function visit(path: string, ...commits: Change[][]): Promise<Record<string, unknown>> {
  const store = fileStore(path, { sync: false });
  const entries = await store.load();
  for (const changes of commits) await store.commit(changes);
  store.close();
  return Object.fromEntries(entries);
}

test("a write that is torn at any byte loses only its own commit, whole", async (t) => {
  const path = newPath(t);
  await visit(path, [["a", 1]], [["a"], ["b", "é💪\n"]]);
  const bytes = fs.readFileSync(path);
  for (let cut = bytes.lastIndexOf("\n", -2) + 1; cut < bytes.length - 1; cut++) {
    const zeros = Buffer.alloc(bytes.length - cut);
    for (const tail of [Buffer.alloc(0), zeros]) {
      fs.writeFileSync(path, Buffer.concat([bytes.subarray(0, cut), tail]));
      assert.deepEqual(await visit(path, [["c", 3]]), { a: 1 });
      assert.deepEqual(await visit(path), { a: 1, c: 3 });
    }
  }
  fs.writeFileSync(path, bytes);
  assert.deepEqual(await visit(path), { b: "é💪\n" });
});

test("damage before the last line is refused, and the file is left as it is", async (t) => {
  const path = newPath(t);
  await visit(path, [["a", "first"]], [["b", 2]]);
  const damaged = fs.readFileSync(path, "utf8").replace("first", "worst");
  fs.writeFileSync(path, damaged);
  await assert.rejects(visit(path), /damaged at line 2/);
  assert.equal(fs.readFileSync(path, "utf8"), damaged);
  fs.writeFileSync(path, "");
  await assert.rejects(visit(path), /damaged at line 1/);
});

test("once the file is opened again, the first opener's commits fail", async (t) => {
  const path = newPath(t);
  const store = fileStore(path, { sync: false });
  await store.load();
  await visit(path, [["b", 2]]);
  await assert.rejects(store.commit([["a", 1]]), /opened again/);
  store.close();
  assert.deepEqual(await visit(path), { b: 2 });
});

test("a commit that cannot be synced fails, and is not kept", async (t) => {
  const path = newPath(t);
  const store = fileStore(path);
  await store.load();
  const fsync = t.mock.method(fs, "fsyncSync", () => assert.fail("the disk is full"));
  syncBuiltinESMExports();
  await assert.rejects(store.commit([["a", 1]]), /the disk is full/);
  fsync.mock.restore();
  syncBuiltinESMExports();
  store.close();
  assert.deepEqual(await visit(path), {});
});

test("a killed process loses no commit that had resolved", async (t) => {
  const path = newPath(t);
  const writer = `
    import { writeSync } from "node:fs";
    import { fileStore } from ${JSON.stringify(new URL("file-store.js", import.meta.url))};
    const store = fileStore(process.argv[1]);
    for (let n = ((await store.load()).get("first") ?? 0) + 1; ; n++) {
      await store.commit([["first", n], ["filler", "x".repeat(50_000)], ["last", n]]);
      writeSync(1, n + " ");
    }`;
  for (let round = 0; round < 3; round++) {
    const child = spawn(process.execPath, ["--input-type=module", "-e", writer, path]);
    let printed = "";
    child.stdout.on("data", (chunk) => {
      printed += chunk;
      if (printed.length > 20) child.kill("SIGKILL");
    });
    assert.deepEqual(await once(child, "close"), [null, "SIGKILL"]);
    const { first, last } = await visit(path);
    assert.equal(first, last);
    assert.ok(Number(last) >= Number(printed.trim().split(" ").at(-1)));
  }
});
