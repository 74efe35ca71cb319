import type { Oid } from "../../git/hash.ts";
import { MAX_CLOCK_SKEW_MS, MAX_PAYLOAD_BYTES } from "../limits.ts";
import type { LogName } from "../names.ts";
import type { AnyEvent, Envelope } from "./events.ts";
import type { History, HistoryRecord } from "./history.ts";

/**
 * What the fold made of one commit. Only `accepted` changes state. A `waiting` record names a trust
 * head that has not arrived; an `unreadable` one is malformed or of an unknown type.
 */
export type Status = "accepted" | "refused" | "waiting" | "unreadable" | "redacted" | "join";

/** One commit of a log, with its verdict. */
export interface LogRecord<Event = AnyEvent> {
  readonly commit: Oid;
  readonly parents: readonly Oid[];
  readonly status: Status;
  /** Why it was set aside. */
  readonly reason: string | null;
  /** The payload's blob; null for a join. */
  readonly blob: Oid | null;
  readonly id: string | null;
  readonly type: string | null;
  /** The signer's own date, which orders nothing. */
  readonly at: string | null;
  readonly trustHead: Oid | null;
  readonly event: Event | null;
  /** The key that it counts for. For a redacted record, the key that its signature file names. */
  readonly signer: string | null;
  /** Every key whose signature is valid. */
  readonly signers: readonly string[];
  /** Another accepted record has the same id and other bytes. */
  readonly conflict: boolean;
}

/** A well-formed, validly signed record that is up for judgement. */
export interface Candidate<Event> {
  readonly stored: Pick<HistoryRecord, "commit" | "parents" | "signers" | "size">;
  readonly envelope: Envelope;
  readonly event: Event;
  /** The door's clock, if the record is being added now; otherwise null. */
  readonly arrivesAt: Date | null;
}

export type Verdict =
  | { readonly status: "accepted"; readonly signer: string }
  | { readonly status: "refused" | "waiting"; readonly reason: string };

/** The reason that the fold gives for a copy. */
export const DUPLICATE = "it is a duplicate of an earlier record";

export function refused(reason: string): Verdict {
  return { status: "refused", reason };
}

/** A log on its way through the door. */
export interface Arrival {
  /** The value that the ref has now. What it reaches is history, and is judged without the clock. */
  readonly from: Oid | null;
  readonly now: Date;
}

/** What one kind of log adds to the checks that all share. */
export interface Judge<Event> {
  readonly repoId: string;
  /** Null for the trust log. */
  readonly name: LogName | null;
  readonly arrival: Arrival | null;
  /** The payload blobs that tombstones have taken out. */
  readonly redacted?: ReadonlySet<Oid | null>;
  /** Judges a record and, if it is accepted, applies it. Called in fold order. */
  decide(candidate: Candidate<Event>): Verdict;
  /** Sees every commit after its verdict, in fold order. */
  passed?(record: LogRecord<Event>): void;
}

/** Gives each commit of a history its verdict, in order. Never fails on a bad record. */
export function judgeHistory<Event>(
  history: History<Event>,
  judge: Judge<Event>,
): LogRecord<Event>[] {
  type Judged = LogRecord<Event>;
  const { arrival } = judge;
  /** Each blob and signer that has been accepted. The blob fixes both the id and the bytes. */
  const counted = new Set<string>();
  const blobsById = new Map<string | null, Set<Oid | null>>();

  function examine(stored: HistoryRecord<Event>): Judged {
    const bare = bareRecord(stored);
    if (stored.blob === null) return bare;
    if (judge.redacted?.has(stored.blob)) {
      return { ...bare, status: "redacted", signer: stored.claimedSigner };
    }
    const decoded = stored.content;
    if (decoded === null) return { ...bare, status: "unreadable", reason: stored.problem };

    const { id = null, type = null, issuedAt: at = null, trustHead = null } = decoded.envelope ??
      {};
    const { signers } = stored;
    const read = { ...bare, id, type, at, trustHead, signers, signer: signers[0] ?? null };
    if ("problem" in decoded) return { ...read, status: "unreadable", reason: decoded.problem };

    const isOld = arrival?.from && history.ancestry.reaches(arrival.from, stored.commit);
    const candidate = { stored, ...decoded, arrivesAt: arrival && !isOld ? arrival.now : null };
    const marks = signers.map((signer) => `${stored.blob} ${signer}`);
    const fault = faultOf(candidate, judge) ??
      (marks.some((mark) => counted.has(mark)) ? DUPLICATE : null);
    const verdict = fault === null ? judge.decide(candidate) : refused(fault);
    if (verdict.status === "accepted") {
      for (const mark of marks) counted.add(mark);
      blobsById.getOrInsert(id, new Set()).add(stored.blob);
    }
    return { ...read, event: decoded.event, ...verdict };
  }

  const records = history.records.map((stored) => {
    const record = examine(stored);
    judge.passed?.(record);
    return record;
  });
  return records.map((record) =>
    record.status === "accepted" && blobsById.get(record.id)!.size > 1
      ? { ...record, conflict: true }
      : record
  );
}

function bareRecord({ commit, parents, blob }: HistoryRecord<unknown>): LogRecord<never> {
  return {
    commit,
    parents,
    status: "join",
    reason: null,
    blob,
    id: null,
    type: null,
    at: null,
    trustHead: null,
    event: null,
    signer: null,
    signers: [],
    conflict: false,
  };
}

/** What voids a record in any log, whoever signed it. */
function faultOf(
  { stored, envelope, arrivesAt }: Candidate<unknown>,
  { repoId, name }: Pick<Judge<unknown>, "repoId" | "name">,
): string | null {
  if (stored.signers.length === 0) return "it has no valid signature";
  if (envelope.repo !== repoId) return "it was signed for another repository";
  if (name && envelope[name.kind] !== name.id) return "it was signed for another log";
  if (envelope.parents && envelope.parents.join() !== stored.parents.join()) {
    return "it was signed for other parents";
  }
  if (arrivesAt === null) return null;
  if (stored.size > MAX_PAYLOAD_BYTES) return `its payload is over ${MAX_PAYLOAD_BYTES} bytes`;
  if (Date.parse(envelope.issuedAt) > arrivesAt.getTime() + MAX_CLOCK_SKEW_MS) {
    return `it is dated ${envelope.issuedAt}, which is in the future: check the signer's clock`;
  }
  return null;
}
