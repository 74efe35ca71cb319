import { stat } from "../../files.ts";
import { findProgram } from "../../find_program.ts";
import { type Agent, AGENTS } from "../../harness/adapter.ts";
import type { Env } from "../../context.ts";
import { WIRING } from "../wiring.ts";

/** The agents that are on the PATH, or have a folder in the user's home. */
export function installedAgents(env: Env): Agent[] {
  // On Windows, npm installs a program as a script.
  const onPath = (name: string): boolean =>
    [name, `${name}.cmd`].some((file) => findProgram(file, ".", env));
  return AGENTS.filter((agent) => onPath(agent) || isThere(WIRING[agent].home(env)));
}

/** The home folder may be one that this user cannot enter. */
function isThere(path: string): boolean {
  try {
    return stat(path) !== undefined;
  } catch {
    return false;
  }
}
