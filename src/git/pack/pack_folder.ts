/** Changing which packs a repository has, beside other processes that read and change them too. */
import { basename, dirname } from "pathe";
import { ifPresent, listFolder, openInFolder, remove, stat } from "../../files.ts";
import { sleep } from "../../waiting.ts";
import type { Repository } from "../repository.ts";
import type { PackFile } from "./pack_file.ts";

/** Names a pack that was put together from others, with no search for deltas between them. */
export const MERGED_PREFIX = "merged";

const RETRY_MS = 20;
/** A `git gc` that was killed leaves its marker, so one older than this is not believed. */
const STOCK_GC_MS = 10 * 60_000;
/** What a pack's index is renamed to end with while the pack is removed. Git then sees neither. */
export const GOING = "going";
const COMPANIONS = ["rev", "bitmap", "mtimes", "promisor", "keep"];

/** The repository's own packs, not those that it borrows. */
export function ownPacks(
  { database }: Repository,
  packs: readonly PackFile[] = database.packs(),
): PackFile[] {
  return packs.filter(({ stem }) => dirname(stem) === database.packFolder);
}

/** Whether a pack has had no search for deltas since it was put together. */
export function isMerged({ stem }: PackFile): boolean {
  return stem.startsWith(MERGED_PREFIX, stem.lastIndexOf("/") + 1);
}

/** Whether git must leave this pack as it is: it is marked to be kept, or stands for a promise. */
export function isPinned({ stem }: PackFile): boolean {
  return Boolean(stat(`${stem}.keep`) ?? stat(`${stem}.promisor`));
}

/** Whether `git gc` seems to be running. It loses nothing if a pack goes meanwhile, but may give up. */
export function isStockGcRunning({ commonDir }: Repository): boolean {
  const started = stat(`${commonDir}/gc.pid`)?.mtime?.getTime() ?? -Infinity;
  return Date.now() - started < STOCK_GC_MS;
}

/** Removes packs whose objects are to go, or are safe in a `NewPack` that is not yet disposed of. */
export function removePacks({ database }: Repository, packs: readonly PackFile[]): void {
  if (packs.length === 0) return;
  const names = new Set(listFolder(database.packFolder).map(({ name }) => name));
  for (const name of names) {
    if (name.startsWith("multi-pack-index")) remove(`${database.packFolder}/${name}`);
  }
  for (const { stem } of packs) {
    ifPresent(() => Deno.renameSync(`${stem}.idx`, `${stem}.${GOING}`));
    const present = COMPANIONS.filter((extension) => names.has(`${basename(stem)}.${extension}`));
    for (const extension of ["pack", ...present, GOING]) remove(`${stem}.${extension}`);
  }
  database.refresh();
}

/**
 * Whoever copies objects between packs shares this lock, and whoever erases objects holds it alone,
 * so that no copy in progress can bring one back. It ends with its file, or with its process.
 */
export type PacksLock = "copying" | "erasing";

/** The lock, and the repository's own packs as they were once it was taken. */
export interface LockedPacks extends Disposable {
  readonly packs: readonly PackFile[];
}

/** Takes the lock, unless that would mean waiting. */
export function tryLockPacks(repo: Repository, purpose: PacksLock): LockedPacks | undefined {
  using stack = new DisposableStack();
  if (!stack.use(tryLock(repo, "packs.lock", { alone: purpose === "erasing" }))) return undefined;
  const { packs } = stack.use(repo.database.snapshot());
  return Object.assign(stack.move(), { packs: ownPacks(repo, packs) });
}

/** Takes the system's lock on one of Waymark's files, unless that would mean waiting. */
export function tryLock(
  repo: Repository,
  name: string,
  { alone }: { alone: boolean },
): Disposable | undefined {
  const options = { read: true, write: true, create: true };
  const file = openInFolder(`${repo.commonDir}/waymark/${name}`, options);
  if (file.tryLockSync(alone)) return file;
  file.close();
}

/** Takes the lock, however long that takes. */
export async function lockPacks(repo: Repository, purpose: PacksLock): Promise<LockedPacks> {
  while (true) {
    const lock = tryLockPacks(repo, purpose);
    if (lock) return lock;
    await sleep(RETRY_MS);
  }
}

/** Git's cache of commits, which must not list one that is gone. Git rebuilds it at its next `gc`. */
export function dropCommitGraph({ database }: Repository): void {
  remove(`${database.folder}/info/commit-graph`);
  remove(`${database.folder}/info/commit-graphs`);
}
