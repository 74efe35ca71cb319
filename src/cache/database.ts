import type { DatabaseSync, StatementSync } from "node:sqlite";
import { messageOf } from "../errors.ts";

export type SqlValue = string | number | Uint8Array | null;

/** A failure of SQLite itself, as apart from one of the work that was using it. */
export class IndexFailure extends Error {}

/** Runs one write of the index, with whatever must come before and after it. */
export type Writer = <T>(work: () => T) => T;

/** One connection to the index, which prepares each statement once. */
export class Database {
  readonly #connection: DatabaseSync;
  readonly #write: Writer;
  readonly #statements = new Map<string, StatementSync>();
  #inTransaction = false;

  constructor(connection: DatabaseSync, write: Writer) {
    this.#connection = connection;
    this.#write = write;
  }

  all<Row>(sql: string, ...values: SqlValue[]): Row[] {
    return guarded(() => this.#prepare(sql).all(...values) as Row[]);
  }

  /** As `all`, with each row's values in an array, which is quicker for thousands of rows. */
  tuples<Row extends SqlValue[]>(sql: string, ...values: SqlValue[]): Row[] {
    return guarded(() => {
      const statement = this.#prepare(`${sql} -- as tuples`);
      statement.setReturnArrays(true);
      return statement.all(...values) as unknown as Row[];
    });
  }

  get<Row>(sql: string, ...values: SqlValue[]): Row | undefined {
    return guarded(() => this.#prepare(sql).get(...values) as Row | undefined);
  }

  run(sql: string, ...values: SqlValue[]): void {
    this.transaction(() => guarded(() => this.#prepare(sql).run(...values)));
  }

  /** Runs statements that take no values. Those that write belong in a transaction. */
  exec(sql: string): void {
    guarded(() => this.#connection.exec(sql));
  }

  /** Runs `work` as the only writer, and keeps all of its changes or none. */
  transaction<T>(work: () => T): T {
    if (this.#inTransaction) return work();
    return this.#write(() => {
      this.exec("BEGIN IMMEDIATE");
      this.#inTransaction = true;
      try {
        const result = work();
        this.exec("COMMIT");
        return result;
      } catch (error) {
        // After its own failure SQLite may have rolled back already, and the connection is dropped.
        if (!(error instanceof IndexFailure)) this.exec("ROLLBACK");
        throw error;
      } finally {
        this.#inTransaction = false;
      }
    });
  }

  close(): void {
    this.#connection.close();
  }

  #prepare(sql: string): StatementSync {
    let statement = this.#statements.get(sql);
    if (!statement) this.#statements.set(sql, statement = this.#connection.prepare(sql));
    return statement;
  }
}

/** Runs a call into SQLite, marking whatever it throws as a failure of the index. */
export function guarded<T>(call: () => T): T {
  try {
    return call();
  } catch (cause) {
    throw new IndexFailure(messageOf(cause), { cause });
  }
}
