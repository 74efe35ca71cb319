import { messageOf } from "../errors.ts";
import { openInFolder, remove, stat, writeAtomically } from "../files.ts";
import { movedSince, type RefSnapshot } from "../git/refs/movement.ts";
import type { Hub } from "../hub/hub.ts";
import { LOG_KINDS, logRef, TRUST_PREFIX } from "../hub/names.ts";
import { wakeFolder } from "../verbs/serve/wake_runs.ts";
import { Dispatcher } from "./dispatcher.ts";
import { idleRules } from "./idle_rules.ts";
import { Ledger } from "./ledger.ts";
import { AFTER_KILL_MS, FIRST_RETRY_MS, POLL_MS, SWEEP_MS } from "./limits.ts";
import { closeKilledRuns, type Host } from "./recorded_runs.ts";
import type { Trigger } from "./rule.ts";

interface Held {
  readonly lock: Deno.FsFile;
  readonly ledger: Ledger;
  readonly dispatcher: Dispatcher;
}

/**
 * Wake for one repository. Of all the processes that want to, only the holder of a lock dispatches.
 * The others leave a note, and the holder makes one more pass for however many were left.
 */
export class Station {
  readonly #note: string;
  readonly #snapshots = new Map<string, RefSnapshot>();
  #triggers: readonly Trigger[] = [];
  #held: Held | undefined;
  #poll: ReturnType<typeof setInterval> | undefined;
  #sweptAt = 0;
  #lastProblem = "";

  constructor(private readonly hub: Hub, private readonly host: Host) {
    this.#note = `${wakeFolder(hub.repo)}/again`;
  }

  /** Tries each due job once, and returns when all have ended. */
  async once(triggers: readonly Trigger[]): Promise<void> {
    this.#adopt(triggers);
    writeAtomically(this.#note, "", { durable: false });
    while (stat(this.#note) && this.#triggers.length > 0) {
      const held = this.#take(undefined);
      if (!held) {
        return this.hub.context.warn("another wake is running here, and will make this pass");
      }
      remove(this.#note);
      held.dispatcher.sweep();
      const saving = setInterval(() => this.#guard(() => held.ledger.save()), POLL_MS);
      await held.dispatcher.idle();
      clearInterval(saving);
      this.#release();
    }
  }

  /** Keeps dispatching under these rules, until it is given others or stopped. */
  watch(triggers: readonly Trigger[]): void {
    this.#adopt(triggers);
    this.#sweptAt = 0;
    this.#poll ??= setInterval(() => this.#guard(() => this.#look()), POLL_MS);
    this.#guard(() => this.#look());
  }

  /** These refs are known to have moved, which saves waiting for the next look. */
  moved(refs: readonly string[]): void {
    this.#held?.dispatcher.notice(refs);
  }

  async stop(): Promise<void> {
    clearInterval(this.#poll);
    this.#triggers = [];
    this.#held?.dispatcher.stop();
    await this.#held?.dispatcher.idle();
    this.#release();
  }

  #adopt(triggers: readonly Trigger[]): void {
    this.#triggers = triggers;
    this.#held?.dispatcher.setRules(triggers);
    this.#guard(() => idleRules(this.hub, triggers).forEach(this.hub.context.warn));
  }

  #look(): void {
    const held = this.#held ?? this.#take(FIRST_RETRY_MS);
    if (!held) return;
    const { dispatcher, ledger } = held;
    const asked = stat(this.#note) !== undefined;
    if (asked) {
      remove(this.#note);
      dispatcher.hurry();
    }
    const moved = this.#movedLogs();
    const edited = ledger.takeEdits();
    if (moved === null || asked || edited || Date.now() - this.#sweptAt > SWEEP_MS) {
      this.#sweptAt = Date.now();
      dispatcher.sweep();
    } else {
      dispatcher.notice(
        moved.filter((ref) => ledger.bookmark(ref) !== this.hub.repo.refs.get(ref)),
      );
    }
    ledger.save();
  }

  /** The logs that moved since the last look; null if any might fold differently now. */
  #movedLogs(): string[] | null {
    const [trust, ...kinds] = [TRUST_PREFIX, ...LOG_KINDS.map((kind) => logRef(kind, ""))]
      .map((folder) => {
        const { snapshot, moved } = movedSince(this.hub.repo, folder, this.#snapshots.get(folder));
        this.#snapshots.set(folder, snapshot);
        return moved;
      });
    return trust?.length !== 0 || kinds.includes(null) ? null : kinds.flatMap((moved) => moved!);
  }

  #take(firstRetryMs: number | undefined): Held | undefined {
    using cleanUp = new DisposableStack();
    const path = `${wakeFolder(this.hub.repo)}/lock`;
    const lock = cleanUp.use(openInFolder(path, { write: true, create: true }));
    if (!lock.tryLockSync(true)) return undefined;

    const ledger = new Ledger(this.hub.repo, this.hub.context.warn);
    const dispatcher = new Dispatcher(this.hub, ledger, this.host, firstRetryMs);
    dispatcher.setRules(this.#triggers);
    if (closeKilledRuns(this.hub)) dispatcher.pause(AFTER_KILL_MS);
    cleanUp.move();
    return this.#held = { lock, ledger, dispatcher };
  }

  #release(): void {
    using _lock = this.#held?.lock;
    const ledger = this.#held?.ledger;
    this.#held = undefined;
    this.#guard(() => ledger?.save());
  }

  /** A full disk must not stop the looking, nor be reported twice a second. */
  #guard(work: () => void): void {
    try {
      work();
      this.#lastProblem = "";
    } catch (error) {
      const problem = messageOf(error).replace(/\.[\da-f-]{36}\.tmp/g, "");
      if (problem !== this.#lastProblem) this.host.fail(problem);
      this.#lastProblem = problem;
    }
  }
}
