// How long to wait before the next flush. It is kept in memory, for all owners together.

/** This many different rows failing one after another mean that the server is down. */
const ROWS_OF_AN_OUTAGE = 3;
const LONGEST_BACK_OFF = 300;
const LONGEST_RETRY_AFTER = 86_400;

export class BackOff {
  /** The rows that got `row_waits` since one was last delivered or parked. */
  readonly #failing = new Set<number>();
  #stops = 0;

  constructor(private readonly random: () => number) {}

  /** Resets the counts, after a row was delivered or parked. */
  progressed(): void {
    this.#failing.clear();
    this.#stops = 0;
  }

  /** Notes a row that got `row_waits`, and says whether that makes an outage. */
  isOutageWith(sequence: number): boolean {
    return this.#failing.add(sequence).size >= ROWS_OF_AN_OUTAGE;
  }

  /** Returns the seconds to wait after a flush that was stopped. */
  afterStop(retryAfter = 0): number {
    return Math.max(this.#wait(++this.#stops), Math.min(retryAfter, LONGEST_RETRY_AFTER));
  }

  /** Returns the seconds to wait after a complete flush, from the `failures` of its failed rows. */
  afterEnd(failures: readonly number[]): number | undefined {
    this.#stops = 0;
    return failures.length > 0 ? Math.min(...failures.map((n) => this.#wait(n))) : undefined;
  }

  #wait(failures: number): number {
    return Math.min(2 ** (failures - 1), LONGEST_BACK_OFF) * (1 - this.random() / 2);
  }
}
