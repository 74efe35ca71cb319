import type { Oid } from "../../git/hash.ts";
import type { CatalogStore } from "./store.ts";

const FIRST_BATCH = 32;
const LARGEST_BATCH = 4096;

/** A place in the catalog's order. */
export interface Place {
  readonly rank: number;
  readonly id: Oid;
}

/** Above every Point. */
export const TOP: Place = { rank: Number.MAX_SAFE_INTEGER, id: "" };

/**
 * One column of the Points below a place, newest first. Batches grow, so that a page costs a page,
 * and come as one string each, which is several times cheaper than a row each.
 */
export function* scan<T extends { readonly id: Oid }>(
  store: CatalogStore,
  column: string,
  parse: (text: string) => T,
  below: Place,
): Generator<T> {
  const sql = `SELECT group_concat(value, char(10)) AS batch, min(rank) AS rank FROM (
    SELECT ${column} AS value, rank FROM points WHERE (rank, id) < (?, ?)
    ORDER BY rank DESC, id DESC LIMIT ?)`;
  for (let size = FIRST_BATCH;; size = Math.min(size * 4, LARGEST_BATCH)) {
    const { items, rank } = store.ask((database) => {
      const row = database.get<{ batch: string | null; rank: number }>(
        sql,
        below.rank,
        below.id,
        size,
      )!;
      return { items: row.batch?.split("\n").map(parse) ?? [], rank: row.rank };
    });
    yield* items;
    if (items.length < size) return;
    below = { rank, id: items.at(-1)!.id };
  }
}

/** Those of some Points, which come children first, that the tips reach. */
export function* reachedFrom<T extends { readonly id: Oid }>(
  tips: readonly Oid[],
  points: Iterable<T>,
  parentsOf: (point: T) => readonly Oid[],
): Generator<T> {
  const awaited = new Set(tips);
  if (awaited.size === 0) return;
  for (const point of points) {
    if (!awaited.delete(point.id)) continue;
    for (const parent of parentsOf(point)) awaited.add(parent);
    yield point;
    if (awaited.size === 0) return;
  }
}
