import { join } from "pathe";
import { stat } from "../../files.ts";
import { type Agent, AGENTS } from "../../harness/adapter.ts";
import type { Env } from "../../context.ts";
import { WIRING } from "../wiring.ts";

/** The agents that are on the PATH, or have a folder in the user's home. */
export function installedAgents(env: Env): Agent[] {
  const windows = Deno.build.os === "windows";
  const folders = (env.PATH ?? env.Path ?? "").split(windows ? ";" : ":").filter(Boolean);
  const endings = windows ? [".exe", ".cmd"] : [""];
  const onPath = (name: string): boolean =>
    folders.some((folder) => endings.some((ending) => isThere(join(folder, name + ending))));
  return AGENTS.filter((agent) => isThere(WIRING[agent].home(env)) || onPath(agent));
}

/** The PATH often names folders that this user may not enter. */
function isThere(path: string): boolean {
  try {
    return stat(path) !== undefined;
  } catch {
    return false;
  }
}
