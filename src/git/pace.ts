const SLICE_MS = 8;
/**
 * While it has work at hand, the runtime polls its sockets only once in 61 turns of its loop. That
 * many take a fraction of the time that the shortest timer would spend idle.
 */
const TURNS = 64;

/**
 * Lets a long job share its thread, so that a server goes on answering other requests.
 *
 * @example if (pace.isDue()) await pace.rest();
 */
export class Pace {
  #until = performance.now() + SLICE_MS;

  isDue(): boolean {
    return performance.now() > this.#until;
  }

  async rest(): Promise<void> {
    for (let turn = 0; turn < TURNS; turn++) await new Promise((resolve) => setImmediate(resolve));
    this.#until = performance.now() + SLICE_MS;
  }

  /** Runs a job that yields wherever it may be paused. */
  async run<T>(steps: Generator<unknown, T>): Promise<T> {
    for (let step = steps.next();; step = steps.next()) {
      if (step.done) return step.value;
      if (this.isDue()) await this.rest();
    }
  }
}
