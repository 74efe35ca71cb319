import type { Database, SqlValue } from "../../cache/database.ts";
import type { LogKind } from "../names.ts";
import type { Summaries } from "./entries.ts";
import { parseSummary } from "./summaries.ts";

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

/** What `view` makes of each log of a page, less those for which it gives null. */
export function findPage<K extends LogKind, Item>(
  index: Database,
  search: Search<K>,
  { cursor, limit = Infinity, order = "oldest" }: PageRequest,
  view: (summary: Summaries[K]) => Item | null,
): Page<Item> {
  const { from, where, values } = clausesOf(search);
  const past = cursor ? `AND k0.id ${order === "oldest" ? ">" : "<"} ?` : "";
  const rows = index.tuples<[id: string, json: string]>(
    `SELECT k0.id, log.json FROM ${from} CROSS JOIN hub_logs log
     WHERE ${where} AND log.kind = k0.kind AND log.id = k0.id ${past}
     ORDER BY k0.id ${order === "oldest" ? "ASC" : "DESC"} LIMIT ?`,
    ...values,
    ...cursor ? [cursor] : [],
    Number.isFinite(limit) ? Math.ceil(limit) + 1 : -1,
  );
  const page = rows.slice(0, limit);
  return {
    items: page.map((row) => view(parseSummary(search.kind, row[1]))).filter((item) =>
      item !== null
    ),
    nextCursor: rows.length > limit ? page.at(-1)?.[0] ?? null : null,
  };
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
  const json = index.get<{ json: string | null }>(select, kind, id)?.json;
  return json ? parseSummary(kind, json) : null;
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
