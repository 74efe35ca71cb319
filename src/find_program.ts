import { resolve } from "pathe";
import type { Env } from "./context.ts";

const WINDOWS = Deno.build.os === "windows";

/** The folders in a variable such as `PATH`. */
export function splitPaths(list: string = ""): string[] {
  return list.split(WINDOWS ? ";" : ":").filter(Boolean);
}

/**
 * The absolute path of a program, found as a shell in `cwd` would find it. Links are not followed,
 * since many programs act on the name that they were started by.
 */
export function findProgram(name: string, cwd: string, env: Env): string | undefined {
  const folders = /[\\/]/.test(name) ? ["."] : splitPaths(env.PATH ?? env.Path);
  const endings = WINDOWS ? ["", ".exe"] : [""];
  return folders
    .flatMap((folder) => endings.map((ending) => resolve(cwd, folder, name + ending)))
    .find(isExecutable);
}

/** False too for a path in a folder that this user may not enter, as the PATH often names. */
export function isExecutable(path: string): boolean {
  try {
    const { isFile, mode } = Deno.statSync(path);
    return isFile && (WINDOWS || (mode! & 0o111) !== 0);
  } catch {
    return false;
  }
}
