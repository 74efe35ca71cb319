import { sleep } from "../waiting.ts";

const SLICE_MS = 8;

/** Quick steps yield only once in this many, as a look at the clock costs as much as one of them. */
export const STRIDE = 1024;

/**
 * Lets a long job share its thread, so that a server goes on answering other requests.
 *
 * @example if (pace.isDue()) await pace.rest();
 */
export class Pace {
  #since = Date.now();
  #timer?: Promise<void>;

  isDue(): boolean {
    // This clock is the cheaper to read, and a jump in it only brings one rest forward.
    return Math.abs(Date.now() - this.#since) >= SLICE_MS;
  }

  /** Waits for a timer that was set a slice ago. It is due, so others get a turn and none is idle. */
  async rest(): Promise<void> {
    await this.#timer;
    this.#timer = sleep(SLICE_MS / 2);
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
