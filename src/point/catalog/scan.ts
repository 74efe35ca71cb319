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

/** Where one view of the Points is stored, and how it is read. */
export interface Column<T> {
  readonly table: string;
  readonly column: string;
  /** Which of the Points to give; all by default. */
  readonly where?: string;
  parse(text: string): T;
}

export const SUMMARIES: Column<PointSummary> = {
  table: "points",
  column: "summary",
  parse: unseal,
};
export const OUTLINES: Column<Outline> = {
  table: "point_outlines",
  column: "outline",
  parse: parseOutline,
};

/**
 * One column of a stretch of Points, newest first. Batches grow, so that a page costs a page, and
 * come as one string each, which is several times cheaper than a row each.
 */
export function* scan<T extends { readonly id: Oid }>(
  store: CatalogStore,
  { table, column, where = "TRUE", parse }: Column<T>,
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
