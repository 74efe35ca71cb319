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
 * The index holds the outlines too, so that a long walk reads nothing else.
 */
export const POINT_TABLES: Tables = {
  name: "points",
  version: 6,
  sql: `
    CREATE TABLE points (
      rank INTEGER, id TEXT UNIQUE, origin TEXT, lineage INTEGER,
      outline TEXT, summary TEXT, trailers TEXT
    );
    CREATE INDEX points_in_order ON points (rank, id, outline);
    CREATE TABLE point_sieves (rank INTEGER, id TEXT, sieve BLOB, UNIQUE (rank, id));
    CREATE TABLE point_keys (
      key TEXT, rank INTEGER, id TEXT, PRIMARY KEY (key, rank, id)
    ) WITHOUT ROWID;
    CREATE TABLE point_mark (only INTEGER PRIMARY KEY, mark TEXT);
  `,
};

/** Later dates count as this one, which leaves room to count upwards exactly. */
const LAST_DATE = 2 ** 50;

const INSERT_POINT = "INSERT OR IGNORE INTO points VALUES (?, ?, ?, ?, ?, ?, ?)";
const INSERT_KEY = "INSERT OR IGNORE INTO point_keys VALUES (?, ?, ?)";

interface Standing {
  readonly rank: number;
  readonly lineage: number | null;
}

/** A Point's rank and lineage, if it is in the catalog. */
export function standingOf(database: Database, id: Oid): Standing | undefined {
  return database.get<Standing>("SELECT rank, lineage FROM points WHERE id = ?", id);
}

/** Adds Points, which come parents first. */
export function insert(database: Database, points: readonly Point[]): void {
  const added = new Map<Oid, Standing>();
  for (const point of points) {
    const { id, manifest, session, replaces, hubSession, change } = point;
    const parents = manifest.parents.map((id) => added.get(id) ?? standingOf(database, id));
    const { rank, lineage } = standingAbove(parents, point);
    added.set(id, { rank, lineage });

    const summary = seal({ id, manifest, session });
    const views = [formatOutline(point), summary, seal({ replaces, hubSession, change })];
    database.run(INSERT_POINT, rank, id, replaces[0] ?? id, lineage, ...views);
    for (const key of keysOf(point)) database.run(INSERT_KEY, key, rank, id);
  }
}

/** What a merge reaches takes a walk to count, which is left until someone asks. */
function standingAbove(parents: readonly (Standing | undefined)[], point: Point): Standing {
  const date = Date.parse(point.manifest.created_at) || point.commit.author.time * 1000;
  const above = parents.map((parent) => (parent?.rank ?? 0) + 1);
  const reached = parents.length === 0 ? 0 : parents.length === 1 ? parents[0]?.lineage : null;
  return {
    rank: Math.max(Math.min(date, LAST_DATE), ...above),
    lineage: typeof reached === "number" ? reached + 1 : null,
  };
}

/** Removes the Points that none of these reach. */
export function prune(database: Database, roots: readonly Oid[]): void {
  const reached = new Set(roots);
  const gone: Oid[] = [];
  const sql = "SELECT outline FROM points ORDER BY rank DESC";
  for (const { outline } of database.all<{ outline: string }>(sql)) {
    const { id, parents } = parseOutline(outline);
    if (!reached.has(id)) gone.push(id);
    else for (const parent of parents) reached.add(parent);
  }
  if (gone.length === 0) return;
  for (const table of ["points", "point_sieves", "point_keys"]) {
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
