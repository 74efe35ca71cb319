import type { Context } from "../../context.ts";
import { findRepository } from "../../git/discover.ts";
import type { Repository } from "../../git/repository.ts";

/** What the Points verbs need. They work with no hub and no key, but a `Workspace` is one too. */
export interface Scope {
  readonly repo: Repository;
  readonly context: Context;
}

/** The scope of the repository that the caller is in. */
export function scopeOf(context: Context): Scope {
  return { repo: findRepository(context.cwd, context.env), context };
}
