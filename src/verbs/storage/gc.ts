import { failure, messageOf } from "../../errors.ts";
import { listFolder, stat } from "../../files.ts";
import { ownPacks, tryLock } from "../../git/pack/pack_folder.ts";
import { type Repository, withoutFetching } from "../../git/repository.ts";
import { gatherNewObjects } from "../../git/upkeep/merge.ts";
import { repack, type Repacked } from "../../git/upkeep/repack.ts";
import { sweepTemporaries } from "../../git/upkeep/sweep.ts";
import type { Hub } from "../../hub/hub.ts";
import { purgeRedacted } from "../../hub/purge.ts";
import { hasOutgrown, needsGc } from "./needs_gc.ts";
import { eraseReplacedPoints } from "./points.ts";

/** Two weeks, as in git. */
const DEFAULT_GRACE_SECONDS = 14 * 86_400;

export interface GcOptions {
  /** Do only what is needed, if anything is. */
  readonly auto?: boolean;
  /** For how many seconds an object is kept once nothing reaches it. */
  readonly grace?: number;
}

/** How much room the objects take. */
export interface Footprint {
  readonly packs: number;
  readonly looseObjects: number;
  readonly bytes: number;
}

export interface GcResult extends Omit<Repacked, "broken"> {
  /** Half-written files of killed processes that were removed. */
  readonly swept: number;
  readonly before: Footprint;
  readonly after: Footprint;
}

const NOTHING: Repacked = { packed: 0, unreachable: 0, pruned: 0, broken: [] };

/** Finishes redactions, packs refs and objects, and removes what has long been unreachable. */
export async function gc(hub: Hub, options: GcOptions = {}): Promise<GcResult> {
  const { auto = false, grace = DEFAULT_GRACE_SECONDS } = options;
  const { context } = hub;
  using repo = withoutFetching(hub.repo);
  using _alone = lockGc(repo);
  const before = footprintOf(repo);
  const swept = sweepTemporaries(repo);

  let repacked = NOTHING;
  if (!auto || needsGc(repo)) {
    for (const finish of [() => purgeRedacted(hub), () => eraseReplacedPoints(hub.repo)]) {
      await finish().catch((error) =>
        context.warn(`a redaction could not be finished: ${messageOf(error)}`)
      );
    }
    repo.refs.pack();
    repacked = !auto || hasOutgrown(repo)
      ? await repack(repo, { now: context.now(), grace })
      : { ...NOTHING, packed: await gatherNewObjects(repo) };
  }
  const { broken, ...counts } = repacked;
  for (const { name, why } of broken) {
    context.warn(`${name} is broken, so nothing is pruned: ${why}`);
  }
  return { ...counts, swept, before, after: footprintOf(repo) };
}

function lockGc(repo: Repository): Disposable {
  if (repo.config.boolean("extensions.preciousObjects")) {
    throw failure(`${repo.commonDir} forbids removing packs, with extensions.preciousObjects`);
  }
  const lock = tryLock(repo, "gc.lock", { alone: true });
  if (!lock) throw failure("another gc is at work in this repository", "wait for it to end");
  return lock;
}

function footprintOf(repo: Repository): Footprint {
  const { database } = repo;
  const loose = database.loose.list().map((id) => database.loose.pathOf(id));
  const packed = listFolder(database.packFolder).map(({ name }) =>
    `${database.packFolder}/${name}`
  );
  return {
    packs: ownPacks(repo).length,
    looseObjects: loose.length,
    bytes: [...loose, ...packed].reduce((sum, path) => sum + (stat(path)?.size ?? 0), 0),
  };
}
