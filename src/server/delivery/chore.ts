import { messageOf } from "../../errors.ts";

/** The wait after the work itself throws, as on a full disk. */
const AFTER_ERROR_MS = 30_000;

/** Background work that runs one pass at a time, and remembers one more if asked meanwhile. */
export class Chore {
  #pass: Promise<void> | undefined;
  #again = false;
  #retry: ReturnType<typeof setTimeout> | undefined;

  constructor(
    private readonly work: () => Promise<{ retryAt?: Date }>,
    private readonly warn: (message: string) => void,
  ) {}

  /** Whether the last pass asked to be left alone for a while. */
  get resting(): boolean {
    return this.#retry !== undefined;
  }

  request(): void {
    this.#again = true;
    this.#pass ??= this.#run().finally(() => this.#pass = undefined);
  }

  /** Waits for the pass in hand, and starts no other. */
  async finish(): Promise<void> {
    this.#again = false;
    clearTimeout(this.#retry);
    await this.#pass;
    clearTimeout(this.#retry);
  }

  async #run(): Promise<void> {
    while (this.#again) {
      this.#again = false;
      const { retryAt } = await this.work().catch((error) => {
        this.warn(messageOf(error));
        return { retryAt: new Date(Date.now() + AFTER_ERROR_MS) };
      });
      clearTimeout(this.#retry);
      this.#retry = retryAt && setTimeout(() => {
        this.#retry = undefined;
        this.request();
      }, retryAt.getTime() - Date.now());
    }
  }
}
