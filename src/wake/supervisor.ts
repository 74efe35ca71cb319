import { workerUrl } from "../program.ts";
import {
  type FromDispatcher,
  type FromRunner,
  type Report,
  ruleId,
  type ToDispatcher,
  type ToRunner,
} from "./messages.ts";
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
  readonly #halted = Promise.withResolvers<void>();
  readonly #crash = Promise.withResolvers<never>();
  /** Rejects if a worker crashes. */
  readonly crashed: Promise<never> = this.#crash.promise;

  constructor(reach: Reach, report: (report: Report) => void) {
    this.#dispatcher = startWorker<ToDispatcher, FromDispatcher>(
      workerUrl("wake/dispatcher_worker.ts"),
      DISPATCHER_SCOPE.permissions(reach),
      (message) => {
        if (message.type === "start") this.#runners.at(-1)!.post(message);
        else if (message.type === "halted") this.#halted.resolve();
        else report(message);
      },
    );
    this.#dispatcher.closed.catch(this.#crash.reject);
  }

  /**
   * Puts these rules in force. A worker's rights cannot change, so each call starts a new
   * runner.
   */
  apply(repositories: readonly Ruled[], { once }: { once: boolean }): void {
    const programs = new Map(
      repositories.flatMap(({ name, rules }) =>
        rules.map(({ trigger, program }) => [ruleId(name, trigger), program])
      ),
    );
    const runner = startWorker<ToRunner, FromRunner>(
      workerUrl("wake/runner_worker.ts"),
      RUNNER_SCOPE.permissions({ programs: [...programs.values()].map(({ path }) => path) }),
      (message) => message.type === "ended" ? this.#dispatcher.post(message) : signalGroup(message),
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
  }
}

function signalGroup({ pid, signal }: { pid: number; signal: Deno.Signal }): void {
  // To `kill`, 0 and 1 would mean our own group and every process.
  if (!(pid > 1)) return;
  try {
    if (Deno.build.os !== "windows") Deno.kill(-pid, signal);
    else new Deno.Command("taskkill", { args: ["/T", "/F", "/PID", `${pid}`] }).outputSync();
  } catch {
    // The group has already gone.
  }
}
