import { unseal } from "../cache/seal.ts";
import { notFound, type WaymarkError } from "../errors.ts";
import { type Oid, short } from "../git/hash.ts";
import type { Repository } from "../git/repository.ts";
import { type Field, keyOf } from "./catalog/keys.ts";
import { type Outline, parseOutline } from "./catalog/outline.ts";
import {
  BOTTOM,
  type Column,
  OUTLINES,
  type Place,
  scan,
  type Stretch,
  SUMMARIES,
  TOP,
} from "./catalog/scan.ts";
import { CatalogStore } from "./catalog/store.ts";
import { standingOf } from "./catalog/tables.ts";
import { lockPoints } from "./local.ts";
import type { DescribedPoint, PointSummary } from "./read.ts";
import type { Trailers } from "./trailers.ts";

/** Narrows a lookup. The dates are those of the Points. */
export interface Bounds {
  readonly limit?: number;
  readonly before?: Date;
  readonly after?: Date;
}

/** The catalog of a repository's Points. It sees the refs as they are at its first question. */
export function openCatalog(repo: Repository): Catalog {
  return new Catalog(new CatalogStore(repo));
}

/** The catalog for a writer: it holds the Points lock for as long as it is open. */
export function lockCatalog(repo: Repository): Catalog {
  return new Catalog(new CatalogStore(repo), lockPoints(repo));
}

/**
 * Every sound Point that a Point ref reaches, here or as fetched, without reading its objects.
 * Whatever gives several Points gives them newest first, children before their parents.
 */
export class Catalog implements Disposable {
  constructor(readonly store: CatalogStore, private readonly lock?: Disposable) {}

  /** Whether this very Point is here. */
  has(id: Oid): boolean {
    return this.#placeOf(id) !== undefined;
  }

  /** The Point with this id, or the one that a redaction put in its place. */
  find(id: Oid): PointSummary | undefined {
    const sql = "SELECT summary FROM points WHERE id = ?";
    return this.#summaries(sql, id)[0] ?? this.by("replaces", id, { limit: 1 })[0];
  }

  /** As `find`, but throws, saying what is wrong with the Point if anything is. */
  require(id: Oid): PointSummary {
    const point = this.find(id);
    if (point) return point;
    throw this.store.faults().get(id) ??
      notFound(
        `${short(id)} is not a Point here`,
        "`waymark point log --all` lists those that are",
      );
  }

  /** What is wrong with the Points that were left out. */
  faults(): WaymarkError[] {
    return [...new Set(this.store.faults().values())];
  }

