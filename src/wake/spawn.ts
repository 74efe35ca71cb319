import { concat, decode } from "../bytes.ts";
import { messageOf } from "../errors.ts";
import type { Outcome } from "../verbs/serve/wake_runs.ts";
import { within } from "../waiting.ts";
import type { Peer } from "../workers.ts";
import { KILL_GRACE_MS, MAX_OUTPUT_BYTES } from "./limits.ts";
import type { Program } from "./rule.ts";

/** Who looks after a program's process group, which takes more rights than starting it does. */
export interface Warden {
  spawned(pid: number): void;
  ended(pid: number): void;
  signal(pid: number, signal: "SIGTERM" | "SIGKILL"): void;
}

/** How long to wait for the last output, when a background child keeps the pipes open. */
const DRAIN_MS = 100;

/**
 * Runs a program with no shell and no input, as the leader of its own process group. The whole
 * group is ended at the program's timeout, or when `stop` aborts.
 */
export async function runProgram(
  program: Program,
  warden: Peer<Warden>,
  stop: AbortSignal,
): Promise<Outcome> {
  let child: Deno.ChildProcess;
  try {
    child = new Deno.Command(program.path, {
      args: [...program.args],
      cwd: program.cwd,
      clearEnv: true,
      env: program.env,
      stdin: "null",
      stdout: "piped",
      stderr: "piped",
      detached: true,
    }).spawn();
  } catch (error) {
    // The system says the same of a script that is there, if its interpreter is not.
    const hint = error instanceof Deno.errors.NotFound ? "; check its #! line, and for CRLF" : "";
    return { status: "failed", reason: messageOf(error) + hint, exitCode: null, output: "" };
  }

  warden.tell("spawned", child.pid);
  const tail = new Tail();
  const drained = Promise.all([tail.read(child.stdout), tail.read(child.stderr)]);
  const exited = await within(program.timeoutSeconds * 1000, child.status, stop);
  if (exited === undefined) {
    warden.tell("signal", child.pid, "SIGTERM");
    await within(KILL_GRACE_MS, Promise.all([child.status, drained]));
    warden.tell("signal", child.pid, "SIGKILL");
  }
  const { code, signal } = await child.status;
  await within(DRAIN_MS, drained);
  warden.tell("ended", child.pid);

  const ended = { exitCode: signal === null ? code : null, output: tail.text() };
  if (exited?.success) return { ...ended, status: "succeeded", reason: null };
  if (exited) return { ...ended, status: "failed", reason: signal ?? `exit ${code}` };
  if (stop.aborted) return { ...ended, status: "interrupted", reason: "wake was stopped" };
  return { ...ended, status: "timed-out", reason: `ran over ${program.timeoutSeconds}s` };
}

/** The end of what a program wrote, both streams together. */
class Tail {
  #kept = new Uint8Array();
  #total = 0;

  async read(stream: ReadableStream<Uint8Array>): Promise<void> {
    for await (const chunk of stream) {
      this.#kept = concat([this.#kept, chunk]).subarray(-MAX_OUTPUT_BYTES);
      this.#total += chunk.length;
    }
  }

  text(): string {
    const dropped = this.#total - this.#kept.length;
    return (dropped > 0 ? `[${dropped} earlier bytes not kept]\n` : "") + decode(this.#kept);
  }
}
