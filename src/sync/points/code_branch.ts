/** The code that goes with Points in `point push --with-code`. */
import type { Env } from "../../context.ts";
import { failure, misuse, refusal } from "../../errors.ts";
import type { Oid } from "../../git/hash.ts";
import { branchName, branchRef, checkRefName } from "../../git/refs/name.ts";
import type { Ref, RefUpdate } from "../../git/refs/store.ts";
import { currentBranch, type Repository } from "../../git/repository.ts";
import { isAncestor } from "../../git/walk.ts";
import { POINT_REFS } from "../../point/refs.ts";

/** Where CI services name the branch that they checked out. A pull request's own comes first. */
const BRANCH_VARIABLES = [
  "GITHUB_HEAD_REF",
  "GITHUB_REF",
  "GITHUB_REF_NAME",
  "CI_MERGE_REQUEST_SOURCE_BRANCH_NAME",
  "CI_COMMIT_SOURCE_BRANCH",
  "CI_COMMIT_BRANCH",
  "CI_COMMIT_REF_NAME",
  "BUILDKITE_BRANCH",
  "CIRCLE_BRANCH",
  "BITBUCKET_BRANCH",
  "SYSTEM_PULLREQUEST_SOURCEBRANCH",
  "BUILD_SOURCEBRANCH",
  "CHANGE_BRANCH",
  "BRANCH_NAME",
];

/** When a tag is being built, some of those hold the tag's name. */
const TAG_VARIABLES = ["CI_COMMIT_TAG", "BUILDKITE_TAG", "CIRCLE_TAG", "TAG_NAME"];

/** `HEAD`'s commit, and the remote branch that it is for. */
export function codeToPush(repo: Repository, env: Env, chosen?: string): Ref {
  const branch = chosen ?? currentBranch(repo) ?? branchOfJob(env);
  if (!branch) {
    throw misuse(
      "HEAD is detached, and no CI variable names its branch",
      "say where the code goes with --code-branch NAME",
    );
  }
  const name = branchRef(branch);
  checkRefName(name);
  if (!name.startsWith("refs/heads/") || name.startsWith(POINT_REFS)) {
    throw misuse(`${branch} is not a code branch`, "name one with --code-branch NAME");
  }
  const id = repo.refs.get("HEAD");
  if (!id) throw failure(`${branch} has no commit yet`, "commit first, or leave out --with-code");
  return { name, id };
}

/** The update of the remote's branch, which must be a fast-forward: code is never merged here. */
export function codeUpdate(repo: Repository, { name, id }: Ref, from: Oid | null): RefUpdate {
  if (from === null || (repo.objects.has(from) && isAncestor(repo, from, id))) {
    return { name, from, to: id };
  }
  throw refusal(
    `the remote's ${branchName(name)} has commits that HEAD lacks, so nothing was pushed`,
    "take them in with `git pull --rebase`, then push again",
  );
}

function branchOfJob(env: Env): string | undefined {
  if (env.GITHUB_REF_TYPE === "tag" || TAG_VARIABLES.some((name) => env[name])) return undefined;
  const value = BRANCH_VARIABLES.map((name) => env[name]).find(Boolean);
  return value?.startsWith("refs/") && !value.startsWith("refs/heads/") ? undefined : value;
}
