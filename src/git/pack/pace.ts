const SLICE_MS = 8;
const NOTHING = new Uint8Array();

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
    // Sockets are polled only when something really waits, as a digest does for another thread.
    // `setImmediate` starves them, and the shortest timer idles for longer than is worth it.
    await crypto.subtle.digest("SHA-256", NOTHING);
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
