import type { Context } from "../context.ts";
import { workerUrl } from "../program.ts";
import {
  type FromDispatcher,
  type FromRunner,
  type Report,
  ruleId,
  type ToDispatcher,
  type ToRunner,
} from "./messages.ts";
import { Reaper, signalGroup } from "./reaper.ts";
import type { Rule } from "./rule.ts";
import { type Scoped, startWorker } from "./scoped.ts";
import { DISPATCHER_SCOPE, type Reach, RUNNER_SCOPE } from "./scopes.ts";

/** A repository and its loaded rules. */
export interface Ruled {
  readonly name: string;
  readonly gitDir: string;
  readonly rules: readonly Rule[];
}

/**
 * Holds the right to run programs, and uses it for two things: to give a runner the narrower right,
 * and to end process groups. It passes messages between the workers and reads no event.
 */
export class WakeSupervisor {
  readonly #dispatcher: Scoped<ToDispatcher>;
  /** The last one takes new runs. The others are seeing theirs out, under earlier rules. */
  readonly #runners: Scoped<ToRunner>[] = [];
  readonly #reaper: Reaper;
  readonly #halted = Promise.withResolvers<void>();
  readonly #crash = Promise.withResolvers<never>();
  /** Rejects if a worker crashes. */
  readonly crashed: Promise<never> = this.#crash.promise;

  constructor(reach: Reach, context: Context, report: (report: Report) => void) {
    this.#reaper = new Reaper(context);
    this.#dispatcher = startWorker<ToDispatcher, FromDispatcher>(
      workerUrl("wake/dispatcher_worker.ts"),
      DISPATCHER_SCOPE.permissions(reach),
      (message) => {
        if (message.type === "start") this.#runners.at(-1)!.post(message);
        else if (message.type === "halted") this.#halted.resolve();
        else if (message.type === "warning") context.warn(message.message);
        else report(message);
      },
    );
    this.#dispatcher.closed.catch(this.#crash.reject);
  }

  /** Puts these rules in force. A worker's rights are fixed, so each call starts a new runner. */
  apply(repositories: readonly Ruled[], { once }: { once: boolean }): void {
    const programs = new Map(
      repositories.flatMap(({ name, rules }) =>
        rules.map(({ trigger, program }) => [ruleId(name, trigger), program])
      ),
    );
    const runner = startWorker<ToRunner, FromRunner>(
      workerUrl("wake/runner_worker.ts"),
      RUNNER_SCOPE.permissions({ programs: [...programs.values()].map(({ path }) => path) }),
      (message) => this.#fromRunner(message),
    );
    runner.closed.catch(this.#crash.reject);
    runner.post({ type: "programs", programs });
    this.#runners.at(-1)?.post({ type: "retire", now: false });
    this.#runners.push(runner);

    const watched = repositories.map(({ name, gitDir, rules }) => (
      { name, gitDir, triggers: rules.map(({ trigger }) => trigger) }
    ));
    this.#dispatcher.post({ type: "rules", repositories: watched, once });
  }

  moved(repository: string, refs: readonly string[]): void {
    this.#dispatcher.post({ type: "moved", repository, refs });
  }

  /** Ends the running programs. Their events stay due. */
  async stop(): Promise<void> {
    this.#dispatcher.post({ type: "stop" });
    await Promise.race([this.#halted.promise, this.#dispatcher.closed.catch(() => {})]);
    for (const runner of this.#runners) runner.post({ type: "retire", now: true });
    await Promise.allSettled([this.#dispatcher, ...this.#runners].map(({ closed }) => closed));
    await this.#reaper.dismiss();
  }

  #fromRunner(message: FromRunner): void {
    if (message.type === "signal") return signalGroup(message.pid, message.signal);
    if (message.type === "spawned") return this.#reaper.started(message.ticket, message.pid);
    this.#reaper.ended(message.ticket);
    this.#dispatcher.post(message);
  }
}
