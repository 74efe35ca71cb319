const SLICE_MS = 8;
/**
 * While it has work at hand, the runtime polls its sockets only once in 61 turns of its loop. That
 * many take 0.1 ms, where the shortest timer is idle for 2 ms. The test fails if this stops working.
 */
const TURNS = 64;

/** Quick steps yield only once in this many, as a look at the clock costs as much as one of them. */
export const STRIDE = 1024;

/**
 * Lets a long job share its thread, so that a server goes on answering other requests.
 *
 * @example if (pace.isDue()) await pace.rest();
 */
export class Pace {
  #since = Date.now();

  isDue(): boolean {
    // This clock is the cheaper to read, and a jump in it only brings one rest forward.
    return Math.abs(Date.now() - this.#since) >= SLICE_MS;
  }

  async rest(): Promise<void> {
    for (let turn = 0; turn < TURNS; turn++) await new Promise((resolve) => setImmediate(resolve));
    this.#since = Date.now();
  }

  /** Runs a job that yields wherever it may be paused. */
  async run<T>(steps: Generator<unknown, T>): Promise<T> {
    for (let step = steps.next();; step = steps.next()) {
      if (step.done) return step.value;
      if (this.isDue()) await this.rest();
    }
  }
}
