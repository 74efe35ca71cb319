/** Finds the Points that refs reach and the catalog does not yet know. */
import { failure, foreseen, WaymarkError } from "../../errors.ts";
import { readCommit } from "../../git/commit.ts";
import { type Oid, short } from "../../git/hash.ts";
import type { Repository } from "../../git/repository.ts";
import { entryAt } from "../../git/tree.ts";
import { MANIFEST_FILE, type Point, readPoint } from "../read.ts";

/** The Points that were found, parents first, and why the other commits are of no use. */
export interface Discovery {
  readonly points: readonly Point[];
  readonly faults: ReadonlyMap<Oid, WaymarkError>;
}

/** Reads back from the tips as far as what is known. A Point with a faulty ancestor is faulty. */
export function discover(
  repo: Repository,
  tips: readonly Oid[],
  isKnown: (id: Oid) => boolean,
): Discovery {
  prefetchManifests(repo, tips, isKnown);
  const points = new Map<Oid, Point>();
  const faults = new Map<Oid, WaymarkError>();
  const opened = new Map<Oid, Point>();
  // A stack rather than recursion, as a lineage is far deeper than the call stack.
  const stack = [...tips];
  while (stack.length > 0) {
    const id = stack.at(-1)!;
    const point = opened.get(id);
    if (points.has(id) || faults.has(id) || (!point && isKnown(id))) {
      stack.pop();
    } else if (point) {
      const fault = point.manifest.parents.map((parent) => faults.get(parent)).find(Boolean);
      if (fault) faults.set(id, fault);
      else points.set(id, point);
    } else {
      const read = attempt(repo, id);
      if (read instanceof WaymarkError) faults.set(id, read);
      else stack.push(...opened.set(id, read).get(id)!.manifest.parents);
    }
  }
  return { points: [...points.values()], faults };
}

function attempt(repo: Repository, id: Oid): Point | WaymarkError {
  try {
    return readPoint(repo, id);
  } catch (error) {
    const fault = foreseen(error);
    if (repo.objects.has(id)) return fault;
    return failure(`Point ${short(id)} is not in this clone`, "run `waymark point fetch`");
  }
}

/** A partial clone would otherwise ask its remote once for each Point. */
function prefetchManifests(
  { objects, config }: Repository,
  tips: readonly Oid[],
  isKnown: (id: Oid) => boolean,
): void {
  if (!config.settings.some(({ key }) => /\.(partialclonefilter|partialclone)$/.test(key))) return;
  const trees: Oid[] = [];
  const commits = new Set(tips);
  for (const id of commits) {
    if (isKnown(id) || objects.header(id)?.type !== "commit") continue;
    const { tree, parents } = readCommit(objects, id);
    trees.push(tree);
    for (const parent of parents) commits.add(parent);
  }
  objects.prefetch(trees);
  objects.prefetch(trees.flatMap((tree) => entryAt(objects, tree, MANIFEST_FILE)?.id ?? []));
}
