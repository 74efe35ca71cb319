/** Lets a session grow at the same cost however long it is, by folding only its newest records. */
import { readSnapshot, type Snapshot, snapshotAt, writeSnapshot } from "../cache/snapshot.ts";
import type { Oid } from "../git/hash.ts";
import type { Repository } from "../git/repository.ts";
import { eventsOf, type Logs } from "./kinds/kinds.ts";
import type { Session, SessionEvent } from "./kinds/session.ts";
import { sessionKind } from "./kinds/session_reducer.ts";
import { MAX_LOG_BYTES, MAX_LOG_COMMITS } from "./limits.ts";
import { type Added, flawsOf } from "./log/arrival.ts";
import { foldWithout } from "./log/fold.ts";
import {
  type History,
  historyOf,
  type HistoryRecord,
  readDecoded,
  weightOf,
} from "./log/history.ts";
import type { Arrival } from "./log/judge.ts";
import type { Founding } from "./log/kind.ts";
import { logRef } from "./names.ts";
import type { Trust } from "./trust/trust.ts";

/** Raise it when the fold or the form of `Tail` changes. */
const FORM = 2;

/** With more new records than this, the index is the quicker way. */
const REACH = 16;

/** All that a session's past means to its next prompt, product or close. It holds no text to redact. */
export interface Tail {
  readonly tip: Oid;
  readonly participants: readonly string[];
  readonly commits: number;
  readonly bytes: number;
  /** The tokens that each key has reported in closing it. */
  readonly reported: Readonly<Record<string, Session["usage"]>>;
  /** Its newest accepted event is a close. */
  readonly isClosed: boolean;
}

/** The tail of a session that was folded whole. */
export function tailOf({ state, records }: Logs["session"], history: History): Tail {
  const { tip, participants } = state;
  const size = { commits: records.length, bytes: weightOf(history.records) };
  return { tip, participants, ...size, ...closesOf(records) };
}

/** What these records, which follow the tail `before`, leave of closes. */
function closesOf(
  records: Logs["session"]["records"],
  before?: Tail,
): Pick<Tail, "reported" | "isClosed"> {
  const reported = { ...before?.reported };
  const accepted = records.filter(({ status }) => status === "accepted");
  for (const { event, signer } of accepted) {
    if (event?.type !== "session.closed" || event.usage === null) continue;
    const { inputTokens = 0, outputTokens = 0 } = reported[signer!] ?? {};
    reported[signer!] = {
      inputTokens: inputTokens + event.usage.inputTokens,
      outputTokens: outputTokens + event.usage.outputTokens,
    };
  }
  return { reported, isClosed: accepted.at(-1)?.type === "session.closed" };
}

/** A session at some tip, and the trust that it is judged by. */
export interface SessionAt {
  readonly repo: Repository;
  readonly trust: Trust;
  readonly id: string;
  readonly tip: Oid;
}

export function rememberTail(session: SessionAt, tail: Tail): void {
  writeSnapshot(snapshotOf(session), tail);
}

/**
 * Folds the records after the remembered tail. It can only accept: for anything that an earlier
 * record might bear on, such as a join, an answer or a tombstone, it gives null.
 */
export async function foldTail(
  session: SessionAt,
  arrival: Arrival | null,
): Promise<(Added & { readonly tail: Tail }) | null> {
  const { trust, id, tip } = session;
  const before = readSnapshot<Tail>(snapshotOf(session));
  if (before === undefined || (arrival && arrival.from !== before.tip)) return null;
  if (tip === before.tip) {
    return arrival ? null : { records: [], added: [], flaws: [], tail: before };
  }

  const fresh = await recordsAfter(before.tip, session);
  // Signed parents rule out a duplicate, and the newest trust head is above any floor.
  const standsAlone = ({ content }: HistoryRecord): boolean =>
    content?.envelope?.parents !== undefined && content.envelope.trustHead === trust.head;
  if (!fresh?.every(standsAlone)) return null;
  const commits = before.commits + fresh.length;
  const bytes = before.bytes + weightOf(fresh);
  if (commits > MAX_LOG_COMMITS || bytes > MAX_LOG_BYTES) return null;

  const own = historyOf(fresh as HistoryRecord<SessionEvent>[]);
  const has = (commit: Oid): boolean => commit === before.tip || own.ancestry.has(commit);
  const history = { ...own, ancestry: { ...own.ancestry, has } };
  const reducer = (founding: Founding) =>
    sessionKind.reducer({ ...founding, founders: before.participants });
  const input = { id, history, trust, arrival };
  const { state, records } = foldWithout(new Set(), { ...sessionKind, reducer }, input);
  if (records.some(({ status, type }) => status !== "accepted" || type === "event.redacted")) {
    return null;
  }
  const tail = {
    tip,
    participants: state.participants,
    commits,
    bytes,
    ...closesOf(records, before),
  };
  return { records, added: records, flaws: flawsOf(history, null, null), tail };
}

/** Null unless a short, straight line leads from `from` to the tip. */
async function recordsAfter(
  from: Oid,
  { repo, id, tip }: SessionAt,
): Promise<HistoryRecord[] | null> {
  const events = eventsOf(logRef("session", id));
  const records: Promise<HistoryRecord>[] = [];
  for (let commit = tip; commit !== from;) {
    const reading = readDecoded(repo.objects, commit, "event", events);
    if (reading?.parents.length !== 1 || records.push(reading.record) > REACH) return null;
    [commit] = reading.parents;
  }
  return await Promise.all(records);
}

function snapshotOf({ repo, trust, id }: SessionAt): Snapshot {
  return snapshotAt(repo, `tails/${id}`, [FORM, trust.genesis, trust.head, id]);
}
