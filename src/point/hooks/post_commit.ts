import type { Env } from "../../context.ts";
import { failure } from "../../errors.ts";
import { readText } from "../../files.ts";
import type { Repository } from "../../git/repository.ts";
import { type GitHook, waymarkCall } from "./block.ts";
import { ownHooksFolder } from "./forwarding.ts";
import { gitHookStatus, installGitHook, uninstallGitHook } from "./install.ts";

/** Shell that succeeds if a capture is pending. In an ordinary clone it starts no process. */
export const PENDING_TEST = '{ [ -d .git ] && [ -z "${GIT_DIR-}" ] && point_dir=.git || ' +
  'point_dir=$(git rev-parse --git-dir); [ -d "$point_dir/point/pending" ]; }';

/** Whether commits finish a pending capture. */
export interface PointHookStatus {
  /** `composed`: a hook that the user or `enable` wrote calls `point _post-commit`. */
  readonly state: "installed" | "composed" | "outdated" | "foreign" | "absent";
  readonly path: string;
  /** What to add to another program's hook. */
  readonly line: string;
}

export function pointHookStatus(repo: Repository): PointHookStatus {
  const { state, path } = gitHookStatus(repo, postCommit(repo.env));
  const own = `${ownHooksFolder(repo)}/post-commit`;
  // Husky's generated hooks call the file of the same name one folder up.
  const caller = [path, own, own.replace("/_/", "/")]
    .find((file) => /^[^#\n]*point _post-commit/m.test(readText(file) ?? ""));
  const line = `${waymarkCall(repo.env, ["point", "_post-commit"])} || true`;
  const isComposed = caller && (state === "foreign" || state === "absent");
  return isComposed ? { state: "composed", path: caller, line } : { state, path, line };
}

/** Installs the `post-commit` hook. It never overwrites another. */
export function installPointHook(repo: Repository): PointHookStatus {
  const { state, path, line } = pointHookStatus(repo);
  if (state === "foreign") {
    throw failure(
      `${path} is another program's hook, and was left as it is`,
      `add this line to it: ${line}`,
    );
  }
  if (state !== "composed") installGitHook(repo, postCommit(repo.env));
  return pointHookStatus(repo);
}

/** Removes what `installPointHook` wrote. False if it was not there. */
export function uninstallPointHook(repo: Repository): boolean {
  return uninstallGitHook(repo, postCommit(repo.env));
}

function postCommit(env: Env): GitHook {
  const call = waymarkCall(env, ["point", "_post-commit"]);
  return { name: "post-commit", owner: "point", script: `${PENDING_TEST} || exit 0\n${call}` };
}
