import { readText, remove, stat } from "../../files.ts";
import type { Oid } from "../hash.ts";
import { copyObjects } from "../outgoing/write_pack.ts";
import { INSTALLING } from "../pack/keep.ts";
import type { PackFile } from "../pack/pack_file.ts";
import {
  isPinned,
  isStockGcRunning,
  lockPacks,
  MERGED_PREFIX,
  ownPacks,
  removePacks,
  tryLockPacks,
} from "../pack/pack_folder.ts";
import type { Repository } from "../repository.ts";

/** This many packs of one size class become one, so each byte is copied about once a class. */
const CROWD = 16;
/** With this many packs, merging cannot wait for `git gc` to end: it must list them in one read. */
const TOO_MANY = 64;
/** The size classes that are quick to merge. Larger packs are left to `gc`. */
const CLASSES = [64 * 1024, 1024 * 1024, 8 * 1024 * 1024];

const merging = new WeakSet<Repository["database"]>();

/** Keeps the packs of many small pushes few. Costs nothing until there are enough to merge. */
export async function mergeSmallPacks(repo: Repository): Promise<void> {
  const { database } = repo;
  if (merging.has(database) || !crowdOf(repo, database.openPacks())) return;
  if (database.openPacks().length < TOO_MANY && isStockGcRunning(repo)) return;
  using locked = tryLockPacks(repo, "copying");
  if (!locked) return;
  merging.add(database);
  try {
    const crowd = crowdOf(repo, locked.packs)?.filter(isMergeable) ?? [];
    if (crowd.length > 1) await mergePacks(repo, crowd);
  } finally {
    merging.delete(database);
  }
}

/** Gathers the loose objects and all packs but the largest, without a walk or a search for deltas. */
export async function gatherNewObjects(repo: Repository): Promise<number> {
  using locked = await lockPacks(repo, "copying");
  const packs = locked.packs.filter(isMergeable).sort((a, b) => b.data.size - a.data.size).slice(1);
  const loose = repo.database.loose.list();
  return packs.length + loose.length < 2 ? 0 : await mergePacks(repo, packs, loose);
}

/** Replaces packs and loose objects with one pack that holds them all. Counts its objects. */
async function mergePacks(
  repo: Repository,
  packs: readonly PackFile[],
  loose: readonly Oid[] = [],
): Promise<number> {
  const ids = [...packs.flatMap((pack) => pack.list()), ...loose];
  using merged = await copyObjects(repo, ids, packs);
  merged.install(MERGED_PREFIX);
  removePacks(repo, packs);
  for (const id of loose) remove(repo.database.loose.pathOf(id));
  return merged.ids.size;
}

/** Replaces a pack with one of some of its objects, which stays pinned if the old one was. */
export async function replacePack(
  repo: Repository,
  pack: PackFile,
  ids: readonly Oid[],
): Promise<void> {
  const pins = ["keep", "promisor"].flatMap((extension) => {
    const content = readText(`${pack.stem}.${extension}`);
    return content === undefined || content === INSTALLING ? [] : [[extension, content]];
  });
  using successor = ids.length > 0 ? await copyObjects(repo, ids, [pack]) : undefined;
  successor?.install("pack", Object.fromEntries(pins));
  removePacks(repo, [pack]);
}

/** A pack of unreachable objects stays apart, as it records how long each has been so. */
function isMergeable(pack: PackFile): boolean {
  return !isPinned(pack) && !stat(`${pack.stem}.mtimes`);
}

function crowdOf(repo: Repository, packs: readonly PackFile[]): PackFile[] | undefined {
  if (packs.length < CROWD) return undefined;
  const classOf = ({ data }: PackFile): number => CLASSES.findIndex((size) => data.size <= size);
  const classes = Map.groupBy(ownPacks(repo, packs), classOf);
  return classes.entries().find(([size, { length }]) => size >= 0 && length >= CROWD)?.[1];
}
