/** A request takes about two rests to be answered. */
const SLICE_MS = 4;

/** Quick steps yield only once in this many, as a look at the clock costs as much as one of them. */
export const STRIDE = 1024;

/**
 * Lets a long job share its thread, so that a server goes on answering other requests.
 *
 * @example if (pace.isDue()) await pace.rest();
 */
export class Pace {
  #since = Date.now();
  #timer?: Promise<unknown>;

  isDue(): boolean {
    // This clock is the cheaper to read, and a jump in it only brings one rest forward.
    return Math.abs(Date.now() - this.#since) >= SLICE_MS;
  }

  /** Waits for a timer that was set a slice ago: others get a turn, and the thread is never idle. */
  async rest(): Promise<void> {
    await this.#timer;
    // Not `setTimeout`, whose first use takes a short command longer than a slice.
    this.#timer = new Promise((resolve) => AbortSignal.timeout(0).onabort = resolve);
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
