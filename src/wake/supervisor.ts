import type { Context } from "../context.ts";
import { messageOf } from "../errors.ts";
import { workerUrl } from "../program.ts";
import { type Reach, SCOPES } from "../scopes.ts";
import type { Outcome, Run } from "../verbs/serve/wake_runs.ts";
import { type Scoped, startWorker } from "../workers.ts";
import type { DispatcherWorker } from "./dispatcher_worker.ts";
import { Reaper, signalGroup } from "./reaper.ts";
import type { Rule, WakeEvent } from "./rule.ts";
import type { RunnerWorker } from "./runner_worker.ts";
import type { Warden } from "./spawn.ts";

/** A repository and its loaded rules. */
export interface Ruled {
  readonly name: string;
  readonly gitDir: string;
  readonly rules: readonly Rule[];
}

/** What the dispatcher may ask for. It names a rule by its key, and never a command. */
export interface ForDispatcher {
  run(repository: string, rule: string, event: WakeEvent): Promise<Outcome>;
  ran(run: Run, repository: string): void;
  warn(message: string): void;
}

/**
 * Holds the right to run programs, and uses it for two things: to give a runner the narrower right,
 * and to end process groups. It passes calls between the workers and reads no record.
 */
export class WakeSupervisor {
  readonly #dispatcher: Scoped<DispatcherWorker>;
  /** The last one takes new runs. The others are seeing theirs out, under earlier rules. */
  readonly #runners: Scoped<RunnerWorker>[] = [];
  readonly #reaper: Reaper;
  readonly #crash = Promise.withResolvers<never>();
  #inForce: readonly Ruled[] = [];
  #stopping = false;
  /** Rejects if a worker crashes. */
  readonly crashed: Promise<never> = this.#crash.promise;

  constructor(reach: Reach, context: Context, ran: ForDispatcher["ran"]) {
    this.#reaper = new Reaper(context);
    const offer: ForDispatcher = { run: this.#run.bind(this), ran, warn: context.warn };
    const code = workerUrl("wake/dispatcher_worker.ts");
    this.#dispatcher = startWorker(code, SCOPES.dispatcher(reach), offer);
    this.#dispatcher.crashed.catch(this.#crash.reject);
  }

  /**
   * Puts these rules in force or, with `once`, tries all that is due. Gives the number of problems
   * other than a program's failure. A worker's rights are fixed, so each call starts a new runner.
   */
  apply(repositories: readonly Ruled[], { once }: { once: boolean }): Promise<number> {
    const paths = repositories.flatMap(({ rules }) => rules.map(({ program }) => program.path));
    const warden: Warden = {
      spawned: (pid) => this.#reaper.started(pid),
      ended: (pid) => this.#reaper.ended(pid),
      signal: signalGroup,
    };
    const code = workerUrl("wake/runner_worker.ts");
    const runner = startWorker<RunnerWorker>(code, SCOPES.runner(paths), warden);
    runner.crashed.catch(this.#crash.reject);
    this.#runners.at(-1)?.close();
    this.#runners.push(runner);
    this.#inForce = repositories;

    const watched = repositories.map(({ name, gitDir, rules }) => (
      { name, gitDir, triggers: rules.map(({ trigger }) => trigger) }
    ));
    return Promise.race([this.#dispatcher.ask("apply", watched, once), this.crashed]);
  }

  moved(repository: string, refs: readonly string[]): void {
    this.#dispatcher.tell("moved", repository, refs);
  }

  /** Ends the running programs. Their events stay due. */
  async stop(): Promise<void> {
    this.#stopping = true;
    const recorded = this.#dispatcher.ask("stop");
    for (const runner of this.#runners) runner.tell("interrupt");
    await Promise.allSettled([recorded, ...this.#runners.map((runner) => runner.close())]);
    await this.#dispatcher.close();
    await this.#reaper.dismiss();
  }

  async #run(repository: string, key: string, event: WakeEvent): Promise<Outcome> {
    if (this.#stopping) return interrupted("wake was stopped");
    const rule = this.#inForce.find(({ name }) => name === repository)?.rules
      .find(({ trigger }) => trigger.key === key);
    if (rule === undefined) return interrupted("the rule was removed");
    const env = {
      ...rule.program.env,
      CHR33S_GIT_REPO: repository,
      CHR33S_GIT_REF: event.ref,
      CHR33S_GIT_EVENT: event.type,
      CHR33S_GIT_COMMIT: event.commit,
    };
    return await this.#runners.at(-1)!.ask("run", { ...rule.program, env })
      .catch((error) => interrupted(messageOf(error)));
  }
}

function interrupted(reason: string): Outcome {
  return { status: "interrupted", reason, exitCode: null, output: "" };
}
