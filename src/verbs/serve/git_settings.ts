import type { Context } from "../../context.ts";
import { configOf } from "../../git/config.ts";
import { loadSettings } from "../../git/config/load.ts";
import { findRepositoryIfAny } from "../../git/discover.ts";
import type { Repository } from "../../git/repository.ts";

/** Git's settings here. During a clone there is no repository yet, only the user's own. */
export function gitSettings({ cwd, env }: Context): Pick<Repository, "config" | "env"> {
  using repo = findRepositoryIfAny(cwd, env);
  return { config: repo?.config ?? configOf(loadSettings([], { env }), env), env };
}
