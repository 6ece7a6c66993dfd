// A durable store: one file, with a line for each commit. A line is a checksum, a space and JSON.
//
// A crash can tear only the last line, whose commit never resolved, so loading drops that line.
// A bad line before a good one is damage: loading then fails, and leaves the file as it is.

import { createHash } from "node:crypto";
import * as fs from "node:fs";
import { dirname } from "node:path";
import { apply, type Change, type Store } from "./store.js";

export interface FileStore extends Store {
  readonly close: () => void;
}

const CHECKSUM_LENGTH = 16;

function checksum(json: string): string {
  return createHash("sha256").update(json).digest("hex").slice(0, CHECKSUM_LENGTH);
}

function encode(changes: readonly Change[]): Buffer {
  const json = JSON.stringify(changes);
  return Buffer.from(`${checksum(json)} ${json}\n`);
}

function decode(line: string): Change[] | undefined {
  const json = line.slice(CHECKSUM_LENGTH + 1);
  return line.startsWith(`${checksum(json)} `) ? JSON.parse(json) : undefined;
}

function replay(path: string): Map<string, unknown> {
  const entries = new Map<string, unknown>();
  if (!fs.existsSync(path)) return entries;
  const lines = fs.readFileSync(path, "utf8").replace(/\n$/, "").split("\n");
  for (const [index, line] of lines.entries()) {
    const changes = decode(line);
    // The first line is put in place whole, so it cannot be torn.
    const mayBeTorn = index > 0 && index === lines.length - 1;
    if (changes) apply(entries, changes);
    else if (!mayBeTorn) throw new Error(`${path} is damaged at line ${index + 1}`);
  }
  return entries;
}

/** Makes a store in a file. With `sync: false`, for tests, commits survive a kill but not a power cut. */
export function fileStore(path: string, { sync = true } = {}): FileStore {
  let file: number | undefined;
  let length = 0;

  function write(target: number, line: Buffer, at: number): void {
    for (let done = 0; done < line.length;) {
      done += fs.writeSync(target, line, done, line.length - done, at + done);
    }
    if (sync) fs.fsyncSync(target);
  }

  function syncFolder(): void {
    if (!sync || process.platform === "win32") return;
    const folder = fs.openSync(dirname(path), "r");
    try {
      fs.fsyncSync(folder);
    } finally {
      fs.closeSync(folder);
    }
  }

  function close(): void {
    if (file !== undefined) fs.closeSync(file);
    file = undefined;
  }

  /** Reads the file and rewrites it as one line, which drops a torn line and overwritten values. */
  async function load(): Promise<ReadonlyMap<string, unknown>> {
    close();
    const entries = replay(path);
    const line = encode([...entries]);
    const fresh = fs.openSync(`${path}.new`, "w", 0o600);
    try {
      write(fresh, line, 0);
      fs.renameSync(`${path}.new`, path);
      syncFolder();
    } catch (error) {
      fs.closeSync(fresh);
      throw error;
    }
    [file, length] = [fresh, line.length];
    return entries;
  }

  async function commit(changes: readonly Change[]): Promise<void> {
    if (file === undefined) throw new Error(`${path} is not open`);
    const line = encode(changes);
    try {
      write(file, line, length);
      // Loading replaces the file, so nobody would ever read this line.
      if (fs.fstatSync(file).nlink === 0) throw new Error(`${path} was opened again, or removed`);
    } catch (error) {
      fs.ftruncateSync(file, length);
      throw error;
    }
    length += line.length;
  }

  return { load, commit, close };
}
