import type { Outcome, Run } from "../verbs/serve/wake_runs.ts";
import type { Program, Trigger } from "./rule.ts";

/** A repository, and what its rules wait for. */
export interface Watched {
  readonly name: string;
  readonly gitDir: string;
  readonly triggers: readonly Trigger[];
}

/** Asks for one run. It names a rule, never a command: those are fixed when the runner starts. */
export interface Start {
  readonly type: "start";
  readonly ticket: number;
  readonly rule: string;
  readonly variables: Readonly<Record<string, string>>;
}

export interface Ended {
  readonly type: "ended";
  readonly ticket: number;
  readonly outcome: Outcome;
}

/** What the dispatcher tells its owner. */
export type Report =
  | { readonly type: "ran"; readonly repository: string; readonly run: Run }
  /** The rules are in force. With `once`, all that was due has been tried. */
  | { readonly type: "settled"; readonly problems: number };

export type ToDispatcher =
  | { readonly type: "rules"; readonly repositories: readonly Watched[]; readonly once: boolean }
  | { readonly type: "moved"; readonly repository: string; readonly refs: readonly string[] }
  | { readonly type: "stop" }
  | Ended;

/** `halted` answers `stop`: no `start` will follow it. */
export type FromDispatcher =
  | Start
  | Report
  | { readonly type: "warning"; readonly message: string }
  | { readonly type: "halted" };

export type ToRunner =
  | { readonly type: "programs"; readonly programs: ReadonlyMap<string, Program> }
  /** Close once the running programs have finished or, with `now`, have been ended. */
  | { readonly type: "retire"; readonly now: boolean }
  | Start;

export type FromRunner =
  | { readonly type: "spawned"; readonly ticket: number; readonly pid: number }
  | { readonly type: "signal"; readonly pid: number; readonly signal: "SIGTERM" | "SIGKILL" }
  | Ended;

/** What the dispatcher and the runner both call a rule. */
export function ruleId(repository: string, trigger: Trigger): string {
  return `${repository}/${trigger.key}`;
}
