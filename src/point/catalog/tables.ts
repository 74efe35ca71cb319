/** The catalog's rows, and how they are kept equal to what the refs reach. */
import type { Tables } from "../../cache/cache.ts";
import type { Database } from "../../cache/database.ts";
import { seal } from "../../cache/seal.ts";
import type { Oid } from "../../git/hash.ts";
import type { Point } from "../read.ts";
import { keysOf } from "./keys.ts";

/**
 * A Point's `rank` is its date in milliseconds, raised if need be to above those of its parents. So
 * rank, then id, is an order that has parents first and is the same in every clone. Its `origin`
 * is the id that it had before any redaction.
 */
export const POINT_TABLES: Tables = {
  name: "points",
  version: 1,
  sql: `
    CREATE TABLE points (
      rank INTEGER, id TEXT, origin TEXT, parents TEXT, summary TEXT, PRIMARY KEY (rank, id)
    ) WITHOUT ROWID;
    CREATE UNIQUE INDEX points_by_id ON points (id);
    CREATE TABLE point_keys (
      key TEXT, rank INTEGER, id TEXT, PRIMARY KEY (key, rank, id)
    ) WITHOUT ROWID;
    CREATE TABLE point_stamp (only INTEGER PRIMARY KEY, stamp TEXT);
  `,
};

/** Later dates count as this one, which leaves room to count upwards exactly. */
const LAST_DATE = 2 ** 50;

export function rankOf(database: Database, id: Oid): number | undefined {
  return database.get<{ rank: number }>("SELECT rank FROM points WHERE id = ?", id)?.rank;
}

/** Adds Points, which come parents first. */
export function insert(database: Database, points: readonly Point[]): void {
  for (const point of points) {
    const { id, manifest, session, replaces, commit } = point;
    const date = Date.parse(manifest.created_at) || commit.author.time * 1000;
    const above = manifest.parents.map((parent) => (rankOf(database, parent) ?? 0) + 1);
    const rank = Math.max(Math.min(date, LAST_DATE), ...above);
    database.run(
      "INSERT OR IGNORE INTO points VALUES (?, ?, ?, ?, ?)",
      ...[rank, id, replaces[0] ?? id, manifest.parents.join(" "), seal({ id, manifest, session })],
    );
    for (const key of keysOf(point)) {
      database.run("INSERT OR IGNORE INTO point_keys VALUES (?, ?, ?)", key, rank, id);
    }
  }
}

/** Removes the Points that none of these reach. */
export function prune(database: Database, roots: readonly Oid[]): void {
  const reached = new Set(roots);
  const gone: Oid[] = [];
  const rows = database.all<{ id: Oid; parents: string }>(
    "SELECT id, parents FROM points ORDER BY rank DESC",
  );
  for (const { id, parents } of rows) {
    if (!reached.has(id)) gone.push(id);
    else for (const parent of parents.split(" ")) reached.add(parent);
  }
  if (gone.length === 0) return;
  for (const table of ["points", "point_keys"]) {
    const sql = `DELETE FROM ${table} WHERE id IN (SELECT value FROM json_each(?))`;
    database.run(sql, JSON.stringify(gone));
  }
}

export function readStamp(database: Database): string | undefined {
  return database.get<{ stamp: string }>("SELECT stamp FROM point_stamp")?.stamp;
}

export function writeStamp(database: Database, stamp: string): void {
  database.run("INSERT OR REPLACE INTO point_stamp VALUES (1, ?)", stamp);
}
