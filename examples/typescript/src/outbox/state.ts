// The outbox's tables and the queries on them. The rules read and write nothing else.

import type * as C from "../contract.js";
import type { Base, Create, Detail, Receipt, RecordId, Save, Version, Write } from "./saves.js";
import { Table } from "./table.js";

/** One owner's workout or plan, under its server id once that is known. */
export interface RecordName {
  readonly userId: C.UserId;
  readonly recordId: RecordId;
}

export type Parking =
  | { readonly reason: "blocked" | "gone" | "rejected" }
  | { readonly reason: "conflict"; readonly theirs: Detail };

/** A save as it waits in the queue. */
export interface Row extends RecordName {
  readonly sequence: number;
  readonly request: Save;
  /** The hash that the save came with, before it was merged or rebased. */
  readonly handedHash: C.RequestHash;
  readonly baseUpdatedAt?: string;
  readonly maybeSent: boolean;
  readonly attempts: number;
  readonly failures: number;
  readonly message: string;
  readonly parked?: Parking;
  /** For a put-back: the version that the server has lost. */
  readonly putsBack?: Version;
  /** It was not made from the save ahead of it, so a choice about that save does not settle it. */
  readonly needsOwnChoice?: boolean;
  /** Distinguishes this edit from an equal one. An imported row has none. */
  readonly saveId?: string;
  /** The key of the plan that `save_as_new` creates, from the first try on. */
  readonly newKey?: C.ClientMutationId;
}

/** An imported row that cannot be read. It is never sent, but it has a place in its record's order. */
export interface UnreadableRow extends Partial<RecordName> {
  readonly sequence: number;
  readonly original: string;
}

/** The first create of a sourceRef. It is kept for good, so that a repeat makes no second workout. */
export interface KnownCreate {
  readonly first: Create;
  /** The record's server id, and the version from which its carriers start. */
  readonly start?: Base;
  readonly discarded?: boolean;
  /** How often the store had been opened when it was queued. */
  readonly opening: number;
}

/** A request that the server confirmed, with its receipt. */
export interface ConfirmedWrite extends RecordName {
  readonly request: Write;
  readonly handedHash: C.RequestHash;
  readonly base?: Base;
  readonly version: Receipt;
}

export const isSave = (row: Row | UnreadableRow): row is Row => "request" in row;

const nameOf = ({ userId, recordId }: Partial<RecordName>) => `${userId}/${recordId}`;
const keyOf = (done: ConfirmedWrite) => `${nameOf(done)}/${done.version.revision}`;
const bySequence = (a: Row | UnreadableRow, b: Row | UnreadableRow) => a.sequence - b.sequence;

export class State {
  readonly #rows: Table<Row | UnreadableRow>;
  readonly #creates: Table<KnownCreate>;
  readonly #delivered: Table<ConfirmedWrite>;
  readonly #server: Table<string>;
  readonly #counters: Table<number>;

  constructor(stored: ReadonlyMap<string, unknown>) {
    this.#rows = new Table("row/", stored, (row) =>
      isSave(row) ? [nameOf(row), row.request.clientMutationId] : [nameOf(row)],
    );
    this.#creates = new Table("create/", stored, ({ first }) => [first.clientMutationId]);
    this.#delivered = new Table("delivered/", stored, (done) => [nameOf(done), done.userId]);
    this.#server = new Table("server/", stored);
    this.#counters = new Table("counter/", stored);
  }

  get tables() {
    return [this.#rows, this.#creates, this.#delivered, this.#server, this.#counters];
  }

  next(counter: "sequence" | "opening"): number {
    const value = (this.#counters.get(counter) ?? 0) + 1;
    this.#counters.set(counter, value);
    return value;
  }

  get opening(): number {
    return this.#counters.get("opening") ?? 0;
  }

  row(sequence: number): Row | UnreadableRow | undefined {
    return this.#rows.get(sequence);
  }

  rows(): (Row | UnreadableRow)[] {
    return this.#rows.all().sort(bySequence);
  }

  rowsOf(record: RecordName): (Row | UnreadableRow)[] {
    return this.#rows.group(nameOf(record)).sort(bySequence);
  }

  savesOf(record: RecordName): Row[] {
    return this.rowsOf(record).filter(isSave);
  }

  savesWithKey(key: C.ClientMutationId): Row[] {
    return this.#rows.group(key).filter(isSave);
  }

  put<Kept extends Row | UnreadableRow>(row: Kept): Kept {
    this.#rows.set(row.sequence, row);
    return row;
  }

  /** Adds a row with no attempts. It goes last in the queue, unless it has a sequence. */
  add(save: Pick<Row, keyof RecordName | "request" | "handedHash"> & Partial<Row>): Row {
    const sequence = save.sequence ?? this.next("sequence");
    return this.put({ maybeSent: false, attempts: 0, failures: 0, message: "", ...save, sequence });
  }

  remove(...rows: (Row | UnreadableRow)[]): void {
    for (const row of rows) this.#rows.set(row.sequence, undefined);
  }

  allCreates(): KnownCreate[] {
    return this.#creates.all();
  }

  createFrom(userId: C.UserId, sourceRef: C.SourceRef): KnownCreate | undefined {
    return this.#creates.get(`${userId}/${sourceRef}`);
  }

  createWithKey(key: string): KnownCreate | undefined {
    return this.#creates.group(key)[0];
  }

  /** Finds the create that has this pending id. */
  createNamed({ userId, recordId }: RecordName): KnownCreate | undefined {
    const [, key] = recordId.split("pending:");
    const create = key === undefined ? undefined : this.createWithKey(key);
    return create?.first.userId === userId ? create : undefined;
  }

  putCreate(create: KnownCreate): void {
    this.#creates.set(`${create.first.userId}/${create.first.sourceRef}`, create);
  }

  /** Lists this store's confirmed writes of a record, oldest first. */
  confirmedWrites(record: RecordName): ConfirmedWrite[] {
    const all = this.#delivered.group(nameOf(record));
    return all.sort((a, b) => a.version.revision - b.version.revision);
  }

  allConfirmedWrites(): ConfirmedWrite[] {
    return this.#delivered.all();
  }

  lastReceipt(userId: C.UserId): ConfirmedWrite | undefined {
    let last: ConfirmedWrite | undefined;
    for (const done of this.#delivered.group(userId)) {
      if (!last || done.version.statsGeneration > last.version.statsGeneration) last = done;
    }
    return last;
  }

  /** Stores a confirmed write, unless its revision has one already. */
  remember(done: ConfirmedWrite): void {
    if (!this.#delivered.get(keyOf(done))) this.#delivered.set(keyOf(done), done);
  }

  forget(done: ConfirmedWrite): void {
    this.#delivered.set(keyOf(done), undefined);
  }

  /** The id of the one server that this store sends to. */
  get serverId(): string | undefined {
    return this.#server.get("id");
  }

  setServerId(id: string): void {
    if (id !== this.serverId) this.#server.set("id", id);
  }
}
