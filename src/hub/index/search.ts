import type { Database, SqlValue } from "../../cache/database.ts";
import type { LogKind } from "../names.ts";
import type { Summaries } from "./entries.ts";
import { parseSummaries } from "./summaries.ts";

/** A key that a log must have, perhaps with a bound on that key's time. */
export interface Term {
  readonly key: string;
  readonly after?: number;
  readonly until?: number;
}

/** The logs of one kind that meet every term. The first term should be the rarest. */
export interface Search<K extends LogKind = LogKind> {
  readonly kind: K;
  readonly terms: readonly Term[];
}

export interface PageRequest {
  /** The `nextCursor` of the page before. */
  readonly cursor?: string | null;
  /** Everything, if left out. */
  readonly limit?: number;
  /** By id, which begins with the time of opening. */
  readonly order?: "oldest" | "newest";
}

export interface Page<Item> {
  readonly items: readonly Item[];
  /** Null on the last page. */
  readonly nextCursor: string | null;
}

/** A request for a page, which may be a long one. */
export interface Listing<Item> extends PageRequest {
  /** Is handed the items a few at a time, in place of the page, so that they are never all held. */
  readonly each?: (items: readonly Item[]) => void;
}

/** What a listing makes of a log; null leaves it out. */
export type View<K extends LogKind, Item> = (summary: Summaries[K]) => Item | null;

const LOGS_A_BATCH = 256;

/** The query for one page. If the index fails under it, it can be run again, and goes on from there. */
export function pageQuery<K extends LogKind, Item>(
  search: Search<K>,
  { cursor = null, limit = Infinity, order, each }: Listing<Item>,
): (index: Database, view: View<K, Item>) => Page<Item> {
  const items: Item[] = [];
  each ??= (batch) => items.push(...batch);
  return (index, view) => {
    while (true) {
      const { summaries, last } = batchOf(index, search, { cursor, limit, order });
      if (last === null) return { items, nextCursor: null };
      if (limit < 1) return { items, nextCursor: cursor };
      each(summaries.map(view).filter((item) => item !== null));
      cursor = last;
      limit -= summaries.length;
    }
  };
}

/** The next logs, and at least one if there is any. One text for all is much quicker than a row each. */
function batchOf<K extends LogKind>(
  index: Database,
  search: Search<K>,
  { cursor, limit = Infinity, order = "oldest" }: PageRequest,
): { summaries: Summaries[K][]; last: string | null } {
  const { from, where, values } = clausesOf(search);
  const [past, direction, end] = order === "oldest" ? [">", "ASC", "max"] : ["<", "DESC", "min"];
  const onward = cursor ? `AND k0.id ${past} ?` : "";
  const { json, last } = index.get<{ json: string | null; last: string | null }>(
    `SELECT group_concat(json) AS json, ${end}(id) AS last FROM (
       SELECT k0.id, log.json FROM ${from} CROSS JOIN hub_logs log
       WHERE ${where} AND log.kind = k0.kind AND log.id = k0.id ${onward}
       ORDER BY k0.id ${direction} LIMIT ?
     )`,
    ...values,
    ...cursor ? [cursor] : [],
    Math.max(1, Math.min(Math.floor(limit), LOGS_A_BATCH)),
  )!;
  return { summaries: parseSummaries(search.kind, json), last };
}

export function countLogs(index: Database, search: Search): number {
  const { from, where, values } = clausesOf(search);
  const select = `SELECT count(*) AS count FROM ${from} WHERE ${where}`;
  return index.get<{ count: number }>(select, ...values)!.count;
}

/** The log whose first term has the latest time. */
export function latestLog(index: Database, search: Search): string | null {
  const { from, where, values } = clausesOf(search);
  const select = `SELECT k0.id FROM ${from} WHERE ${where} ORDER BY k0.at DESC, k0.id DESC LIMIT 1`;
  return index.get<{ id: string }>(select, ...values)?.id ?? null;
}

export function summaryOf<K extends LogKind>(
  index: Database,
  kind: K,
  id: string,
): Summaries[K] | null {
  const select = "SELECT json FROM hub_logs WHERE kind = ? AND id = ?";
  const json = index.get<{ json: string | null }>(select, kind, id)?.json ?? null;
  return parseSummaries(kind, json)[0] ?? null;
}

/** `CROSS JOIN` keeps SQLite to the terms' own order. */
function clausesOf({ kind, terms }: Search): { from: string; where: string; values: SqlValue[] } {
  const conditions: string[] = [];
  const values: SqlValue[] = [];
  const all = terms.length > 0 ? terms : [{ key: "all" }];
  for (const [n, { key, after, until }] of all.entries()) {
    const tests = { "kind =": kind, "key =": key, "at >": after, "at <=": until };
    for (const [test, value] of Object.entries(tests)) {
      if (value === undefined) continue;
      conditions.push(`k${n}.${test} ?`);
      values.push(value);
    }
    if (n > 0) conditions.push(`k${n}.id = k0.id`);
  }
  const from = all.map((_, n) => `hub_keys k${n}`).join(" CROSS JOIN ");
  return { from, where: conditions.join(" AND "), values };
}
