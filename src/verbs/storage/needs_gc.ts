import { listFolder } from "../../files.ts";
import { isMerged, isStockGcRunning, ownPacks } from "../../git/pack/pack_folder.ts";
import type { Repository } from "../../git/repository.ts";
import { leftoversIn } from "../../git/upkeep/sweep.ts";

/** Git's own thresholds for `gc --auto`. */
const MANY_PACKS = 50;
const MANY_OBJECTS = 6700;

/** Whether reading has become slower, or storage larger, than a `gc` would make it. Cheap. */
export function needsGc(repo: Repository): boolean {
  if (isStockGcRunning(repo)) return false;
  return ownPacks(repo).length > MANY_PACKS || looseEstimate(repo) > MANY_OBJECTS ||
    hasOutgrown(repo) ||
    leftoversIn(repo.database.packFolder).length > 0;
}

/** Whether enough has come since the last search for deltas to pay for another. */
export function hasOutgrown(repo: Repository): boolean {
  let [fresh, searched] = [looseEstimate(repo), 0];
  for (const pack of ownPacks(repo)) {
    if (isMerged(pack)) fresh += pack.index.count;
    else searched += pack.index.count;
  }
  return fresh > Math.max(MANY_OBJECTS, searched / 4);
}

/** Ids are spread evenly, so one of the 256 folders tells how many there are. */
function looseEstimate({ database }: Repository): number {
  return 256 * listFolder(`${database.folder}/17`).length;
}
