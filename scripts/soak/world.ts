import { equal } from "node:assert/strict";
import { decode } from "../../src/bytes.ts";
import type { Sandbox } from "../../tests/support/sandbox.ts";

/** Where a scenario plays out. What each round leaves stays there for the next. */
export class World {
  constructor(readonly box: Sandbox, readonly program: readonly string[]) {}

  /** Runs Waymark in `cwd`, which must succeed, and gives its trimmed output. */
  async ok(cwd: string, ...args: string[]): Promise<string> {
    const { code, stdout, stderr } = await this.box.run([...this.program, ...args], { cwd });
    equal(code, 0, `waymark ${args.join(" ")}\n${stdout}${stderr}`);
    return stdout.trim();
  }

  /** Starts Waymark in `cwd`, as the process to kill. */
  start(cwd: string, ...args: string[]): Attempt {
    const options = { cwd, stdin: "null", detached: true } as const;
    const child = this.box.command([...this.program, ...args], options).spawn();
    const outcome = child.output().then(async ({ code, signal, stdout, stderr }) => {
      await untilGroupEnds(child.pid);
      const killed = signal === "SIGKILL";
      if (!killed) equal(code, 0, `waymark ${args.join(" ")}\n${decode(stderr)}`);
      return { killed, stdout: decode(stdout).trim() };
    });
    return { outcome, kill: () => killIfRunning(child) };
  }
}

/** Work under way. */
export interface Attempt {
  readonly outcome: Promise<Outcome>;
  kill(): void;
}

export interface Outcome {
  /** If not, the work ended first, and so was acknowledged. */
  readonly killed: boolean;
  /** An id that was printed is acknowledged too, even if the kill came next. */
  readonly stdout: string;
}

/** One piece of work to interrupt. */
export interface Round {
  start(): Attempt;
  /** Goes on as a user would, with no clean-up, and throws if anything is lost or doubled. */
  recover(outcome: Outcome): Promise<void>;
}

export interface Stage {
  /** Those that must pass `git fsck` and `waymark fsck` after each round. */
  readonly repositories: readonly string[];
  prepare(round: number): Round | Promise<Round>;
}

export type Scenario = (world: World) => Stage | Promise<Stage>;

function killIfRunning(child: Deno.ChildProcess): void {
  try {
    child.kill("SIGKILL");
  } catch {
    // It has ended already, which its outcome will say.
  }
}

/** What a killed process had started runs on. Where nothing reaps it, it never seems to end. */
async function untilGroupEnds(leader: number): Promise<void> {
  for (let waited = 0; waited < 3000; waited += 10) {
    try {
      Deno.kill(-leader, 0);
    } catch {
      return;
    }
    await new Promise((resolve) => setTimeout(resolve, 10));
  }
}
