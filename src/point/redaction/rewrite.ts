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
import { redactContent, uniteContent } from "./content.ts";
import type { Removal } from "./edit.ts";
import { type Current, soundVersions, trueVersions } from "./versions.ts";

/** From each Point that is superseded to the one that now stands in for it. */
export type Replacements = ReadonlyMap<Oid, Oid>;

/** What to remove, and from which Points. */
export interface Edit extends Removal {
  readonly points: ReadonlySet<Oid>;
}

export interface Rewritten {
  readonly replaced: Replacements;
  /** From each false claim, and each Point that follows from it, to the Point that it would alter. */
  readonly forged: ReadonlyMap<Oid, Oid>;
  /** How many Points held what the edit removes. */
  readonly edited: number;
}

/**
 * Leaves one version of each Point: edited, with all its versions' redactions, and with parents
 * that are themselves the last versions. It moves no ref.
 */
export function rewrite(repo: Repository, catalog: Catalog, edit?: Edit): Rewritten {
  const replaced = new Map<Oid, Oid>();
  const forged = new Map<Oid, Oid>();
  let edited = 0;
  if (!edit && catalog.replacedIds().length === 0) return { replaced, forged, edited };
  const current = (id: Oid): Oid => replaced.get(id) ?? id;
  const needsWork = (claimed: readonly Outline[]): boolean =>
    claimed.length > 1 || edit?.points.has(claimed[0].id) ||
    claimed[0].parents.some((id) => replaced.has(id) || forged.has(id));

  inGroups(repo, (repo) => {
    // Lazily, as each step depends on what the ones before it replaced.
    for (const outlines of catalog.versions().values().filter(needsWork)) {
      const claimed = outlines.map(({ id }) => readPoint(repo, id));
      // An edit is for every Point that is here, whatever it claims.
      const groups = edit
        ? trueVersions(repo, claimed, current)
        : soundVersions(repo, claimed, current, forged);
      for (const versions of groups) {
        const latest = latestOf(versions);
        const united = latest.reduce((ours, theirs) => uniteContent(repo, ours, theirs));
        const isTarget = edit && versions.some(({ id }) => edit.points.has(id));
        const content = isTarget ? redactContent(repo, united, edit) : united;
        if (content !== united) edited++;
        const last = lastVersion(repo, latest, content, current);
        for (const { id } of versions) if (id !== last) replaced.set(id, last);
      }
    }
  });
  return { replaced, forged, edited };
}

/** The version that stands for the latest ones, written unless one of them has that content. */
function lastVersion(
  repo: Repository,
  latest: readonly Point[],
  content: Point,
  current: Current,
): Oid {
  const parents = [...new Set(content.manifest.parents.map(current))];
  if (content === latest[0] && parents.join() === content.manifest.parents.join()) {
    return content.id;
  }

  const replaces = [...new Set(latest.flatMap((point) => [...point.replaces, point.id]))];
  const manifest = { ...content.manifest, parents };
  return writePoint(repo, { ...content, manifest, replaces }, content.commit.author).id;
}

/** The versions that no other one replaces, in an order that is the same in every clone. */
function latestOf(versions: readonly Point[]): Point[] {
  const superseded = new Set(versions.flatMap(({ replaces }) => replaces));
  return versions.filter(({ id }) => !superseded.has(id)).sort((a, b) => a.id < b.id ? -1 : 1);
}
