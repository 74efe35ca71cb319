import { resolve } from "pathe";

const WINDOWS = Deno.build.os === "windows";

/**
 * The absolute path of a program, found as a shell in `cwd` would find it. Links are not followed,
 * since many programs act on the name that they were started by.
 */
export function findProgram(
  name: string,
  cwd: string,
  env: Readonly<Record<string, string>>,
): string | undefined {
  const searchPath = (env.PATH ?? env.Path ?? "").split(WINDOWS ? ";" : ":").filter(Boolean);
  const folders = /[\\/]/.test(name) ? ["."] : searchPath;
  const endings = WINDOWS ? ["", ".exe"] : [""];
  return folders
    .flatMap((folder) => endings.map((ending) => resolve(cwd, folder, name + ending)))
    .find(isExecutable);
}

function isExecutable(path: string): boolean {
  try {
    const { isFile, mode } = Deno.statSync(path);
    return isFile && (WINDOWS || (mode! & 0o111) !== 0);
  } catch {
    return false;
  }
}
