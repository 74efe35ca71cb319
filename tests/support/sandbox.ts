import { equal } from "node:assert/strict";
import { dirname, resolve } from "pathe";
import { decode, encode } from "../../src/bytes.ts";
import type { Context } from "../../src/context.ts";
import { remove } from "../../src/files.ts";
import { findRepository } from "../../src/git/discover.ts";
import type { Repository } from "../../src/git/repository.ts";
import { selfCommand } from "../../src/program.ts";
import { tools } from "./tools.ts";

export interface RunOptions {
  readonly cwd?: string;
  readonly env?: Record<string, string>;
  readonly input?: string | Uint8Array;
}

export interface Ran {
  readonly code: number;
  readonly stdout: string;
  readonly stderr: string;
}

const built = Deno.env.get("WAYMARK_BIN");

/** The program under test: `WAYMARK_BIN`, or else the source. */
export const WAYMARK: readonly string[] = built ? [resolve(built)] : selfCommand({});

const CACHE = Deno.env.get("XDG_CACHE_HOME") ?? Deno.env.get("LOCALAPPDATA") ??
  `${Deno.env.get("HOME")}/${Deno.build.os === "darwin" ? "Library/Caches" : ".cache"}`;

/** What a child needs from the real environment to start at all, and to start quickly. */
const INHERITED = {
  PATH: Deno.env.get("PATH")!,
  DENO_DIR: Deno.env.get("DENO_DIR") ?? `${CACHE}/deno`,
  WAYMARK_CACHE: Deno.env.get("WAYMARK_CACHE") ?? `${CACHE}/waymark`,
  ...Deno.build.os === "windows" && { SYSTEMROOT: Deno.env.get("SYSTEMROOT")! },
};

/** A temporary folder with its own home and git settings. Relative paths start at `root`. */
export class Sandbox implements Disposable {
  readonly root = resolve(Deno.realPathSync(Deno.makeTempDirSync({ prefix: "waymark-" })));
  readonly env: Record<string, string>;
  /** What code under test has reported through `context().warn`. */
  readonly warnings: string[] = [];
  readonly #open = new DisposableStack();

  constructor({ newGit = false }: { newGit?: boolean } = {}) {
    this.env = { ...INHERITED, HOME: this.path("home"), GIT_CONFIG_NOSYSTEM: "1", NO_COLOR: "1" };
    if (newGit) this.env.PATH = `${dirname(tools.newGit!)}:${this.env.PATH}`;
    this.write(
      "home/.gitconfig",
      "[user]\n\tname = Dev\n\temail = dev@example.com\n[init]\n\tdefaultBranch = main\n" +
        "[maintenance]\n\tauto = false\n",
    );
  }

  path(...parts: string[]): string {
    return resolve(this.root, ...parts);
  }

  /** Writes a file, with the folders above it, and gives its path. */
  write(path: string, content: string | Uint8Array, mode?: number): string {
    const bytes = typeof content === "string" ? encode(content) : content;
    Deno.mkdirSync(dirname(this.path(path)), { recursive: true });
    Deno.writeFileSync(this.path(path), bytes, { mode });
    return this.path(path);
  }

  read(path: string): string {
    return Deno.readTextFileSync(this.path(path));
  }

  /** A command that sees only this sandbox's environment, for a test to start as it likes. */
  command(argv: readonly string[], options: RunOptions & Deno.CommandOptions = {}): Deno.Command {
    return new Deno.Command(argv[0], {
      stdout: "piped",
      stderr: "piped",
      ...options,
      args: argv.slice(1),
      cwd: this.path(options.cwd ?? "."),
      env: { ...this.env, ...options.env },
      clearEnv: true,
    });
  }

  /** Runs any program to its end, whatever its exit code. */
  async run(argv: readonly string[], { input = "", ...options }: RunOptions = {}): Promise<Ran> {
    const child = this.command(argv, { ...options, stdin: "piped" }).spawn();
    const bytes = typeof input === "string" ? encode(input) : input;
    const fed = ReadableStream.from([bytes]).pipeTo(child.stdin).catch(() => {});
    const [{ code, stdout, stderr }] = await Promise.all([child.output(), fed]);
    return { code, stdout: decode(stdout), stderr: decode(stderr) };
  }

  /** Runs Waymark in `cwd`, whatever its exit code. */
  waymark(cwd: string, args: readonly string[], options: RunOptions = {}): Promise<Ran> {
    return this.run([...WAYMARK, ...args], { ...options, cwd });
  }

  /** Runs Waymark in `cwd`, which must succeed, and gives its trimmed output. */
  async ok(cwd: string, ...args: string[]): Promise<string> {
    const { code, stdout, stderr } = await this.waymark(cwd, args);
    equal(code, 0, `waymark ${args.join(" ")}\n${stderr}`);
    return stdout.trim();
  }

  /** Runs stock git in `cwd`, which must succeed. It blocks: use `run` to reach a server in this process. */
  git(cwd: string, ...args: string[]): string {
    const { code, stdout, stderr } = this.command(["git", ...args], { cwd }).outputSync();
    equal(code, 0, `git ${args.join(" ")}\n${decode(stderr)}`);
    return decode(stdout).trim();
  }

  /** `git init`, giving the new folder's path. */
  init(name: string, ...flags: string[]): string {
    this.git(".", "init", "--quiet", ...flags, name);
    return this.path(name);
  }

  /** Writes files in a clone and commits everything, giving the commit's id. */
  commit(cwd: string, message: string, files: Record<string, string> = {}): string {
    for (const [name, content] of Object.entries(files)) this.write(`${cwd}/${name}`, content);
    this.git(cwd, "add", "--all");
    this.git(cwd, "commit", "--quiet", "--allow-empty", "--message", message);
    return this.git(cwd, "rev-parse", "HEAD");
  }

  /** Opens the repository at `cwd` until the sandbox is disposed of. */
  open(cwd: string): Repository {
    return this.#open.use(findRepository(this.path(cwd), this.env));
  }

  /** A context for calling verbs in this process. */
  context(cwd: string, now: () => Date = () => new Date()): Context {
    return { cwd: this.path(cwd), env: this.env, now, warn: (text) => this.warnings.push(text) };
  }

  [Symbol.dispose](): void {
    this.#open.dispose();
    remove(this.root);
  }
}
