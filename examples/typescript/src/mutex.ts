/** Runs asynchronous jobs one at a time, in the order given. */
export class Mutex {
  #last: Promise<unknown> = Promise.resolve();

  run<Value>(job: () => Promise<Value>): Promise<Value> {
    const done = this.#last.then(job);
    this.#last = done.catch(() => {});
    return done;
  }
}
