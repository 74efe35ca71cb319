import { listFolder, remove, stat } from "../../files.ts";
import type { Oid } from "../hash.ts";
import { searchDeltas, THOROUGH } from "../outgoing/delta_search.ts";
import { planPack } from "../outgoing/plan.ts";
import { copyObjects, writePack } from "../outgoing/write_pack.ts";
import { Pace } from "../pace.ts";
import { layoutOf } from "../pack/layout.ts";
import type { NewPack } from "../pack/new_pack.ts";
import type { PackFile } from "../pack/pack_file.ts";
import { dropCommitGraph, isPinned, lockPacks, removePacks } from "../pack/pack_folder.ts";
import { findReachable, type Reachable, rootsOf } from "../reach/reachable.ts";
import { selectObjects } from "../reach/select.ts";
import type { Selection } from "../reach/selection.ts";
import type { Repository } from "../repository.ts";
import { encodeTimes, timesOf } from "./cruft.ts";

export interface RepackOptions {
  readonly now: Date;
  /** For how many seconds an unreachable object is kept. */
  readonly grace: number;
}

export interface Repacked {
  readonly packed: number;
  /** Unreachable objects that are kept for now, and those that went. */
  readonly unreachable: number;
  readonly pruned: number;
  readonly broken: Reachable["broken"];
}

/**
 * Puts what is reachable in one pack, with deltas, and the rest in a cruft pack until its grace ends.
 *
 * It is safe beside other writers because it removes only the files that it listed at the start,
 * and only once their objects are on disk in new packs.
 */
export async function repack(repo: Repository, options: RepackOptions): Promise<Repacked> {
  const { database } = repo;
  using locked = await lockPacks(repo, "copying");
  const own = Map.groupBy(locked.packs, isPinned);
  const [packs = [], pinned = []] = [own.get(false), own.get(true)];
  const loose = database.loose.list();

  const now = Math.floor(options.now.getTime() / 1000);
  const { selection, broken } = await findReachable(repo);
  const { reachable, times } = sortOut(selection, { loose, packs, pinned }, now);
  const mayPrune = broken.length === 0 && !hasHiddenRoots(repo);
  const expired = [...times.keys()].filter((id) =>
    mayPrune && times.get(id)! + options.grace <= now
  );
  for (const id of expired) times.delete(id);

  using main = reachable.length > 0
    ? await packWithDeltas(repo, reachable, packs, selection)
    : null;
  using cruft = times.size > 0 ? await copyObjects(repo, times.keys(), packs) : null;
  main?.install();
  cruft?.install("pack", { mtimes: encodeTimes(cruft, times) });

  const counts = { packed: reachable.length, unreachable: times.size, broken };
  if (await isAnyRevived(repo, expired, selection)) return { ...counts, pruned: 0 };
  if (expired.length > 0) dropCommitGraph(repo);
  removePacks(repo, packs);
  for (const id of loose) remove(database.loose.pathOf(id));
  return { ...counts, pruned: expired.length };
}

/** The objects to keep, by their number in the selection, and since when each other is unreachable. */
function sortOut(
  selection: Selection,
  { loose, packs, pinned }: { loose: Oid[]; packs: PackFile[]; pinned: PackFile[] },
  now: number,
): { reachable: number[]; times: Map<Oid, number> } {
  const { ids } = selection;
  const isOurs = new Uint8Array(ids.size);
  const times = new Map<Oid, number>();
  const keeps = (number?: number): boolean => {
    const isChosen = number !== undefined && selection.standingAt(number) === "chosen";
    if (isChosen) isOurs[number] = 1;
    return isChosen;
  };
  for (const id of loose) if (!keeps(ids.numberOf(id))) times.set(id, now);
  for (const pack of packs) {
    const { count, index } = layoutOf(pack);
    const timeAt = timesOf(pack, now);
    for (let place = 0; place < count; place++) {
      if (keeps(ids.numberAt(index.ids, place * ids.width))) continue;
      const id = index.idAt(place);
      times.set(id, Math.max(timeAt(place), times.get(id) ?? 0));
    }
  }
  for (const id of pinned.flatMap((pack) => pack.list())) {
    const number = ids.numberOf(id);
    if (number !== undefined) isOurs[number] = 0;
    times.delete(id);
  }
  return { reachable: selection.numbers("chosen").filter((number) => isOurs[number]), times };
}

async function packWithDeltas(
  repo: Repository,
  numbers: readonly number[],
  packs: readonly PackFile[],
  selection: Selection,
): Promise<NewPack> {
  const pace = new Pace();
  const plan = await pace.run(planPack(selection.ids, numbers, packs));
  await pace.run(searchDeltas(repo.objects, plan, selection, { thin: false, effort: THOROUGH }));
  return await writePack(repo, plan);
}

/** An index, a reflog or a ref that we cannot open holds objects too. Git prunes there, not we. */
function hasHiddenRoots({ commonDir }: Repository): boolean {
  return ["index", "logs", "reftable", "worktrees"].some((name) => stat(`${commonDir}/${name}`)) ||
    hasUnreadableName(`${commonDir}/refs`);
}

/** A name that is not UTF-8 is listed with U+FFFD in it, and no file can be opened by that. */
function hasUnreadableName(folder: string): boolean {
  return listFolder(folder).some(({ name, isDirectory }) =>
    name.includes("\ufffd") || (isDirectory && hasUnreadableName(`${folder}/${name}`))
  );
}

/** Whether a ref that moved meanwhile has come to reach one of these objects. */
async function isAnyRevived(
  repo: Repository,
  ids: readonly Oid[],
  into: Selection,
): Promise<boolean> {
  if (ids.length === 0) return false;
  await selectObjects(repo, { wants: rootsOf(repo).map(({ id }) => id), into });
  return ids.some((id) => into.standingOf(id) === "chosen");
}
