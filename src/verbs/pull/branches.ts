/** Where a branch is. A clone may know one only as its remote's. */
import { failure, foreseen } from "../../errors.ts";
import { type Oid, short } from "../../git/hash.ts";
import { branchRef, trackingRef } from "../../git/refs/name.ts";
import { currentBranch, type Repository } from "../../git/repository.ts";
import { enabledRemotes } from "../../sync/settings.ts";
import { linkTo } from "../../sync/upstream.ts";
import type { Workspace } from "../workspace.ts";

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
    ["main", "master"].find((name) => findBranch(repo, name)) ?? "main";
}

/**
 * In a clone that syncs, brings the remote's tip of a base, and a head that is to be merged into it.
 * Gives that tip and the ref that tracks it here, which it does not move.
 */
export async function fetchBase(
  workspace: Workspace,
  base: string,
  head: Oid,
): Promise<{ tip: Oid | null; tracking: string } | undefined> {
  const { repo } = workspace;
  const [remote] = enabledRemotes(repo);
  if (remote === undefined) return undefined;
  const { transport } = await linkTo(workspace, remote);
  const tracking = trackingRef(remote, base);
  const tip = (await transport.listRefs([base])).get(base) ?? null;
  const wants = [...tip ? [{ name: base, id: tip }] : [], { name: head, id: head }];
  const haves = [tracking, base, "HEAD"].flatMap((ref) => repo.refs.get(ref) ?? []);
  await transport.fetch(wants.filter(({ id }) => !repo.objects.has(id)), { haves }).catch(
    (error) => {
      if (repo.objects.has(head)) throw error;
      throw failure(foreseen(error).message, `check that a branch with ${short(head)} is pushed`);
    },
  );
  return { tip, tracking };
}

function tracked({ refs }: Repository, remotes: readonly string[], name: string): Oid | null {
  return remotes.map((remote) => refs.get(trackingRef(remote, name))).find(Boolean) ?? null;
}