  /** The Points that have a value in a field. */
  by(field: Field, value: string | number, { limit, before, after }: Bounds = {}): PointSummary[] {
    return this.#summaries(
      `SELECT summary FROM point_keys AS k JOIN points USING (id)
       WHERE key = ? AND k.rank BETWEEN ? AND ? ORDER BY k.rank DESC, k.id DESC LIMIT ?`,
      keyOf(field, value),
      after?.getTime() || BOTTOM.rank,
      before?.getTime() ?? TOP.rank,
      limit ?? -1,
    );
  }

  /** The same Points, with what their commit messages say. */
  withTrailers(points: readonly PointSummary[]): DescribedPoint[] {
    if (points.length === 0) return [];
    const sql = "SELECT id, trailers FROM points WHERE id IN (SELECT value FROM json_each(?))";
    return this.store.ask((database) => {
      const ids = JSON.stringify(points.map(({ id }) => id));
      const sealed = new Map(database.tuples<[Oid, string]>(sql, ids));
      return points.filter(({ id }) => sealed.has(id))
        .map((point) => ({ ...point, ...unseal<Trailers>(sealed.get(point.id)) }));
    });
  }

  /** The id of a session's newest Point. */
  newestOf(session: string): Oid | null {
    return this.by("session", session, { limit: 1 })[0]?.id ?? null;
  }

  /** A few of the Points whose ids start so, now or before a redaction. */
  withPrefix(prefix: string): Oid[] {
    const sql = `SELECT id FROM points WHERE id BETWEEN ?1 AND ?1 || 'g'
      UNION SELECT id FROM point_keys WHERE key BETWEEN ?2 AND ?2 || 'g' LIMIT 5`;
    return this.#column(sql, prefix, keyOf("replaces", prefix));
  }

  /** The Points after one, or from the newest on: so many of them, or all that are left. */
  stretch(after?: Oid, count?: number): Stretch {
    const below = after ? this.#placeOf(after)! : TOP;
    if (count === undefined) return { below };
    const sql = `SELECT rank, id FROM points WHERE (rank, id) < (?, ?)
      ORDER BY rank DESC, id DESC LIMIT 2 OFFSET ?`;
    const [last, next] = this.store.ask((database) =>
      database.all<Place>(sql, below.rank, below.id, count - 1)
    );
    return next ? { below, last } : { below };
  }

  /** The Points that some tips reach, or with no tips all; or those of them that come after one. */
  walk(tips?: readonly Oid[], after?: Oid): Generator<PointSummary> {
    if (!tips) return scan(this.store, SUMMARIES, this.stretch(after));
    const awaited = new Set(tips);
    if (after) this.#descend(OUTLINES, awaited).find(({ id }) => id === after);
    return this.#descend(SUMMARIES, awaited);
  }

  /** As `walk`, for a caller that goes far and needs little. */
  outlines(tips?: readonly Oid[]): Generator<Outline> {
    return tips ? this.#descend(OUTLINES, new Set(tips)) : scan(this.store, OUTLINES);
  }

  /** The ids of the Points that some tips reach. */
  lineage(tips: readonly Oid[]): IteratorObject<Oid> {
    return this.outlines(tips).map(({ id }) => id);
  }

  /** How many Points some tips reach. The walk ends where they meet in one that has been counted. */
  count(tips: readonly Oid[]): number {
    const awaited = new Set(tips);
    const walk = this.#descend(OUTLINES, awaited);
    for (let walked = 0;; walked++) {
      const rest = awaited.size === 1
        ? this.store.ask((database) => standingOf(database, [...awaited][0])?.lineage ?? null)
        : null;
      if (rest === null && !walk.next().done) continue;
      const count = walked + (rest ?? 0);
      if (walked > 0 && tips.length === 1) {
        const sql = "UPDATE points SET lineage = ? WHERE id = ?";
        this.store.ask((database) => database.run(sql, count, tips[0]));
      }
      return count;
    }
  }

  /** Whether any of the tips is this Point, or descends from it. */
  reaches(tips: readonly Oid[], id: Oid): boolean {
    if (tips.includes(id)) return true;
    const last = this.#placeOf(id);
    const awaited = new Set(tips);
    return last !== undefined && this.#descend(OUTLINES, awaited, last).some(() => awaited.has(id));
  }

  /** Those of the Points that none of the others reaches. */
  tipsAmong(ids: readonly Oid[]): Oid[] {
    const all = [...new Set(ids)];
    return all.filter((id) => !this.reaches(all.filter((other) => other !== id), id));
  }

  /** The ids that redactions have replaced, whether or not those Points are still here. */
  replacedIds(): Oid[] {
    const prefix = keyOf("replaces", "");
    const sql = "SELECT DISTINCT key AS id FROM point_keys WHERE key BETWEEN ?1 AND ?1 || 'g'";
    return this.#column(sql, prefix).map((key) => key.slice(prefix.length));
  }

  /**
   * Every Point, parents first, together with any other version of it that a redaction made. A
   * version keeps its rank, so no Point can pass for a version of one of its own ancestors.
   */
  versions(): Outline[][] {
    const sql = "SELECT outline, rank || origin AS original FROM points ORDER BY rank, id";
    const rows = this.store.ask((database) =>
      database.all<{ outline: string; original: string }>(sql)
        .map(({ outline, original }) => ({ outline: parseOutline(outline), original }))
    );
    return Map.groupBy(rows, ({ original }) => original).values()
      .map((group) => group.map(({ outline }) => outline)).toArray();
  }

  [Symbol.dispose](): void {
    using _lock = this.lock;
    this.store[Symbol.dispose]();
  }

  /** The Points that are awaited, children first. As each is given, its parents are awaited instead. */
  *#descend<T extends Outline | PointSummary>(
    column: Column<T>,
    awaited: Set<Oid>,
    last?: Place,
  ): Generator<T> {
    const highest = awaited.values().map((id) => this.#placeOf(id) ?? BOTTOM)
      .reduce((rank, place) => Math.max(rank, place.rank), BOTTOM.rank);
    for (const point of scan(this.store, column, { below: { rank: highest + 1, id: "" }, last })) {
      if (!awaited.delete(point.id)) continue;
      const { parents } = "manifest" in point ? point.manifest : point;
      for (const parent of parents) awaited.add(parent);
      yield point;
      if (awaited.size === 0) return;
    }
  }

  #placeOf(id: Oid): Place | undefined {
    const standing = this.store.ask((database) => standingOf(database, id));
    return standing && { rank: standing.rank, id };
  }

  #summaries(sql: string, ...values: (string | number)[]): PointSummary[] {
    return this.store.ask((database) =>
      database.all<{ summary: string }>(sql, ...values).map((row) => unseal(row.summary))
    );
  }

  #column(sql: string, ...values: string[]): string[] {
    return this.store.ask((database) => database.all<{ id: string }>(sql, ...values))
      .map(({ id }) => id);
  }
}
