import type { ObjectStore } from "../../git/objects/store.ts";
import { isTree, readTree, type TreeEntry } from "../../git/tree.ts";
import { MAX_MERGED_PATHS } from "../limits.ts";

type Entry = TreeEntry | undefined;

/** Whether an entry is or holds a path that none of the others has. */
export type HasOwnPath = (entry: Entry, others: readonly Entry[]) => boolean;

/**
 * A rename is a path that went and another that came, so a side that has no path of its own has
 * renamed nothing. Once it has read too many folders, the function that this gives always says yes.
 */
export function ownPathFinder(objects: ObjectStore): HasOwnPath {
  let folders = 0;
  return function hasOwnPath(entry: Entry, others: readonly Entry[]): boolean {
    if (!entry) return false;
    const alike = others.flatMap((other) => other && isTree(other) === isTree(entry) ? other : []);
    if (alike.length === 0) return true;
    if (!isTree(entry) || alike.some(({ id }) => id === entry.id)) return false;
    if (++folders > MAX_MERGED_PATHS) return true;
    const listings = alike.map((other) => childrenOf(objects, other));
    return childrenOf(objects, entry).values().some((child) =>
      hasOwnPath(child, listings.map((listing) => listing.get(child.name)))
    );
  };
}

/** A folder's entries by name; none if it is absent. */
export function childrenOf(objects: ObjectStore, folder: Entry): Map<string, TreeEntry> {
  return new Map((folder ? readTree(objects, folder.id) : []).map((entry) => [entry.name, entry]));
}
