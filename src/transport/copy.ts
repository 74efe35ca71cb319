/** Fetch and push between two repositories on this machine, with no git. */
import { MissingObject } from "../git/object.ts";
import { Quarantine } from "../git/objects/quarantine.ts";
import { checkConnectivity } from "../git/incoming/connectivity.ts";
import { packFor } from "../git/outgoing/pack_for.ts";
import { keepNewPacks } from "../git/pack/keep.ts";
import type { Wanted } from "../git/reach/select.ts";
import { RefConflict, type RefUpdate } from "../git/refs/store.ts";
import type { Repository } from "../git/repository.ts";
import { acceptance, rejection } from "./answers.ts";
import { receivePack } from "./packs.ts";
import type { PushOptions, PushResult } from "./transport.ts";

/** Copies what `wants` reach, less any blob that is gone, into a quarantine or else into `to`. */
export function copyHistory(
  from: Repository,
  to: Repository,
  wanted: Wanted,
  into?: Quarantine,
): Promise<void> {
  return receivePack(to, packFor(from, { ...wanted, mayLack: () => true }), into);
}

/** Moves refs in `to`, once it holds all that they reach. None of the updates may delete. */
export async function copyRefs(
  from: Repository,
  to: Repository,
  updates: readonly RefUpdate[],
  { atomic }: PushOptions,
): Promise<PushResult[]> {
  const stale = new Set(updates.filter(({ name, from }) => to.refs.get(name) !== from));
  const moving = atomic && stale.size > 0 ? [] : updates.filter((update) => !stale.has(update));
  try {
    if (moving.length > 0) await moveRefs(from, to, moving);
  } catch (error) {
    if (!(error instanceof RefConflict)) throw error;
    for (const update of moving) stale.add(update);
  }
  return updates.map((update) => {
    if (stale.has(update)) return rejection(update, "stale info");
    return moving.length > 0 ? acceptance(update) : rejection(update, "atomic push failed");
  });
}

async function moveRefs(
  from: Repository,
  to: Repository,
  updates: readonly RefUpdate[],
): Promise<void> {
  const wants = updates.map((update) => update.to!);
  const haves = updates.flatMap((update) => update.from ?? []);
  using quarantine = new Quarantine(to);
  await copyHistory(from, to, { wants, haves }, quarantine);
  const { missing: [gap] } = await checkConnectivity(quarantine, wants, haves);
  if (gap) throw new MissingObject(gap.id);
  await quarantine.settle();
  using _kept = keepNewPacks(to);
  quarantine.admit();
  to.refs.update(updates);
}
