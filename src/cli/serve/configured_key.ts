import type { Context } from "../../context.ts";
import { configOf } from "../../git/config.ts";
import { loadSettings } from "../../git/config/load.ts";
import { findRepositoryIfAny } from "../../git/discover.ts";
import { defaultKey, noKey } from "../../verbs/workspace.ts";

/** Git's `user.signingkey`. During a clone there is no repository yet, only the user's settings. */
export function configuredKey(context: Context): string {
  const { cwd, env } = context;
  using repo = findRepositoryIfAny(cwd, env);
  const config = repo?.config ?? configOf(loadSettings([], { env }), env);
  const key = defaultKey({ config }, context);
  if (key === undefined) throw noKey();
  return key;
}
