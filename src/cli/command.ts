import type { Context } from "../context.ts";
import type { Right } from "../program.ts";
import type { Flags, Values } from "./flags.ts";
import type { Terminal } from "./terminal.ts";

/** What is known of a command before its code loads. */
export interface CommandEntry {
  /** Its words, as in `task claim`. A word that starts with `_` is left out of the help. */
  readonly name: string;
  readonly brief: string;
  /** Every other right is revoked before `load` is called. */
  readonly needs: readonly Right[];
  readonly load: () => Promise<{ readonly default: Command }>;
}

/** Finding a repository and git's settings. `sys` is the user id, to check who owns it. */
export const READS: readonly Right[] = ["read", "env", "sys"];
/** Also changing it, or its index. */
export const WRITES: readonly Right[] = [...READS, "write"];
/** Also starting programs: `ssh-keygen`, or git for the work tree, reftable and partial clones. */
export const RUNS: readonly Right[] = [...WRITES, "run"];
/** Also speaking HTTP itself. */
export const CONNECTS: readonly Right[] = [...RUNS, "net"];

/** One call of a command. */
export interface Call<F extends Flags = Flags> {
  readonly flags: Values<F>;
  readonly args: readonly string[];
  readonly context: Context;
  readonly terminal: Terminal;
}

export interface Command<F extends Flags = Flags> {
  /** The arguments as help shows them: `[REPO] TASK`, `P...`. Their count is checked from this. */
  readonly args?: string;
  /** Keyed in camel case: `sessionId` is `--session-id`. */
  readonly flags?: F;
  /** More than the entry's brief says, for `--help`. */
  readonly details?: string;
  /** One or more lines that a user could type. */
  readonly example: string;
  /** Fails by throwing: the kind of a `WaymarkError` decides the exit code. */
  run(call: Call<F>): void | Promise<void>;
}

/** Declares a command, giving `run` the types of its flags. */
export function command<F extends Flags>(definition: Command<F>): Command {
  return definition as unknown as Command;
}
