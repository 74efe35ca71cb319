import type { Env } from "./context.ts";

/** The user's home folder, as git finds it. */
export function homeOf(env: Env): string | undefined {
  return env.HOME ?? env.USERPROFILE;
}

/** A path with a leading `~/` replaced by the home folder. */
export function expandHome(path: string, env: Env): string {
  const home = homeOf(env);
  return home && /^~(\/|$)/.test(path) ? home + path.slice(1) : path;
}
