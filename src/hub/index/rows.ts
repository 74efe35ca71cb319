import type { Database } from "../../cache/database.ts";
import { parseRow } from "../../cache/seal.ts";
import { foreseen } from "../../errors.ts";
import type { Oid } from "../../git/hash.ts";
import { DamagedPack } from "../../git/object.ts";
import { UnsoundLog } from "../log/history.ts";
import { type LogKind, logRef } from "../names.ts";
import type { LogReader } from "../reader.ts";
import { type Redaction, redactionsOf } from "../redactions.ts";
import type { Trust } from "../trust/trust.ts";
import { type Entry, entryOf } from "./entries.ts";
import { formatSummary } from "./summaries.ts";

/** One log, as it goes into the index. With neither a tip nor a problem, its ref is gone. */
export interface Row {
  readonly id: string;
  /** Null beside a problem that may mend, so that the log is tried again each time. */
  readonly tip: Oid | null;
  /** No later entry of the trust log can change its fold, short of a new epoch. */
  readonly settled: boolean;
  readonly problem: string | null;
  readonly entry: Entry | null;
  readonly events: readonly { commit: Oid; at: string; type: string; signer: string }[];
  readonly redactions: readonly Redaction[];
}

/** A log to fold, with its tip if that has just been read. */
export interface Due {
  readonly id: string;
  readonly tip?: Oid;
}

const EMPTY = { tip: null, settled: false, problem: null, entry: null, events: [], redactions: [] };

/** Folds a log as its ref stands now. A broken log gives a row with a problem. */
export async function foldRow(
  reader: LogReader,
  kind: LogKind,
  { id, tip: listed }: Due,
  trust: Trust,
  sweep: boolean,
): Promise<Row> {
  const ref = logRef(kind, id);
  let tip: Oid | null = null;
  try {
    tip = listed ?? reader.repo.refs.get(ref);
    if (tip === null) return { ...EMPTY, id };
    const log = await reader.fold({ kind, id, tip }, trust, { sweep });
    // A record that is judged at the tip of the trust log, or waits for it, may change with it.
    const settled = !log.records.some(({ status, event, trustHead }) =>
      status === "waiting" || (event !== null && trustHead === null)
    );
    const events = log.records.filter(({ status }) => status === "accepted")
      .map(({ commit, at, type, signer }) => ({ commit, at: at!, type: type!, signer: signer! }));
    const redactions = redactionsOf(reader.repo.objects, log);
    return { id, tip, settled, problem: null, entry: entryOf(kind, log), events, redactions };
  } catch (error) {
    if (error instanceof DamagedPack) throw error;
    const problem = `skipped ${ref}: ${foreseen(error).message}`;
    return { ...EMPTY, id, tip: error instanceof UnsoundLog ? tip : null, problem };
  }
}

/** Replaces all that the index holds of a log. `isFirst` says that it holds nothing of that kind. */
export function storeRow(index: Database, kind: LogKind, row: Row, isFirst: boolean): void {
  const { id, tip, problem, entry, redactions } = row;
  if (!isFirst) {
    // Left to itself, SQLite takes the primary key, and scans every key of this kind.
    const keys = "hub_keys INDEXED BY hub_keys_by_log";
    for (const table of ["hub_logs", keys, "hub_events", "hub_redactions"]) {
      index.run(`DELETE FROM ${table} WHERE kind = ? AND id = ?`, kind, id);
    }
    for (const table of kind === "session" ? ["hub_usage", "hub_lessons"] : []) {
      index.run(`DELETE FROM ${table} WHERE id = ?`, id);
    }
  }
  if (tip === null && problem === null) {
    return index.run("DELETE FROM hub_records WHERE ref = ?", logRef(kind, id));
  }

  const log = [
    kind,
    id,
    tip,
    Number(row.settled),
    problem,
    entry && formatSummary(kind, entry.summary),
  ];
  index.run("INSERT INTO hub_logs VALUES (?, ?, ?, ?, ?, ?)", ...log);
  for (const { commit, at, type, signer } of row.events) {
    const event = [kind, id, commit, Date.parse(at), type, signer];
    index.run("INSERT INTO hub_events VALUES (?, ?, ?, ?, ?, ?)", ...event);
  }
  if (redactions.length > 0) {
    index.run("INSERT INTO hub_redactions VALUES (?, ?, ?)", kind, id, JSON.stringify(redactions));
  }
  for (const [key, at] of entry?.keys ?? []) {
    index.run("INSERT OR IGNORE INTO hub_keys VALUES (?, ?, ?, ?)", kind, key, id, at);
  }
  for (const { at, signer, input, output } of entry?.usage ?? []) {
    index.run("INSERT INTO hub_usage VALUES (?, ?, ?, ?, ?)", id, at, signer, input, output);
  }
  for (const lesson of entry?.lessons ?? []) {
    index.run("INSERT OR IGNORE INTO hub_lessons VALUES (?, ?)", lesson, id);
  }
}

/** The redactions of every log. */
export function allRedactions(index: Database): Redaction[] {
  return index.all<{ json: string }>("SELECT json FROM hub_redactions ORDER BY kind, id")
    .flatMap(({ json }) => parseRow<Redaction[]>(json));
}
