import type { Database } from "../../cache/database.ts";
import { parseRow } from "../../cache/seal.ts";
import type { Oid } from "../../git/hash.ts";
import { movedSince, type RefSnapshot } from "../../git/refs/movement.ts";
import { type LogKind, logRef, parseLogRef } from "../names.ts";
import type { LogReader } from "../reader.ts";
import type { Trust } from "../trust/trust.ts";
import { type Due, type Row, storeRow } from "./rows.ts";
import { foldRows } from "./sweep.ts";

/** What the index's rows of one kind were folded from. */
interface Mark {
  readonly refs: RefSnapshot;
  readonly head: Oid;
  readonly epoch: Oid;
}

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
    const rows = await foldRows(reader, kind, due, trust);

    const mark = JSON.stringify(
      { refs: snapshot, head: trust.head, epoch: trust.epoch } satisfies Mark,
    );
    const known = rows.length > 0 ? problemsOf(index, kind) : [];
    const stillBroken = ({ problem }: Row): boolean => problem !== null && known.includes(problem);
    if (mark === marked && rows.every(stillBroken)) return problemsOf(index, kind);

    // Another process may have stored newer rows meanwhile, and these must not replace them.
    const stored = index.transaction(() => {
      if (storedMark() !== marked) return false;
      for (const row of rows) storeRow(index, kind, row, before === undefined);
      index.run("INSERT OR REPLACE INTO hub_marks VALUES (?, ?)", kind, mark);
      return true;
    });
    if (stored) return problemsOf(index, kind);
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

  for (const { id, tip } of unsettled(index, kind)) {
    if (tip === null || before?.head !== trust.head) due.set(id, due.get(id));
  }
  return Array.from(due, ([id, tip]) => ({ id, tip }));
}

function unsettled(index: Database, kind: LogKind): Pick<Row, "id" | "tip" | "problem">[] {
  const select = `SELECT id, tip, problem FROM hub_logs INDEXED BY hub_unsettled
    WHERE kind = ? AND NOT settled`;
  return index.all(select, kind);
}

function problemsOf(index: Database, kind: LogKind): string[] {
  return unsettled(index, kind).flatMap(({ problem }) => problem ?? []);
}
