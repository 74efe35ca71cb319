import { MAX_BACKOFF_MS } from "./limits.ts";

/** Runs one job and says whether it succeeded. `retryMs` is the wait that a failure would bring. */
export type Attempt<Job> = (job: Job, retryMs: number) => Promise<boolean>;

/**
 * One rule's jobs, started in order and a few at a time. A job that fails goes to the back after a
 * wait that doubles, so it holds up no other. When different jobs keep failing, the program itself
 * is broken, and the whole queue pauses in the same way.
 */
export class Queue<Job> {
  concurrency = 1;
  readonly #ready = new Set<Job>();
  readonly #running = new Set<Job>();
  readonly #resting = new Map<Job, ReturnType<typeof setTimeout>>();
  /** Every job that is still wanted, and how often it has failed. */
  readonly #failures = new Map<Job, number>();
  readonly #failedInARow = new Set<Job>();
  #pause: ReturnType<typeof setTimeout> | undefined;

  constructor(
    private readonly attempt: Attempt<Job>,
    /** With no `firstRetryMs`, each job is tried once. */
    private readonly options: { firstRetryMs?: number; onIdle(): void },
  ) {}

  /** Nothing is running or ready to. */
  get idle(): boolean {
    return this.#running.size === 0 && this.#ready.size === 0;
  }

  add(job: Job): void {
    this.#failures.set(job, 0);
    this.#ready.add(job);
    this.#advance();
  }

  /** Forgets a job. If it is running it may finish, and is not tried again. */
  drop(job: Job): void {
    clearTimeout(this.#resting.get(job));
    for (const held of [this.#ready, this.#resting, this.#failures, this.#failedInARow]) {
      held.delete(job);
    }
  }

  /** Forgets every job. */
  clear(): void {
    for (const job of this.#failures.keys()) this.drop(job);
    this.#resume();
  }

  /** Starts nothing for a while. */
  pause(ms: number): void {
    clearTimeout(this.#pause);
    this.#pause = setTimeout(() => this.#resume(), ms);
  }

  /** Tries the failed jobs again without further waiting. */
  hurry(): void {
    for (const job of this.#resting.keys()) this.#rouse(job);
    if (this.#failedInARow.size > 0) this.#resume();
  }

  #advance(): void {
    for (const job of this.#ready) {
      if (this.#pause !== undefined || this.#running.size >= this.concurrency) return;
      this.#ready.delete(job);
      this.#running.add(job);
      this.#run(job);
    }
  }

  async #run(job: Job): Promise<void> {
    const failures = this.#failures.get(job)! + 1;
    const succeeded = await this.attempt(job, this.#backoff(failures));
    this.#running.delete(job);
    if (succeeded) this.#failedInARow.clear();

    if (succeeded || this.options.firstRetryMs === undefined) this.#failures.delete(job);
    else if (this.#failures.has(job)) this.#rest(job, failures);
    this.#advance();
    if (this.idle) this.options.onIdle();
  }

  #rest(job: Job, failures: number): void {
    this.#failures.set(job, failures);
    this.#resting.set(job, setTimeout(() => this.#rouse(job), this.#backoff(failures)));
    this.#failedInARow.add(job);
    if (this.#failedInARow.size > 1) this.pause(this.#backoff(this.#failedInARow.size - 1));
  }

  #rouse(job: Job): void {
    clearTimeout(this.#resting.get(job));
    this.#resting.delete(job);
    this.#ready.add(job);
    this.#advance();
  }

  #resume(): void {
    clearTimeout(this.#pause);
    this.#pause = undefined;
    this.#advance();
  }

  #backoff(failures: number): number {
    return Math.min((this.options.firstRetryMs ?? 0) * 2 ** (failures - 1), MAX_BACKOFF_MS);
  }
}
