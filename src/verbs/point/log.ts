import type { Oid } from "../../git/hash.ts";
import type { Repository } from "../../git/repository.ts";
import { type Catalog, openCatalog } from "../../point/catalog.ts";
import type { Outline } from "../../point/catalog/outline.ts";
import type { Manifest } from "../../point/manifest.ts";
import { activeTips } from "../../point/position.ts";
import { listTips, shortName } from "../../point/refs.ts";
import { resolvePoint } from "../../point/resolve.ts";
import type { Scope } from "./scope.ts";

/** A Point in a listing. */
export interface LogEntry {
  readonly id: Oid;
  readonly manifest: Manifest;
  /** The Point Branches whose tip it is, as `master` or `origin/master`. */
  readonly branches: readonly string[];
}

/** Which Points to go through, newest first. */
export interface Range {
  /** Names of tips; the active ones by default. */
  readonly tips?: readonly string[];
  readonly all?: boolean;
  /** The `nextCursor` of the page before. */
  readonly cursor?: string;
}

export interface LogPage {
  /** Children come before their parents. */
  readonly items: readonly LogEntry[];
  readonly nextCursor: string | null;
}

/** The Points that some tips reach, or all of them. */
export function logPoints(
  scope: Scope,
  options: Range & { readonly limit?: number } = {},
): LogPage {
  using catalog = openCatalog(scope.repo);
  const { limit = Infinity } = options;
  const branches = branchesByTip(scope.repo);
  const after = options.cursor ? catalog.require(options.cursor).id : undefined;
  const tips = tipsOf(scope, catalog, options);
  const points = catalog.walk(tips, after).take(limit + 1).toArray();
  const items = points.slice(0, limit)
    .map(({ id, manifest }) => ({ id, manifest, branches: branches.get(id) ?? [] }));
  return { items, nextCursor: points.length > limit ? items.at(-1)?.id ?? null : null };
}

/** As `logPoints`, with only what a line shows, which is several times quicker on a long lineage. */
export function* outlinePoints(
  scope: Scope,
  { limit = Infinity, ...range }: Omit<Range, "cursor"> & { readonly limit?: number },
): Generator<Outline> {
  using catalog = openCatalog(scope.repo);
  const outlines = catalog.outlines(tipsOf(scope, catalog, range));
  yield* limit === Infinity ? outlines : outlines.take(limit);
}

/** The names of the Point Branches, here and fetched, by the Point that each is at. */
export function branchesByTip(repo: Repository): Map<Oid, string[]> {
  const heads = listTips(repo)
    .filter(({ name, id }) => !name.endsWith(`/nodes/${id}`));
  return new Map(
    Map.groupBy(heads, ({ id }) => id).entries()
      .map(([id, refs]) => [id, refs.map(({ name }) => shortName(name))]),
  );
}

function tipsOf({ repo, context }: Scope, catalog: Catalog, range: Range): Oid[] | undefined {
  if (range.all) {
    for (const fault of catalog.faults()) context.warn(`left out: ${fault.message}`);
    return undefined;
  }
  const named = range.tips?.map((name) => resolvePoint(repo, catalog, name).id) ?? [];
  return named.length > 0 ? named : activeTips(repo, catalog, { fetched: false });
}
