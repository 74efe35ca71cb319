import { DatabaseSync } from "node:sqlite";
import { Cache } from "../../cache/cache.ts";
import type { Database } from "../../cache/database.ts";
import type { WaymarkError } from "../../errors.ts";
import type { Oid } from "../../git/hash.ts";
import type { Repository } from "../../git/repository.ts";
import type { Point } from "../read.ts";
import { listTips, NODE_REFS } from "../refs.ts";
import { discover, type Discovery } from "./discover.ts";
import { isSameMark, markOf, withNodes } from "./mark.ts";
import { insert, POINT_TABLES, prune, readMark, standingOf, writeMark } from "./tables.ts";

/** The catalog's part of the index, brought up to date with the refs before its first answer. */
export class CatalogStore implements Disposable {
  readonly #repo: Repository;
  readonly #cache: Cache;
  #filled?: Database;
  #faults: ReadonlyMap<Oid, WaymarkError> = new Map();

  constructor(repo: Repository) {
    this.#repo = repo;
    this.#cache = new Cache(repo, POINT_TABLES);
  }

  /** Runs a query, again on a fresh index if this one turns out to be damaged. */
  ask<T>(query: (database: Database) => T): T {
    return this.#cache.useSync(DatabaseSync, (database) => {
      if (database !== this.#filled) this.#fill(database);
      return query(database);
    });
  }

  /** Why each commit on a Point ref that is not in the catalog was left out. */
  faults(): ReadonlyMap<Oid, WaymarkError> {
    return this.ask(() => this.#faults);
  }

  /** Takes in Points that this process has just written, parents first, and its new node refs. */
  add(points: readonly Point[], nodes: readonly Oid[]): void {
    this.ask((database) =>
      database.transaction(() => {
        insert(database, points);
        const mark = readMark(database);
        if (mark) writeMark(database, withNodes(mark, this.#tips(), nodes));
      })
    );
  }

  /** Takes in what these commits reach, ahead of their refs. Gives why any could not be. */
  learn(tips: readonly Oid[]): Discovery["faults"] {
    return this.ask((database) => {
      const isKnown = (id: Oid): boolean => standingOf(database, id) !== undefined;
      const { points, faults } = discover(this.#repo, tips, isKnown);
      if (points.length === 0) return faults;
      database.transaction(() => {
        insert(database, points);
        writeMark(database, null);
      });
      return faults;
    });
  }

  /** Drops what the refs no longer reach, from the disk too: it may have been redacted. */
  forgetUnreached(): void {
    this.#cache.eraseSync(DatabaseSync, (database) => {
      writeMark(database, null);
      this.#fill(database);
    });
  }

  [Symbol.dispose](): void {
    this.#cache[Symbol.dispose]();
  }

  #fill(database: Database): void {
    const tips = this.#tips();
    const mark = readMark(database);
    const isCurrent = mark && isSameMark(mark, markOf(this.#repo, tips, mark)) &&
      tips.every((id) => standingOf(database, id) !== undefined);
    if (!isCurrent) database.transaction(() => this.#scan(database));
    this.#filled = database;
  }

  /** The refs are read inside the transaction, so that no Point added meanwhile is pruned. */
  #scan(database: Database): void {
    const tips = this.#tips();
    const mark = markOf(this.#repo, tips);
    const roots = [...tips, ...this.#repo.refs.list(NODE_REFS).map(({ id }) => id)];
    const known = new Set(database.all<{ id: Oid }>("SELECT id FROM points").map(({ id }) => id));
    const { points, faults } = discover(this.#repo, roots, (id) => known.has(id));
    insert(database, points);
    if (known.size > 0) prune(database, roots);
    // A fault may mend with no ref moving, as when a shallow clone is deepened.
    writeMark(database, faults.size === 0 ? mark : null);
    this.#faults = faults;
  }

  #tips(): Oid[] {
    return listTips(this.#repo).map(({ id }) => id);
  }
}
