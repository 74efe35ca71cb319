import { decode, encode } from "../bytes.ts";
import type { Env } from "../context.ts";
import { failure } from "../errors.ts";

/** Enough of a repository to run git in it. A `Repository` is one. */
export interface GitLocation {
  readonly gitDir: string;
  readonly workTree: string | null;
  readonly env: Env;
}

export interface GitOptions {
  readonly input?: Uint8Array | string;
  /** Set on top of the repository's environment. */
  readonly env?: Env;
  /** Where to run; the top of the work tree by default. */
  readonly cwd?: string;
  /** Exit codes beside 0 that are an answer, not an error. */
  readonly accept?: readonly number[] | "any";
}

export interface GitResult {
  readonly code: number;
  readonly stdout: Uint8Array;
  /** The output as text, without its final newline. */
  readonly text: string;
  readonly stderr: string;
}

/** What the user's git prints for a command that must succeed. */
export function git(at: GitLocation, args: readonly string[], options?: GitOptions): string {
  return runGit(at, args, options).text;
}

/** Runs the user's git and waits for it. */
export function runGit(
  at: GitLocation,
  args: readonly string[],
  options: GitOptions = {},
): GitResult {
  const command = commandOptions(at, args, options);
  if (options.input === undefined) {
    return resultOf(starting(() => new Deno.Command("git", command).outputSync()), args, options);
  }
  // Deno's own synchronous call cannot feed a child's input.
  const { status, stdout, stderr, error } = globalThis.process
    .getBuiltinModule("node:child_process")
    .spawnSync("git", command.args, { ...command, input: options.input, maxBuffer: Infinity });
  if (error && status === null) throw error;
  return resultOf({ code: status ?? 1, stdout, stderr }, args, options);
}

/** Runs the user's git without blocking. Prefer this when there is `input`: it starts sooner. */
export async function runGitAsync(
  at: GitLocation,
  args: readonly string[],
  options: GitOptions = {},
): Promise<GitResult> {
  const { input } = options;
  const command = commandOptions(at, args, options);
  if (input === undefined) {
    return resultOf(await starting(() => new Deno.Command("git", command).output()), args, options);
  }
  const child = starting(() => new Deno.Command("git", { ...command, stdin: "piped" }).spawn());
  const bytes = typeof input === "string" ? encode(input) : input;
  // A git that stops reading has failed, and its exit code says so better than the broken pipe.
  const fed = ReadableStream.from([bytes]).pipeTo(child.stdin).catch(() => {});
  const [output] = await Promise.all([child.output(), fed]);
  return resultOf(output, args, options);
}

interface CommandOptions {
  readonly args: string[];
  readonly cwd: string;
  readonly env: Record<string, string>;
  readonly clearEnv: true;
  readonly stdin: "null";
  readonly stdout: "piped";
  readonly stderr: "piped";
}

function commandOptions(
  { gitDir, workTree, env }: GitLocation,
  args: readonly string[],
  options: GitOptions,
): CommandOptions {
  // Where the caller's environment places the repository, its paths may be relative to another cwd.
  const located = !workTree || env.GIT_DIR || env.GIT_WORK_TREE;
  const place = located ? { GIT_DIR: gitDir, GIT_WORK_TREE: workTree ?? undefined } : {};
  const merged = Object.entries({ ...env, ...place, WAYMARK_KEY: undefined, ...options.env });
  return {
    args: [...args],
    cwd: options.cwd ?? workTree ?? gitDir,
    env: Object.fromEntries(
      merged.filter((pair): pair is [string, string] => pair[1] !== undefined),
    ),
    clearEnv: true,
    stdin: "null",
    stdout: "piped",
    stderr: "piped",
  };
}

function starting<T>(start: () => T): T {
  try {
    return start();
  } catch (error) {
    if (!(error instanceof Deno.errors.NotFound)) throw error;
    throw failure("this needs git, and there is none on the PATH", "install git, then try again");
  }
}

function resultOf(
  { code, stdout, stderr }: { code: number; stdout: Uint8Array; stderr: Uint8Array },
  args: readonly string[],
  { accept = [] }: GitOptions,
): GitResult {
  const said = decode(stderr).trim();
  if (code !== 0 && accept !== "any" && !accept.includes(code)) {
    const verb = args.find((arg) => /^[a-z-]+$/.test(arg) && !arg.startsWith("-"));
    throw failure(`git ${verb} failed: ${said.replace(/^(fatal|error): /, "") || `exit ${code}`}`);
  }
  return {
    code,
    stdout,
    stderr: said,
    get text(): string {
      return decode(stdout).replace(/\n$/, "");
    },
  };
}
