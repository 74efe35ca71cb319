import * as z from "zod/mini";
import type { Oid } from "../git/hash.ts";
import { trackingRef } from "../git/refs/name.ts";
import { currentBranch, type Repository } from "../git/repository.ts";
import { once } from "../once.ts";
import type { Catalog } from "./catalog.ts";
import { localPath, readLocal, writeLocal } from "./local.ts";
import { DEFAULT_BRANCH, headRef } from "./refs.ts";

const positionSchema = once(() =>
  z.object({
    version: z.literal(1),
    /** The current Point Branch. */
    branch: z.string(),
    /** The active parents: the Points that the conversation here follows on from. */
    parents: z.array(z.string()),
    /** Whether they were picked out, rather than being wherever the branch then was. */
    chosen: z.boolean(),
  })
);

/** Where a worktree stands among the Points, as `HEAD` is where it stands among the commits. */
export type Position = Omit<z.infer<ReturnType<typeof positionSchema>>, "version">;

const FILE = "position.json";

/** The worktree's position, following redactions. At first it is the tip of `master`. */
export function readPosition(repo: Repository, catalog: Catalog): Position {
  const { branch = DEFAULT_BRANCH, parents = [], chosen = false } =
    readLocal(positionSchema, localPath(repo, FILE)) ?? {};
  const present = parents.flatMap((id) => catalog.find(id)?.id ?? []);
  if (present.length > 0) return { branch, parents: present, chosen };
  const tip = repo.refs.get(headRef(branch)) ?? fetchedTip(repo, catalog, branch);
  return { branch, parents: tip ? [tip] : [], chosen: false };
}

export function writePosition(repo: Repository, position: Position): void {
  writeLocal(localPath(repo, FILE), { version: 1, ...position });
}

/** The tip of a branch as last fetched: from the code branch's remote, `origin`, or any other. */
export function fetchedTip(repo: Repository, catalog: Catalog, branch: string): Oid | undefined {
  const codeBranch = currentBranch(repo);
  const upstream = repo.config.get(`branch.${codeBranch}.remote`) ?? "origin";
  return [upstream, "origin", ...repo.config.subsections("remote")].values()
    .map((remote) => repo.refs.get(trackingRef(remote, headRef(branch))))
    .map((id) => id ? catalog.find(id)?.id : undefined)
    .find((id) => id !== undefined);
}

/** The parents of a new Point on a branch. A branch only moves forward, so its tip may be one more. */
export function parentsOnBranch(catalog: Catalog, parents: readonly Oid[], tip: Oid | null): Oid[] {
  return [...new Set(tip && !catalog.reaches(parents, tip) ? [...parents, tip] : parents)];
}

/**
 * What to resume or list when nothing is named: the active parents. Unless they were chosen, they
 * keep up with the branch, and if asked with its fetched tip too, so as not to miss a teammate's.
 */
export function activeTips(
  repo: Repository,
  catalog: Catalog,
  { fetched }: { fetched: boolean },
): Oid[] {
  const { branch, parents, chosen } = readPosition(repo, catalog);
  if (chosen) return parents;
  const tip = repo.refs.get(headRef(branch));
  const known = [...parents, tip && catalog.require(tip).id];
  if (fetched) known.push(fetchedTip(repo, catalog, branch) ?? null);
  return catalog.tipsAmong(known.flatMap((id) => id ?? []));
}
