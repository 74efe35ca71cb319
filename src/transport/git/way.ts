import { failure, type WaymarkError } from "../../errors.ts";
import type { Repository } from "../../git/repository.ts";
import type { GitOptions, GitResult } from "../../git/stock.ts";
import { displayName, type Remote } from "../remote.ts";
import { withoutCredentials } from "../url.ts";

/** A remote, as the user's git is to reach it. */
export interface Way {
  readonly repo: Repository;
  readonly remote: Remote;
  /** The name or URL to list and fetch. */
  readonly source: string;
  run(args: readonly string[], options?: GitOptions): Promise<GitResult>;
}

/** The error for a git command that did not reach its end. */
export function gitFailure(
  action: string,
  remote: Remote,
  { stderr, code }: GitResult,
): WaymarkError {
  const said = stderr.split("\n\n", 1)[0].replace(/^(fatal|error): /gm, "") || `exit ${code}`;
  const name = displayName(remote);
  return failure(
    `git could not ${action} ${name}: ${withoutCredentials(said)}`,
    `check that \`git ls-remote ${name}\` works, then try again`,
  );
}
