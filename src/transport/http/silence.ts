import type { Chunks } from "../../git/deflate.ts";
import { MAX_SILENCE_MS } from "../limits.ts";

/** Aborts a request once nothing has been sent or received for too long. */
export class SilenceWatch {
  readonly #controller = new AbortController();
  readonly signal: AbortSignal = this.#controller.signal;
  #lastHeard = performance.now();

  constructor(readonly patienceMs: number = MAX_SILENCE_MS) {
    this.#check();
  }

  /** The same chunks, each of which counts as a sign of life. */
  async *over(chunks: Chunks): AsyncGenerator<Uint8Array> {
    for await (const chunk of chunks) {
      this.#lastHeard = performance.now();
      yield chunk;
    }
  }

  end(): void {
    this.#controller.abort();
  }

  /** The first use of `setTimeout` loads Node's timers, which costs as much as a short command. */
  #check(): void {
    if (this.signal.aborted) return;
    const left = this.patienceMs - (performance.now() - this.#lastHeard);
    if (left > 0) AbortSignal.timeout(Math.ceil(left)).onabort = () => this.#check();
    else this.#controller.abort(new Error(`it was silent for ${this.patienceMs / 1000} s`));
  }
}
