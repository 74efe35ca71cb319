import { resolve } from "pathe";
import type { Env } from "./context.ts";

/** The kinds of right that Deno can grant. FFI and remote imports are never among them. */
export const RIGHTS = ["read", "write", "env", "sys", "run", "net"] as const;
export type Right = (typeof RIGHTS)[number];

/** The most that any command may do. The source, offline and compiled forms all start with these. */
export const RUNTIME_FLAGS: readonly string[] = [
  "--no-prompt",
  ...RIGHTS.map((right) => `--allow-${right}`),
  "--deny-ffi",
  "--deny-import",
  "--unstable-worker-options",
];

const fromSource = import.meta.url.endsWith(".ts");

/** Where Waymark's own code is. A worker that loads more of it on demand must be able to read this. */
export const PROGRAM_FOLDER: string = import.meta.dirname!;

/** The program and leading arguments that start this Waymark again, for hooks and settings. */
export function selfCommand(env: Env): string[] {
  if (Deno.build.standalone) return [Deno.execPath()];
  if (!fromSource) return [resolve(env.WAYMARK_LAUNCHER ?? "waymark")];
  const root = resolve(PROGRAM_FOLDER, "..");
  const config = `--config=${root}/deno.json`;
  return [Deno.execPath(), "run", "--quiet", config, ...RUNTIME_FLAGS, `${root}/main.ts`];
}

/**
 * Where a worker's code is, given its path below `src/`, such as `"wake/wake_worker.ts"`. The
 * build bundles every `*_worker.ts` and keeps that path.
 */
export function workerUrl(path: `${string}_worker.ts`): URL {
  return new URL(fromSource ? path : `src/${path.replace(/\.ts$/, ".js")}`, import.meta.url);
}

/** A word that a POSIX shell reads back as it is. */
export function shellQuote(word: string): string {
  return /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;
}
