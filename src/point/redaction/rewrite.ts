/**
 * A redaction writes new versions of Points, each naming the ids that it replaces. Those names are
 * the map that every clone applies, so that no copy of an old version is ever united with a new one.
 */
import type { Oid } from "../../git/hash.ts";
import type { Repository } from "../../git/repository.ts";
import type { Catalog } from "../catalog.ts";
import type { Outline } from "../catalog/outline.ts";
import { inGroups } from "../groups.ts";
import { type Point, readPoint } from "../read.ts";
import { writePoint } from "../write.ts";
import { uniteContent } from "./content.ts";
import { trueVersions } from "./versions.ts";

/** From each Point that is superseded to the one that now stands in for it. */
export type Replacements = ReadonlyMap<Oid, Oid>;

/** Changes a Point's content, or gives back the same Point. */
export interface Edit {
  appliesTo(id: Oid): boolean;
  apply(repo: Repository, point: Point): Point;
}

/**
 * Leaves one version of each Point: edited, with all its versions' redactions, and with parents
 * that are themselves the last versions. It moves no ref.
 */
export function rewrite(repo: Repository, catalog: Catalog, edit?: Edit): Replacements {
  if (!edit && catalog.replacedIds().length === 0) return new Map();
  return inGroups(repo, (repo) => rewriteAll(repo, catalog, edit));
}

function rewriteAll(repo: Repository, catalog: Catalog, edit?: Edit): Replacements {
  const replaced = new Map<Oid, Oid>();
  const current = (id: Oid): Oid => replaced.get(id) ?? id;

  const needsWork = (claimed: readonly Outline[]): boolean =>
    claimed.length > 1 || edit?.appliesTo(claimed[0].id) ||
    claimed[0].parents.some((id) => replaced.has(id));
  // Lazily, as each step depends on what the ones before it replaced.
  const versions = catalog.versions().values().filter(needsWork).flatMap((claimed) =>
    trueVersions(repo, claimed.map(({ id }) => readPoint(repo, id)), current)
  );

  for (const all of versions) {
    const isEdited = all.some(({ id }) => edit?.appliesTo(id));
    const latest = latestOf(all);
    const united = latest.reduce((ours, theirs) => uniteContent(repo, ours, theirs));
    const edited = isEdited ? edit!.apply(repo, united) : united;
    const newParents = [...new Set(edited.manifest.parents.map(current))];

    let last = edited;
    if (edited !== latest[0] || newParents.join() !== edited.manifest.parents.join()) {
      const replaces = [...new Set(latest.flatMap((point) => [...point.replaces, point.id]))];
      const manifest = { ...edited.manifest, parents: newParents };
      last = writePoint(repo, { ...edited, manifest, replaces }, edited.commit.author);
    }
    for (const point of all) if (point.id !== last.id) replaced.set(point.id, last.id);
  }
  return replaced;
}

/** The versions that no other one replaces, in an order that is the same in every clone. */
function latestOf(versions: readonly Point[]): Point[] {
  const superseded = new Set(versions.flatMap(({ replaces }) => replaces));
  return versions.filter(({ id }) => !superseded.has(id)).sort((a, b) => a.id < b.id ? -1 : 1);
}
