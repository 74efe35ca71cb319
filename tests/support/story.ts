import { equal, match } from "node:assert/strict";
import { sshKeygen, type TestKeyFile } from "./keys.ts";
import { type Ran, type Sandbox, WAYMARK } from "./sandbox.ts";

/** Splits a command as a shell would, as far as double quotes go. */
function wordsOf(line: string): string[] {
  const words = [...line.matchAll(/"([^"]*)"|\S+/g)].map(([word, quoted]) => quoted ?? word);
  return words[0] === "waymark" ? [...WAYMARK, ...words.slice(1)] : words;
}

/** Someone at a terminal, in one folder of the sandbox, typing `waymark` and `git` commands. */
export class Typist {
  constructor(readonly box: Sandbox, readonly cwd: string = ".") {}

  /** Runs a command that must succeed, and gives its output. */
  async does(line: string): Promise<string> {
    const { code, stdout, stderr } = await this.#run(line);
    equal(code, 0, `${line}\n${stderr}`);
    return stdout.trim();
  }

  /** Runs a command that prints JSON. */
  async reads(line: string): Promise<ReturnType<typeof JSON.parse>> {
    return JSON.parse(await this.does(line));
  }

  /** Runs a command that must be refused for this reason: Waymark exits 3, and git has its own codes. */
  async isRefused(line: string, reason: RegExp): Promise<void> {
    const { code, stderr } = await this.#run(line);
    equal(
      line.startsWith("git") ? code !== 0 : code === 3,
      true,
      `${line}: exit ${code}\n${stderr}`,
    );
    match(stderr, reason);
  }

  #run(line: string): Promise<Ran> {
    return this.box.run(wordsOf(line), { cwd: this.cwd, env: { GIT_TERMINAL_PROMPT: "0" } });
  }
}

/** Keys from the real `ssh-keygen`, in the sandbox's `~/.ssh`. */
export async function keysFor(
  box: Sandbox,
  ...names: string[]
): Promise<Record<string, TestKeyFile>> {
  const folder = box.path("home/.ssh");
  Deno.mkdirSync(folder, { recursive: true });
  const keys = await Promise.all(names.map((name) => sshKeygen(folder, name)));
  return Object.fromEntries(names.map((name, index) => [name, keys[index]]));
}
