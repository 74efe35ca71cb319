import type { Env } from "../context.ts";
import { type ErrorKind, failure, messageOf, WaymarkError } from "../errors.ts";
import { red, yellow } from "./style.ts";
import { ClosedOutput, type Terminal } from "./terminal.ts";

const EXIT_CODES: Readonly<Record<ErrorKind, number>> = {
  "failed": 1,
  "not-found": 1,
  "usage": 2,
  "refused": 3,
};

/** What to do about the faults that the system reports, by how it words them. */
const SYSTEM_HINTS: readonly (readonly [RegExp, string])[] = [
  [/no space left|quota exceeded|disk is full/i, "free some disk space, then try again"],
  [/read-?only/i, "work in a copy that you can write to"],
  [/permission denied|access is denied/i, "check who owns that path, and its permissions"],
  [/no such file|cannot find/i, "check the path"],
  [/is a directory/i, "name a file, not a folder"],
  [/too many open files/i, "raise the limit with `ulimit -n`"],
];

/** Says what went wrong and what to do about it, and gives the exit code. */
export function report(thrown: unknown, terminal: Terminal, env: Env): number {
  if (thrown instanceof ClosedOutput) return 0;
  const error = explain(thrown);
  terminal.note(`${red("error:")} ${error.message}`);
  if (error.hint) terminal.note(`${yellow("hint:")} ${error.hint}`);
  if (env.WAYMARK_DEBUG && thrown instanceof Error) terminal.note(String(thrown.stack));
  return EXIT_CODES[error.kind];
}

function explain(thrown: unknown): WaymarkError {
  if (thrown instanceof WaymarkError) return thrown;
  // When cleaning up fails too, the first fault is the cause.
  if (thrown instanceof SuppressedError) return explain(thrown.suppressed);
  const message = messageOf(thrown).replace(/ \(os error \d+\)/, "");
  const special = /^Requires all access to (".*")/.exec(message)?.[1];
  if (special) {
    return failure(
      `${special} is closed to Waymark, as Deno keeps it out of /dev, /proc and /sys`,
      "use a path elsewhere, or `-` for stdin",
    );
  }
  const hint = SYSTEM_HINTS.find(([wording]) => wording.test(message))?.[1];
  return failure(message, hint ?? "run again with WAYMARK_DEBUG=1 to see where this happened");
}
