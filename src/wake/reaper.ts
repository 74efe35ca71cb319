/**
 * Woken programs must not outlive wake, even if that is killed. So a second Waymark process, the
 * reaper, is told their ids through a pipe, and ends them when the system closes that pipe.
 */
import { decode, encode } from "../bytes.ts";
import type { Context } from "../context.ts";
import { messageOf } from "../errors.ts";
import { selfCommand } from "../program.ts";
import { sleep } from "../waiting.ts";
import { KILL_GRACE_MS } from "./limits.ts";

interface Piped {
  readonly child: Deno.ChildProcess;
  readonly pipe: WritableStreamDefaultWriter<Uint8Array>;
}

/** Wake's end of the pipe. The process starts with the first program. */
export class Reaper {
  readonly #running = new Set<number>();
  #process: Piped | undefined;

  constructor(private readonly context: Context) {}

  started(pid: number): void {
    this.#running.add(pid);
    this.#tell();
  }

  ended(pid: number): void {
    if (this.#running.delete(pid) && this.#process) this.#tell();
  }

  /** Ends the reaper, unless a runner that crashed has left it work. */
  async dismiss(): Promise<void> {
    if (this.#running.size === 0) await this.#process?.child[Symbol.asyncDispose]();
  }

  /** Each line lists all that are running, so a reaper that was replaced has missed nothing. */
  async #tell(): Promise<void> {
    try {
      this.#process ??= this.#start();
      await this.#process.pipe.write(encode(`${[...this.#running].join(" ")}\n`));
    } catch (error) {
      this.#process = undefined;
      if (this.#running.size === 0) return;
      this.context.warn(`programs would outlive a killed wake: ${messageOf(error)}`);
    }
  }

  #start(): Piped {
    const [program, ...args] = [...selfCommand(this.context.env), "wake", "_reap"];
    const streams = { stdin: "piped", stdout: "null", stderr: "null" } as const;
    const child = new Deno.Command(program, { args, ...streams, detached: true }).spawn();
    return { child, pipe: child.stdin.getWriter() };
  }
}

/** The reaper's end: waits for the pipe to close, and ends the programs on its last whole line. */
export async function reap(pipe: AsyncIterable<Uint8Array>): Promise<void> {
  let lines = ["", ""];
  for await (const chunk of pipe) lines = (lines.join("\n") + decode(chunk)).split("\n").slice(-2);
  const pids = lines[0].split(" ").filter(Boolean).map(Number);
  if (pids.length === 0) return;
  for (const pid of pids) signalGroup(pid, "SIGTERM");
  await sleep(KILL_GRACE_MS);
  for (const pid of pids) signalGroup(pid, "SIGKILL");
}

/** Signals a program and everything that it started. */
export function signalGroup(pid: number, signal: Deno.Signal): void {
  // To `kill`, 0 and 1 would mean our own group and every process.
  if (!(pid > 1)) return;
  try {
    if (Deno.build.os !== "windows") Deno.kill(-pid, signal);
    else new Deno.Command("taskkill", { args: ["/T", "/F", "/PID", `${pid}`] }).outputSync();
  } catch {
    // The group has already gone.
  }
}
