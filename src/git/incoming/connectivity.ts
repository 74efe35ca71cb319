import { readCommit } from "../commit.ts";
import type { Oid } from "../hash.ts";
import { corrupt, MissingObject, type ObjectType } from "../object.ts";
import type { Quarantine } from "../objects/quarantine.ts";
import { isCommit } from "../objects/store.ts";
import { Pace } from "../pace.ts";
import { selectObjects } from "../reach/select.ts";

/** What stands between some tips and a complete history. */
export interface Connectivity {
  /** Every blob that is missing; or else the first other object that is, and then no more. */
  readonly missing: readonly { readonly id: Oid; readonly type: ObjectType | "object" }[];
  /** Objects that did not come with the tips, and are not among those that `known` was seen to reach. */
  readonly adopted: readonly Oid[];
}

/**
 * Checks that everything the tips reach is in the quarantine or the repository. `known` are tips
 * whose history is complete; they are read lazily, so put the likely ones first.
 */
export async function checkConnectivity(
  quarantine: Quarantine,
  tips: readonly Oid[],
  known: Iterable<Oid>,
): Promise<Connectivity> {
  if (quarantine.isClosed() && tips.every((tip) => quarantine.holds(tip))) {
    return { missing: [], adopted: [] };
  }
  const pace = new Pace();
  try {
    const edge = await pace.run(edgeOf(quarantine, tips));
    const haves = enoughOf(known, edge);
    // Behind an edge that is known there is nothing to check, so the walk may end there.
    const ends = haves === edge ? edge.union(quarantine.repo.shallow()) : quarantine.repo.shallow();
    const history = { objects: quarantine, shallow: () => ends };
    const selection = await selectObjects(history, { wants: tips, haves });
    const missing = [];
    const adopted = [];
    for (const { id, type } of selection.having("chosen")) {
      if (pace.isDue()) await pace.rest();
      const found = type === "blob" ? quarantine.header(id)?.type : type;
      if (!found) missing.push({ id, type });
      else if (found !== type) throw corrupt("the history", `it uses the ${found} ${id} as a blob`);
      else if (!quarantine.holds(id)) adopted.push(id);
    }
    return { missing, adopted };
  } catch (error) {
    if (!(error instanceof MissingObject)) throw error;
    return { missing: [{ id: error.id, type: "object" }], adopted: [] };
  }
}

/** Where the new commits meet old history. Anything but a held commit counts as such a place. */
function* edgeOf(quarantine: Quarantine, tips: readonly Oid[]): Generator<void, Set<Oid>> {
  const edge = new Set<Oid>();
  const seen = new Set(tips);
  for (const id of seen) {
    if (!quarantine.holds(id) || !isCommit(quarantine, id)) edge.add(id);
    else for (const parent of readCommit(quarantine, id).parents) seen.add(parent);
    yield;
  }
  return edge;
}

/** The edge itself if all of it is known, as when a branch moves forward; else all that is known. */
function enoughOf(known: Iterable<Oid>, edge: ReadonlySet<Oid>): Iterable<Oid> {
  if (edge.size === 0) return edge;
  const unknown = new Set(edge);
  const all: Oid[] = [];
  for (const id of known) {
    if (unknown.delete(id) && unknown.size === 0) return edge;
    all.push(id);
  }
  return all;
}
