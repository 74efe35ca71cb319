import { messageOf } from "../errors.ts";
import type { Hub } from "../hub/hub.ts";
import { TRUST_REF } from "../hub/names.ts";
import { type Due, findDue, type Job, logsToRead } from "./due.ts";
import type { Ledger } from "./ledger.ts";
import { LEASE_HORIZON_MS } from "./limits.ts";
import { type Attempt, Queue } from "./queue.ts";
import { type Host, recordedRuns } from "./recorded_runs.ts";
import { type Trigger, watches } from "./rule.ts";

/** Turns one repository's moved logs into jobs, in a queue for each rule, and keeps the ledger. */
export class Dispatcher {
  readonly #queues = new Map<string, Queue<Job>>();
  /** For each log, the jobs that have not yet succeeded, by id. */
  readonly #outstanding = new Map<string, Map<string, Job>>();
  /** For each of those logs with no lease to follow, what its jobs were worked out from. */
  readonly #bases = new Map<string, string>();
  readonly #leaseTimers = new Map<string, ReturnType<typeof setTimeout>>();
  readonly #toRead = new Set<string>();
  readonly #run: Attempt<Job>;
  #triggers: readonly Trigger[] = [];
  #reading = false;
  #onIdle: (() => void)[] = [];

  constructor(
    private readonly hub: Hub,
    private readonly ledger: Ledger,
    private readonly host: Host,
    /** The wait after a first failure. With none, a job is tried once and no lease is awaited. */
    private readonly firstRetryMs: number | undefined,
  ) {
    this.#run = recordedRuns(hub, host);
  }

  /** Takes new rules. A rule that is still there keeps its queue, and what is running runs on. */
  setRules(triggers: readonly Trigger[]): void {
    this.#triggers = triggers;
    for (const [key, queue] of this.#queues) {
      if (!triggers.some((trigger) => trigger.key === key)) queue.clear();
    }
    for (const { key, concurrency } of triggers) {
      const queue = this.#queues.get(key) ?? new Queue<Job>(
        (job, retryMs) => this.#attempt(job, retryMs),
        { firstRetryMs: this.firstRetryMs, onIdle: () => this.#checkIdle() },
      );
      this.#queues.set(key, queue);
      queue.concurrency = concurrency;
    }
    this.notice(this.#outstanding.keys());
  }

  /** Looks at these refs. While one pass reads, those that arrive are remembered for the next. */
  notice(refs: Iterable<string>): void {
    for (const ref of refs) this.#toRead.add(ref);
    if (!this.#reading) this.#pass();
  }

  /** Looks at every log that may have something due, but not again at a backlog that is queued. */
  sweep(): void {
    const refs = logsToRead(this.hub, this.ledger, this.#triggers);
    this.notice(
      refs.filter((ref) => !this.#bases.has(ref) || this.#bases.get(ref) !== this.#basisOf(ref)),
    );
  }

  /** Starts nothing for a while. */
  pause(ms: number): void {
    for (const queue of this.#queues.values()) queue.pause(ms);
  }

  /** Tries what failed again, without further waiting. */
  hurry(): void {
    for (const queue of this.#queues.values()) queue.hurry();
  }

  /** Resolves when nothing is being read, is running or is ready to. */
  idle(): Promise<void> {
    return new Promise((resolve) => {
      this.#onIdle.push(resolve);
      this.#checkIdle();
    });
  }

  /** Starts nothing more. */
  stop(): void {
    this.#leaseTimers.forEach((timer) => clearTimeout(timer));
    this.#toRead.clear();
    this.setRules([]);
  }

  async #pass(): Promise<void> {
    this.#reading = true;
    for (const ref of this.#toRead) {
      this.#toRead.delete(ref);
      try {
        await this.#read(ref);
      } catch (error) {
        this.host.fail(`${ref} could not be read: ${messageOf(error)}`);
      }
    }
    this.#reading = false;
    this.#checkIdle();
  }

  async #read(ref: string): Promise<void> {
    const triggers = this.#triggers;
    const watched = triggers.some((trigger) => watches(trigger, ref));
    const basis = this.#basisOf(ref);
    const due = watched ? await findDue(this.hub, this.ledger, triggers, ref) : undefined;
    if (triggers !== this.#triggers) return this.notice([ref]);
    this.#enqueue(ref, due?.jobs ?? []);
    if (due?.jobs.length && due.lease === null) this.#bases.set(ref, basis);
    else this.#bases.delete(ref);
    if (due) this.#record(ref, due);
  }

  /** Equal for as long as reading the log again would give the same jobs. */
  #basisOf(ref: string): string {
    const { refs } = this.hub.repo;
    return `${refs.get(ref)} ${refs.get(TRUST_REF)} ${this.ledger.bookmark(ref)}`;
  }

  /** A job that is no longer due is dropped: its record may have been redacted or voided. */
  #enqueue(ref: string, jobs: readonly Job[]): void {
    const before = this.#outstanding.get(ref) ?? new Map<string, Job>();
    const wanted = new Map(jobs.map((job) => [job.id, before.get(job.id) ?? job]));
    if (wanted.size > 0) this.#outstanding.set(ref, wanted);
    else this.#outstanding.delete(ref);
    for (const [id, job] of before) if (!wanted.has(id)) this.#queueOf(job).drop(job);
    for (const [id, job] of wanted) if (!before.has(id)) this.#queueOf(job).add(job);
  }

  #record(ref: string, due: Due): void {
    if (due.jobs.length === 0) {
      due.notices.forEach(this.hub.context.warn);
      this.ledger.settle(ref, due.tip, due);
    }
    clearTimeout(this.#leaseTimers.get(ref));
    this.#leaseTimers.delete(ref);
    if (due.lease === null || this.firstRetryMs === undefined) return;
    const wait = Date.parse(due.lease) - this.hub.context.now().getTime() + 1;
    if (wait <= LEASE_HORIZON_MS) {
      this.#leaseTimers.set(
        ref,
        setTimeout(() => this.notice([ref]), wait),
      );
    }
  }

  async #attempt(job: Job, retryMs: number): Promise<boolean> {
    if (!await this.#run(job, retryMs)) return false;
    const { ref } = job.event;
    this.ledger.markDone(ref, job.id);
    const left = this.#outstanding.get(ref);
    left?.delete(job.id);
    if (!left?.size) {
      this.#bases.delete(ref);
      this.notice([ref]);
    }
    return true;
  }

  #queueOf(job: Job): Queue<Job> {
    return this.#queues.get(job.trigger.key)!;
  }

  #checkIdle(): void {
    if (this.#reading || this.#queues.values().some((queue) => !queue.idle)) return;
    for (const resolve of this.#onIdle.splice(0)) resolve();
  }
}
