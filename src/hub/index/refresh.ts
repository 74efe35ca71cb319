import type { Database } from "../../cache/database.ts";
import { parseRow } from "../../cache/seal.ts";
import type { Oid } from "../../git/hash.ts";
import { movedSince, type RefSnapshot } from "../../git/refs/movement.ts";
import { type LogKind, logRef, parseLogRef } from "../names.ts";
import type { LogReader } from "../reader.ts";
import type { Trust } from "../trust/trust.ts";
import { type Due, foldRow, type Row, storeRow } from "./rows.ts";

/** What the index's rows of one kind were folded from. */
interface Mark {
  readonly refs: RefSnapshot;
  readonly head: Oid;
  readonly epoch: Oid;
}

/** Logs folded side by side, so that their signatures are checked in parallel. */
const BATCH = 64;

/**
 * Brings the index's rows of one kind up to the refs and the trust log, folding only the logs that
 * need it. Gives the reason for each log that is too broken to fold.
 */
export async function refresh(
  index: Database,
  reader: LogReader,
  kind: LogKind,
): Promise<string[]> {
  const storedMark = (): string | undefined =>
    index.get<{ json: string }>("SELECT json FROM hub_marks WHERE kind = ?", kind)?.json;

  while (true) {
    const marked = storedMark();
    const before = marked === undefined ? undefined : parseRow<Mark>(marked);
    const trust = await reader.trust();
    if (trust === null) return [];
    const { snapshot, moved } = movedSince(reader.repo, logRef(kind, ""), before?.refs);
    const due = dueLogs(index, reader, kind, trust, before, moved);
    const rows: Row[] = [];
    for (let start = 0; start < due.length; start += BATCH) {
      const batch = due.slice(start, start + BATCH);
      rows.push(...await Promise.all(batch.map((log) => foldRow(reader, kind, log, trust))));
    }

    const problems = rows.flatMap(({ problem }) => problem ?? []);
    const mark = JSON.stringify(
      { refs: snapshot, head: trust.head, epoch: trust.epoch } satisfies Mark,
    );
    const stillBroken = ({ id, problem }: Row): boolean =>
      problem !== null && problem === problemOf(index, kind, id);
    if (mark === marked && rows.every(stillBroken)) return problems;

    // Another process may have stored newer rows meanwhile, and these must not replace them.
    const stored = index.transaction(() => {
      if (storedMark() !== marked) return false;
      for (const row of rows) storeRow(index, kind, row, before === undefined);
      index.run("INSERT OR REPLACE INTO hub_marks VALUES (?, ?)", kind, mark);
      return true;
    });
    if (stored) return problems;
  }
}

function dueLogs(
  index: Database,
  { repo }: LogReader,
  kind: LogKind,
  trust: Trust,
  before: Mark | undefined,
  moved: readonly string[] | null,
): Due[] {
  const verdictsHold = before?.epoch === trust.epoch && trust.ancestry.has(before.head);
  const due = new Map<string, Oid | undefined>();
  const prefix = logRef(kind, "");

  if (moved === null || !verdictsHold) {
    const select = "SELECT id, tip FROM hub_logs WHERE kind = ?";
    const folded = new Map(index.tuples<[id: string, tip: Oid | null]>(select, kind));
    for (const { name, id: tip } of repo.refs.list(prefix)) {
      const id = name.slice(prefix.length);
      if ((!verdictsHold || folded.get(id) !== tip) && parseLogRef(name)) due.set(id, tip);
      folded.delete(id);
    }
    for (const gone of folded.keys()) due.set(gone, undefined);
  } else {
    for (const name of moved.filter(parseLogRef)) due.set(name.slice(prefix.length), undefined);
  }

  const select = `SELECT id, problem FROM hub_logs INDEXED BY hub_unsettled
    WHERE kind = ? AND NOT settled`;
  for (const { id, problem } of index.all<{ id: string; problem: string | null }>(select, kind)) {
    if (problem !== null || before?.head !== trust.head) due.set(id, due.get(id));
  }
  return Array.from(due, ([id, tip]) => ({ id, tip }));
}

function problemOf(index: Database, kind: LogKind, id: string): string | null | undefined {
  const select = "SELECT problem FROM hub_logs WHERE kind = ? AND id = ?";
  return index.get<{ problem: string | null }>(select, kind, id)?.problem;
}
