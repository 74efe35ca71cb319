/** Fetch and push between two repositories on this machine, with no git. */
import { MissingObject } from "../git/object.ts";
import { Quarantine } from "../git/objects/quarantine.ts";
import { checkConnectivity } from "../git/incoming/connectivity.ts";
import { packFor } from "../git/outgoing/pack_for.ts";
import type { Wanted } from "../git/reach/select.ts";
import { RefConflict, type RefUpdate } from "../git/refs/store.ts";
import type { Repository } from "../git/repository.ts";
import { receivePack } from "./packs.ts";
import { acceptance } from "./report.ts";
import type { PushOptions, PushResult } from "./transport.ts";

/** Copies what `wants` reach, less any blob that is gone, into a quarantine or else into `to`. */
export function copyObjects(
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
  const stale = updates.filter((update) => to.refs.get(update.name) !== update.from);
  const current = updates.filter((update) => !stale.includes(update));
  const isAborted = atomic && stale.length > 0;
  if (!isAborted && current.length > 0) {
    await admitObjects(from, to, current);
    try {
      to.refs.update(current);
    } catch (error) {
      if (!(error instanceof RefConflict)) throw error;
      return updates.map((update) => ({ update, status: "stale", reason: error.message }));
    }
  }
  return updates.map((update) => {
    if (stale.includes(update)) return { update, status: "stale", reason: "stale info" };
    return isAborted
      ? { update, status: "aborted", reason: "atomic push failed" }
      : acceptance(update);
  });
}

async function admitObjects(
  from: Repository,
  to: Repository,
  updates: readonly RefUpdate[],
): Promise<void> {
  const wants = updates.map((update) => update.to!);
  const haves = updates.flatMap((update) => update.from ?? []);
  using quarantine = new Quarantine(to);
  await copyObjects(from, to, { wants, haves }, quarantine);
  const { missing: [gap] } = await checkConnectivity(quarantine, wants, haves);
  if (gap) throw new MissingObject(gap.id);
  await quarantine.settle();
  quarantine.admit();
}
