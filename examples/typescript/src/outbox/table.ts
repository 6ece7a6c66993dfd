// A typed view of the entries whose keys share a prefix. It notes each change, for the store.

import type { Change } from "../store/store.js";

export class Table<Value> {
  readonly #values = new Map<string, Value>();
  readonly #groups = new Map<string, Map<string, Value>>();
  /** What each changed key held at the last commit. */
  readonly #before = new Map<string, Value | undefined>();

  /** `groupsOf` names the groups in which a value can be found without a scan. */
  constructor(
    private readonly prefix: string,
    stored: ReadonlyMap<string, unknown>,
    private readonly groupsOf: (value: Value) => readonly string[] = () => [],
  ) {
    for (const [key, value] of stored) {
      // A store gives back what this table committed.
      if (key.startsWith(prefix)) this.#put(key.slice(prefix.length), value as Value);
    }
  }

  get(key: string | number): Value | undefined {
    return this.#values.get(String(key));
  }

  all(): Value[] {
    return [...this.#values.values()];
  }

  group(name: string): Value[] {
    return [...(this.#groups.get(name)?.values() ?? [])];
  }

  /** `undefined` removes the key. */
  set(key: string | number, value: Value | undefined): void {
    if (!this.#before.has(String(key))) this.#before.set(String(key), this.get(key));
    this.#put(String(key), value);
  }

  changes(): Change[] {
    return [...this.#before.keys()].map((key) =>
      this.#values.has(key) ? [this.prefix + key, this.get(key)] : [this.prefix + key],
    );
  }

  keepChanges(): void {
    this.#before.clear();
  }

  undoChanges(): void {
    for (const [key, value] of this.#before) this.#put(key, value);
    this.#before.clear();
  }

  #put(key: string, value: Value | undefined): void {
    const old = this.get(key);
    for (const name of old === undefined ? [] : this.groupsOf(old)) {
      this.#groups.get(name)?.delete(key);
    }
    this.#values.delete(key);
    if (value === undefined) return;
    this.#values.set(key, value);
    for (const name of this.groupsOf(value)) {
      this.#groups.set(name, (this.#groups.get(name) ?? new Map<string, Value>()).set(key, value));
    }
  }
}
