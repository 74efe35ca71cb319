/** Tells whether a Point ref may have moved, at a cost that does not grow with the Points. */
import { listFolder } from "../../files.ts";
import type { Oid } from "../../git/hash.ts";
import { isUnchanged, type Stamp, stampOf } from "../../git/refs/stamp.ts";
import type { Repository } from "../../git/repository.ts";
import { NODE_REFS } from "../refs.ts";

/** The Point refs as they were when the catalog was filled from them. */
export interface Mark {
  /** Where the Point Branches are, here and as fetched. */
  readonly tips: string;
  /** Stamps of the files that hold many refs, and of the folder of loose node refs. */
  readonly packed: Stamp;
  readonly folder: Stamp;
  /**
   * A sum over that folder's names. A save leaves the folder too fresh to stamp, and a node ref is
   * named for what it holds, so the names say as much.
   */
  readonly nodes: number;
}

/** The mark of the refs now. Take it before reading the node refs. */
export function markOf({ commonDir }: Repository, tips: readonly Oid[], before?: Mark): Mark {
  const path = `${commonDir}/${NODE_REFS}`;
  const folder = stampOf(path);
  const nodes = before && isUnchanged(before.folder, folder)
    ? before.nodes
    : sumOf(listFolder(path).map(({ name }) => name).filter((name) => !name.endsWith(".lock")));
  const packed = stampOf(`${commonDir}/packed-refs`, `${commonDir}/reftable/tables.list`);
  return { tips: tips.join(), packed, folder, nodes };
}

/** Whether it is certain that the refs reach the same Points at both marks. */
export function isSameMark(before: Mark, now: Mark): boolean {
  return isUnchanged(before.packed, now.packed) && before.nodes === now.nodes &&
    before.tips === now.tips;
}

/** The mark after our own new node refs. It is worked out, so it hides no other writer's. */
export function withNodes(mark: Mark, tips: readonly Oid[], nodes: readonly Oid[]): Mark {
  return { ...mark, tips: tips.join(), folder: null, nodes: mark.nodes + sumOf(nodes) };
}

function sumOf(ids: readonly string[]): number {
  return ids.reduce((sum, id) => sum + (parseInt(id.slice(0, 8), 16) || 1), 0);
}
