// Where the outbox keeps its state. A store knows keys and JSON values, and no rule.

/** A key and its new value. A key alone is removed. */
export type Change = readonly [key: string, value?: unknown];

/** One outbox uses a store at a time, and makes one call at a time. */
export interface Store {
  /** Returns everything that was committed. */
  readonly load: () => Promise<ReadonlyMap<string, unknown>>;
  /** Keeps all of the changes or none, and resolves only once they would survive a power cut. */
  readonly commit: (changes: readonly Change[]) => Promise<void>;
}

export function apply(entries: Map<string, unknown>, changes: readonly Change[]): void {
  for (const [key, value] of changes) {
    if (value === undefined) entries.delete(key);
    else entries.set(key, value);
  }
}

/** Makes a store in memory, for tests. */
export function memoryStore(): Store {
  const entries = new Map<string, unknown>();
  return {
    load: async () => structuredClone(entries),
    commit: async (changes) => apply(entries, structuredClone(changes)),
  };
}
