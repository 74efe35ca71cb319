/** Reading the catalog in its order: by rank, then id, newest first. */
import { unseal } from "../../cache/seal.ts";
import type { Oid } from "../../git/hash.ts";
import type { PointSummary } from "../read.ts";
import { type Outline, parseOutline } from "./outline.ts";
import type { CatalogStore } from "./store.ts";

const FIRST_BATCH = 32;
const LARGEST_BATCH = 512;

/** A place in the catalog's order. */
export interface Place {
  readonly rank: number;
  readonly id: Oid;
}

/** Above every Point, and below every Point. */
export const TOP: Place = { rank: Number.MAX_SAFE_INTEGER, id: "" };
export const BOTTOM: Place = { rank: -TOP.rank, id: "" };

/** The Points below one place, down to the `last`, which is among them. By default, all. */
export interface Stretch {
  readonly below?: Place;
  readonly last?: Place;
}

/** One view of the Points: an SQL expression, and how its text is read. */
export interface Column<T> {
  readonly column: string;
  /** What the expression is of; `points` by default. */
  readonly table?: string;
  /** Which of the Points to give; all by default. */
  readonly where?: string;
  parse(text: string): T;
}

export const SUMMARIES: Column<PointSummary> = { column: "summary", parse: unseal };
export const OUTLINES: Column<Outline> = { column: "outline", parse: parseOutline };

/**
 * One column of a stretch of Points, newest first. Batches grow, so that a page costs a page, and
 * come as one string each, which is several times cheaper than a row each.
 */
export function* scan<T extends { readonly id: Oid }>(
  store: CatalogStore,
  { column, table = "points", where = "TRUE", parse }: Column<T>,
  { below = TOP, last = BOTTOM }: Stretch = {},
): Generator<T> {
  const sql = `SELECT group_concat(value, char(10)) AS batch, min(rank) AS rank FROM (
    SELECT ${column} AS value, rank FROM ${table} WHERE (rank, id) < (?, ?) AND (rank, id) >= (?, ?)
    AND (${where}) ORDER BY rank DESC, id DESC LIMIT ?)`;
  for (let size = FIRST_BATCH;; size = Math.min(size * 2, LARGEST_BATCH)) {
    const values = [below.rank, below.id, last.rank, last.id, size];
    const { items, rank } = store.ask((database) => {
      const { batch, rank } = database.get<{ batch: string | null; rank: number }>(sql, ...values)!;
      return { items: batch?.split("\n").map(parse) ?? [], rank };
    });
    yield* items;
    if (items.length < size) return;
    below = { rank, id: items.at(-1)!.id };
  }
}
