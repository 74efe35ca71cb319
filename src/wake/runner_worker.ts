/** The only worker that can start programs. It reads no file, and never sees an event's content. */
import type { Outcome } from "../verbs/serve/wake_runs.ts";
import type { FromRunner, Start, ToRunner } from "./messages.ts";
import type { Program } from "./rule.ts";
import { joinSupervisor } from "./scoped.ts";
import { runProgram, type Warden } from "./spawn.ts";

const REMOVED: Outcome = {
  status: "interrupted",
  reason: "the rule was removed",
  exitCode: null,
  output: "",
};

const stop = new AbortController();
const running = new Set<Promise<void>>();
let programs: ReadonlyMap<string, Program> = new Map();

const supervisor = joinSupervisor<ToRunner, FromRunner>((message) => {
  if (message.type === "programs") {
    programs = message.programs;
  } else if (message.type === "start") {
    const run = start(message).finally(() => running.delete(run));
    running.add(run);
  } else {
    if (message.now) stop.abort();
    Promise.all(running).then(supervisor.close);
  }
});

async function start({ ticket, rule, variables }: Start): Promise<void> {
  const warden: Warden = {
    spawned: (pid) => supervisor.post({ type: "spawned", ticket, pid }),
    signal: (pid, signal) => supervisor.post({ type: "signal", pid, signal }),
  };
  const program = programs.get(rule);
  const outcome = program && await runProgram(program, variables, warden, stop.signal);
  supervisor.post({ type: "ended", ticket, outcome: outcome ?? REMOVED });
}
