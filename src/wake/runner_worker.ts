/** The only worker that can start programs. It reads no file, and never sees an event's content. */
import type { Outcome } from "../verbs/serve/wake_runs.ts";
import { joinSupervisor } from "../workers.ts";
import type { Program } from "./rule.ts";
import { runProgram, type Warden } from "./spawn.ts";

const stop = new AbortController();

const runner = {
  run: (program: Program): Promise<Outcome> => runProgram(program, warden, stop.signal),
  /** Ends the programs that are running. */
  interrupt: (): void => stop.abort(),
};

export type RunnerWorker = typeof runner;

const warden = joinSupervisor<Warden>(runner);
