import type { DatabaseSync } from "node:sqlite";
import { checksum, encode } from "../bytes.ts";
import { Database, guarded, IndexFailure } from "./database.ts";
import { IndexFile } from "./file.ts";
import { DamagedIndex } from "./seal.ts";

/** The tables that one part of Waymark keeps in the index. */
export interface Tables {
  readonly name: string;
  /** Raise it when the same tables come to mean something else. A change of `sql` needs none. */
  readonly version: number;
  readonly sql: string;
}

const BUSY_TIMEOUT_MS = 10_000;

/** Failures that say nothing against the file: it is in use, out of reach, or the disk is full. */
const NOT_DAMAGE = /locked|holds|read-?only|full|unable to open|permission|requires \w+ access/i;

/** Where a repository's index is. */
export function indexPath(repo: { readonly commonDir: string }): string {
  return `${repo.commonDir}/waymark/index.sqlite`;
}

/**
 * The disposable index. A damaged or outdated file is replaced; where the file cannot be written,
 * the index lives in memory. Either way the work runs again, so it must fill what it finds empty.
 */
export class Cache implements Disposable {
  readonly #file: IndexFile;
  readonly #tables: Tables;
  #database?: Database;
  #inMemory = false;

  /** Opens nothing until the first `use`. */
  constructor(repo: { readonly commonDir: string }, tables: Tables) {
    this.#file = new IndexFile(indexPath(repo));
    this.#tables = tables;
  }

  /** Whether a `use` costs no more than its queries. */
  get isOpen(): boolean {
    return this.#database !== undefined;
  }

  /** Runs `work` on the index, again from the start if the index fails under it. */
  async use<T>(work: (database: Database) => T | Promise<T>): Promise<T> {
    const { DatabaseSync } = await import("node:sqlite");
    for (let failures = 0;; failures++) {
      let database: Database | undefined;
      try {
        return await work(database = this.#connect(DatabaseSync));
      } catch (error) {
        // Other work that shared the connection may have dealt with the failure already.
        const dealtWith = database && database !== this.#database && error instanceof IndexFailure;
        if (!dealtWith) this.#recover(error, failures);
      }
    }
  }

  /** As `use`, for a caller that imports `node:sqlite` itself so as not to wait for it here. */
  useSync<T>(Sqlite: typeof DatabaseSync, work: (database: Database) => T): T {
    for (let failures = 0;; failures++) {
      try {
        return work(this.#connect(Sqlite));
      } catch (error) {
        this.#recover(error, failures);
      }
    }
  }

  /** As `use`, for work that deletes what must leave the disk: if it cannot, the file goes. */
  async erase(work: (database: Database) => void | Promise<void>): Promise<void> {
    await this.use(work);
    if (this.#inMemory) this.#file.remove();
  }

  /** As `erase`, in the manner of `useSync`. */
  eraseSync(Sqlite: typeof DatabaseSync, work: (database: Database) => void): void {
    this.useSync(Sqlite, work);
    if (this.#inMemory) this.#file.remove();
  }

  [Symbol.dispose](): void {
    this.#database?.close();
    this.#database = undefined;
  }

  #connect(Sqlite: typeof DatabaseSync): Database {
    const file = this.#inMemory ? undefined : this.#file;
    file?.check();
    if (this.#database) return this.#database;
    const connection = guarded(() => new Sqlite(file?.place() ?? ":memory:"));
    this.#database = new Database(connection, (work) => file ? file.write(work) : work());
    prepare(this.#database, this.#tables);
    return this.#database;
  }

  /** Readies the next attempt, or throws an error that another attempt would only repeat. */
  #recover(error: unknown, earlierFailures: number): void {
    const isOurs = error instanceof IndexFailure || error instanceof DamagedIndex;
    if (!isOurs || this.#inMemory) throw error;
    this[Symbol.dispose]();
    const worthRetrying = NOT_DAMAGE.test(error.message) || this.#tryToRemove();
    this.#inMemory = earlierFailures > 0 || !worthRetrying;
  }

  #tryToRemove(): boolean {
    try {
      this.#file.remove();
      return true;
    } catch {
      return false;
    }
  }
}

function prepare(database: Database, { name, version, sql }: Tables): void {
  // With `secure_delete` and a journal that is emptied, a deleted row leaves no bytes in any file.
  // A listing reads each page once, and is quicker for reusing a few. A write may hold many.
  database.exec(`
    PRAGMA busy_timeout = ${BUSY_TIMEOUT_MS};
    PRAGMA page_size = 8192;
    PRAGMA journal_mode = TRUNCATE;
    PRAGMA synchronous = NORMAL;
    PRAGMA secure_delete = ON;
    PRAGMA temp_store = MEMORY;
    PRAGMA cache_size = -256;
    PRAGMA cache_spill = -32000;
  `);
  const wanted = `${version} ${checksum(encode(sql))}`;
  function stored(): string | undefined {
    if (!database.get("SELECT 1 FROM sqlite_schema WHERE name = 'versions'")) return undefined;
    const select = "SELECT version FROM versions WHERE name = ?";
    return database.get<{ version: string }>(select, name)?.version;
  }
  if (stored() === wanted) return;
  database.transaction(() => {
    if (stored() === wanted) return;
    if (stored() !== undefined) throw new DamagedIndex("another version of Waymark wrote it");
    database.exec("CREATE TABLE IF NOT EXISTS versions (name TEXT PRIMARY KEY, version TEXT)");
    database.exec(sql);
    database.run("INSERT INTO versions VALUES (?, ?)", name, wanted);
  });
}
