import { readCommit } from "../../git/commit.ts";
import { isOid, type Oid } from "../../git/hash.ts";
import type { RefUpdate } from "../../git/refs/store.ts";
import type { Repository } from "../../git/repository.ts";
import { readTree } from "../../git/tree.ts";
import type { Catalog } from "../catalog.ts";
import { missingNodes } from "../record.ts";
import { listTips, nodeRef } from "../refs.ts";
import type { Replacements } from "./rewrite.ts";

/** Moves every Point ref to the last version of its Point, in one transaction. */
export function moveRefs(repo: Repository, catalog: Catalog, replaced: Replacements): void {
  if (replaced.size === 0) return;
  const updates: RefUpdate[] = [];
  for (const { name, id } of listTips(repo)) {
    const to = replaced.get(id);
    if (to) updates.push({ name, from: id, to: name.endsWith(`/nodes/${id}`) ? null : to });
  }
  const gone = [...replaced.keys()].filter((id) => repo.refs.get(nodeRef(id)) === id)
    .map((id) => ({ name: nodeRef(id), from: id, to: null }));
  repo.refs.update([...updates, ...missingNodes(repo, [...new Set(replaced.values())]), ...gone]);
  catalog.store.forgetUnreached();
}

/**
 * Deletes the objects of replaced Points. It works from what is left, so it also finishes the job
 * after a crash. Gives the old Points that some other ref keeps here.
 */
export async function eraseReplaced(repo: Repository, catalog: Catalog): Promise<Oid[]> {
  const old = catalog.replacedIds().filter((id) => catalog.find(id)?.id !== id);
  const objects = new Set(old.flatMap((id) => objectsOfPoint(repo, id)));
  if (objects.size === 0) return [];
  const { eraseObjects } = await import("../../git/upkeep/erase.ts");
  const { spared } = await eraseObjects(repo, objects, { vouchedFor: () => false });
  const kept = new Set(spared);
  return old.filter((id) => kept.has(id));
}

/** Anyone can write a trailer, so only what has the shape of a Point is ever erased for one. */
function objectsOfPoint({ objects }: Repository, id: Oid): Oid[] {
  if (!isOid(objects.hash, id) || objects.header(id)?.type !== "commit") return [];
  const { tree } = readCommit(objects, id);
  const files = objects.has(tree) ? readTree(objects, tree) : [];
  const isPoint = /^manifest\.json session\.(jsonl|md)$/.test(
    files.map(({ name }) => name).join(" "),
  );
  // The tree, which holds no words, goes last: after a crash it is how the rest is known.
  return isPoint ? [...files.map((file) => file.id), id, tree] : [];
}
