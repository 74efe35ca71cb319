/** Where a branch is. A clone may know one only as its remote's. */
import type { Oid } from "../../git/hash.ts";
import { branchName, branchRef } from "../../git/refs/name.ts";
import { currentBranch, type Repository } from "../../git/repository.ts";
import { enabledRemotes } from "../../sync/settings.ts";

/** A branch's tip here, or else on any remote. */
export function findBranch(repo: Repository, name: string): Oid | null {
  return repo.refs.get(branchRef(name)) ?? tracked(repo, repo.config.subsections("remote"), name);
}

/** The tip that a merge would build on: in a clone that syncs, the remote's, as last fetched. */
export function baseTip(repo: Repository, base: string): Oid | null {
  return tracked(repo, enabledRemotes(repo), base) ?? repo.refs.get(base);
}

/** The base of a pull request that names none. */
export function defaultBranch(repo: Repository): string {
  if (repo.workTree === null) return currentBranch(repo) ?? "main";
  return repo.refs.target("refs/remotes/origin/HEAD")?.replace("refs/remotes/origin/", "") ??
    "main";
}

function tracked({ refs }: Repository, remotes: readonly string[], name: string): Oid | null {
  const tips = remotes.map((remote) => refs.get(`refs/remotes/${remote}/${branchName(name)}`));
  return tips.find(Boolean) ?? null;
}
