import { dirname } from "pathe";
import { remove } from "../files.ts";
import { Database, guarded, IndexFailure } from "./database.ts";
import { checksum, DamagedIndex } from "./seal.ts";

/** The tables that one part of Waymark keeps in the index. */
export interface Tables {
  readonly name: string;
  /** Raise it when the same tables come to mean something else. A change of `sql` needs none. */
  readonly version: number;
  readonly sql: string;
}

const BUSY_TIMEOUT_MS = 10_000;

/** Failures that say nothing against the file: it is in use, out of reach, or the disk is full. */
const NOT_DAMAGE = /locked|busy|read-?only|full|unable to open|permission|requires \w+ access/i;

/** Where a repository's index is. */
export function indexPath(repo: { readonly commonDir: string }): string {
  return `${repo.commonDir}/waymark/index.sqlite`;
}

/**
 * The disposable index. A damaged or outdated file is replaced; where the file cannot be written,
 * the index lives in memory. Either way the work runs again, so it must fill what it finds empty.
 */
export class Cache implements Disposable {
  readonly #path: string;
  readonly #tables: Tables;
  #database?: Database;
  #inMemory = false;

  /** Opens nothing until the first `use`. */
  constructor(repo: { readonly commonDir: string }, tables: Tables) {
    this.#path = indexPath(repo);
    this.#tables = tables;
  }

  /** Runs `work` on the index, again from the start if the index fails under it. */
  async use<T>(work: (database: Database) => T | Promise<T>): Promise<T> {
    const { DatabaseSync } = await import("node:sqlite");
    for (let failures = 0;; failures++) {
      let database = this.#database;
      try {
        if (!database) {
          database = this.#database = guarded(() => new Database(new DatabaseSync(this.#place())));
          prepare(database, this.#tables);
        }
        return await work(database);
      } catch (error) {
        if (!(error instanceof IndexFailure || error instanceof DamagedIndex)) throw error;
        // Other work that shared the connection has dealt with the failure already.
        if (database !== this.#database) continue;
        if (this.#inMemory) throw error;
        this[Symbol.dispose]();
        const worthRetrying = NOT_DAMAGE.test(error.message) || this.#tryToRemove();
        this.#inMemory = failures > 0 || !worthRetrying;
      }
    }
  }

  /** As `use`, for work that deletes what must leave the disk: if it cannot, the file goes. */
  async erase(work: (database: Database) => void | Promise<void>): Promise<void> {
    await this.use(work);
    if (this.#inMemory) this.#remove();
  }

  [Symbol.dispose](): void {
    this.#database?.close();
    this.#database = undefined;
  }

  #place(): string {
    if (this.#inMemory) return ":memory:";
    Deno.mkdirSync(dirname(this.#path), { recursive: true });
    return this.#path;
  }

  #remove(): void {
    remove(`${this.#path}-journal`);
    remove(this.#path);
  }

  #tryToRemove(): boolean {
    try {
      this.#remove();
      return true;
    } catch {
      return false;
    }
  }
}

function prepare(database: Database, { name, version, sql }: Tables): void {
  // With `secure_delete` and a rollback journal, a deleted row leaves no bytes in any file.
  database.exec(`
    PRAGMA busy_timeout = ${BUSY_TIMEOUT_MS};
    PRAGMA synchronous = NORMAL;
    PRAGMA secure_delete = ON;
    PRAGMA temp_store = MEMORY;
    PRAGMA cache_size = -32000;
    CREATE TABLE IF NOT EXISTS versions (name TEXT PRIMARY KEY, version TEXT) WITHOUT ROWID;
  `);
  const wanted = `${version} ${checksum(sql)}`;
  const stored = (): string | undefined =>
    database.get<{ version: string }>("SELECT version FROM versions WHERE name = ?", name)?.version;
  if (stored() === wanted) return;
  database.transaction(() => {
    if (stored() === wanted) return;
    if (stored() !== undefined) throw new DamagedIndex("another version of Waymark wrote it");
    database.exec(sql);
    database.run("INSERT INTO versions VALUES (?, ?)", name, wanted);
  });
}
