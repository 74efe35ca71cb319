import { syncFolder } from "../../files.ts";
import type { Oid } from "../hash.ts";
import { isCommit } from "../objects/store.ts";
import { dropCommitGraph, lockPacks } from "../pack/pack_folder.ts";
import { selectObjects } from "../reach/select.ts";
import { isStaged, worktreeHeads } from "../reach/worktrees.ts";
import type { Repository } from "../repository.ts";
import { replacePack } from "./merge.ts";
import { promiseTrees } from "./promise.ts";
import { dropFromReflogs } from "./reflogs.ts";
import { leftoversIn, sweepTemporaries } from "./sweep.ts";

export interface EraseOptions {
  /** The refs whose hold on these objects does not count. Whatever another ref reaches is spared. */
  vouchedFor(ref: string): boolean;
  /** Trees that stay reachable though a blob of theirs is gone, as those of redacted records do. */
  readonly holders?: readonly Oid[];
}

export interface Erasure {
  readonly erased: readonly Oid[];
  /** Kept because other history, or a staged file, has the very same object. */
  readonly spared: readonly Oid[];
}

/**
 * Removes objects from loose files and packs at once, and leaves stock git's `gc`, `fsck` and `push`
 * working. It can be run again, which is how an interrupted erasure is finished.
 */
export async function eraseObjects(
  repo: Repository,
  ids: Iterable<Oid>,
  { vouchedFor, holders = [] }: EraseOptions,
): Promise<Erasure> {
  repo.database.refresh();
  const present = [...new Set(ids)].filter((id) => repo.database.has(id));
  const spared = await stillNeeded(repo, present, vouchedFor);
  const erased = present.filter((id) => !spared.includes(id));
  // The promise comes first, so that stock git never finds a blob missing without it.
  const doomed = new Set(erased);
  await promiseTrees(repo, holders, doomed);
  // A killed erasure may have left a pack that no longer has an index, and so seems to hold nothing.
  if (erased.length > 0 || leftoversIn(repo.database.packFolder).length > 0) {
    await removeEverywhere(repo, doomed);
  }
  return { erased, spared };
}

async function stillNeeded(
  repo: Repository,
  ids: readonly Oid[],
  vouchedFor: (ref: string) => boolean,
): Promise<Oid[]> {
  if (ids.length === 0) return [];
  const tips = repo.refs.list().filter(({ name }) => !vouchedFor(name)).map(({ id }) => id);
  const head = vouchedFor(repo.refs.target("HEAD") ?? "HEAD") ? null : repo.refs.get("HEAD");
  const wants = [...tips, ...head ? [head] : [], ...worktreeHeads(repo)];
  const reached = await selectObjects(repo, { wants });
  const staged = isStaged(repo);
  return ids.filter((id) => reached.standingOf(id) === "chosen" || staged(id));
}

async function removeEverywhere(repo: Repository, doomed: ReadonlySet<Oid>): Promise<void> {
  const { database } = repo;
  using locked = await lockPacks(repo, "erasing");
  const commits = new Set([...doomed].filter((id) => isCommit(database, id)));
  if (commits.size > 0) {
    dropCommitGraph(repo);
    dropFromReflogs(repo, commits);
  }

  for (const pack of locked.packs) {
    if (!doomed.values().some((id) => pack.has(id))) continue;
    await replacePack(repo, pack, pack.list().filter((id) => !doomed.has(id)));
  }
  syncFolder(database.packFolder);

  for (const id of doomed) database.loose.remove(id);
  sweepTemporaries(repo);
}
