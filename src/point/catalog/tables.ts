/** The catalog's rows, and how they are kept equal to what the refs reach. */
import type { Tables } from "../../cache/cache.ts";
import type { Database } from "../../cache/database.ts";
import { seal, unseal } from "../../cache/seal.ts";
import type { Oid } from "../../git/hash.ts";
import type { Point } from "../read.ts";
import { keysOf } from "./keys.ts";
import type { Mark } from "./mark.ts";
import { formatOutline, parseOutline } from "./outline.ts";

/**
 * A Point's `rank` is its date in milliseconds, raised if need be to above those of its parents. So
 * rank, then id, is an order that has parents first and is the same in every clone. Its `origin`
 * is the id that it had before any redaction, and `lineage` how many Points it reaches, if known.
 */
export const POINT_TABLES: Tables = {
  name: "points",
  version: 4,
  sql: `
    CREATE TABLE points (
      rank INTEGER, id TEXT, origin TEXT, lineage INTEGER, summary TEXT, PRIMARY KEY (rank, id)
    ) WITHOUT ROWID;
    CREATE UNIQUE INDEX points_by_id ON points (id);
    CREATE TABLE point_outlines (
      rank INTEGER, id TEXT, outline TEXT, PRIMARY KEY (rank, id)
    ) WITHOUT ROWID;
    CREATE TABLE point_keys (
      key TEXT, rank INTEGER, id TEXT, PRIMARY KEY (key, rank, id)
    ) WITHOUT ROWID;
    CREATE TABLE point_mark (only INTEGER PRIMARY KEY, mark TEXT);
  `,
};

/** Later dates count as this one, which leaves room to count upwards exactly. */
const LAST_DATE = 2 ** 50;

export function rankOf(database: Database, id: Oid): number | undefined {
  return database.get<{ rank: number }>("SELECT rank FROM points WHERE id = ?", id)?.rank;
}

export function lineageOf(database: Database, id: Oid): number | null {
  const sql = "SELECT lineage FROM points WHERE id = ?";
  return database.get<{ lineage: number | null }>(sql, id)?.lineage ?? null;
}

/** Adds Points, which come parents first. */
export function insert(database: Database, points: readonly Point[]): void {
  for (const point of points) {
    const { id, manifest, session, replaces, commit } = point;
    const date = Date.parse(manifest.created_at) || commit.author.time * 1000;
    const above = manifest.parents.map((parent) => (rankOf(database, parent) ?? 0) + 1);
    const rank = Math.max(Math.min(date, LAST_DATE), ...above);
    // What a merge reaches takes a walk to count, which is left until someone asks.
    const [parent, ...others] = manifest.parents;
    const reached = !parent ? 0 : others.length === 0 ? lineageOf(database, parent) : null;
    const lineage = reached === null ? null : reached + 1;
    const summary = seal({ id, manifest, session });
    const sql = "INSERT OR IGNORE INTO points VALUES (?, ?, ?, ?, ?)";
    database.run(sql, rank, id, replaces[0] ?? id, lineage, summary);
    database.run(
      "INSERT OR IGNORE INTO point_outlines VALUES (?, ?, ?)",
      rank,
      id,
      formatOutline(point),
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
  const sql = "SELECT outline FROM point_outlines ORDER BY rank DESC";
  for (const { outline } of database.all<{ outline: string }>(sql)) {
    const { id, parents } = parseOutline(outline);
    if (!reached.has(id)) gone.push(id);
    else for (const parent of parents) reached.add(parent);
  }
  if (gone.length === 0) return;
  for (const table of ["points", "point_outlines", "point_keys"]) {
    const sql = `DELETE FROM ${table} WHERE id IN (SELECT value FROM json_each(?))`;
    database.run(sql, JSON.stringify(gone));
  }
}

/** The refs that the rows were made from; `null` if they must be read again. */
export function readMark(database: Database): Mark | null {
  const row = database.get<{ mark: string }>("SELECT mark FROM point_mark");
  return row ? unseal(row.mark) : null;
}

export function writeMark(database: Database, mark: Mark | null): void {
  database.run("INSERT OR REPLACE INTO point_mark VALUES (1, ?)", seal(mark));
}
